/* Running one workload, and reporting on it. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "workload.h"

/* Builds and runs. On failure it has printed why. */
bool trial_run(Trial *trial, const Workload *workload);

/* Runs it as it is, and then with its fingerprint or trace, whose cost it adds to the report. */
bool trial_run_observed(Trial *trial, const Workload *workload);

/* Starts those on the built bench, and finishes them. */
tac_status trial_start_observers(Trial *trial);
tac_status trial_finish_observers(Trial *trial);

/* In ranks.c. The first has printed why if it fails, and without it the rest do nothing. */
bool trial_join_ranks(Trial *trial);
void trial_attach_ranks(Trial *trial);
void trial_combine_ranks(Trial *trial);
void trial_leave_ranks(Trial *trial);

/* Prints the line of `key=value` pairs. */
void trial_print(const Trial *trial, const Workload *workload, bool shows_serial_share);

void trial_free(Trial *trial);

#endif
