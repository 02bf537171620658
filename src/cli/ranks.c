/* --mpi */
#include "cli/ranks.h"

#include "cli/feature.h"
#include "cli/watch.h"

#ifdef TACTUS_WITH_MPI

#include "mpi/job.h"
#include "mpi/study.h"

tac_status tac__ranks_join(tac__command *command, tac_error *error) {
    for (int i = 1; i < command->argc && !command->mpi; i++)
        if (strcmp(command->argv[i], "--mpi") == 0 && !(command->mpi = tac_mpi_open(error)))
            return error->status;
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

tac_status tac__ranks_perform(tac__run *plan, tac_study *study, tac__performer *perform,
                              atomic_bool *has_started) {
    tac_mpi *mpi = plan->command->mpi;
    if (!mpi)
        return tac__study_perform(study, perform);
    tac_status status = tac__study_perform_on_ranks(mpi, study, perform, &plan->error);
    uint64_t started = *has_started;
    tac_mpi_max(mpi, &started);
    *has_started = started != 0;
    return status;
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
    return splits(run) ? tac_mpi_attach(run->command->mpi, run->sim) : TAC_OK;
}

/* For the summary, the statistics and the fingerprint, which rank 0 then reads alone. */
static tac_status finish(tac__run *run, void *own) {
    (void)own;
    return run->status < 0 ? TAC_OK : tac_mpi_gather(run->sim);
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
    .finish = finish,
#else
    .lacks = "tactus_mpi",
#endif
};
