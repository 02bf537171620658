/* A few benches of each kind, on the true clock. soak.c runs any number. */
#include "random/kinds.h"
#include "trace/files.h"

static void gives_the_reference_result(void **state) {
    const Kind *kind = &kinds[*(size_t *)*state];
    Tally tally = {0};
    for (uint64_t seed = 0; seed < seed_count(); seed++)
        kind->try(seed, &tally);
    assert_true(tally.shared_rounds > 0);
    /* Any FMU may stop the run, so they all keep in step. */
    assert_true(tally.shared_windows > 0 || strcmp(kind->name, "fmus") == 0);
    assert_true(tally.restores > 0 || kind->try == try_nodes);
}

int main(void) {
    size_t indices[KIND_COUNT];
    struct CMUnitTest tests[KIND_COUNT];
    for (size_t i = 0; i < KIND_COUNT; i++) {
        indices[i] = i;
        tests[i] = (struct CMUnitTest){kinds[i].name, gives_the_reference_result,
                                       .initial_state = &indices[i]};
    }
    void *folder;
    return enter_folder(&folder) ||
           (cmocka_run_group_tests(tests, NULL, NULL) | leave_folder(&folder));
}
