#include "fmi/export/bench.h"

#include "base/error.h"
#include "codec/value.h"
#include "library/value.h"
#include "model/class.h"
#include "type/equal.h"

#include <stdlib.h>

/* Only an FMU has this, and the shared twin of this library must link without. */
#pragma weak tac__exports_of_this_library

const tac__export *tac__fmu_export(tac_error *error) {
    tac__exports all =
        tac__exports_of_this_library ? tac__exports_of_this_library() : (tac__exports){0};
    const tac__export *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        found = all.items[i].bench ? &all.items[i] : found;
        count += all.items[i].bench != NULL;
    }
    if (count == 1)
        return found;
    tac__error_set(error, TAC_ERR_NAME,
                   "an FMU needs a TAC_LIBRARY with one TAC_EXPORT_BENCH, and this has %zu", count);
    return NULL;
}

static tac_status check(tac__fmu_bench *self, tac_status status, tac_error *error) {
    self->has_stopped |= status == TAC_STOPPED;
    if (status < 0)
        return tac__error_set(error, status, "%s", tac_sim_error(self->sim));
    return self->lacks_memory ? tac__error_no_memory(error) : TAC_OK;
}

static bool differs(const tac__fmu_interface *interface, const tac__fmu_channel *channel,
                    const char *a, const char *b) {
    for (size_t i = channel->first; i < channel->end; i++)
        if (!tac__value_equal(interface->values.fields[i].type, tac__fmu_cell(interface, a, i),
                              tac__fmu_cell(interface, b, i)))
            return true;
    return false;
}

static void copy_signal(const tac__fmu_interface *interface, size_t signal, char *to,
                        const char *from) {
    const tac_field *field = &interface->values.fields[signal];
    tac__value_retain(field->type, from + field->offset);
    tac__value_move(field->type, to + field->offset, from + field->offset);
}

/* Building. */

/* What the tac_value of a parameter is made from. */
typedef struct {
    const tac__fmu_interface *interface;
    const tac__fmu_channel *channel;
    const char *values;
} source;

static tac_status store_parameter(const tac_value *value, const tac_type *type, void *place,
                                  tac_error *error) {
    const source *from = value->data;
    tac__value_release(type, place);
    return tac__fmu_compose(from->interface, from->channel, from->values,
                            memset(place, 0, type->size), error);
}

/* A default is left alone, since a time may not survive being a double. */
static tac_status add_bench(tac_sim *sim, const tac__fmu_interface *like, const char *values) {
    enum { MOST_PARAMETERS = 48 };
    source sources[MOST_PARAMETERS];
    tac_parameter parameters[MOST_PARAMETERS];
    size_t count = 0;
    for (size_t i = 0; like && i < like->channels.count && count < MOST_PARAMETERS; i++) {
        const tac__fmu_channel *channel = &like->channels.items[i];
        if (channel->port || !differs(like, channel, values, like->starts))
            continue;
        sources[count] = (source){like, channel, values};
        parameters[count] =
            (tac_parameter){channel->name, {store_parameter, &sources[count], NULL}};
        count++;
    }
    return tac_add_bench_with(sim, NULL, parameters, count);
}

typedef struct {
    tac__fmu_bench *bench;
    const tac__fmu_channel *channel;
} listener;

static void on_output(void *context, tac_time time, const void *value) {
    (void)time;
    const listener *heard = context;
    tac__fmu_bench *self = heard->bench;
    self->lacks_memory |=
        tac__fmu_flatten(&self->interface, heard->channel, value, self->values) != TAC_OK;
    ++*(uint32_t *)tac__fmu_cell(&self->interface, self->values, heard->channel->end);
    self->has_new_output = true;
}

static bool listen_to(tac__fmu_bench *self, const tac__fmu_channel *channel) {
    listener *made = tac__arena_new(&self->interface.arena, listener);
    if (!made)
        return false;
    *made = (listener){self, channel};
    tac__port sink = *channel->port;
    if ((sink.info->kind & TAC__SINKS) ||
        tac__sink_watch(channel->port, &sink, TAC_PORT_SLOT).source)
        tac__notify(&sink, on_output, made);
    return true;
}

static tac_status wire(tac__fmu_bench *self, const char *values, tac_error *error) {
    const tac__fmu_interface *interface = &self->interface;
    self->values = tac__value_new(&interface->values);
    self->sent = tac__value_new(&interface->values);
    if (!self->values || !self->sent)
        return tac__error_no_memory(error);
    for (size_t i = 0; i < interface->signals.count; i++) {
        bool is_given = values && interface->signals.items[i].variable.causality != TAC__FMI_OUTPUT;
        copy_signal(interface, i, self->values, is_given ? values : interface->starts);
        copy_signal(interface, i, self->sent, interface->starts);
    }
    for (size_t i = 0; i < interface->channels.count; i++)
        if (interface->channels.items[i].causality == TAC__FMI_OUTPUT)
            self->lacks_memory |= !listen_to(self, &interface->channels.items[i]);
    return check(self, tac_sim_status(self->sim), error);
}

/* The importer has threads of its own, so there is one here unless the program asks for more. */
static tac_status build(tac__fmu_bench *self, const tac__export *export,
                        const tac__fmu_interface *like, const char *values, tac_error *error) {
    tac_config config = export->program.config;
    config.threads = TAC__MAX(config.threads, 1);
    if (like)
        config.seed = *(const uint64_t *)tac__fmu_cell(like, values, like->seed);
    self->sim = tac_sim_new(&config);
    if (!self->sim)
        return tac__error_no_memory(error);
    if (check(self, tac__offer(self->sim, export, 1), error) ||
        check(self, add_bench(self->sim, like, values), error) ||
        tac__fmu_interface_list(&self->interface, export, self->sim, error))
        return error->status;
    if (like && strcmp(like->token.text, self->interface.token.text) != 0)
        return tac__error_set(error, TAC_ERR_PORT,
                              "with these parameters the bench serves other endpoints, and an "
                              "FMU's variables are fixed");
    return wire(self, values, error);
}

tac__fmu_bench *tac__fmu_bench_new(const tac__fmu_interface *like, const char *values,
                                   tac_error *error) {
    const tac__export *export = tac__fmu_export(error);
    tac__fmu_bench *self = export ? calloc(1, sizeof *self) : NULL;
    if (export && !self)
        tac__error_no_memory(error);
    if (self && build(self, export, like, values, error) == TAC_OK)
        return self;
    tac__fmu_bench_free(self);
    return NULL;
}

void tac__fmu_bench_free(tac__fmu_bench *self) {
    if (!self)
        return;
    tac_sim_free(self->sim);
    tac__value_free(&self->interface.values, self->values);
    tac__value_free(&self->interface.values, self->sent);
    tac__fmu_interface_free(&self->interface);
    free(self);
}

/* Running. */

static tac_status send_input(tac__fmu_bench *self, const tac__fmu_channel *channel,
                             tac_error *error) {
    void *value = tac__value_new(channel->type);
    if (!value)
        return tac__error_no_memory(error);
    tac_status status = tac__fmu_compose(&self->interface, channel, self->values, value, error);
    if (!status)
        status = check(self, tac__process(channel->port, value), error);
    tac__value_free(channel->type, value);
    return status;
}

tac_status tac__fmu_bench_send(tac__fmu_bench *self, tac_error *error) {
    const tac__fmu_interface *interface = &self->interface;
    tac_status status = check(self, tac_start(self->sim), error);
    for (size_t i = 0; !status && i < interface->channels.count; i++) {
        const tac__fmu_channel *channel = &interface->channels.items[i];
        if (channel->causality != TAC__FMI_INPUT)
            continue;
        const uint32_t *count = tac__fmu_cell(interface, self->values, channel->end);
        uint32_t *counted = tac__fmu_cell(interface, self->sent, channel->end);
        bool is_due = *count > *counted || differs(interface, channel, self->values, self->sent);
        *counted = *count;
        for (size_t k = channel->first; is_due && k < channel->end; k++)
            copy_signal(interface, k, self->sent, self->values);
        if (is_due)
            status = send_input(self, channel, error);
    }
    return status;
}

tac_status tac__fmu_bench_run(tac__fmu_bench *self, tac_time end, bool may_pause,
                              tac_error *error) {
    tac_status status = TAC_OK;
    bool has_arrived = false;
    while (!status && !has_arrived && !self->has_stopped && !(may_pause && self->has_new_output)) {
        tac_time next;
        has_arrived = !may_pause || !tac_next_time(self->sim, &next) || next >= end;
        status =
            check(self, has_arrived ? tac_run_until(self->sim, end) : tac_step(self->sim), error);
    }
    return status;
}
