/* One instance of an FMU, in a private copy of its code. It hides how FMI 2 and 3 differ.
 *
 * The first failure is kept in `failure`, and no call reaches the FMU after it. So a caller makes
 * several calls, and checks once.
 */
#ifndef TACTUS_FMI_INSTANCE_H
#define TACTUS_FMI_INSTANCE_H

#include "base/buffer.h"
#include "fmi/archive.h"
#include "os/shared_object.h"

#include <uv.h>

typedef struct tac__fmi_instance {
    void *handle; /* the FMU's, once it is instantiated */
    bool is_old;  /* of FMI 2 */
    bool uses_events, is_initialised, is_beyond_freeing;
    atomic_bool has_spoken; /* since its log was last passed on */
    union {
        struct {
            TAC__FMI2_FUNCTIONS(TAC__FMI_POINTER)
        } fmi2;
        struct {
            TAC__FMI3_FUNCTIONS(TAC__FMI_POINTER)
        } fmi3;
    };
    tac_error failure;

    /* It may log from threads of its own, so lines wait here, each after a byte for its status. */
    uv_mutex_t lock;
    tac__buffer lines;

    const tac__fmi_archive *archive;
    tac__shared_object *code;
    tac__fmi2_callbacks callbacks;
    tac__buffer resources;
} tac__fmi_instance;

/* Loads the code of an archive that is unpacked. NULL on failure. */
tac__fmi_instance *tac__fmi_load(tac__fmi_archive *archive, tac_error *error);

/* Terminates and frees whatever there is, in silence. Accepts NULL. */
void tac__fmi_free(tac__fmi_instance *self);

/* Keeps a failure, unless there is one, with what the FMU has logged as its cause. */
void tac__fmi_fail(tac__fmi_instance *self, const char *format, ...) TAC__PRINTF(2, 3);

/* Adds the gravest of the waiting lines to a message, after a colon. */
void tac__fmi_quote(tac__fmi_instance *self, char *message, size_t room);

/* Writes the waiting lines to a model's log, or drops them if `model` is NULL. */
void tac__fmi_pass_on_log(tac__fmi_instance *self, const void *model);

/* The calls of the standard. Times are in seconds. */

void tac__fmi_instantiate(tac__fmi_instance *self, const char *name);
void tac__fmi_configure(tac__fmi_instance *self, bool enters);
void tac__fmi_enter_initialisation(tac__fmi_instance *self, double time);
void tac__fmi_exit_initialisation(tac__fmi_instance *self);
void tac__fmi_enter_event_mode(tac__fmi_instance *self);
void tac__fmi_enter_step_mode(tac__fmi_instance *self);

/* Iterates in event mode until all has settled. Returns when the next event is, or infinity. */
double tac__fmi_settle(tac__fmi_instance *self, bool *ends);

typedef struct tac__fmi_outcome {
    bool has_event, ends, is_early;
    double reached; /* where it is early */
} tac__fmi_outcome;

void tac__fmi_step(tac__fmi_instance *self, double from, double length, tac__fmi_outcome *outcome);

/* The values of some variables of one kind, as the FMU takes and gives them. */
typedef struct tac__fmi_values {
    tac__fmi_kind kind;
    const uint32_t *references;
    size_t reference_count, count;
    void *data;
    size_t *sizes; /* of binaries */
} tac__fmi_values;

void tac__fmi_get(tac__fmi_instance *self, const tac__fmi_values *values);
void tac__fmi_set(tac__fmi_instance *self, const tac__fmi_values *values);

/* The FMU's serialised state. The caller releases it. */
tac_bytes tac__fmi_save(tac__fmi_instance *self);
void tac__fmi_restore(tac__fmi_instance *self, tac_bytes state);

#endif
