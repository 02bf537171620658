/* Running one workload, and reporting on it. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "workload.h"

/* Builds and runs. On failure it has printed why. */
bool trial_run(Trial *trial, const Workload *workload);

/* Prints the line of `key=value` pairs. */
void trial_print(const Trial *trial, const Workload *workload, bool shows_serial_share);

void trial_free(Trial *trial);

#endif
