/* What the tests of draws, statistics, faults, studies and parts share. */
#ifndef TESTS_MEASURES_H
#define TESTS_MEASURES_H

#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <tactus/tactus.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define assert_near(value, expected, tolerance)                                    \
    do {                                                                           \
        double found = (value);                                                    \
        if (!(fabs(found - (expected)) <= (tolerance)))                            \
            fail_msg("%s is %.12g, not %.12g", #value, found, (double)(expected)); \
    } while (0)

typedef struct {
    FILE *file;
    char *text;
    size_t size;
} Memory;

static inline FILE *open_memory(Memory *memory) {
    memory->file = open_memstream(&memory->text, &memory->size);
    return memory->file;
}

static inline char *close_memory(Memory *memory) {
    fclose(memory->file);
    char *text = memory->text;
    free(memory);
    return text;
}

/* What `write(subject, file)` writes, which the caller frees. */
#define WRITTEN(write, subject)                                        \
    __extension__({                                                    \
        Memory *memory = malloc(sizeof *memory);                       \
        assert_int_equal(write(subject, open_memory(memory)), TAC_OK); \
        close_memory(memory);                                          \
    })

static inline tac_sim *seeded(uint64_t seed) {
    return tac_sim_new(&(tac_config){.threads = 1, .seed = seed});
}

static inline tac_summary summary_of(const tac_sim *sim, const char *path) {
    tac_results *results = tac_results_new(sim);
    const tac_summary *found = tac_results_find(results, path);
    assert_non_null(found);
    tac_summary summary = found ? *found : (tac_summary){0};
    tac_results_free(results);
    return summary;
}

#endif
