#include "agenda/id_set.h"
#include "check.h"
#include "dice.h"

enum { IDS = 500 };

/* Scattered ids collide in the table, as the queue's serial ones seldom do. */
TEST(the_set_matches_an_array_of_flags) {
    uint64_t dice = 1;
    uint64_t ids[IDS];
    bool present[IDS] = {false};
    tac__id_set set = {0};
    for (size_t i = 0; i < IDS; i++)
        ids[i] = i % 4 == 1 ? ids[i - 1] + 1 : roll(&dice);
    for (int turn = 0; turn < 50000; turn++) {
        size_t i = roll_below(&dice, IDS);
        assert_int_equal(tac__id_set_has(&set, ids[i]), present[i]);
        bool adding = one_in(&dice, 2);
        if (adding)
            assert_true(tac__id_set_add(&set, ids[i]));
        else
            assert_int_equal(tac__id_set_remove(&set, ids[i]), present[i]);
        present[i] = adding;
    }
    assert_in_range(set.capacity, 1, 4 * IDS);
    tac__id_set_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_set_matches_an_array_of_flags)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
