/* --mpi */
#include "cli/options/ranks.h"
#include "checkpoint/format.h"
#include "os/thread.h"

#include "cli/feature.h"
#include "cli/watch.h"

#ifdef TACTUS_WITH_MPI

#include "cli/arguments.h"
#include "cli/study_log.h"
#include "executor/control.h"
#include "mpi/compare.h"
#include "mpi/partition.h"
#include "mpi/study.h"
#include "output/file.h"

#include <stdlib.h>
#include <xxhash.h>

enum { LISTEN_MS = 20 };

/* Not an error, since mpirun may be starting programs that have nothing to do with each other. */
static void warn_if_launched(const tac__command *command) {
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    if (rank && strcmp(rank, "1") == 0)
        fprintf(stderr, "%s: without --mpi, each rank makes the whole run\n", command->name);
}

tac_status tac__ranks_join(tac__command *command, tac_error *error) {
    for (int i = 1; i < command->argc && !command->mpi; i++)
        if (strcmp(command->argv[i], "--mpi") == 0 && !(command->mpi = tac_mpi_open(error)))
            return error->status;
    if (!command->mpi)
        warn_if_launched(command);
    command->is_silent = command->mpi && tac_mpi_rank(command->mpi) != 0;
    return TAC_OK;
}

tac_status tac__ranks_settle(tac__run *plan, tac_status status) {
    tac_mpi *mpi = plan->command->mpi;
    if (!mpi)
        return status;
    if (status >= 0)
        plan->error.status = TAC_OK;
    if (tac__mpi_agree(mpi, TAC__ENDING, &plan->error))
        return plan->error.status;
    uint64_t number = (uint64_t)plan->command->watch->signal;
    tac_mpi_max(mpi, &number);
    plan->command->watch->signal = (int)number;
    return status;
}

int tac__ranks_leave(tac__command *command, int exit_code) {
    uint64_t code = command->is_silent ? 0 : (uint64_t)exit_code;
    if (command->mpi)
        tac_mpi_max(command->mpi, &code);
    tac_mpi_close(command->mpi);
    return (int)code;
}

static void mix_options(uint64_t *digest, const tac__arguments *arguments) {
    for (size_t i = 0; i < arguments->known.count; i++) {
        const tac__argument *given = &arguments->known.items[i];
        for (size_t k = 0; k < given->values.count && strcmp(given->option.name, "threads") != 0;
             k++) {
            const char *value = given->values.items[k] ? given->values.items[k] : "";
            tac__mix(digest, given->option.name, strlen(given->option.name));
            tac__mix(digest, value, strlen(value));
        }
    }
}

/* Parameters count by value, since each machine reads its own copy of a file of them. */
static tac_status compare_commands(tac__run *run) {
    uint64_t digest = 0;
    mix_options(&digest, run->command->arguments);
    tac__mix_value(&digest, run->command->spec.parameters.type, run->self);
    if (run->assignments.size)
        tac__mix(&digest, run->assignments.data, run->assignments.size);
    return tac__mpi_compare(run->command->mpi, digest, "options or parameters", &run->error);
}

/* This rank's runs of a study. They have a thread of their own, so that the main thread, which
 * alone may use MPI, is free to talk to the other ranks meanwhile. */
typedef struct {
    tac_study *study;
    tac__performer *perform;
    tac_status status;
    atomic_bool is_done;
} share;

static void perform_share(void *context) {
    share *own = context;
    own->status = tac__study_perform(own->study, own->perform);
    atomic_store(&own->is_done, true);
}

static tac_status pass_on_log(const tac__run *plan) {
    tac_mpi *mpi = plan->command->mpi;
    tac__study_log_export(plan->study_log, &mpi->out[0]);
    tac_status status = tac__mpi_exchange(mpi, (tac__exchange_plan){.topic = TAC__RELEASING});
    for (unsigned i = 0; i < mpi->size; i++)
        tac__study_log_import(plan->study_log, mpi->in[i].next, mpi->in[i].end);
    return status;
}

/* Passes on signals and the log, until every rank is done. */
static tac_status coordinate(tac__run *plan, const share *own) {
    tac_status status = TAC_OK;
    for (uint64_t is_busy = true; is_busy;) {
        uv_sleep(LISTEN_MS);
        is_busy = !atomic_load(&own->is_done);
        if (plan->study_log && pass_on_log(plan))
            status = TAC_ERR_MEMORY;
        uint64_t number = (uint64_t)tac__run_signal(plan);
        if (tac_mpi_max(plan->command->mpi, &number) || tac_mpi_max(plan->command->mpi, &is_busy))
            number = SIGTERM; /* the job is broken */
        if (number)
            tac__watch_halt(plan->command->watch, (int)number);
    }
    return status;
}

/* A split bench compares the copies as it is restored, but the runs of a study never meet. A file
 * that cannot be read is for each run to tell of. */
static tac_status compare_checkpoints(tac__run *plan) {
    const char *path = tac__run_text(plan, "restore");
    if (!path)
        return TAC_OK;
    tac__buffer copy = {0};
    tac__checkpoint_read(path, &copy);
    uint64_t digest = XXH3_64bits(copy.data, copy.size);
    tac__buffer_free(&copy);
    return tac__mpi_compare(plan->command->mpi, digest, "checkpoints", &plan->error);
}

/* Nor do their benches, so each rank builds the plan's for this alone. If one cannot, that too is
 * for the runs to tell of. */
static tac_status compare_benches(tac__run *plan) {
    tac_mpi *mpi = plan->command->mpi;
    tac__run *sample = mpi->size > 1 ? tac__run_copy(plan) : NULL;
    tac_config config = plan->config;
    config.threads = 1; /* so that all its events are in one queue */
    tac_sim *sim = sample ? tac_sim_new(&config) : NULL;
    if (sim) {
        sample->sim = sim;
        tac__output_files_discard(&sim->bench);
        tac__build_with(sim, &sample->assignments, plan->command->spec.bench, sample->self);
    }
    uint64_t has_failed = !sim || tac_sim_status(sim);
    tac_mpi_max(mpi, &has_failed);
    if (!has_failed)
        tac__compare_benches(mpi, sim, 0, &plan->error);
    tac__run_free(sample);
    return plan->error.status;
}

tac_status tac__ranks_perform(tac__run *plan, tac_study *study, tac__performer *perform,
                              atomic_bool *has_started) {
    tac_mpi *mpi = plan->command->mpi;
    if (!mpi)
        return tac__study_perform(study, perform);
    if (compare_commands(plan) || compare_checkpoints(plan) || compare_benches(plan))
        return plan->error.status;
    study->share = mpi->rank;
    study->shares = mpi->size;
    share own = {.study = study, .perform = perform};
    uv_thread_t thread;
    if (tac__thread_start(&thread, perform_share, &own))
        return tac__error_set(&plan->error, TAC_ERR_MEMORY, "cannot start a thread");
    tac_status status = coordinate(plan, &own);
    uv_thread_join(&thread);
    if (status || own.status)
        tac__error_no_memory(&plan->error);
    uint64_t started = *has_started;
    tac_mpi_max(mpi, &started);
    *has_started = started != 0;
    return tac__study_pool(mpi, study, &plan->error);
}

void tac__ranks_take_most(const tac__run *plan, uint64_t *number) {
    if (plan->command->mpi)
        tac_mpi_max(plan->command->mpi, number);
}

/* Each run of a study is made whole, by one rank. */
static bool splits(const tac__run *run) {
    return !tac__run_has(run, "runs") && !tac__run_has(run, "sweep");
}

static tac_status validate(tac__run *plan, void *own) {
    (void)own;
    if (!plan->command->mpi)
        return tac__error_set(&plan->error, TAC_ERR_ARGUMENT, "write --mpi just so, with no value");
    if (!plan->config.threads)
        plan->config.threads = tac_mpi_threads(plan->command->mpi);
    return TAC_OK;
}

static tac_status equip(tac__run *run, void *own) {
    (void)own;
    if (!splits(run))
        return TAC_OK;
    return compare_commands(run) ? run->error.status : tac_mpi_attach(run->command->mpi, run->sim);
}

/* A summary may read anything, so all that a model holds must be able to reach rank 0. */
static tac_status prepare(tac__run *run, void *own) {
    (void)own;
    if (!run->command->spec.summary)
        return TAC_OK;
    return tac__check_gatherable(run->sim, " for the summary", &run->error);
}

/* For the summary, the statistics and the fingerprint, which rank 0 then reads alone. */
static tac_status finish(tac__run *run, void *own) {
    (void)own;
    tac__gathered wanted =
        run->command->spec.summary ? TAC__GATHERED_STATES : TAC__GATHERED_RESULTS;
    return run->status < 0 ? TAC_OK : tac__gather_on_first_rank(run->sim, wanted);
}

#else

tac_status tac__ranks_join(tac__command *command, tac_error *error) {
    (void)command;
    (void)error;
    return TAC_OK;
}

tac_status tac__ranks_settle(tac__run *plan, tac_status status) {
    (void)plan;
    return status;
}

int tac__ranks_leave(tac__command *command, int exit_code) {
    (void)command;
    return exit_code;
}

tac_status tac__ranks_perform(tac__run *plan, tac_study *study, tac__performer *perform,
                              atomic_bool *has_started) {
    (void)plan;
    (void)has_started;
    return tac__study_perform(study, perform);
}

void tac__ranks_take_most(const tac__run *plan, uint64_t *number) {
    (void)plan;
    (void)number;
}

#endif

static const tac__option options[] = {
    {"mpi", .help = "Under mpirun, split the bench or the runs among the ranks",
     .excludes = "check graph list profile real-time record replay serve tick watchdog"},
    {0},
};

const tac__feature tac__ranks_feature = {
    "Running",
    options,
    sizeof(bool),
#ifdef TACTUS_WITH_MPI
    .validate = validate,
    .equip = equip,
    .prepare = prepare,
    .finish = finish,
#else
    .lacks = "tactus_mpi",
#endif
};
