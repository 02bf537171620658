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

static inline uint64_t machine_count(const Servers *self) {
    return can_fail(self) ? self->count : 0;
}

/* Why the parameters cannot hold together, or NULL. */
static inline const char *contradiction_in(const Servers *self) {
    if (self->shifts.count && !can_fail(self) && self->count != 1)
        return "its shifts say how many servers it has, so its count would do nothing";
    if (self->batch_min == 1 && self->batch_max <= 1)
        return NULL;
    if (!self->batch_min || largest_batch(self) < self->batch_min)
        return "its batch_min must be from 1 to its batch_max";
    if (self->batch_min > 1 && self->capacity < self->batch_min)
        return "its capacity has no room for its batch_min";
    if (self->discipline == TAC_PREEMPTIVE || can_fail(self))
        return "a batch cannot be interrupted, by pre-emption or a failure";
    return NULL;
}

static inline bool is_fed_on_request(const Servers *self) {
    return tac_is_connected(&self->ready) && tac_input_count(&self->ready) > 0;
}

static inline bool can_block(const Servers *self) {
    return tac_is_connected(&self->offer) && tac_input_count(&self->offer) > 0;
}

/* Servers are plain while they use none of the rarer features, and their jobs then take a short
 * way: see plain_servers.c. The host may change a parameter at any time. All else changes only on
 * the full way, which notes the answer in `is_plain`. */

static inline bool has_plain_parameters(const Servers *self) {
    return self->discipline == self->tac__setup.sorted_by && self->discipline != TAC_PREEMPTIVE &&
           self->batch_min == 1 && self->batch_max <= 1 && is_always(&self->patience, INFINITY);
}

static inline bool has_plain_state(const Servers *self) {
    const tac__roster *duty = &self->tac__duty;
    return !tac_is_connected(&self->ready) && !self->asked && !self->shifts.count &&
           !can_fail(self) && !tac_is_connected(&self->offer) && duty->given == TAC_UNLIMITED &&
           !duty->riders && !duty->blocked && !duty->broken && !self->running.count &&
           !has_callers((const Station *)self) && !self->tac__setup.has_patience_of &&
           !self->waiting.tac__core.index.buckets &&
           !job_info((const Station *)self)->holds_references;
}

void tac__servers_admit_fully(Servers *self, const Job *job, tac_duration service,
                              tac_duration patience);
void tac__servers_finish_fully(Servers *self, Place *place);

/* A job's wait ends, unless it is one that resumes. */
TAC__INLINE void take_up(Servers *self, Place *place) {
    if (place->ends == 0)
        end_wait((Station *)self, place);
    place->key = (tac_key){0};
}

void tac__servers_join_running(Station *station, const Place *place);

/* Gives jobs to the servers that are free, or asks for them, after any change. */
void tac__servers_reassign(Servers *self);

/* The job that would give way next, or NULL if none can. */
Place *tac__servers_weakest(Servers *self);

/* Takes that job's server, and puts it back in line. */
void tac__servers_interrupt(Servers *self);

#endif
