/* One instance of an FMU that is a bench. The fmi3 functions have it as their `instance`. */
#ifndef TACTUS_FMI_EXPORT_UNIT_H
#define TACTUS_FMI_EXPORT_UNIT_H

#include "fmi/export/bench.h"

/* The standard's names. Each is a bit, so that those that allow a call can be given together. */
typedef enum tac__fmu_mode {
    TAC__FMU_INSTANTIATED = 1 << 0,
    TAC__FMU_INITIALISATION_MODE = 1 << 1,
    TAC__FMU_EVENT_MODE = 1 << 2,
    TAC__FMU_STEP_MODE = 1 << 3,
    TAC__FMU_TERMINATED = 1 << 4,
} tac__fmu_mode;

enum {
    TAC__FMU_STARTING = TAC__FMU_INSTANTIATED | TAC__FMU_INITIALISATION_MODE,
    TAC__FMU_RUNNING = TAC__FMU_EVENT_MODE | TAC__FMU_STEP_MODE,
    TAC__FMU_ANY_MODE = TAC__FMU_STARTING | TAC__FMU_RUNNING | TAC__FMU_TERMINATED,
};

typedef struct tac__fmu_unit {
    tac__fmu_bench *bench;
    tac__fmu_mode mode;
    tac_time origin; /* the importer's time at the bench's zero */
    bool is_started; /* the bench has been, with the variables as they are */
    bool uses_events, may_return_early;
    tac_log_level threshold;
    tac__fmi3_logger *logger;
    void *environment;
    tac_error error;
} tac__fmu_unit;

/* Logs `error`, ends the run, and returns TAC__FMI_ERROR. */
tac__fmi_status tac__fmu_report(tac__fmu_unit *self);

/* The same, for a new error. */
tac__fmi_status tac__fmu_refuse(tac__fmu_unit *self, const char *format, ...) TAC__PRINTF(2, 3);

/* Whether `self` is not NULL, and in one of those modes. If not, that has been logged. */
bool tac__fmu_allows(tac__fmu_unit *self, unsigned modes, const char *function);

/* Puts a new bench in place of the old one. */
void tac__fmu_adopt(tac__fmu_unit *self, tac__fmu_bench *bench);

/* Builds the bench anew and starts it, unless nothing has been set since that was last done. */
tac__fmi_status tac__fmu_start(tac__fmu_unit *self);

TAC__FMI3_FUNCTIONS(TAC__FMI3_PROTOTYPE)
TAC__FMI3_OTHER_FUNCTIONS(TAC__FMI3_PROTOTYPE)
TAC__FMI3_UNSUPPORTED_FUNCTIONS(TAC__FMI3_PROTOTYPE)

#endif
