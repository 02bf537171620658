/* A feature of the command line: one file, with some options and the hooks that act on them.
 *
 * Each feature has a struct, which its hooks get as `own`. The options are stored in it, and every
 * run starts with a copy, so its other members can hold the state of that run.
 */
#ifndef TACTUS_CLI_FEATURE_H
#define TACTUS_CLI_FEATURE_H

#include "base/error.h"
#include "cli/run.h"

/* The values of a repeatable option, in the order given. All runs share them. */
typedef struct tac__texts {
    const char **items;
    size_t count;
} tac__texts;

typedef enum tac__file_role { TAC__NO_FILE, TAC__READS_FILE, TAC__WRITES_FILE } tac__file_role;

/* The member at `offset` is a `bool` if there is no `value_name`. Otherwise it is a value of `type`
 * if there is one, a `tac__texts` if the option `repeats`, or else a `const char *`. */
typedef struct tac__option {
    const char *name;       /* without its dashes */
    const char *value_name; /* such as FILE */
    const char *help;
    size_t offset;
    const tac_type *type;
    const char *initial; /* the value when the option is not given */
    const char *implied; /* the value when it is given bare; then any other must follow `=` */
    bool takes_word;     /* in spite of that, a word after it that is no option is its value */
    bool repeats;
    tac__file_role file;   /* has the path checked, and kept from clobbering another */
    bool may_be_stdout;    /* else that is refused, since printing would spoil the file */
    const char *replaces;  /* an option whose file, once read, this one may write over */
    const char *needs;     /* names of options, between spaces, of which one must be given too */
    const char *excludes;  /* likewise, those that must not be */
    const char *counts_as; /* an option that, for those two and tac__run_has(), is given with it */
} tac__option;

/* On failure it leaves the cause in `run->error`, or else in the simulation. */
typedef tac_status tac__feature_hook(tac__run *run, void *own);

/* Its hooks, any of which may be NULL, are called only if one of its options was given. */
typedef struct tac__feature {
    const char *heading;        /* in --help; features with the same one are listed together */
    const tac__option *options; /* ends with an empty one */
    size_t size;                /* of its struct */
    bool is_always_on;
    const char *lacks; /* a library that was left out of the build, so that it is refused */

    /* Once, on the plan that every run is copied from. */
    tac__feature_hook *validate;
    tac__feature_hook *drive; /* instead of the one run; makes its own with run.h */

    /* For each run, on that run's thread. */
    tac__feature_hook *configure; /* before there is a simulation */
    tac__feature_hook *equip;     /* on the empty simulation */
    tac__feature_hook *prepare;   /* once the bench is built */
    tac__feature_hook *open;      /* once nothing else can refuse the run: replaces old files */
    tac__feature_hook *lead_in;   /* runs the first stretch; anything but TAC_OK ends the run */
    tac__feature_hook *advance;   /* instead of tac__run_to_end() */
    tac__feature_hook
        *finish; /* after the run, even if `run->status` is an error: completes files */
    tac__feature_hook
        *report; /* prints, after the program's summary, unless it failed or is quiet */
    void (*close)(tac__run *run, void *own); /* always, before the simulation is freed */
} tac__feature;

/* All of them, in the order in which their hooks are called. */
extern const tac__feature *const tac__features[];
extern const size_t tac__feature_count;

/* A run's copy of a feature's struct. */
void *tac__run_own(const tac__run *run, const tac__feature *feature);

#endif
