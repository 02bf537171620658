#include "parts/arrivals.h"
#include "parts/timetable.h"

#include <tactus/time_text.h>

/* A gap between arrivals at a rate is cut to whole units, which takes half a unit from it. */
static void check_rates(const Source *self) {
    const tac_timetable *rates = &self->rates;
    double most = 0;
    for (size_t i = 0; rates->values && i < rates->count; i++)
        most = rates->values[i] > most ? rates->values[i] : most;
    if (most * TAC__AMPLE_UNITS > (double)rates->period)
        tac_fail(self, "rounding would change a rate of %g in %s by over 1%%: %s", most,
                 tac_time_text(rates->period).text,
                 tac__advise_resolution(tac_to_seconds(rates->period) / most / TAC__AMPLE_UNITS));
}

#define ONLY_ONE "a source has only one of gap, rates and file"

void tac__source_build(void *source, const tac_type *job, const void *payload) {
    Source *self = source;
    bool has_file = self->file && *self->file;
    tac__timetable_adopt(self, &self->rates, "rates");
    tac__check_durations(self, "gap", &self->gap);
    check_rates(self);
    if (has_file + (self->rates.count > 0) + !is_always(&self->gap, 0) > 1)
        tac_fail(self, ONLY_ONE);
    else if (has_file && !is_always(&self->batch, 1))
        tac_fail(self, "a source with a file has no batch: give each job a row");
    else if (has_file)
        tac__arrivals_read(self, job, payload);
}

static bool replays(const Source *self) {
    return self->tac__row_size > 0;
}

static bool has_more(const Source *self) {
    return self->last_id < self->limit && (!replays(self) || self->last_id < self->tac__row_count);
}

static const char *next_row(const Source *self) {
    return self->tac__rows + self->last_id * self->tac__row_size;
}

TAC__INLINE tac_duration next_gap(Source *self) {
    if (TAC__LIKELY(!replays(self) && !self->rates.count))
        return tac__draw_own_duration(self, &self->gap);
    if (!is_always(&self->gap, 0)) /* which the host has set since */
        tac_fail(self, ONLY_ONE);
    if (replays(self)) {
        Job head;
        memcpy(&head, next_row(self), sizeof head);
        return head.created - tac_now(self);
    }
    return tac__timetable_draw_gap(self, &self->rates);
}

TAC__INLINE void await_next(Source *self) {
    if (!has_more(self))
        return;
    tac_duration gap = next_gap(self);
    if (!schedule_ahead(TAC__BASE(&self->due), gap, NULL))
        tac_schedule(&self->due, tac_after(gap));
}

void tac__source_start(void *source) {
    Source *self = source;
    if (self->limit == TAC_UNLIMITED && is_always(&self->gap, 0) && !self->rates.count &&
        !replays(self))
        tac_fail(self, "a source needs a gap between its jobs, or a limit");
    await_next(self);
}

static uint64_t draw_batch_size(Source *self) {
    double size = round(tac__draw(self, &self->batch));
    if (size >= 0 && size <= 1e6)
        return (uint64_t)size;
    tac_fail(self, "a batch has from 0 to a million jobs, not %g", size);
    return 0;
}

/* A restore may have lowered the limit since the event was scheduled. False if there is none. */
TAC__INLINE bool emit_one(Source *self, Job *job) {
    if (TAC__UNLIKELY(!has_more(self)))
        return false;
    if (TAC__UNLIKELY(replays(self)))
        memcpy(job, next_row(self), self->tac__row_size);
    else
        *job = (Job){self->last_id + 1, tac_now(self), self->priority};
    self->last_id++;
    tac_counter_add(&self->created, 1);
    SEND_JOB(&self->out, job);
    return true;
}

__attribute__((noinline)) static void emit_batch(Source *self, Job *job) {
    uint64_t left = draw_batch_size(self);
    while (left && emit_one(self, job))
        left--;
}

void tac__source_emit(void *source, void *job) {
    Source *self = source;
    if (is_always(&self->batch, 1))
        emit_one(self, job);
    else
        emit_batch(self, job);
    await_next(self);
}
