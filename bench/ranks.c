/* --mpi: a workload that is split among the ranks of a job. */
#include "trial.h"

#ifdef TACTUS_WITH_MPI

#include <tactus/mpi.h>

bool trial_join_ranks(Trial *trial) {
    tac_error error;
    trial->mpi = tac_mpi_open(&error);
    if (!trial->mpi) {
        fprintf(stderr, "bench: %s\n", error.message);
        return false;
    }
    trial->ranks = tac_mpi_size(trial->mpi);
    trial->is_silent = tac_mpi_rank(trial->mpi) != 0;
    if (!trial->config.threads)
        trial->config.threads = tac_mpi_threads(trial->mpi);
    return true;
}

void trial_attach_ranks(Trial *trial) {
    if (trial->mpi)
        tac_mpi_attach(trial->mpi, trial->sim);
}

/* A rank's copies of the others' tallies are still zero. */
void trial_combine_ranks(Trial *trial) {
    if (!trial->mpi)
        return;
    tac_mpi_sum(trial->mpi, &trial->checksum);
    tac_mpi_max(trial->mpi, &trial->run_ns);
    tac_mpi_max(trial->mpi, &trial->peak_bytes);
}

void trial_leave_ranks(Trial *trial) {
    tac_mpi_close(trial->mpi);
}

#else

bool trial_join_ranks(Trial *trial) {
    (void)trial;
    fputs("bench: this benchmark was built without tactus_mpi\n", stderr);
    return false;
}

void trial_attach_ranks(Trial *trial) {
    (void)trial;
}

void trial_combine_ranks(Trial *trial) {
    (void)trial;
}

void trial_leave_ranks(Trial *trial) {
    (void)trial;
}

#endif
