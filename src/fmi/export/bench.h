/* A bench that runs behind the variables of an FMU. It knows nothing of the standard's modes. */
#ifndef TACTUS_FMI_EXPORT_BENCH_H
#define TACTUS_FMI_EXPORT_BENCH_H

#include "fmi/export/interface.h"

typedef struct tac__fmu_bench {
    tac_sim *sim;
    tac__fmu_interface interface;
    char *values; /* of the variables */
    char *sent;   /* the inputs among those, as the bench last had them */
    bool has_new_output, has_stopped, lacks_memory;
} tac__fmu_bench;

/* The one bench in the TAC_LIBRARY that this is linked with, or NULL. */
const tac__export *tac__fmu_export(tac_error *error);

/* Builds it, with the parameters and inputs that `values` has; or NULL. Those are laid out as
 * `like` says. If `like` is NULL, all are at their defaults. */
tac__fmu_bench *tac__fmu_bench_new(const tac__fmu_interface *like, const char *values,
                                   tac_error *error);

/* Accepts NULL. */
void tac__fmu_bench_free(tac__fmu_bench *self);

/* Starts it if need be, and sends the inputs that have changed. */
tac_status tac__fmu_bench_send(tac__fmu_bench *self, tac_error *error);

/* Runs to `end`, or until a model stops it; or if `may_pause`, until it has a new output. */
tac_status tac__fmu_bench_run(tac__fmu_bench *self, tac_time end, bool may_pause, tac_error *error);

#endif
