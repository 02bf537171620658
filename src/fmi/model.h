/* An FMU as a model, whose class is made when it is added.
 *
 * Its struct is a tac__fmu; then its input ports, its output ports, and the values of the variables
 * that can be set. Those are members like any other, so an input only stores what it receives.
 */
#ifndef TACTUS_FMI_MODEL_H
#define TACTUS_FMI_MODEL_H

#include "fmi/instance.h"
#include "model/class.h"

#include <tactus/fmi.h>

/* Where a variable is in the model's struct. An offset of zero means that it has no such part. */
typedef struct tac__fmu_slot {
    const tac__fmi_variable *variable;
    const tac_type *type;
    size_t count; /* of elements */
    size_t port, value;
    bool is_named;   /* among the parameters, so it is set whatever its value */
    bool is_resized; /* by a structural parameter, so its start value no longer fits */
} tac__fmu_slot;

typedef struct tac__fmu_slots {
    tac__fmu_slot *items;
    size_t count;
    size_t from, to; /* the part of the struct that has their values, unless they are outputs */
} tac__fmu_slots;

/* The outputs of one kind, which are fetched in one call. */
typedef struct tac__fmu_batch {
    tac__fmi_values values;
    const tac__fmu_slot **slots;
} tac__fmu_batch;

/* All that does not change while it runs. Each model has its own, which its bench holds. */
typedef struct tac__fmu_plan {
    tac__fmi_archive *archive;
    tac_time step;
    double step_seconds;
    bool runs_ahead;             /* see step.c */
    size_t size;                 /* of the model's struct */
    const uint64_t *assignments; /* see tac__assignment_count() */

    tac__fmu_slots all;
    tac__fmu_slots inputs;    /* and after them, tunable parameters */
    tac__fmu_slots fixed;     /* the others that can be set, except outputs */
    tac__fmu_slots outputs;   /* and all else that can be read */
    const tac_type *members;  /* the first two of those, as a struct */
    const tac_type *settable; /* those, and the outputs with a start value */

    tac__fmu_batch batches[TAC__FMI_KIND_COUNT];
    size_t batch_count;
    bool is_traced;                /* when those were chosen */
    const tac__fmu_slot **fetched; /* the batches' slots and references are in these two */
    uint32_t *references;
    void *raw, *converted; /* room for values on their way */
    size_t *sizes;
} tac__fmu_plan;

/* Where a model is on the FMU's way. */
typedef struct tac__fmu_progress {
    tac_time point;    /* the latest communication point */
    tac_time grid;     /* the next point of the grid; zero until it has started */
    double seconds;    /* the FMU's own time */
    double next_event; /* or infinity */
    uint32_t stalls;   /* steps in a row that took no time */
    bool is_off_grid;  /* the FMU's time is */
    bool has_inputs;   /* for the step from `point` */
    bool has_event, will_react, ends;
} tac__fmu_progress;

typedef struct tac__fmu {
    tac__port due;     /* its own events: see step.c */
    tac__port ahead;   /* apart, since a round's cost is judged by its port */
    tac__port stopper; /* for an FMU that asks to end */
    tac__fmu_plan *plan;
    tac__fmi_instance *instance;
    char *told; /* laid out as the model, with the values that the FMU has */
    tac__fmu_progress progress;

    /* An FMU may have very many values, so a step compares only those that may differ from `told`.
     */
    size_t stale_from, stale_to; /* among the inputs */
    uint64_t assignments;        /* their count at the latest look, or zero */
} tac__fmu;

static inline void *tac__fmu_part(const tac__fmu *self, size_t offset) {
    return (char *)self + offset;
}

/* In plan.c. It lays out the variables, whose dimensions are as `parameters` has them. */
tac_status tac__fmu_plan_lay_out(tac__fmu_plan *plan, tac__arena *arena,
                                 const tac_parameter *parameters, size_t count, tac_error *error);

/* Gives their start values to the variables in a struct of zeros. */
tac_status tac__fmu_store_starts(const tac__fmu_plan *plan, char *model, tac_error *error);

/* In exchange.c: values to and from the FMU. */

/* Instantiates and initialises it. If it uses events, it is then in event mode. Unless the model
 * `is_new` it has been restored, and its outputs hold no start values. */
void tac__fmu_initialise(tac__fmu *self, double time, bool is_new);

/* Keeps a value that has come for an input. */
void tac__fmu_store_input(tac__fmu *self, size_t index, const tac__value_info *info,
                          const void *value);

/* Sets the inputs that have changed. */
void tac__fmu_set_inputs(tac__fmu *self);

/* Whether any of those is discrete, so that setting it is an event. */
bool tac__fmu_has_input_event(tac__fmu *self);

/* Which outputs to send. A variable that is no output keeps no value, so it is always sent. */
typedef enum tac__fmu_sending {
    TAC__FMU_CHANGED,
    TAC__FMU_SAMPLED, /* and the continuous ones */
    TAC__FMU_ALL,
} tac__fmu_sending;

void tac__fmu_send_outputs(tac__fmu *self, tac__fmu_sending sending);

/* In step.c: the handlers. */

extern const tac_type *const tac__fmu_due_type;
void tac__fmu_on_init(void *model);
tac__receiver tac__fmu_on_due, tac__fmu_on_ahead, tac__fmu_on_input;

#endif
