#include "model/report.h"

#include "base/error.h"
#include "model/envelope.h"

#include <stdarg.h>
#include <stdio.h>

tac__outbox *tac__bench_caller(const tac__bench *bench) {
    for (unsigned i = 0; i < bench->worker_count; i++) {
        tac__worker_slot *slot = &bench->worker_slots[i];
        if (atomic_load_explicit(&slot->thread, memory_order_relaxed) == tac__this_thread())
            return slot->outbox->front.acting ? slot->outbox : NULL;
    }
    return NULL;
}

TAC__PRINTF(5, 0)
static void compose(tac_error *error, tac_status status, tac_time time, const tac__model *model,
                    const char *format, va_list arguments) {
    tac__error_set(error, status, "at %s%s%s: ", tac_time_text(time).text,
                   *model->path ? " in " : "", model->path);
    size_t used = strlen(error->message);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
}

/* Of one round's failures, that of the earliest model is kept, whichever thread met it. */
TAC__PRINTF(5, 0)
static void fail(tac__outbox *outbox, tac__stamp stamp, const tac__model *model, tac_status status,
                 const char *format, va_list arguments) {
    tac__failure failure = {.stamp = stamp, .model = model->index, .error.status = status};
    if (!tac__failure_precedes(&failure, &outbox->failure))
        return;
    compose(&failure.error, status, stamp.time, model, format, arguments);
    outbox->failure = failure;
    tac__outbox_alert(outbox);
}

TAC__PRINTF(3, 0)
static void report(const tac__model *about, tac_status status, const char *format,
                   va_list arguments) {
    tac__bench *bench = tac__bench_of(about);
    tac__outbox *caller = tac__caller(about);
    bool keeps_first = bench->stage == TAC__BUILDING || bench->stage == TAC__FAILED;
    if (caller)
        fail(caller, tac__outbox_stamp(caller), caller->front.acting, status, format, arguments);
    else if (!keeps_first || !bench->error.status)
        compose(&bench->error, status, bench->host.front.now, about, format, arguments);
}

tac_status tac__report(const tac__model *about, tac_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(about, status, format, arguments);
    va_end(arguments);
    return status;
}

void(tac_fail)(const void *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(tac__model_of(self), TAC_ERR_MODEL, format, arguments);
    va_end(arguments);
}

void tac__fail_at(tac__outbox *outbox, tac__stamp stamp, const tac__model *model, tac_status status,
                  const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(outbox, stamp, model, status, format, arguments);
    va_end(arguments);
}

void tac__explain_no_memory(tac__bench *bench, tac_error *error) {
    const tac__allocator *allocator = bench->model_arena->allocator;
    if (allocator && allocator->error.status)
        *error = allocator->error;
    else if (atomic_load(&bench->budget.exceeded))
        tac__error_set(error, TAC_ERR_LIMIT,
                       "pending messages, events and untaken values need over %zu bytes "
                       "(max_pending_bytes)",
                       bench->budget.limit);
    else
        tac__error_no_memory(error);
}

tac_status tac__report_memory(const tac__model *about) {
    tac_error error;
    tac__explain_no_memory(tac__bench_of(about), &error);
    return tac__report(about, error.status, "%s", error.message);
}

void tac__fail_for_memory(tac__outbox *outbox, tac__stamp stamp, const tac__model *model) {
    tac_error error;
    tac__explain_no_memory(tac__bench_of(model), &error);
    tac__fail_at(outbox, stamp, model, error.status, "%s", error.message);
}

tac_status tac__require_host(const tac__model *about, const char *action) {
    const tac__bench *bench = tac__bench_of(about);
    if (bench->stage == TAC__RUNNING)
        return tac__report(about, TAC_ERR_STATE, "cannot %s from a %s", action,
                           tac__caller(about) ? "handler" : "callback, during a step");
    return bench->stage == TAC__FAILED ? bench->error.status : TAC_OK;
}

tac_status tac__require_building(const tac__model *about, const char *action) {
    if (tac__bench_of(about)->stage == TAC__BUILDING)
        return TAC_OK;
    return tac__report(about, TAC_ERR_STATE, "cannot %s after the first step", action);
}

tac_status tac__require_live(const tac__port *port, const char *action) {
    const tac__model *model = port->model;
    if (model->index != TAC__UNLISTED)
        return TAC_OK;
    bool is_root = model == tac__root_of(tac__bench_of(model));
    return tac__report(model, TAC_ERR_STATE, "cannot %s: %s", action,
                       is_root ? "the port could not be bound" : "the model could not be added");
}

void tac__report_not_own(const tac__port *port, const char *action) {
    const tac__model *model = tac__require_listed(port);
    if (!model)
        return;
    const char *reason = "it belongs to another model";
    if (!tac__caller(model))
        reason = "only its model's handlers may";
    else if (port->info->alias)
        reason = "it is exposed, and so belongs to a submodel";
    tac__report(model, TAC_ERR_STATE, "cannot %s %s: %s", action, tac__path_of(port).text, reason);
}

tac__port_path tac__path_of(const tac__port *port) {
    tac__port_path path = {"a sink"};
    for (const tac__port_info *info = port->model->class_->ports; info; info = info->next) {
        size_t count;
        uintptr_t offset =
            (uintptr_t)port - (uintptr_t)tac__member_ports(port->model, info, &count);
        if (offset >= count * info->stride)
            continue;
        snprintf(path.text, sizeof path.text, "%s.%s", port->model->path, info->name);
        size_t used = strlen(path.text);
        if (info->is_array)
            snprintf(path.text + used, sizeof path.text - used, "[%zu]", offset / info->stride);
        break;
    }
    return path;
}
