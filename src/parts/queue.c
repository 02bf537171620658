/* A line by itself, which sends as many jobs as it is asked for. */
#include "parts/station.h"

/* A departure is in round 0, so the servers' request comes in round 1. */
enum { ROUNDS_AT_DOOR = 2 };

void tac__queue_build(void *queue, size_t job_offset, bool has_patience_of) {
    if (((const Queue *)queue)->discipline == TAC_PREEMPTIVE)
        tac_fail(queue, CANNOT_PREEMPT);
    tac__station_build(queue, job_offset, has_patience_of);
}

void tac__queue_save(const void *queue, tac_archive *archive) {
    tac__station_save(queue, archive);
}

static void ignore(Station *self, const Place *place) {
    (void)self;
    (void)place;
}

void tac__queue_load(void *queue, const void *built, tac_archive *archive, const tac_type *place) {
    tac__station_load(queue, built, archive, place);
    tac__station_load_list(queue, archive, "running", place, ignore); /* which is empty */
}

static bool has_room(const Queue *self) {
    return self->waiting.count < self->capacity || self->wanted > 0;
}

static void send_wanted(Queue *self) {
    Station *station = (Station *)self;
    for (; self->wanted && self->waiting.count; self->wanted--) {
        const Place *next = first_in_line(station);
        end_wait(station, next);
        SEND_JOB(&self->out, job_at(station, next));
        drop_first(station);
    }
}

static void enter(Station *self, Place *place) {
    begin_wait(self, place, begin_stay(self, place));
}

static void move_on(Queue *self) {
    send_wanted(self);
    while (has_callers((Station *)self) && has_room(self)) {
        tac__station_let_in((Station *)self, enter);
        send_wanted(self);
    }
    note_length((Station *)self, 0);
}

void tac__queue_start(void *queue) {
    move_on(queue);
}

static inline void admit(Station *self, Place *place) {
    if (has_callers(self) || !has_room((Queue *)self))
        tac__station_hold_at_door(self, place, ROUNDS_AT_DOOR);
    else
        enter(self, place);
    move_on((Queue *)self);
}

void tac__queue_admit(void *queue, const void *job, tac_duration service, tac_duration patience) {
    receive(queue, job, service, patience, admit);
}

void tac__queue_consider(void *queue, Place *place) {
    tac__line_join(TAC__BASE(&((Queue *)queue)->on_offer), 0, 0, place);
    move_on(queue);
}

void tac__queue_settle(void *queue, int rounds) {
    Station *self = queue;
    if (tac__station_is_settled(self, rounds))
        while (self->at_door.count)
            tac__station_turn_away(self);
}

void tac__queue_give_up(void *queue, const Place *place) {
    tac__station_abandon(queue, place);
    move_on(queue);
}

void tac__queue_release(void *queue, uint64_t wanted) {
    Queue *self = queue;
    self->wanted = wanted > UINT64_MAX - self->wanted ? UINT64_MAX : self->wanted + wanted;
    move_on(self);
}
