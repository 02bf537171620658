/* What the tests that run on every rank of a job share. */
#ifndef TESTS_MPI_RANKS_H
#define TESTS_MPI_RANKS_H

#include "checkpoint/saved.h"

#include <tactus/mpi.h>

extern tac_mpi *job;

static inline bool is_last_rank(void) {
    return tac_mpi_rank(job) + 1 == tac_mpi_size(job);
}

/* Each returns how many failed. */
int run_random_tests(void);
int run_host_tests(void);
int run_calls_tests(void);

#endif
