/* Where values wait for the host. */
#ifndef TACTUS_MODEL_SINK_H
#define TACTUS_MODEL_SINK_H

#include "model/envelope.h"

#include <tactus/sink.h>

typedef struct tac__sink {
    tac__port port;      /* what connections lead to; its model is the root */
    tac__port_info info; /* the user's handles have it too, and its `alias` leads here */
    tac__reader reader;
    tac__attachment attachment;
    uint32_t number; /* counts the bench's sinks in the order of making */
    atomic_bool is_enabled;
    tac__callback *callback;
    void *context;
    TAC__VECTOR(unsigned char) held; /* values, each followed by its time */
    size_t taken;                    /* bytes at the start of `held` that have been taken */
    tac__audit audit;
} tac__sink;

/* NULL for a handle whose sink could not be made. */
static inline tac__sink *tac__sink_of(const tac__port *handle) {
    return handle->info ? (tac__sink *)handle->info->alias : NULL;
}

/* tac_take_timed(), with no checks. The caller has the guard's lock, if there is one. */
bool tac__sink_take(tac__sink *sink, void *value, tac_time *time);

/* The values that a sink holds, from the oldest. */
typedef struct tac__sink_values {
    const unsigned char *first;
    size_t count, stride;
} tac__sink_values;

/* To read many in place, and then drop some of them. The caller keeps the lock throughout. */
tac__sink_values tac__sink_peek(const tac__sink *sink);
void tac__sink_drop(tac__sink *sink, size_t count);

/* Records a value for the acting model. The sink gets it when the journals are read. */
void tac__sink_write(tac__outbox *outbox, tac__port *port, const void *value);

/* Has every sink ignore what it is sent. */
void tac__sinks_disable(tac__bench *bench);

/* Drops every value that the host has not taken. */
void tac__sinks_empty(tac__bench *bench);

#endif
