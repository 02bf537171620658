/* The ports and init handlers that one trace keeps. Once chosen, any thread may look them up. */
#ifndef TACTUS_TRACE_SIGNALS_H
#define TACTUS_TRACE_SIGNALS_H

#include "base/buffer.h"
#include "model/bench.h"

#include <tactus/trace.h>

typedef struct tac__signal {
    const tac__port *port; /* the model's `init` for its init handler; NULL if it is left out */
    const char *label;     /* its path, as the format writes it */
    size_t label_size;
    size_t code; /* in a VCD file, of its first variable */
} tac__signal;

/* All zeros is an empty set. */
typedef struct tac__signals {
    tac__arena arena;
    bool *members; /* by the number of a port's info: whether any model has a signal there */
    tac__signal ***models; /* by model, member and index; NULL where none of them is kept */
} tac__signals;

typedef void tac__label_writer(tac__buffer *out, const char *path, size_t size);

/* Applies a filter to a frozen bench, and reports any fault. */
tac_status tac__signals_choose(tac__signals *signals, tac__bench *bench,
                               const tac_trace_filter *filter, tac__label_writer *add_label);

/* Reports any fault that choosing would meet, in a bench that has all its models. */
tac_status tac__trace_check_filter(tac_sim *sim, const tac_trace_filter *filter);

static inline bool tac__is_init(const tac__port *port) {
    return port == &port->model->init;
}

/* The init handler counts as member 0. */
static inline size_t tac__member_of(const tac__port *port) {
    return tac__is_init(port) ? 0 : 1 + port->info->number - port->model->class_->ports->number;
}

/* NULL if the port is left out. */
static inline tac__signal *tac__signal_for(const tac__signals *signals, const tac__port *port) {
    if (!tac__is_init(port) && !signals->members[port->info->number])
        return NULL;
    tac__signal **members = signals->models[port->model->index];
    tac__signal *member = members ? members[tac__member_of(port)] : NULL;
    tac__signal *signal = member ? &member[tac__index_of(port)] : NULL;
    return signal && signal->port ? signal : NULL;
}

/* Such as "torque[2]". */
void tac__add_port_name(tac__buffer *out, const tac__port *port);

#endif
