/* The way of jobs through servers. */
#include "parts/servers.h"

/* Departures are in round 0, and a block is lifted a round later for each station further on. */
enum { ROUNDS_AT_DOOR = 2, ROUNDS_WITH_BLOCKING = 64 };

static inline uint64_t blocked_count(const Servers *self) {
    return self->tac__duty.blocked;
}

static inline uint64_t on_duty(const Servers *self) {
    uint64_t planned = self->count;
    if (TAC__UNLIKELY(self->tac__duty.given != TAC_UNLIMITED))
        planned = self->tac__duty.given;
    else if (TAC__UNLIKELY(self->shifts.count))
        planned = (uint64_t)self->shifts.values[self->tac__duty.shift % self->shifts.count];
    if (TAC__LIKELY(!self->tac__duty.broken))
        return planned;
    uint64_t sound = self->count - self->tac__duty.broken;
    return planned < sound ? planned : sound;
}

static inline bool has_free_server(const Servers *self) {
    return self->in_service + blocked_count(self) < on_duty(self);
}

static inline uint64_t jobs_past_line(const Servers *self) {
    return self->in_service + blocked_count(self) + self->tac__duty.riders;
}

static inline bool has_room(const Servers *self) {
    return self->waiting.count + jobs_past_line(self) < self->capacity;
}

/* Interrupting. */

/* Of jobs that are otherwise equal, the last to have come gives way. */
static tac_ticket running_ticket(const Place *place) {
    return INT64_MAX - place->order;
}

void tac__servers_join_running(Station *station, const Place *place) {
    int64_t rank = station->discipline >= TAC_BY_PRIORITY ? ~place->priority : 0;
    tac__line_join(TAC__BASE(&((Servers *)station)->running), running_ticket(place), rank, place);
}

/* One that ends now is left to do so. A checkpoint of version 1 also has some that have ended. */
Place *tac__servers_weakest(Servers *self) {
    while (self->running.count && tac_line_first(&self->running)->ends < tac_now(self))
        tac_line_take(&self->running, NULL);
    Place *weakest = tac_line_first(&self->running);
    return weakest && weakest->ends > tac_now(self) ? weakest : NULL;
}

static Place *stop_weakest(Servers *self) {
    Place *weakest = tac_line_first(&self->running);
    tac_cancel(self, weakest->key);
    weakest->left = weakest->ends - tac_now(self);
    self->in_service--;
    return weakest;
}

void tac__servers_interrupt(Servers *self) {
    join_line((Station *)self, stop_weakest(self));
    tac_line_take(&self->running, NULL);
}

static bool can_preempt(Servers *self, int64_t priority) {
    if (self->discipline != TAC_PREEMPTIVE ||
        self->in_service + blocked_count(self) > on_duty(self))
        return false;
    const Place *weakest = tac__servers_weakest(self);
    return weakest && priority > weakest->priority;
}

/* Serving. */

static inline void serve(Servers *self, Place *place) {
    if (place->left == TAC__UNDRAWN)
        place->left = tac__draw_own_duration(self, &self->service);
    self->in_service++;
    if (TAC__LIKELY(self->discipline != TAC_PREEMPTIVE && !can_fail(self))) {
        SCHEDULE(&self->finish, place->left, place);
        return;
    }
    if (__builtin_add_overflow(tac_now(self), place->left, &place->ends))
        place->ends = TAC_TIME_NEVER;
    if (SCHEDULE_KEYED(&place->key, &self->finish, place->left, place) == TAC_OK)
        tac__servers_join_running((Station *)self, place);
}

/* They pass through `running`, which batches do not otherwise use, until their time is known.
 * The last has the server, and the others ride with it. */
static void serve_batch(Servers *self) {
    tac_duration longest = TAC__UNDRAWN;
    for (uint64_t size = 0; size < largest_batch(self) && self->waiting.count; size++) {
        Place *place = first_in_line((Station *)self);
        take_up(self, place);
        longest = place->left > longest ? place->left : longest;
        tac__line_join(TAC__BASE(&self->running), 0, 0, place);
        drop_first((Station *)self);
    }
    if (longest == TAC__UNDRAWN)
        longest = tac__draw_duration(self, &self->service);
    while (self->running.count) {
        Place *place = tac_line_first(&self->running);
        place->left = longest;
        if (self->running.count == 1) {
            serve(self, place);
        } else {
            self->tac__duty.riders++;
            SCHEDULE(&self->drop_off, longest, place);
        }
        tac_line_take(&self->running, NULL);
    }
}

static inline void serve_waiting(Servers *self) {
    while (self->waiting.count >= self->batch_min && has_free_server(self)) {
        if (TAC__UNLIKELY(largest_batch(self) > 1)) {
            serve_batch(self);
            continue;
        }
        Place *place = first_in_line((Station *)self);
        take_up(self, place);
        serve(self, place);
        drop_first((Station *)self);
    }
}

/* The bound is for a damaged checkpoint, whose line may be out of order. */
static void preempt_lower(Servers *self) {
    size_t turns = self->waiting.count + self->running.count;
    while (turns-- && self->waiting.count &&
           can_preempt(self, first_in_line((Station *)self)->priority)) {
        tac__servers_interrupt(self);
        tac_counter_add(&self->preemptions, 1);
        serve_waiting(self);
    }
}

/* Entering. With impatient jobs the service is drawn here, so that each job has the same one
 * whoever else gives up, and the runs of two designs share their luck. */
static inline void enter(Station *station, Place *place) {
    Servers *self = (Servers *)station;
    /* A job from elsewhere would pass for one on order, and the orders would pile up. */
    if (is_fed_on_request(self) && jobs_past_line(self) + self->waiting.count >= self->asked)
        tac_fail(self, "it has more jobs than its output `ready` asked for: all must come through "
                       "one queue, which feeds no other servers");
    tac_duration patience = begin_stay(station, place);
    if (patience != TAC_TIME_NEVER && place->left == TAC__UNDRAWN && largest_batch(self) == 1)
        place->left = tac__draw_duration(self, &self->service);
    if (self->waiting.count || !has_free_server(self) || largest_batch(self) > 1) {
        begin_wait(station, place, patience);
    } else {
        take_up(self, place);
        serve(self, place);
    }
}

/* Asks until each server has a job, or one on order. */
static void ask_for_jobs(Servers *self) {
    uint64_t servers = on_duty(self);
    if (self->asked < servers) {
        tac_send(&self->ready, servers - self->asked);
        self->asked = servers;
    }
}

static void let_callers_in(Servers *self) {
    while (has_callers((Station *)self) && has_room(self)) {
        tac__station_let_in((Station *)self, enter);
        serve_waiting(self);
    }
}

/* The host may have changed a parameter since the last event. */
static inline const char *objection_to(const Servers *self) {
    if (machine_count(self) != self->tac__setup.machines)
        return "how many servers can fail has changed since the start: send a number to set_count";
    return contradiction_in(self);
}

TAC__INLINE void reassign(Servers *self) {
    const char *objection = objection_to(self);
    if (TAC__UNLIKELY(objection)) {
        tac_fail(self, "%s", objection);
        return;
    }
    if (tac_is_connected(&self->ready))
        ask_for_jobs(self);
    serve_waiting(self);
    if (TAC__UNLIKELY(has_callers((Station *)self)))
        let_callers_in(self);
    if (self->discipline == TAC_PREEMPTIVE)
        preempt_lower(self);
    note_length((Station *)self, jobs_past_line(self));
    tac_level_set(self, &self->busy, (double)(int64_t)self->in_service);
    self->tac__setup.is_plain = has_plain_parameters(self) && has_plain_state(self);
}

void tac__servers_reassign(Servers *self) {
    reassign(self);
}

static inline void admit(Station *station, Place *place) {
    Servers *self = (Servers *)station;
    if (TAC__LIKELY(!has_callers(station) && has_room(self)))
        enter(station, place);
    else
        tac__station_hold_at_door(station, place,
                                  can_block(self) ? ROUNDS_WITH_BLOCKING : ROUNDS_AT_DOOR);
    reassign(self);
}

void tac__servers_admit_fully(Servers *self, const Job *job, tac_duration service,
                              tac_duration patience) {
    receive((Station *)self, job, service, patience, admit);
}

void tac__servers_consider(void *servers, Place *place) {
    tac__line_join(TAC__BASE(&((Servers *)servers)->on_offer), 0, 0, place);
    tac__servers_reassign(servers);
}

/* The first job at the door takes a server, whose job has no room to wait in. */
static void push_out_weakest(Servers *self) {
    SEND(&self->rejected, job_at((Station *)self, stop_weakest(self)));
    tac_line_take(&self->running, NULL);
    tac_counter_add(&self->preemptions, 1);
    tac_counter_add(&self->rejections, 1);
    enter((Station *)self, tac_line_first(&self->at_door));
    tac_line_take(&self->at_door, NULL);
    tac__servers_reassign(self);
}

void tac__servers_settle(void *servers, int rounds) {
    Servers *self = servers;
    if (!tac__station_is_settled(servers, rounds))
        return;
    while (self->at_door.count) {
        if (can_preempt(self, job_at(servers, tac_line_first(&self->at_door))->priority))
            push_out_weakest(self);
        else
            tac__station_turn_away(servers);
    }
}

/* Leaving. */

static inline void note_departure(Servers *self) {
    self->asked -= self->asked > 0;
}

void tac__servers_give_up(void *servers, const Place *place) {
    tac__station_abandon(servers, place);
    note_departure(servers);
    tac__servers_reassign(servers);
}

static void offer(Servers *self, Place *place, bool rides) {
    place->order = signature_of(self, 0) | (rides ? RIDES : 0);
    SEND(&self->offer, place);
}

void tac__servers_finish_fully(Servers *self, Place *place) {
    self->in_service--;
    if (self->running.count)
        tac_line_leave(&self->running, running_ticket(place), NULL);
    SEND_JOB(&self->out, job_at((Station *)self, place));
    if (TAC__UNLIKELY(can_block(self))) {
        tac_level_set(self, &self->blocked, (double)++self->tac__duty.blocked);
        offer(self, place, false);
    } else {
        note_departure(self);
    }
    reassign(self);
}

/* The job that has the server ends next, and sees to the rest. */
void tac__servers_drop_off(void *servers, Place *place) {
    Servers *self = servers;
    SEND(&self->out, job_at(servers, place));
    if (can_block(self))
        offer(self, place, true);
    else
        self->tac__duty.riders--;
}

void tac__servers_unblock(void *servers, uint64_t sender) {
    Servers *self = servers;
    if ((sender & ~(uint64_t)RIDES) != signature_of(self, 0))
        return;
    if (sender & RIDES) {
        self->tac__duty.riders--;
    } else {
        tac_level_set(self, &self->blocked, (double)--self->tac__duty.blocked);
        note_departure(self);
    }
    tac__servers_reassign(self);
}
