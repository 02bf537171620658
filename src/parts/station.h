/* What queues and servers have in common: a line, the door to it, and the figures of waiting. */
#ifndef TACTUS_PARTS_STATION_H
#define TACTUS_PARTS_STATION_H

#include "parts/views.h"
#include "task/line.h"

#define CANNOT_PREEMPT "jobs in a separate queue cannot pre-empt: send them straight to the servers"

static inline const Job *job_at(const Station *self, const Place *place) {
    return (const Job *)((const char *)place + self->tac__setup.job_offset);
}

static inline const tac__value_info *job_info(const Station *self) {
    return &self->in.tac__core.info->value;
}

static inline size_t place_size(const Station *self) {
    return self->give_up.tac__core.info->value.size;
}

TAC__INLINE void put_job(const Station *self, Place *place, const Job *job) {
    copy_job((char *)place + self->tac__setup.job_offset, job, job_info(self)->size);
}

/* NULL is reported. */
TAC__INLINE void *new_box(const Station *self, size_t size) {
    void *box = tac__pool_take(tac__pool_of(tac__model_of(self)), size);
    if (TAC__UNLIKELY(!box))
        tac__report_memory(tac__model_of(self));
    return box;
}

TAC__INLINE void free_box(const Station *self, void *box, size_t size) {
    tac__pool_give(tac__pool_of(tac__model_of(self)), box, size);
}

static inline bool is_impatient(const Station *self) {
    return self->tac__setup.has_patience_of || !is_always(&self->patience, INFINITY);
}

/* Lines. A job's ticket follows from its order, so one that is interrupted gets its place back. */

static inline tac__value_line *line_of(Station *self) {
    return (tac__value_line *)&self->waiting;
}

static inline int64_t rank_in_line(const Station *self, const Place *place) {
    if (self->discipline == TAC_FIRST_IN)
        return 0;
    return self->discipline == TAC_LAST_IN ? (int64_t)place->order : place->priority;
}

static inline void join_line(Station *self, const Place *place) {
    tac__line_join(TAC__BASE(&self->waiting), place->order + 1, rank_in_line(self, place), place);
}

void tac__station_sort(Station *self);

static inline Place *first_in_line(Station *self) {
    if (TAC__UNLIKELY(self->tac__setup.sorted_by != self->discipline))
        tac__station_sort(self);
    tac__place *first = line_of(self)->core.takers.first;
    return first ? tac__member_value(&line_of(self)->core.port, first) : NULL;
}

/* Drops the first job of a line that has one. */
TAC__INLINE void drop_first(Station *self) {
    tac__line_remove(line_of(self), (tac__line_item *)line_of(self)->core.takers.first, NULL);
}

/* A stay. */

/* Calls `admit` with a place for a job that has just come, which lasts as long as that call. */
TAC__INLINE void receive(Station *self, const Job *job, tac_duration service, tac_duration patience,
                         void admit(Station *self, Place *place)) {
    size_t size = place_size(self);
    Place *place = new_box(self, size);
    if (!place)
        return;
    *place = (Place){.ends = patience, .left = service};
    put_job(self, place, job);
    admit(self, place);
    free_box(self, place, size);
}

/* Admits a job, and returns its patience. */
static inline tac_duration begin_stay(Station *self, Place *place) {
    tac_duration patience = place->ends;
    *place = (Place){
        self->admitted++, job_at(self, place)->priority, tac_now(self), 0, place->left, {0}};
    if (TAC__LIKELY(!is_impatient(self)))
        return TAC_TIME_NEVER;
    return patience == TAC__UNDRAWN ? tac__draw_duration(self, &self->patience) : patience;
}

static inline void begin_wait(Station *self, Place *place, tac_duration patience) {
    if (patience != TAC_TIME_NEVER)
        SCHEDULE_KEYED(&place->key, &self->give_up, patience, place);
    join_line(self, place);
}

TAC__INLINE void end_wait(Station *self, const Place *place) {
    tac_duration waited = tac_now(self) - place->entered;
    tac_tally_add(&self->wait, tac_to_seconds(waited));
    if (self->waits)
        tac_histogram_add(self->waits, tac_to_seconds(waited));
    if (self->wait_limit != TAC_TIME_NEVER)
        tac_tally_add(&self->within_limit, waited <= self->wait_limit);
    if (place->key.serial)
        tac_cancel(self, place->key);
}

/* Notes the length of the line, and tells who listens of it and of the `others` in the station. */
static inline void note_length(Station *self, uint64_t others) {
    tac_level_set(self, &self->length, (double)(int64_t)self->waiting.count);
    if (tac_is_connected(&self->load))
        tac_send(&self->load, self->waiting.count + others);
}

void tac__station_abandon(Station *self, const Place *place);

/* The door. A job that finds no room waits there for some rounds, in which the departures of its
 * instant are made, so that it does not matter which of them was scheduled first. */

static inline bool has_callers(const Station *self) {
    return self->at_door.count || self->on_offer.count;
}

void tac__station_hold_at_door(Station *self, const Place *place, int rounds);

/* Lets in the next job that is on offer or at the door, by way of `enter`. */
void tac__station_let_in(Station *self, void enter(Station *self, Place *place));

/* Whether the rounds are over. If not, it waits for the next. */
bool tac__station_is_settled(Station *self, int rounds);

/* Rejects the first job at the door. */
void tac__station_turn_away(Station *self);

/* Hooks. */

void tac__station_build(Station *self, size_t job_offset, bool has_patience_of);
void tac__station_save(const Station *self, tac_archive *archive);
void tac__station_load(Station *self, const Station *built, tac_archive *archive,
                       const tac_type *place);

/* A checkpoint of version 1 has a line as a list, each of whose places this gives to `join`. */
void tac__station_load_list(Station *self, tac_archive *archive, const char *name,
                            const tac_type *place, void join(Station *self, const Place *place));

/* Loads a value that was saved only if its feature was in use. */
#define LOAD_IF_SAVED(archive, name, Type, value) \
    ((void)(tac_archive_has(archive, name) && tac_load_value(archive, name, Type, value)))

#endif
