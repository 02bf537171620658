/* soak COUNT [FIRST_SEED [KIND]]: runs any number of random benches, of all kinds or of one, and
 * stops at the first that fails. */
#include "random/kinds.h"
#include "trace/files.h"

#include <inttypes.h>

static uint64_t count, first, seed;
static const Kind *asked, *current;

/* Seeds in a row share a kind until they have been through every setup. */
static const Kind *kind_of_seed(void) {
    uint64_t ticket = seed / SETUP_COUNT;
    uint64_t total = 0;
    for (size_t i = 0; i < KIND_COUNT; i++)
        total += kinds[i].weight;
    const Kind *kind = kinds;
    for (ticket %= total; ticket >= kind->weight; kind++)
        ticket -= kind->weight;
    return kind;
}

TEST(every_bench_gives_the_reference_result) {
    Tally tallies[KIND_COUNT] = {0};
    for (seed = first; seed != first + count; seed++) {
        current = asked ? asked : kind_of_seed();
        current->try(seed, &tallies[current - kinds]);
        tallies[current - kinds].benches++;
    }
    for (size_t i = 0; i < KIND_COUNT; i++)
        printf("%-8s %" PRIu64 " benches, %" PRIu64 " shared rounds, %" PRIu64
               " shared windows, %" PRIu64 " restores\n",
               kinds[i].name, tallies[i].benches, tallies[i].shared_rounds,
               tallies[i].shared_windows, tallies[i].restores);
}

static bool read_number(const char *text, uint64_t *number) {
    char *end;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

static bool read_kind(const char *text) {
    for (size_t i = 0; i < KIND_COUNT; i++)
        asked = strcmp(text, kinds[i].name) == 0 ? &kinds[i] : asked;
    return asked != NULL;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 4 || !read_number(argv[1], &count) ||
        (argc > 2 && !read_number(argv[2], &first)) || (argc > 3 && !read_kind(argv[3]))) {
        fprintf(stderr, "usage: %s COUNT [FIRST_SEED [KIND]]\nKinds:", argv[0]);
        for (size_t i = 0; i < KIND_COUNT; i++)
            fprintf(stderr, " %s%s", kinds[i].name, i + 1 < KIND_COUNT ? "" : "\n");
        return 2;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_bench_gives_the_reference_result)};
    int failures = cmocka_run_group_tests(tests, enter_folder, leave_folder);
    if (failures && current)
        fprintf(stderr, "To repeat it: %s 1 %" PRIu64 " %s\n", argv[0], seed, current->name);
    return failures;
}
