/* Stands before cmocka's runner, and skips the cases that the file LEFT_OUT names. */
#include "check.h"

#include <stdbool.h>
#include <stdio.h>

typedef int Runner(const char *group, const struct CMUnitTest *tests, size_t count,
                   CMFixtureFunction set_up, CMFixtureFunction tear_down);
Runner real_runner __asm__("__real__cmocka_run_group_tests");
Runner skipping_runner __asm__("__wrap__cmocka_run_group_tests");

static bool is_left_out(const char *name) {
    bool is_found = false;
    FILE *list = fopen(LEFT_OUT, "r");
    for (char word[256]; list && !is_found && fscanf(list, "%255s", word) == 1;)
        is_found = strcmp(word, name) == 0;
    if (list)
        fclose(list);
    return is_found;
}

TEST(skipped) {
    skip();
}

int skipping_runner(const char *group, const struct CMUnitTest *tests, size_t count,
                    CMFixtureFunction set_up, CMFixtureFunction tear_down) {
    struct CMUnitTest kept[count];
    for (size_t i = 0; i < count; i++)
        kept[i] = is_left_out(tests[i].name)
                      ? (struct CMUnitTest){.name = tests[i].name, .test_func = skipped}
                      : tests[i];
    return real_runner(group, kept, count, set_up, tear_down);
}
