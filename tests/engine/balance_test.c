/* How islands are spread, given what is measured. The measurements here are made up. */
#include "executor/shard.h"

#include "engine/stage.h"

#define MS UINT64_C(1000000)

enum { ISLANDS = 40, FINE = 16 };

static uint64_t wall_ns = MS, message_ns;

static tac__executor *inside(void) {
    return tac__executor_of(sim);
}

SCRIPT(count) {
    self->number++;
}

/* `always_share` is only to get two threads on a machine with one core. */
static void start_islands(size_t islands) {
    message_ns = 1000;
    restart((tac_config){.threads = 2, .always_share = true});
    for (size_t i = 0; i < islands; i++)
        tac_schedule(&actor(TAC_INDEXED("m", i), count)->cue, tac_every(1), 0);
    sim->config.always_share = false;
    assert_status(tac__sim_freeze(sim), TAC_OK);
    tac__balance_change(inside());
    assert_int_equal(inside()->spread.count, 2);
}

static void note(uint64_t window_ns, uint64_t busy_ns, bool has_lead_grown) {
    wall_ns += window_ns;
    tac__balance_note(inside(), (tac__window_report){wall_ns - window_ns, wall_ns, busy_ns,
                                                     busy_ns / message_ns, 1, has_lead_grown});
}

/* Reports such windows until they bring a change, or for a second. Returns the count of shards. */
static unsigned shards_after(uint64_t window_ns, double busy_threads) {
    for (uint64_t ns = 0; ns < 1000 * MS && !inside()->balance.wants_change; ns += window_ns)
        note(window_ns, (uint64_t)(busy_threads * (double)window_ns), false);
    if (inside()->balance.wants_change)
        tac__balance_change(inside());
    return inside()->spread.count;
}

TEST(an_even_load_keeps_one_shard_for_each_thread) {
    start_islands(ISLANDS);
    assert_int_equal(shards_after(MS, 1.9), 2);
}

TEST(an_uneven_load_is_dealt_finer_and_loses_no_event) {
    start_islands(ISLANDS);
    assert_int_equal(shards_after(MS, 1.1), FINE);
    assert_int_equal(shards_after(MS, 1.9), FINE);
    assert_status(tac_run_until(sim, 100), TAC_DEADLINE);
    for (size_t i = 0; i < ISLANDS; i++)
        assert_int_equal(tac_find(sim, Actor, TAC_INDEXED("m", i))->number, 100);
}

TEST(one_uneven_moment_changes_nothing) {
    start_islands(ISLANDS);
    for (int i = 0; i < 10; i++) {
        note(5 * MS, 5 * MS, false);
        note(5 * MS, 10 * MS, false);
    }
    assert_false(inside()->balance.wants_change);
}

TEST(short_windows_or_few_islands_are_not_dealt_finer) {
    start_islands(ISLANDS);
    assert_int_equal(shards_after(MS / 50, 1.5), 2);
    start_islands(3);
    assert_int_equal(shards_after(MS, 1.5), 2);
}

TEST(fine_shards_are_given_up_once_windows_are_short) {
    start_islands(ISLANDS);
    assert_int_equal(shards_after(MS, 1.5), FINE);
    assert_int_equal(shards_after(MS / 50, 1.9), 2);
    assert_int_equal(shards_after(MS, 1.5), 2);
}

TEST(islands_that_no_deal_helps_end_up_together) {
    start_islands(ISLANDS);
    assert_int_equal(shards_after(MS, 1), FINE);
    assert_int_equal(shards_after(MS, 1), 2);
    assert_int_equal(shards_after(MS, 1), 1);
}

TEST(busy_threads_that_are_slower_than_one_are_given_up) {
    start_islands(ISLANDS);
    inside()->balance.alone_ns = 600;
    assert_int_equal(shards_after(MS, 1.9), 2);
    inside()->balance.alone_ns = 500;
    assert_int_equal(shards_after(MS, 1.9), 1);
}

TEST(cheap_handlers_are_tried_in_one_shard_once) {
    start_islands(ISLANDS);
    message_ns = 20;
    uint64_t began = wall_ns;
    assert_int_equal(shards_after(MS, 1.9), 1);
    assert_in_range(wall_ns - began, 30 * MS, 50 * MS);
    inside()->spread.shards[0]->messages++; /* which makes one shard look slow */
    tac__balance_change(inside());
    assert_int_equal(shards_after(MS, 1.9), 2);
}

TEST(a_fine_deal_is_resumed_after_that_trial) {
    start_islands(ISLANDS);
    message_ns = 20;
    assert_int_equal(shards_after(MS, 1.1), FINE);
    assert_int_equal(shards_after(MS, 1.9), 1);
    tac__balance_change(inside());
    assert_int_equal(inside()->spread.count, FINE);
}

TEST(no_thread_is_wanted_until_the_run_has_cost_as_much_as_one) {
    start_islands(ISLANDS);
    assert_false(tac__balance_wants_workers(inside()));
    note(TAC__THREAD_START_NS, TAC__THREAD_START_NS, false);
    assert_true(tac__balance_wants_workers(inside()));
    assert_int_equal(shards_after(5 * MS, 1), FINE);
    assert_true(tac__balance_wants_workers(inside()));
}

TEST(a_spread_is_not_judged_while_its_first_windows_lengthen) {
    start_islands(ISLANDS);
    for (int i = 0; i < 10; i++)
        note(5 * MS, 5 * MS, true);
    assert_false(inside()->balance.wants_change);
    for (int i = 0; i < 10; i++)
        note(5 * MS, 5 * MS, i % 2);
    assert_true(inside()->balance.wants_change);
}

static uv_rusage_t usage;

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __wrap_uv_getrusage(uv_rusage_t *used) {
    *used = usage;
    return 0;
}

/* Reports a second of shared work. Returns whether the simulation then keeps to one thread. */
static bool yields_after(long cores, uint64_t preemptions) {
    usage.ru_utime.tv_sec += cores;
    usage.ru_nivcsw += preemptions;
    tac__balance_note_sharing(inside(), wall_ns, wall_ns + 1000 * MS);
    wall_ns += 1000 * MS;
    return tac__lacks_cores(inside(), wall_ns);
}

TEST(cores_that_other_programs_need_are_left_to_them_for_a_while) {
    start_islands(ISLANDS);
    assert_false(yields_after(2, 100));
    assert_false(yields_after(1, 100));
    assert_true(yields_after(1, 100));
    assert_false(tac__lacks_cores(inside(), wall_ns + 1000 * MS));
}

TEST(neither_an_idle_worker_nor_one_busy_moment_is_a_crowd) {
    start_islands(ISLANDS);
    for (int i = 0; i < 3; i++) {
        assert_false(yields_after(1, 0));
        assert_false(yields_after(1, 100));
        assert_false(yields_after(2, 100));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(an_even_load_keeps_one_shard_for_each_thread),
        STAGED(an_uneven_load_is_dealt_finer_and_loses_no_event),
        STAGED(one_uneven_moment_changes_nothing),
        STAGED(short_windows_or_few_islands_are_not_dealt_finer),
        STAGED(fine_shards_are_given_up_once_windows_are_short),
        STAGED(islands_that_no_deal_helps_end_up_together),
        STAGED(busy_threads_that_are_slower_than_one_are_given_up),
        STAGED(cheap_handlers_are_tried_in_one_shard_once),
        STAGED(a_fine_deal_is_resumed_after_that_trial),
        STAGED(no_thread_is_wanted_until_the_run_has_cost_as_much_as_one),
        STAGED(a_spread_is_not_judged_while_its_first_windows_lengthen),
        STAGED(cores_that_other_programs_need_are_left_to_them_for_a_while),
        STAGED(neither_an_idle_worker_nor_one_busy_moment_is_a_crowd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
