/* What the tests of the queueing models share. */
#ifndef TESTS_PARTS_SHOP_H
#define TESTS_PARTS_SHOP_H

#include "measures.h"

TAC_QUEUEING(Shop, int);

#define AT_RATE(rate) TAC_DISTRIBUTION(EXPONENTIAL, 1.0 / (rate))
#define ALWAYS(seconds) TAC_DISTRIBUTION(CONSTANT, seconds)

typedef struct {
    void (*build)(tac_sim *sim);
} Network;

static inline tac_status run_network(tac_sim *sim, const tac_trial *trial, void *network) {
    (void)trial;
    ((const Network *)network)->build(sim);
    tac_warm_up(sim, TAC_SECONDS(200));
    return tac_run_for(sim, TAC_SECONDS(5000));
}

static inline tac_study *study_of(void (*build)(tac_sim *sim)) {
    tac_study *study =
        tac_study_run(&(tac_plan){run_network, 16, .context = &(Network){build}}, NULL);
    assert_string_equal(tac_study_outcome(study, 0).error, "");
    assert_int_equal(tac_study_failures(study), 0);
    return study;
}

/* The interval must be narrow too, or any theory would pass. */
static inline void assert_agrees(const tac_study *study, const char *path, double theory) {
    tac_estimate estimate = tac_study_estimate(study, 0, path);
    assert_near(estimate.mean, theory, 1.5 * estimate.margin);
    assert_near(estimate.margin, 0, 0.06 * theory);
}

#define add_line(sim, rate, ...)                                                   \
    do {                                                                           \
        ShopSource *source = tac_add(sim, ShopSource, "in", .gap = AT_RATE(rate)); \
        ShopServers *servers = tac_add(sim, ShopServers, "a", __VA_ARGS__);        \
        tac_connect(&source->out, &servers->in);                                   \
        tac_connect(&servers->out, &tac_add(sim, ShopSink, "out")->in);            \
    } while (0)

typedef TAC_FIFO(ShopJob) Jobs;

/* Their payloads, as decimal digits. */
static inline int digits_in(const Jobs *jobs) {
    int digits = 0;
    for (ShopJob job; tac_take(jobs, &job);)
        digits = 10 * digits + job.payload;
    return digits;
}

#define assert_refuses(cause, Model, ...)           \
    do {                                            \
        tac_sim *sim = seeded(0);                   \
        tac_add(sim, Model, __VA_ARGS__);           \
        assert_true(tac_start(sim) < 0);            \
        assert_contains(tac_sim_error(sim), cause); \
        tac_sim_free(sim);                          \
    } while (0)

#endif
