/* What the tests that run on every rank of a job share. */
#ifndef TESTS_MPI_RANKS_H
#define TESTS_MPI_RANKS_H

#include "checkpoint/saved.h"

#include <tactus/mpi.h>

extern tac_mpi *job;

/* Each returns how many failed. The second ends with the ranks out of step, so it comes last. */
int run_random_tests(void);
int run_host_tests(void);

#endif
