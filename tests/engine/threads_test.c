/* The threads themselves: how many, when they sleep, and what may happen beside them. */
#include "engine/stage.h"
#include "random/bench.h"
#include "random/textbook.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

static size_t thread_count(void) {
    uv_fs_t request;
    int count = uv_fs_scandir(NULL, &request, "/proc/self/task", 0, NULL);
    uv_fs_req_cleanup(&request);
    assert_true(count > 0);
    return (size_t)count;
}

/* `count` models that each pass a value on to the next, every second. */
static void add_ring(size_t count, tac_time latency) {
    for (size_t i = 0; i < count; i++)
        actor(TAC_INDEXED("m", i), relay);
    for (size_t i = 0; i < count; i++) {
        Actor *from = tac_find(sim, Actor, TAC_INDEXED("m", i));
        Actor *to = tac_find(sim, Actor, TAC_INDEXED("m", (i + 1) % count));
        tac_set_latency(tac_connect(&from->out, &to->in), latency);
        tac_schedule(&from->cue, tac_every(TAC_SECONDS(1)), (int)i);
    }
}

static char *ring_transcript(unsigned threads, tac_time latency) {
    restart((tac_config){.threads = threads, .always_share = true});
    add_ring(300, latency);
    assert_status(tac_run_until(sim, TAC_SECONDS(3)), TAC_DEADLINE);
    return strdup(transcript());
}

TEST(all_256_threads_share_rounds_and_islands_to_the_same_result) {
    for (tac_time latency = 0; latency <= 1; latency++) {
        char *alone = ring_transcript(1, latency);
        char *shared = ring_transcript(TAC_THREADS_MAX, latency);
        assert_contains(alone, "m[0] 299");
        assert_string_equal(shared, alone);
        assert_int_equal(tac_sim_threads(sim), TAC_THREADS_MAX);
        tac_usage usage = tac_sim_usage(sim);
        assert_true((latency ? usage.shared_windows : usage.shared_rounds) > 0);
        assert_true(usage.parallel_ns > 0 && usage.busy_ns > 0);
        free(alone);
        free(shared);
    }
}

TEST(each_of_256_threads_is_started) {
    free(ring_transcript(TAC_THREADS_MAX, 0));
    assert_true(thread_count() >= TAC_THREADS_MAX);
}

static unsigned threads_for(unsigned asked) {
    tac_sim *made = tac_sim_new(&(tac_config){.threads = asked});
    unsigned threads = tac_sim_threads(made);
    tac_sim_free(made);
    return threads;
}

TEST(there_is_a_thread_for_each_core_of_the_affinity_mask_at_most) {
    cpu_set_t all;
    cpu_set_t one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    unsigned by_default = threads_for(0);
    unsigned when_asked = threads_for(8);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_int_equal(by_default, 1);
    assert_int_equal(when_asked, 1);
    assert_int_equal(threads_for(0), uv_available_parallelism());
    assert_int_equal(threads_for(1), 1);
}

TEST(no_thread_starts_until_there_is_work_to_share) {
    size_t before = thread_count();
    restart((tac_config){.threads = 2});
    tac_schedule(&actor("a", relay)->cue, tac_every(1), 0);
    assert_status(tac_run_until(sim, 10000), TAC_DEADLINE);
    assert_true(thread_count() <= before);
}

static double cpu_seconds(void) {
    uv_rusage_t used;
    assert_int_equal(uv_getrusage(&used), 0);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

static double cpu_seconds_while_asleep(void) {
    double start = cpu_seconds();
    uv_sleep(20);
    return cpu_seconds() - start;
}

/* A worker spins for a moment first, and on a busy machine that moment may come late. */
TEST(idle_workers_sleep) {
    restart((tac_config){.threads = 2, .always_share = true});
    add_ring(8, 0);
    assert_status(tac_step(sim), TAC_OK);
    assert_true(tac_sim_usage(sim).shared_rounds > 0);
    int quiet_naps = 0;
    for (int nap = 0; nap < 100 && quiet_naps < 5; nap++)
        quiet_naps = cpu_seconds_while_asleep() < 0.002 ? quiet_naps + 1 : 0;
    assert_int_equal(quiet_naps, 5);
    assert_status(tac_step(sim), TAC_OK);
}

/* Halting and failing, when one island has far less to do than another. */

static void halt_soon(void *halted) {
    uv_sleep(20);
    tac_halt(halted);
}

SCRIPT(count) {
    self->number++;
}

static Actor *add_busy_island(void) {
    restart((tac_config){.threads = 3, .always_share = true});
    Actor *busy = actor("busy", count);
    tac_schedule(&busy->cue, tac_every(1), 0);
    return busy;
}

TEST(a_halt_from_another_thread_does_not_wait_for_a_busy_island_to_catch_an_idle_one) {
    Actor *busy = add_busy_island();
    Actor *idle = actor("idle", count);
    tac_schedule(&idle->cue, tac_every(TAC_HOURS(1)), 0);
    uv_thread_t halter;
    assert_int_equal(uv_thread_create(&halter, halt_soon, sim), 0);
    assert_status(tac_run_until(sim, TAC_DAYS(1)), TAC_HALTED);
    uv_thread_join(&halter);
    assert_int_equal(busy->number, tac_now(sim));
    assert_int_equal(idle->number, 0);
}

SCRIPT(give_up) {
    tac_fail(self, "too late");
}

TEST(islands_catch_up_with_a_failure_in_few_windows) {
    Actor *busy = add_busy_island();
    tac_schedule(&actor("also busy", count)->cue, tac_every(1), 0);
    tac_schedule(&actor("doomed", give_up)->cue, tac_at(200000), 0);
    assert_error(tac_run(sim), TAC_ERR_MODEL, "at 200 us in doomed: too late");
    assert_true(busy->number >= 200000);
    assert_in_range(tac_sim_usage(sim).shared_windows, 1, 20000);
}

/* A handler that uses another model's port, while that model is in a handler on another thread. */

static atomic_bool is_owner_running, has_intruded;

static void wait_for(atomic_bool *flag) {
    for (int naps = 0; naps < 10000 && !atomic_load(flag); naps++)
        uv_sleep(1);
}

SCRIPT(stay_in_handler) {
    tac_random_bits(self);
    tac_send(&self->out, 0); /* so that the next send finds room, and can be inline */
    atomic_store(&is_owner_running, true);
    wait_for(&has_intruded);
    self->number = atomic_load(&has_intruded);
}

#define INTRUSIONS(X)                                                                             \
    X(tac_send(&self->other->out, 0), "cannot send on b.out: it belongs to another model")        \
    X(tac_send_after(&self->other->out, 1, 0),                                                    \
      "cannot schedule on b.out: it belongs to another model")                                    \
    X(tac_ask(&self->other->ask, 0), "cannot ask on b.ask: it belongs to another model")          \
    X(tac_disarm(&self->other->timer), "cannot schedule on b.timer: it belongs to another model") \
    X(tac_is_armed(&self->other->timer), "cannot look at b.timer: it belongs to another model")   \
    X(tac_random_bits(self->other), "cannot draw from the stream of b during another's turn")     \
    X(tac_fail(self->other, "blamed"), "blamed")

#define INTRUDE_IF_CHOSEN(call, cause) \
    if (value-- == 0)                  \
        (void)(call);
#define MESSAGE(call, cause) "at 1 s in a: " cause,

SCRIPT(intrude) {
    wait_for(&is_owner_running);
    INTRUSIONS(INTRUDE_IF_CHOSEN)
    atomic_store(&has_intruded, true);
}

/* Connected models meet in a shared round, and others in a window. */
static void assert_intrusion_is_caught(int intrusion, bool are_connected, const char *message) {
    restart((tac_config){.threads = 2, .always_share = true});
    atomic_store(&is_owner_running, false);
    atomic_store(&has_intruded, false);
    Actor *a = actor("a", intrude);
    Actor *b = actor("b", stay_in_handler);
    a->other = b;
    tac_connect(&b->out, are_connected ? &a->in : &b->in);
    tac_schedule(&a->cue, at_second(1), intrusion);
    tac_schedule(&b->cue, at_second(1), 0);
    assert_true(tac_run(sim) < 0);
    assert_string_equal(tac_sim_error(sim), message);
    assert_true(b->number);
}

TEST(another_models_port_is_refused_while_it_runs_on_another_thread) {
    static const char *const messages[] = {INTRUSIONS(MESSAGE)};
    for (int i = 0; i < (int)(sizeof messages / sizeof *messages); i++) {
        assert_intrusion_is_caught(i, false, messages[i]);
        assert_intrusion_is_caught(i, true, messages[i]);
    }
}

/* Several simulations. */

enum { SIMULATIONS = 8, BENCHES_EACH = 6 };

typedef struct {
    uv_thread_t thread;
    uint64_t first_seed;
    int matches;
    Plan plan;
    Bench bench;
} Neighbour;

static void run_benches(void *argument) {
    Neighbour *own = argument;
    for (uint64_t seed = own->first_seed; seed < own->first_seed + BENCHES_EACH; seed++) {
        plan_make(&own->plan, seed, WITH_EVERYTHING & ~(unsigned)WITH_COSTS);
        Story textbook = textbook_run(&own->plan);
        if (bench_build(&own->bench, &own->plan, setup_at(seed % SETUP_COUNT)))
            bench_play(&own->bench);
        own->matches += bench_matches(&own->bench, &textbook);
        bench_free(&own->bench);
        story_free(&textbook);
    }
}

TEST(eight_simulations_run_at_once_in_one_process) {
    static Neighbour neighbours[SIMULATIONS];
    for (size_t i = 0; i < SIMULATIONS; i++) {
        neighbours[i].first_seed = i * BENCHES_EACH;
        assert_int_equal(uv_thread_create(&neighbours[i].thread, run_benches, &neighbours[i]), 0);
    }
    for (size_t i = 0; i < SIMULATIONS; i++)
        uv_thread_join(&neighbours[i].thread);
    for (size_t i = 0; i < SIMULATIONS; i++)
        assert_int_equal(neighbours[i].matches, BENCHES_EACH);
}

static void step_once(void *status) {
    *(tac_status *)status = tac_step(sim);
}

TEST(the_host_may_be_another_thread_at_each_step) {
    restart((tac_config){.threads = 3, .always_share = true});
    add_ring(2, 0);
    for (int step = 0; step < 2; step++) {
        uv_thread_t host;
        tac_status status;
        assert_int_equal(uv_thread_create(&host, step_once, &status), 0);
        uv_thread_join(&host);
        assert_status(status, TAC_OK);
    }
    assert_string_equal(transcript(), "1 s m[0] 1, 1 s m[1] 0, 2 s m[0] 1, 2 s m[1] 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(all_256_threads_share_rounds_and_islands_to_the_same_result),
        STAGED(each_of_256_threads_is_started),
        STAGED(there_is_a_thread_for_each_core_of_the_affinity_mask_at_most),
        STAGED(no_thread_starts_until_there_is_work_to_share),
        STAGED(idle_workers_sleep),
        STAGED(a_halt_from_another_thread_does_not_wait_for_a_busy_island_to_catch_an_idle_one),
        STAGED(islands_catch_up_with_a_failure_in_few_windows),
        STAGED(another_models_port_is_refused_while_it_runs_on_another_thread),
        STAGED(eight_simulations_run_at_once_in_one_process),
        STAGED(the_host_may_be_another_thread_at_each_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
