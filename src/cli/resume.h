/* What a program keeps in a checkpoint, so that a restore goes on with the run that was saved. */
#ifndef TACTUS_CLI_RESUME_H
#define TACTUS_CLI_RESUME_H

#include "archive/archive.h"
#include "checkpoint/format.h"
#include "cli/feature.h"
#include "model/hooks.h"

extern const tac__feature tac__fault_feature;

/* One run's. All zeros at first. */
typedef struct tac__resume {
    tac__checkpoint_hook hook;
    tac__run *given;       /* has the parameters from before the build, which may change them */
    uint64_t bench_faults; /* how many of the first faults TAC_BENCH added */

    /* Of the checkpoint that is being restored. */
    const char *path;
    tac__buffer contents; /* on ranks only its start, unless a parameter has changed */
    bool allows_changes;
    tac__head head;
    bool is_of_program; /* and not of version 1, or saved from C */
    uint64_t saved_bench_faults;
    tac__run *saved;  /* has the parameters of the saved run, and is never built */
    uint64_t changed; /* a bit for each parameter that has been given another value */
    tac__buffer notes;
} tac__resume;

/* Has checkpoints of the run hold its parameters. The bench has been built, and has its faults. */
void tac__resume_keep(tac__resume *self, const tac__run *run);

/* These four are called in turn, with the members up to `head` set. They leave an error in the
 * run. */

/* The saved seed prevails over the program's own, and is needed first, since building may draw. */
void tac__resume_seed(const tac__resume *self, tac__run *run);

/* Before the bench is built: gives it the saved parameters, but for those that were given. */
tac_status tac__resume_parameters(tac__resume *self, tac__run *run);

/* Before the restore: adds the saved faults, unless they are replaced. */
tac_status tac__resume_faults(tac__resume *self, tac__run *run, bool are_replaced);

/* After the restore: refuses a changed parameter that the checkpoint keeps from taking effect. */
tac_status tac__resume_check_effect(tac__resume *self, tac__run *run);

void tac__resume_free(tac__resume *self);

#endif
