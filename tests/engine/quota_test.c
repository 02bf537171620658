/* The share of the cores that the control groups of Linux allow. */
#include "check.h"
#include "os/thread.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static unsigned quota_as_member_of(const char *groups) {
    write_file("groups/membership", groups);
    return tac__cpu_quota("groups/membership", "groups");
}

TEST(the_cpu_quota_is_the_least_of_the_enclosing_groups) {
    const char *folders[] = {"groups", "groups/pod", "groups/pod/box", "groups/cpu"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        mkdir(folders[i], 0700);
    write_file("groups/pod/cpu.max", "350000 100000\n");
    write_file("groups/pod/box/cpu.max", "max 100000\n");
    write_file("groups/cpu/cpu.cfs_quota_us", "50000\n");
    write_file("groups/cpu/cpu.cfs_period_us", "100000\n");
    assert_int_equal(quota_as_member_of("0::/pod/box\n"), 3);
    assert_int_equal(quota_as_member_of("0::/\n"), UINT_MAX);
    assert_int_equal(quota_as_member_of("5:cpuset:/pod\n"), UINT_MAX);
    assert_int_equal(quota_as_member_of("5:memory:/\n4:cpu,cpuacct:/not/mounted\n"), 1);
    assert_int_equal(tac__cpu_quota("groups/missing", "groups"), UINT_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cpu_quota_is_the_least_of_the_enclosing_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
