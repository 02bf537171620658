/* One simulation of a program, from its settings to its results. */
#ifndef TACTUS_CLI_RUN_H
#define TACTUS_CLI_RUN_H

#include "inspect/assignments.h"

#include <stdio.h>
#include <tactus/main.h>

/* The `until` of a run that goes on while there is anything to do. */
#define TAC__NO_END TAC_TIME_INVALID

/* What all the runs of one command line share. Once it is read, any thread may use it. */
typedef struct tac__command {
    const char *name; /* of the program, without its folder */
    int argc;
    char **argv;
    tac__program_spec spec;
    tac_program program;
    tac_date epoch;
    struct tac__arguments *arguments;
    struct tac__watch *watch;
    struct tac_mpi *mpi; /* NULL without --mpi */
    bool is_silent;      /* another rank does the printing */
    FILE *data_output;   /* standard output, while that is kept for a file of results; or NULL */
    const char *data_option; /* which names that file */
} tac__command;

typedef struct tac__run {
    const tac__command *command;
    void *self; /* the program's struct; `command->spec.parameters.type` describes it */
    uint64_t given_parameters; /* a bit for each that an option has set */
    tac__buffer assignments;   /* to members of models: see inspect/assignments.h */
    tac_config config;
    tac_time until;
    bool is_quiet;     /* one of many: no summary, reports or progress */
    const char *label; /* tells its trace from those of other runs; or NULL */
    unsigned build;    /* which of a server's benches it is, from 1; or 0 */

    struct tac__file_claims *files; /* NULL unless other runs or tests build its bench too */
    size_t serial;                  /* tells it from those */

    struct tac__study_log *study_log; /* NULL unless it is one of many, with --log */
    size_t index;                     /* among those */

    tac_sim *sim;
    bool has_started;     /* so a failure is no longer the fault of the command line */
    bool would_overwrite; /* an option names a file of the bench, so none may be written */
    tac_status status;    /* why it ended */
    tac_error error;      /* its first failure */

    struct tac__run *next_watched;
    void *feature_data[]; /* each feature's struct, which its hooks get as `own` */
} tac__run;

/* The plan: a run with the program's defaults, which is never built itself. NULL on no memory. */
tac__run *tac__run_new(const tac__command *command);

/* Validates the plan, and makes the run or runs that it asks for. */
tac_status tac__plan_carry_out(tac__run *plan);

/* A run that is yet to be built, with the settings of the plan; or NULL. Any thread. */
tac__run *tac__run_copy(const tac__run *plan);

/* Makes the simulation and its bench. From then on, a signal halts it. */
tac_status tac__run_build(tac__run *run);

/* Steps to `run->until`. This is what a run does unless a feature advances it. */
tac_status tac__run_to_end(tac__run *run);

/* Takes why the run ended, completes its files and prints its results. Returns `run->status`. */
tac_status tac__run_finish(tac__run *run, tac_status status);

/* Builds, advances and finishes. The simulation can then be inspected. */
tac_status tac__run_perform(tac__run *run);

/* Gives the plan the outcome of a run, which may be NULL for want of memory, and returns it. */
tac_status tac__run_adopt(tac__run *plan, const tac__run *run);

/* Prints an error, after the name of the program. It may change the message. */
void tac__complain(const tac__command *command, char *message);

/* Accepts NULL. */
void tac__run_free(tac__run *run);

/* Whether an option, named without its dashes, is on the command line. */
bool tac__run_has(const tac__run *run, const char *option);

/* The first value that such an option was given, or NULL. */
const char *tac__run_text(const tac__run *run, const char *option);

/* The signal that has asked the program to stop, or 0. Any thread. */
int tac__run_signal(const tac__run *run);

/* Has a terminal show that `done` of `total` runs are over. With no total, it stops. Any thread. */
void tac__run_show_count(const tac__run *run, size_t done, size_t total);

#endif
