#include "base/sort.h"
#include "check.h"

/* An item is its place before the sort. */
static void check_sort(size_t count, uint64_t mask) {
    static uint64_t keys[2000];
    tac__sort_list ranking = {0};
    for (size_t i = 0; i < count; i++) {
        keys[i] = i * i * UINT64_C(0x9E3779B97F4A7C15) & mask;
        assert_true(tac__vector_push(NULL, &ranking, (tac__sort_item){keys[i], &keys[i]}));
    }
    assert_true(tac__sort(NULL, &ranking));
    assert_int_equal(ranking.count, count);
    for (size_t i = 0; i < count; i++) {
        const tac__sort_item *at = &ranking.items[i];
        assert_int_equal(at->key, *(uint64_t *)at->item);
        assert_true(i == 0 || at[-1].key < at->key ||
                    (at[-1].key == at->key && at[-1].item < at->item));
    }
    tac__vector_free(NULL, &ranking);
}

TEST(it_is_stable_for_any_length_and_spread_of_keys) {
    static const uint64_t masks[] = {0, 0x70, 0x3FF, 0x0300000000F00000, UINT64_MAX};
    for (size_t count = 0; count < 2000; count += 1 + count / 3)
        for (size_t i = 0; i < TAC__LENGTH(masks); i++)
            check_sort(count, masks[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_stable_for_any_length_and_spread_of_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
