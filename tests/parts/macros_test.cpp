/* The macros of experiments and of parts, as C++17. */
#include "check.h"
#include "plants.h"

#include <tactus/candump.h>
#include <tactus/serial.h>
#include <tactus/tactus.h>

TAC_QUEUEING(Shop, double);

TEST(a_network_of_queues_is_built_and_run) {
    const double weights[] = {0, 1};
    tac_sim *sim = tac_sim_new(nullptr);
    ShopSource *source = tac_add(sim, ShopSource, "source");
    source->gap = TAC_DISTRIBUTION(EXPONENTIAL, 1);
    source->limit = 10 * tac_choose(sim, weights);
    ShopSink *sink = tac_add(sim, ShopSink, "sink");
    tac_connect(&source->out, &sink->in);
    assert_int_equal(tac_run_until(sim, TAC_HOURS(1)), TAC_DEADLINE);
    assert_int_equal(sink->time_in_system.tally.count, 10);
    tac_sim_free(sim);
}

TEST(the_parts_of_a_machine_are_built_and_run) {
    tac_sim *sim = tac_sim_new(nullptr);
    Ball *ball = tac_add(sim, Ball, "ball");
    tac_add(sim, tac_uart, "uart");
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_true(Ball_sample(ball).height == 0);
    tac_sim_free(sim);
}

int main() {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_network_of_queues_is_built_and_run),
                                       cmocka_unit_test(the_parts_of_a_machine_are_built_and_run)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
