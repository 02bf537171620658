/* Each allocation of a save or a restore is refused in turn, alone and with all later ones. */
#include "examples/famine.h"
#include "saved.h"
#include "shop.h"

#include <limits.h>
#include <stdio.h>

#define FILE_NAME "no_memory_test.checkpoint"

static const ShopPlan usual = {0};

static tac_status save_to_memory(tac_sim *sim) {
    tac_bytes checkpoint;
    tac_status status = tac_save_bytes(sim, &checkpoint);
    assert_int_equal(checkpoint.size == 0, status != TAC_OK);
    tac_bytes_release(&checkpoint);
    return status;
}

static tac_status restore_from_file(tac_sim *sim) {
    return tac_restore(sim, FILE_NAME);
}

/* Whether it succeeded. Either way the shop must go on to end as it always does. */
static bool try_in_famine(tac_status (*action)(tac_sim *sim), bool is_new, long first, long end) {
    Shop shop = is_new ? shop_new(usual) : shop_at(usual, TAC_MS(4500));
    tac_time time = tac_now(shop.sim);
    famine_plan(first, end);
    tac_status status = action(shop.sim);
    famine_plan(0, 0);
    if (status) {
        assert_refused(shop.sim, status, TAC_ERR_MEMORY, "memory");
        assert_int_equal(tac_now(shop.sim), time);
    }
    tac_bytes expected = shop_saved_at(usual, SHOP_CLOSES_AT);
    assert_done(shop.sim, tac_run_until(shop.sim, SHOP_CLOSES_AT));
    assert_saves_as(shop.sim, expected);
    tac_bytes_release(&expected);
    tac_sim_free(shop.sim);
    return status == TAC_OK;
}

static void starve(tac_status (*action)(tac_sim *sim), bool is_new) {
    long first = 0;
    for (; !try_in_famine(action, is_new, first, LONG_MAX); first++)
        try_in_famine(action, is_new, first, first + 1);
    assert_true(first > 10);
}

TEST(a_save_with_no_memory_changes_nothing) {
    starve(save_to_memory, false);
}

TEST(a_restore_with_no_memory_changes_nothing) {
    Shop shop = shop_at(usual, SHOP_SAVED_AT);
    assert_done(shop.sim, tac_save(shop.sim, FILE_NAME));
    tac_sim_free(shop.sim);
    starve(restore_from_file, false);
    starve(restore_from_file, true);
    assert_int_equal(remove(FILE_NAME), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_with_no_memory_changes_nothing),
        cmocka_unit_test(a_restore_with_no_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
