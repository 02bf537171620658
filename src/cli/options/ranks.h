/* What --mpi does to the program as a whole. Without it, there is one rank and these do nothing. */
#ifndef TACTUS_CLI_OPTIONS_RANKS_H
#define TACTUS_CLI_OPTIONS_RANKS_H

#include "cli/run.h"
#include "study/study.h"

/* Before the command line is read, so that only rank 0 speaks of a mistake in it. */
tac_status tac__ranks_join(tac__command *command, tac_error *error);

/* Gives every rank the first error, and any signal. Returns the status of the whole job. */
tac_status tac__ranks_settle(tac__run *plan, tac_status status);

/* Once all is printed, since `mpirun` ends the job when a rank fails. Returns the job's code. */
int tac__ranks_leave(tac__command *command, int exit_code);

/* tac__study_perform(). It leaves rank 0 with the outcome of every run, and sets `has_started` if
 * any rank's is set. */
tac_status tac__ranks_perform(tac__run *plan, tac_study *study, tac__performer *perform,
                              atomic_bool *has_started);

/* Gives every rank the greatest of their numbers. */
void tac__ranks_take_most(const tac__run *plan, uint64_t *number);

#endif
