#include "parts/station.h"

#include "inspect/settled.h"

#include <stdlib.h>
#include <tactus/list.h>

static const tac_field disciplines[] = {
    {"first_in", .value = TAC_FIRST_IN},
    {"last_in", .value = TAC_LAST_IN},
    {"by_priority", .value = TAC_BY_PRIORITY},
    {"preemptive", .value = TAC_PREEMPTIVE},
};

const tac_type tac__type_tac_discipline = {.name = "tac_discipline",
                                           .kind = TAC_KIND_ENUM,
                                           .size = sizeof(tac_discipline),
                                           .alignment = alignof(tac_discipline),
                                           .count = sizeof disciplines / sizeof *disciplines,
                                           .fields = disciplines};

tac_duration tac__checked_time(const void *station, tac_duration time, const char *function) {
    if (time >= 0)
        return time;
    tac_fail(station, "its %s gave a time that is negative, or no number", function);
    return 0;
}

/* The jobs go before those at the door for a moment, and come back in their new order. */
void tac__station_sort(Station *self) {
    size_t count = 0;
    for (; self->waiting.count; count++) {
        tac__line_join(TAC__BASE(&self->at_door), 0, 1, tac_line_first(&self->waiting));
        tac_line_take(&self->waiting, NULL);
    }
    for (; count && self->at_door.count; count--) {
        join_line(self, tac_line_first(&self->at_door));
        tac_line_take(&self->at_door, NULL);
    }
    self->tac__setup.sorted_by = self->discipline;
}

static void count_as_late(Station *self) {
    if (self->wait_limit != TAC_TIME_NEVER)
        tac_tally_add(&self->within_limit, 0);
}

void tac__station_abandon(Station *self, const Place *place) {
    tac_line_leave(&self->waiting, place->order + 1, NULL);
    tac_counter_add(&self->abandonments, 1);
    count_as_late(self);
    SEND(&self->abandoned, job_at(self, place));
}

/* The door. */

static void await_next_round(Station *self, int rounds) {
    tac_schedule(&self->settle, tac_in_phase(tac_phase(self), tac_after(0)), rounds);
}

void tac__station_hold_at_door(Station *self, const Place *place, int rounds) {
    if (!self->at_door.count)
        await_next_round(self, rounds);
    tac__line_join(TAC__BASE(&self->at_door), 0, 0, place);
}

bool tac__station_is_settled(Station *self, int rounds) {
    if (rounds > 1 && self->at_door.count)
        await_next_round(self, rounds - 1);
    return rounds <= 1;
}

void tac__station_let_in(Station *self, void enter(Station *self, Place *place)) {
    __typeof__(self->at_door) *line = self->on_offer.count ? &self->on_offer : &self->at_door;
    Place *place = tac_line_first(line);
    if (line == &self->on_offer)
        tac_send(&self->accepted, place->order);
    enter(self, place);
    tac_line_take(line, NULL);
}

void tac__station_turn_away(Station *self) {
    tac_counter_add(&self->rejections, 1);
    count_as_late(self);
    SEND(&self->rejected, job_at(self, tac_line_first(&self->at_door)));
    tac_line_take(&self->at_door, NULL);
}

/* Hooks. The statistics of a feature are saved, and so reported, only while it is in use. */

void tac__station_build(Station *self, size_t job_offset, bool has_patience_of) {
    self->tac__setup =
        (tac__station_setup){job_offset, has_patience_of, false, self->discipline, 0};
    if ((unsigned)self->discipline > TAC_PREEMPTIVE)
        tac_fail(self, "there is no discipline %d", self->discipline);
    if (self->wait_limit < 0)
        tac_fail(self, "its wait_limit cannot be negative");
    if (has_patience_of && !is_always(&self->patience, INFINITY))
        tac_fail(self, "it has only one of patience and patience_of");
    tac__check_durations(self, "patience", &self->patience);
    TAC__SETTLE(self, percentiles);
    self->waits = self->percentiles ? calloc(1, sizeof *self->waits) : NULL;
    if (self->percentiles && !self->waits)
        tac_fail(self, "out of memory");
}

void tac__station_drop(void *station) {
    free(((Station *)station)->waits);
}

void tac__station_save(const Station *self, tac_archive *archive) {
    if (self->waiting.count)
        tac_save_value(archive, "sorted_by", tac_discipline, &self->tac__setup.sorted_by);
    if (self->waits)
        tac_save_value(archive, "waits", tac_histogram, self->waits);
    if (self->wait_limit != TAC_TIME_NEVER)
        tac_save_value(archive, "within_limit", tac_tally, &self->within_limit);
    if (is_impatient(self) || self->abandonments.count)
        tac_save_value(archive, "abandonments", tac_counter, &self->abandonments);
}

void tac__station_load_list(Station *self, tac_archive *archive, const char *name,
                            const tac_type *place, void join(Station *self, const Place *place)) {
    char *list = NULL;
    size_t count = 0;
    if (tac_archive_has(archive, name))
        tac__archive_item(archive, true, name, place, &list, &count);
    for (size_t i = 0; i < count; i++) {
        join(self, (const void *)(list + i * place->size));
        tac_release_value(place, list + i * place->size);
    }
    free(list);
}

void tac__station_load(Station *self, const Station *built, tac_archive *archive,
                       const tac_type *place) {
    self->tac__setup = built->tac__setup;
    self->tac__setup.is_plain = false;
    self->capacity = built->capacity;
    self->discipline = built->discipline;
    self->percentiles = built->percentiles;
    self->wait_limit = built->wait_limit;
    self->patience = built->patience;
    bool has_waits = self->percentiles || tac_archive_has(archive, "waits");
    self->waits = has_waits ? calloc(1, sizeof *self->waits) : NULL;
    if (self->waits)
        LOAD_IF_SAVED(archive, "waits", tac_histogram, self->waits);
    else if (has_waits)
        tac_refuse(archive, "out of memory");
    LOAD_IF_SAVED(archive, "sorted_by", tac_discipline, &self->tac__setup.sorted_by);
    LOAD_IF_SAVED(archive, "within_limit", tac_tally, &self->within_limit);
    LOAD_IF_SAVED(archive, "abandonments", tac_counter, &self->abandonments);
    tac__station_load_list(self, archive, "waiting", place, join_line);
}
