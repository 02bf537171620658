/* A job in service travels in the event that ends it. If it can be interrupted, a copy is also in
 * the line `running`, where the first is the next to give way. */
#ifndef TACTUS_PARTS_SERVERS_H
#define TACTUS_PARTS_SERVERS_H

#include "parts/station.h"

static inline bool can_fail(const Servers *self) {
    return !is_always(&self->uptime, INFINITY);
}

static inline uint64_t largest_batch(const Servers *self) {
    return self->batch_max ? self->batch_max : self->batch_min;
}

static inline bool is_fed_on_request(const Servers *self) {
    return tac_is_connected(&self->ready) && tac_input_count(&self->ready) > 0;
}

static inline bool can_block(const Servers *self) {
    return tac_is_connected(&self->offer) && tac_input_count(&self->offer) > 0;
}

void tac__servers_join_running(Station *station, const Place *place);

/* Gives jobs to the servers that are free, or asks for them, after any change. */
void tac__servers_reassign(Servers *self);

/* The job that would give way next, or NULL if none can. */
Place *tac__servers_weakest(Servers *self);

/* Takes that job's server, and puts it back in line. */
void tac__servers_interrupt(Servers *self);

#endif
