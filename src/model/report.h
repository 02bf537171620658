/* Who is calling, and what becomes of their mistakes. */
#ifndef TACTUS_MODEL_REPORT_H
#define TACTUS_MODEL_REPORT_H

#include "model/hooks.h"

#define TAC__COLD __attribute__((cold))

/* The outbox of the handler that this thread is running for the bench, or NULL. It searches. */
tac__outbox *tac__bench_caller(const tac__bench *bench);

/* The outbox of the handler that this thread is in, or NULL if the caller is the host. It is found
 * at once when `model` is the one acting. */
static inline tac__outbox *tac__caller(const tac__model *model) {
    if (TAC__LIKELY(tac__is_acting(model)))
        return tac__outbox_of(model);
    const tac__bench *bench = tac__bench_of(model);
    return bench->stage == TAC__RUNNING ? tac__bench_caller(bench) : NULL;
}

/* Reports a mistake by the caller, and returns `status`. From a handler it fails the run, and
 * names the acting model. From the host it names `about`, and is kept if made while building. */
TAC__COLD tac_status tac__report(const tac__model *about, tac_status status, const char *format,
                                 ...) TAC__PRINTF(3, 4);

/* The same, for memory that was refused: by the limit, an allocator or the system. */
TAC__COLD tac_status tac__report_memory(const tac__model *about);

/* Gives the status and the message for that, without reporting it. */
TAC__COLD void tac__explain_no_memory(tac__bench *bench, tac_error *error);

/* Fails the run from outside any handler, as the fault of `model`, which may be the root. */
TAC__COLD void tac__fail_at(tac__outbox *outbox, tac__stamp stamp, const tac__model *model,
                            tac_status status, const char *format, ...) TAC__PRINTF(5, 6);

TAC__COLD void tac__fail_for_memory(tac__outbox *outbox, tac__stamp stamp, const tac__model *model);

/* TAC_OK if the caller is the host, between steps, of a simulation that has not failed.
 * `action` completes "cannot ...". */
tac_status tac__require_host(const tac__model *about, const char *action);

/* TAC_OK if the bench is still being built. */
tac_status tac__require_building(const tac__model *about, const char *action);

TAC__COLD void tac__report_unlisted(const tac__port *port);
TAC__COLD void tac__report_not_own(const tac__port *port, const char *action);

/* Whether a port that names a model lies outside it, as in a copy of its struct. */
static inline bool tac__is_copied(const tac__port *port) {
    size_t offset = (uintptr_t)port - (uintptr_t)tac__self_of(port->model);
    return offset >= port->model->class_->spec.size && port->info->count && !port->info->alias;
}

/* The model that a port is a member of. NULL, with the mistake reported, if it is not listed. */
static inline tac__model *tac__require_listed(const tac__port *port) {
    if (port->model && !tac__is_copied(port))
        return port->model;
    tac__report_unlisted(port);
    return NULL;
}

/* TAC_OK unless the port is left over from a tac_add() or a tac_bind() that was refused. */
tac_status tac__require_live(const tac__port *port, const char *action);

/* Whether `port` is the acting model's own. */
TAC__INLINE bool tac__is_own(const tac__port *port) {
    return TAC__LIKELY(port->model) && tac__is_acting(port->model) &&
           TAC__LIKELY(!port->info->alias);
}

/* The acting model's outbox, if `port` is that model's own. Otherwise NULL, and reported. */
static inline tac__outbox *tac__require_own(const tac__port *port, const char *action) {
    if (tac__is_own(port))
        return tac__outbox_of(port->model);
    tac__report_not_own(port, action);
    return NULL;
}

typedef struct tac__port_path {
    char text[2 * TAC_PATH_MAX];
} tac__port_path;

/* Such as "sat.wheels.torque[2]". */
tac__port_path tac__path_of(const tac__port *port);

#endif
