#include "check.h"
#include "names/names.h"

#include <stdio.h>

/* Names in their order, which an unbalanced tree would make a list of. */
TEST(each_of_many_names_finds_its_own_item) {
    static char kept[100000][16];
    tac__names names = {0};
    for (size_t i = 0; i < TAC__LENGTH(kept); i++) {
        snprintf(kept[i], sizeof kept[i], "m%06zu.delay", i);
        assert_null(tac__names_find(&names, kept[i]));
        assert_true(tac__names_add(&names, kept[i], &kept[i]));
    }
    for (size_t i = 0; i < TAC__LENGTH(kept); i++)
        assert_ptr_equal(tac__names_find(&names, kept[i]), &kept[i]);
    assert_ptr_equal(tac__names_find(&names, "m000007.delay"), &kept[7]);
    assert_null(tac__names_find(&names, ""));
    tac__names_free(&names);
    assert_null(tac__names_find(&names, kept[0]));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_of_many_names_finds_its_own_item)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
