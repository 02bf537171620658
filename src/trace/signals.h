/* What one trace keeps: ports, init handlers and members of models' state. Once they are chosen,
 * any thread may look them up. */
#ifndef TACTUS_TRACE_SIGNALS_H
#define TACTUS_TRACE_SIGNALS_H

#include "base/buffer.h"
#include "model/bench.h"

#include <tactus/trace.h>

enum { TAC__SIGNAL_BITS = 28 }; /* in the number of one */

/* It has all that a format needs, so that the thread that writes never reads a model. */
typedef struct tac__signal {
    const char *label; /* its path, as the format writes it; NULL if it is left out */
    size_t label_size;
    const char *name;              /* within its model, such as "torque[2]"; empty for `init` */
    const tac_type *value, *reply; /* NULL for nothing */
    const struct tac__vcd_leaves *leaves;
    size_t code; /* in a VCD file, of its first variable */
    uint32_t model;
    uint32_t reply_count; /* the most that one entry has */
} tac__signal;

/* A model's slots are its init handler, then each member that has ports, then those of its state.
 * The ports of one member have consecutive signals. All zeros is an empty set. */
typedef struct tac__signals {
    TAC__VECTOR(tac__signal) all; /* the first is never used */
    uint32_t **models;    /* by model and slot: the number of a signal, or 0; NULL if it has none */
    uint32_t *port_slots; /* by the number of a port's info; 0 if no model has a signal there */
    tac__arena arena;
} tac__signals;

typedef void tac__label_writer(tac__buffer *out, const char *path, size_t size);

/* Applies a filter to a frozen bench, and reports any fault. */
tac_status tac__signals_choose(tac__signals *signals, tac__bench *bench,
                               const tac_trace_filter *filter, tac__label_writer *add_label);
void tac__signals_free(tac__signals *signals);

/* Reports any fault that choosing would meet, in a bench that has all its models. */
tac_status tac__trace_check_filter(tac_sim *sim, const tac_trace_filter *filter);

/* Reports a port whose value or reply lacks a description. `action` completes "cannot ...". */
tac_status tac__require_described(const tac__port *port, const char *action);

/* Such as "torque[2]". */
void tac__add_port_name(tac__buffer *out, const tac__port *port);

static inline size_t tac__state_count(const tac__model *model) {
    return model->class_->state ? model->class_->state->count : 0;
}

/* These three give the number of a signal, or 0 for what is left out. */

uint32_t tac__signal_of_state(const tac__signals *signals, const tac__model *model, size_t field);

static inline uint32_t tac__signal_of_init(const tac__signals *signals, const tac__model *model) {
    return signals->models[model->index] ? signals->models[model->index][0] : 0;
}

static inline uint32_t tac__signal_of_port(const tac__signals *signals, const tac__port *port) {
    uint32_t slot = signals->port_slots[port->info->number];
    const uint32_t *slots = slot ? signals->models[port->model->index] : NULL;
    uint32_t number = slots ? slots[slot] : 0;
    if (!number || !port->info->is_array)
        return number;
    number += (uint32_t)tac__index_of(port);
    return signals->all.items[number].label ? number : 0;
}

#endif
