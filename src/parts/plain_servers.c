/* The short way of jobs through servers that are plain: any number of them, with any service, room
 * and order of waiting. It does just what servers.c would, but writes each job straight into its
 * line or its event. */
#include "parts/servers.h"

TAC__INLINE bool is_plain(const Servers *self) {
    return TAC__LIKELY(self->tac__setup.is_plain && has_plain_parameters(self));
}

TAC__INLINE void fill_place(Station *self, Place *place, const Job *job, tac_duration service) {
    *place = (Place){self->admitted++, job->priority, tac_now(self), 0, service, {0}};
    put_job(self, place, job);
}

/* The place is a box, which goes with the event that ends the service. */
TAC__INLINE void serve(Servers *self, Place *place) {
    if (place->left == TAC__UNDRAWN)
        place->left = tac__draw_own_duration(self, &self->service);
    take_up(self, place);
    self->in_service++;
    if (!schedule_ahead(TAC__BASE(&self->finish), place->left, place)) {
        SCHEDULE(&self->finish, place->left, place);
        free_box((Station *)self, place, place_size((Station *)self));
    }
}

TAC__INLINE void serve_at_once(Station *self, const Job *job, tac_duration service) {
    Place *place = new_box(self, place_size(self));
    if (!place)
        return;
    fill_place(self, place, job, service);
    serve((Servers *)self, place);
}

TAC__INLINE void put_in_line(Station *self, const Job *job, tac_duration service) {
    tac__value_line *line = line_of(self);
    tac__line_item *item = new_box(self, tac__member_of(&line->core.port)->size);
    if (!item)
        return;
    Place *place = tac__member_value(&line->core.port, item);
    fill_place(self, place, job, service);
    tac__line_link(line, item, place->order + 1, rank_in_line(self, place));
}

TAC__INLINE void serve_first_in_line(Station *self) {
    enum { SMALLEST_PLACE = sizeof(Place) + SMALLEST_JOB };
    size_t size = place_size(self);
    char *place = new_box(self, size);
    if (!place)
        return;
    const char *first =
        tac__member_value(&line_of(self)->core.port, line_of(self)->core.takers.first);
    memcpy(place, first, SMALLEST_PLACE);
    if (size > SMALLEST_PLACE)
        tac__copy(place + SMALLEST_PLACE, first + SMALLEST_PLACE, size - SMALLEST_PLACE);
    drop_first(self);
    serve((Servers *)self, (Place *)place);
}

/* The host may have changed the count, which leaves more to do. */
TAC__INLINE void note_change(Servers *self) {
    if (TAC__UNLIKELY(self->in_service < self->count && self->waiting.count)) {
        tac__servers_reassign(self);
        return;
    }
    note_length((Station *)self, self->in_service);
    tac_level_set(self, &self->busy, (double)(int64_t)self->in_service);
}

void tac__servers_admit(void *servers, const void *job, tac_duration service,
                        tac_duration patience) {
    Servers *self = servers;
    if (!is_plain(self) ||
        TAC__UNLIKELY(self->waiting.count + self->in_service >= self->capacity)) {
        tac__servers_admit_fully(self, job, service, patience);
        return;
    }
    if (self->in_service >= self->count || self->waiting.count)
        put_in_line(servers, job, service);
    else
        serve_at_once(servers, job, service);
    note_change(self);
}

void tac__servers_finish(void *servers, Place *place) {
    Servers *self = servers;
    if (!is_plain(self)) {
        tac__servers_finish_fully(self, place);
        return;
    }
    self->in_service--;
    SEND_JOB(&self->out, job_at(servers, place));
    if (self->waiting.count && self->in_service < self->count)
        serve_first_in_line(servers);
    note_change(self);
}
