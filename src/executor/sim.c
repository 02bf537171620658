/* Making and freeing a simulation, and what any thread may ask of one. */
#include "base/resolution.h"
#include "executor/shard.h"
#include "model/stray.h"
#include "os/thread.h"

#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_MAX_ROUNDS UINT64_C(10000000)
#define DEFAULT_MAX_PENDING_BYTES ((size_t)4 << 30)
#define DEFAULT_MAX_INBOX_BYTES ((size_t)16 << 20)

typedef struct {
    tac__model root;
    tac__executor executor;
} rooted_sim;

static_assert(offsetof(rooted_sim, executor) == sizeof(tac__model), "the root is right before");

static tac_config with_defaults(tac_config config, unsigned cores) {
    if (!config.threads || (config.threads > cores && !config.always_share))
        config.threads = cores;
    config.threads = TAC__MIN(config.threads, TAC_THREADS_MAX);
    config.max_rounds =
        config.max_rounds ? TAC__MIN(config.max_rounds, TAC__SETTLED - 1) : DEFAULT_MAX_ROUNDS;
    if (!config.max_pending_bytes)
        config.max_pending_bytes = DEFAULT_MAX_PENDING_BYTES;
    if (!config.max_inbox_bytes)
        config.max_inbox_bytes = DEFAULT_MAX_INBOX_BYTES;
    config.epoch = NULL; /* the bench has a copy */
    return config;
}

static void take_settings(tac_sim *sim, const tac_config *given) {
    const tac__model *root = tac__model_of(sim);
    tac_error clash;
    if (tac__resolution_check(&clash))
        tac__report(root, clash.status, "%s", clash.message);
    if (given->threads > TAC_THREADS_MAX)
        tac__report(root, TAC_ERR_RANGE, "cannot use %u threads: the most is %d", given->threads,
                    TAC_THREADS_MAX);
    if (given->epoch && !tac_date_is_valid(*given->epoch))
        tac__report(root, TAC_ERR_RANGE, "the epoch is not a date of the years 1 to 9999");
    if (!tac__strays_watch(&sim->bench))
        tac__report_memory(root);
    sim->bench.has_epoch = given->epoch != NULL;
    if (given->epoch)
        sim->bench.epoch = *given->epoch;
}

static bool init_executor(tac__executor *self, unsigned cores) {
    tac__bench *bench = &self->sim.bench;
    unsigned threads = self->sim.config.threads;
    bench->worker_count = threads;
    bench->worker_slots = tac__arena_zeroed(&bench->arena, threads * sizeof(tac__worker_slot),
                                            alignof(tac__worker_slot));
    if (!bench->worker_slots ||
        !tac__arena_set_aside(&bench->building.reserve, TAC_STAND_IN_BYTES) ||
        !tac__spread_init(&self->spread, self, 1))
        return false;
    bench->first_outbox = &self->spread.shards[0]->outbox;
    tac__thread_pool_init(&self->thread_pool, threads, threads <= cores);
    return true;
}

tac_sim *tac_sim_new(const tac_config *config) {
    rooted_sim *made = tac__block_new(NULL, sizeof *made);
    if (!made)
        return NULL;
    tac__executor *self = memset(&made->executor, 0, sizeof *self);
    tac_sim *sim = &self->sim;
    tac_config given = config ? *config : (tac_config){0};
    unsigned cores = given.threads == 1 ? 1 : tac__cpu_count();
    sim->config = with_defaults(given, cores);
    if (tac__bench_init(&sim->bench, sim->config.max_pending_bytes)) {
        if (init_executor(self, cores)) {
            take_settings(sim, &given);
            return sim;
        }
        tac__bench_free(&sim->bench);
    }
    tac__block_free(NULL, made, sizeof *made);
    return NULL;
}

void tac_sim_free(tac_sim *sim) {
    if (!sim)
        return;
    if (sim->bench.stage == TAC__RUNNING) {
        tac__require_host(tac__model_of(sim), "free the simulation");
        return;
    }
    if (sim->bench.building.depth) {
        tac__report(tac__model_of(sim), TAC_ERR_STATE,
                    "cannot free the simulation from a build hook");
        return;
    }
    tac__executor *self = tac__executor_of(sim);
    tac__driver *driver = sim->driver;
    if (driver)
        driver->retire(driver);
    sim->driver = NULL;
    tac__thread_pool_free(&self->thread_pool);
    for (unsigned i = 0; i < self->spread.count; i++)
        tac__shard_discard_all(self->spread.shards[i]);
    tac__idle_work *idle_work = sim->idle_work;
    if (idle_work)
        idle_work->free(idle_work);
    tac__bench_drop(&sim->bench);
    tac__spread_free(&self->spread);
    tac__vector_free(NULL, &self->journals);
    tac__vector_free(&sim->bench.budget, &self->records);
    tac__bench_free(&sim->bench);
    if (sim->peers)
        sim->peers->free(sim->peers);
    tac__block_free(NULL, TAC__CONTAINER(self, rooted_sim, executor), sizeof(rooted_sim));
}

int tac_sim_finish(tac_sim *sim) {
    tac__driver *driver = sim ? sim->driver : NULL;
    if (driver)
        driver->finish(driver);
    tac_status status = sim ? tac_sim_status(sim) : TAC_ERR_MEMORY;
    if (status)
        fprintf(stderr, "error %s\n", sim ? tac_sim_error(sim) : "at 0 s: out of memory");
    tac_sim_free(sim);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}

tac_status tac_sim_status(const tac_sim *sim) {
    return sim->bench.error.status;
}

const char *tac_sim_error(const tac_sim *sim) {
    return sim->bench.error.message;
}

void tac__sim_forgo_threads(tac_sim *sim) {
    sim->config.threads = tac__executor_of(sim)->thread_pool.size = 1;
}

void tac__sim_rouse_workers(tac_sim *sim) {
    bool is_host =
        sim->bench.stage != TAC__RUNNING || sim->bench.worker_slots[0].thread == tac__this_thread();
    tac__thread_pool_rouse(&tac__executor_of(sim)->thread_pool, sim->idle_work, is_host);
}

unsigned tac_sim_threads(const tac_sim *sim) {
    return sim->config.threads;
}

tac_usage tac_sim_usage(const tac_sim *sim) {
    tac_usage usage = tac__executor_of(sim)->usage;
    usage.shared_rounds = atomic_load(&tac__executor_of(sim)->shared_rounds);
    return usage;
}

void tac_halt(tac_sim *sim) {
    atomic_store(&tac__executor_of(sim)->wants_halt, true);
    atomic_store(&tac__executor_of(sim)->wants_pause, true);
    tac__driver *driver = sim->driver;
    if (driver)
        driver->wake(driver);
}

bool tac__sim_wants_halt(const tac_sim *sim) {
    return atomic_load(&tac__executor_of(sim)->wants_halt);
}

void tac__sim_interrupt(tac_sim *sim) {
    atomic_store(&tac__executor_of(sim)->is_interrupted, true);
    atomic_store(&tac__executor_of(sim)->wants_pause, true);
}

void tac__sim_end_interruption(tac_sim *sim) {
    atomic_store(&tac__executor_of(sim)->is_interrupted, false);
}

tac_time tac__sim_reached(tac_sim *sim) {
    return atomic_load_explicit(&tac__executor_of(sim)->reached, memory_order_acquire);
}

tac_time tac__sim_glimpse(tac_sim *sim) {
    atomic_store(&tac__executor_of(sim)->wants_pause, true);
    return tac__sim_reached(sim);
}
