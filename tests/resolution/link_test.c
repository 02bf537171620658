/* A link of 400 Gbit/s with packets of 64 bytes, at a load of 0.8: the queue M/D/1. */
#include "check.h"

#include <math.h>
#include <tactus/tactus.h>

TAC_QUEUEING(Net, tac_nothing);

static tac_sim *new_link(tac_distribution gap, tac_distribution service) {
    tac_sim *sim = tac_sim_new(NULL);
    NetSource *in = tac_add(sim, NetSource, "in", .gap = gap);
    NetServers *link = tac_add(sim, NetServers, "link", .service = service, .percentiles = true);
    tac_connect(&in->out, &link->in);
    return sim;
}

static const tac_distribution gap = TAC_DISTRIBUTION(EXPONENTIAL, 1.6e-9);
static const tac_distribution service = TAC_DISTRIBUTION(CONSTANT, 1.28e-9);

#if TAC_RESOLUTION == TAC_PICOSECOND

TEST(the_link_is_right_or_refused) {
    tac_sim *sim = new_link(gap, service);
    assert_int_equal(tac_run_for(sim, TAC_US(500)), TAC_DEADLINE);
    tac_results *results = tac_results_new(sim);
    assert_true(fabs(tac_results_find(results, "link.busy")->mean - 0.8) < 0.005);
    assert_true(fabs(tac_results_find(results, "link.wait")->mean - 2.56e-9) < 0.1e-9);
    tac_results_free(results);
    tac_sim_free(sim);
}

#else

static void assert_refused(tac_sim *sim, const char *cause) {
    assert_int_equal(tac_start(sim), TAC_ERR_RANGE);
    assert_contains(tac_sim_error(sim), cause);
    tac_sim_free(sim);
}

TEST(the_link_is_right_or_refused) {
    const tac_distribution fair = TAC_DISTRIBUTION(EXPONENTIAL, 10e-9);
    assert_refused(new_link(gap, fair), "in: the mean of its gap would change by over 1% in whole "
                                        "nanoseconds: it needs TAC_RESOLUTION=TAC_PICOSECOND");
    assert_refused(new_link(fair, service), "link: the mean of its service would change");
    assert_refused(new_link(fair, (tac_distribution)TAC_DISTRIBUTION(UNIFORM, 0, 0.7e-12)),
                   "TAC_FEMTOSECOND");
    tac_sim *sim = new_link(fair, (tac_distribution)TAC_DISTRIBUTION(CONSTANT, 2e-9));
    assert_int_equal(tac_run_for(sim, TAC_US(1)), TAC_DEADLINE);
    tac_sim_free(sim);
}

#endif

TEST(a_histogram_tells_apart_the_shortest_times) {
    static tac_histogram histogram;
    for (tac_duration time = 1; time <= 900; time++)
        tac_histogram_add(&histogram, tac_to_seconds(time));
    assert_true(fabs(tac_histogram_quantile(&histogram, 0.5) / tac_to_seconds(450) - 1) < 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_link_is_right_or_refused),
        cmocka_unit_test(a_histogram_tells_apart_the_shortest_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
