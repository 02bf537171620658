#include "cli/feature.h"

#include "base/memory.h"

/* The order matters: observers and faults are attached before a checkpoint is restored, which
 * has their state, and the fingerprint is the last line printed. */
#define FEATURES(X)         \
    /* Setting up. */       \
    X(basics)               \
    X(ranks)                \
    X(set)                  \
                            \
    /* Observing. */        \
    X(graph)                \
    X(profile)              \
    X(break_at)             \
    X(trace)                \
                            \
    /* Disturbing. */       \
    X(seed)                 \
    X(fault)                \
                            \
    /* Restoring. */        \
    X(checkpoint)           \
                            \
    /* Pacing. */           \
    X(real_time)            \
    X(record)               \
    X(replay)               \
                            \
    /* Instead of a run. */ \
    X(check)                \
    X(list)                 \
    X(runs)                 \
    X(serve)                \
    X(test)                 \
                            \
    /* Results. */          \
    X(bridges)              \
    X(waits)                \
    X(statistics)           \
                            \
    /* The last line. */    \
    X(fingerprint)

#define DECLARE(name) extern const tac__feature tac__##name##_feature;
#define ADDRESS(name) &tac__##name##_feature,

FEATURES(DECLARE)

const tac__feature *const tac__features[] = {FEATURES(ADDRESS)};
const size_t tac__feature_count = TAC__LENGTH(tac__features);

static_assert(TAC__LENGTH(tac__features) < 64, "each has a bit of `features_given`");
