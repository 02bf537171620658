/* No count of members is possible in a class with a constructor, so only a checkpoint checks it. */
#include "check.h"

#include <tactus/checkpoint.h>
#include <tactus/tactus.h>

struct Label {
    Label() : count(0) {}
    int count;
    bool forgotten = false;
    double weight = 0;
};
TAC_STRUCT(Label, count, weight);

struct Guess {
    Guess() : value(0) {}
    bool is_valid = true, forgotten = false;
    int value;
};
TAC_OPTIONAL(Guess, is_valid, value);

struct Shelf {
    Label label;
};
TAC_MODEL(Shelf, TAC_STATE((label, Label)));

struct Guesser {
    Guess guess;
};
TAC_MODEL(Guesser, TAC_STATE((guess, Guess)));

static void assert_unsavable(tac_sim *sim, const char *cause) {
    assert_int_equal(tac_check_savable(sim, nullptr), TAC_ERR_TYPE);
    assert_contains(tac_sim_error(sim), cause);
    tac_sim_free(sim);
}

TEST(a_member_that_passes_for_padding_is_found) {
    if (!__has_builtin(__builtin_clear_padding))
        skip();
    tac_sim *sim = tac_sim_new(nullptr);
    tac_add(sim, Shelf, "shelf");
    assert_unsavable(sim, "shelf.label: the description of Label leaves out a member, at byte 4");
    sim = tac_sim_new(nullptr);
    tac_add(sim, Guesser, "guesser");
    assert_unsavable(sim, "guesser.guess: the description of Guess leaves out a member, at byte 1");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_member_that_passes_for_padding_is_found),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
