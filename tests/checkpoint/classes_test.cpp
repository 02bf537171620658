/* No count of members is possible in a class with a base, so only a checkpoint checks it. */
#include "check.h"

#pragma GCC diagnostic ignored "-Winvalid-offsetof"

#include <tactus/checkpoint.h>
#include <tactus/tactus.h>

struct Counted {
    int count;
    bool forgotten;
};

struct Label : Counted {
    double weight;
};
TAC_STRUCT(Label, count, weight);

struct Shelf {
    Label label;
};
TAC_MODEL(Shelf, TAC_STATE((label, Label)));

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
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_member_that_passes_for_padding_is_found),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
