/* Memory: none is allocated in steady state, none is leaked, and any may be refused. */
#include "engine/stage.h"
#include "examples/famine.h"
#include "queue/dice.h"
#include "random/bench.h"
#include "random/textbook.h"

#include <limits.h>
#include <stdlib.h>

/* Steady state. */

typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(Large) in;
    TAC_TIMER(Large) watchdog;
    TAC_OUTPUT(Large) near, far;
    TAC_SINGLE_REQUEST(Large, Large) ask;
    TAC_REPLIER(Large, Large) echo;
    tac_key key;
    uint64_t replies;
} Churner;

TAC_HANDLER(Churner, tick) {
    tac_send(&self->near, large_of(1));
    tac_send_after(&self->far, 1, large_of(2));
    tac_ask(&self->ask, large_of(3));
    tac_arm(&self->watchdog, tac_after(TAC_HOURS(1)), large_of(4));
    tac_cancel(self, self->key);
    tac_schedule_keyed(&self->key, &self->in, tac_in_phase(1, tac_after(TAC_MS(2))), large_of(5));
    tac_log(self, TAC_LOG_INFO, "tick");
}

TAC_HANDLER(Churner, in, Large large) {}

TAC_HANDLER(Churner, watchdog, Large large) {
    tac_fail(self, "the watchdog expired");
}

TAC_REPLY(Churner, ask, Large request, Large reply) {
    self->replies++;
}

TAC_ANSWER_LATER(Churner, echo, Large request, tac_ticket ticket) {
    tac_answer(&self->echo, ticket, request);
}

TAC_MODEL(Churner, TAC_PORTS(tick, in, watchdog, near, far, ask, echo));

TAC_MAP(next_large, Large, large, Large) {
    return large_of(word_in_large(large) + 1);
}

enum { CHURNERS = 16, ISLAND_SIZE = 4 };

static Churner *add_churners(void) {
    Churner *all[CHURNERS];
    TAC_SLOT(Large) slot;
    tac_sink_open(sim, &slot);
    for (size_t i = 0; i < CHURNERS; i++)
        all[i] = tac_add(sim, Churner, TAC_INDEXED("m", i));
    for (size_t i = 0; i < CHURNERS; i++) {
        Churner *neighbour = all[i - i % ISLAND_SIZE + (i + 1) % ISLAND_SIZE];
        tac_connect_via(&all[i]->near, next_large, &neighbour->in);
        tac_connect(&all[i]->near, &slot);
        tac_connect(&all[i]->ask, &neighbour->echo);
        /* All to one island, so that boxes keep leaving the others. */
        tac_set_latency(tac_connect(&all[i]->far, &all[0]->in), TAC_MS(3));
        tac_schedule(&all[i]->tick, tac_every(TAC_MS(1)));
    }
    return all[0];
}

/* Buffers grow until each thread has met its largest share, and when that is varies. But anything
 * that is allocated for each message, round or window would show in every stretch. */
TEST(a_steady_run_allocates_nothing) {
    const Churner *first = add_churners();
    int stretches = 0;
    do {
        famine_plan(0, 0);
        assert_status(tac_run_for(sim, TAC_MS(200)), TAC_DEADLINE);
    } while (++stretches < 50 && famine_asked() > 0);
    assert_int_equal(famine_asked(), 0);
    assert_int_equal(first->replies, 200 * stretches);
    tac_usage usage = tac_sim_usage(sim);
    assert_true(tac_sim_threads(sim) == 1 || (usage.shared_rounds && usage.shared_windows));
}

SCRIPT(rearm_for_an_hour) {
    tac_cancel(self, self->key);
    tac_schedule_keyed(&self->key, &self->in, tac_after(TAC_HOURS(1)), ++self->number);
    if (self->number < 1000000)
        tac_schedule(&self->cue, tac_after(TAC_MS(1)), 0);
}

TEST(a_million_cancelled_timeouts_do_not_pile_up) {
    restart((tac_config){.max_pending_bytes = 1 << 20});
    tac_schedule(&actor("a", rearm_for_an_hour)->cue, tac_at(TAC_MS(1)), 0);
    assert_status(tac_run_until(sim, TAC_SECONDS(10)), TAC_DEADLINE);
    famine_plan(0, 0);
    assert_story("4600 s a 1000000");
    assert_in_range(famine_asked(), 0, 4);
}

/* Bytes. */

typedef struct {
    TAC_INPUT(Parcel) in;
    TAC_OUTPUT(Parcel) out;
    TAC_OBSERVABLE(Parcel) latest;
} Depot;

TAC_HANDLER(Depot, in, Parcel parcel) {
    tac_set(&self->latest, parcel);
    tac_send(&self->out, parcel);
    tac_send_after(&self->out, TAC_HOURS(1), parcel);
    tac_fail(self, "full");
}

TAC_MODEL(Depot, TAC_PORTS((in, Parcel), (out, Parcel), (latest, Parcel)));

TAC_FILTER(nothing_passes, Parcel, parcel) {
    return false;
}

TEST(bytes_are_released_once_filtered_cancelled_or_overwritten) {
    Depot *depot = tac_add(sim, Depot, "depot");
    TAC_SLOT(Parcel) slot;
    tac_connect_via(&depot->out, nothing_passes, &depot->in);
    tac_watch(&depot->out, &slot);
    long live = 0;
    for (int pass = 0; pass < 100; pass++) {
        tac_key key;
        live = pass == 10 ? famine_live() : live;
        tac_schedule_keyed(&key, &depot->in, tac_after(1), parcel_of(sim, 3));
        assert_true(tac_cancel(sim, key));
        assert_status(tac_process(&depot->out, parcel_of(sim, 3)), TAC_OK);
        assert_status(tac_run(sim), TAC_IDLE);
    }
    assert_int_equal(famine_live(), live);
}

TEST(bytes_are_released_at_shutdown_wherever_a_failure_left_them) {
    long live = famine_live();
    restart((tac_config){0});
    Depot *depot = tac_add(sim, Depot, "depot");
    TAC_FIFO(Parcel) fifo;
    tac_watch(&depot->out, &fifo);
    tac_connect(&depot->out, &depot->in);
    tac_set_latency(tac_connect(&depot->out, &tac_add(sim, Depot, "far")->in), 1);
    tac_schedule(&depot->in, tac_every(1), parcel_of(sim, 3));
    assert_status(tac_run(sim), TAC_ERR_MODEL);
    (void)parcel_of(sim, 3);
    restart((tac_config){0});
    assert_int_equal(famine_live(), live);
}

/* Random benches. */

static Plan plan;
static Bench bench;

static bool is_out_of_memory(void) {
    return !bench.sim || (tac_sim_status(bench.sim) == TAC_ERR_MEMORY &&
                          strstr(tac_sim_error(bench.sim), " out of memory"));
}

/* Where the engine can do without the memory, as for sharing, the result must be the usual one.
 * Returns how many allocations it asked for. */
static long run_starved(Setup setup, const Story *textbook, long first, long end) {
    long live = famine_live();
    famine_plan(first, end);
    if (bench_build(&bench, &plan, setup))
        while (!is_out_of_memory() && bench_call(&bench))
            continue;
    long asked = famine_asked();
    bool is_sound = (first < asked && is_out_of_memory()) || bench_matches(&bench, textbook);
    tac_sim_free(bench.sim);
    famine_plan(0, 0);
    long leaked = famine_live() - live;
    story_free(&bench.host.story);
    if (!is_sound || leaked)
        fail_msg("refusing allocations %ld to %ld of seed %llu: %ld leaked", first, end,
                 (unsigned long long)plan.seed, leaked);
    return asked;
}

TEST(no_random_bench_leaks) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        plan_make(&plan, seed, WITH_EVERYTHING & ~(unsigned)WITH_COSTS);
        Story textbook = textbook_run(&plan);
        run_starved(setup_at(seed % SETUP_COUNT), &textbook, LONG_MAX, LONG_MAX);
        story_free(&textbook);
    }
}

/* The next small bench with every feature that does not end a run early. */
static Story next_rich_bench(uint64_t *seed) {
    const unsigned wanted = (WITH_STOPS - 1) & ~(unsigned)WITH_FEW_TIES;
    for (;;) {
        plan_make(&plan, ++*seed, wanted | WITH_STOPS);
        if ((plan.features & wanted) != wanted || plan.model_count > 6)
            continue;
        Story story = textbook_run(&plan);
        if (story.islands > 1 && story.sights[SAW_HELD_ANSWER] && story.sights[SAW_SUBMODEL] &&
            story.deliveries.count < 200)
            return story;
        story_free(&story);
    }
}

TEST(each_allocation_may_be_refused_alone_or_with_all_after_it) {
    const Setup setups[] = {{.threads = 1},
                            {.threads = 2, .always_share = true, .respreads = true}};
    uint64_t seed = 0;
    for (uint64_t i = 0; i < seed_count() / 20; i++) {
        Story textbook = next_rich_bench(&seed);
        long refused = 0;
        for (; refused < run_starved(setups[i % 2], &textbook, refused, refused + 1); refused++)
            run_starved(setups[i % 2], &textbook, refused, LONG_MAX);
        assert_true(refused > 20);
        story_free(&textbook);
    }
}

SCRIPT(starve_and_schedule) {
    famine_plan(0, LONG_MAX);
    tac_schedule_keyed(&self->key, &self->in, tac_after(1), 0);
    famine_plan(0, 0);
}

TEST(running_out_of_memory_names_the_time_and_the_model) {
    tac_schedule(&actor("a", starve_and_schedule)->cue, at_second(2), 0);
    assert_error(tac_run(sim), TAC_ERR_MEMORY, "at 2 s in a: out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_steady_run_allocates_nothing),
        STAGED(bytes_are_released_once_filtered_cancelled_or_overwritten),
        STAGED(bytes_are_released_at_shutdown_wherever_a_failure_left_them),
    };
    const struct CMUnitTest run_once[] = {
        STAGED(a_million_cancelled_timeouts_do_not_pile_up),
        STAGED(running_out_of_memory_names_the_time_and_the_model),
        cmocka_unit_test(no_random_bench_leaks),
        cmocka_unit_test(each_allocation_may_be_refused_alone_or_with_all_after_it),
    };
    int failures = cmocka_run_group_tests(run_once, NULL, NULL);
    return failures + run_in_every_setup(tests);
}
