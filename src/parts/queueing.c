/* What the queueing models do, whatever their payload. */
#include "parts/line.h"

#include "codec/value.h"
#include "model/keyring.h"
#include "model/report.h"
#include "model/wire.h"

/* Views of the user's structs, which start with the same members. */
#define VIEW struct __attribute__((may_alias))

typedef VIEW {
    TAC__JOB_MEMBERS;
}
Job;
typedef VIEW {
    TAC__SOURCE_MEMBERS(Job);
}
Source;
typedef VIEW {
    TAC__STATION_MEMBERS(Job);
}
Station;
typedef VIEW {
    TAC__QUEUE_MEMBERS(Job);
}
Queue;
typedef VIEW {
    TAC__SERVERS_MEMBERS(Job, tac__line_place);
}
Servers;
typedef VIEW {
    TAC__ROUTER_MEMBERS(Job);
}
Router;

#define CANNOT_PREEMPT "jobs in a separate queue cannot pre-empt: send them straight to the servers"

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
                                           .count = TAC__LENGTH(disciplines),
                                           .fields = disciplines};

/* Sources. */

static bool has_more(const Source *self) {
    return !self->limit || self->last_id < self->limit;
}

static void await_next(Source *self) {
    if (has_more(self))
        tac_schedule(&self->due, tac_after(tac_draw_duration(self, self->gap)));
}

void tac__source_start(void *source) {
    Source *self = source;
    if (!self->limit && self->gap.family == TAC_FAMILY_CONSTANT && self->gap.parameters[0] == 0)
        tac_fail(self, "a source needs a gap between its jobs, or a limit");
    await_next(self);
}

void tac__source_emit(void *source, void *job) {
    Source *self = source;
    if (!has_more(self)) /* a restore has lowered the limit */
        return;
    *(Job *)job = (Job){++self->last_id, tac_now(self), self->priority};
    tac_counter_add(&self->created, 1);
    tac__send_slowly(TAC__BASE(&self->out), job);
    await_next(self);
}

/* What queues and servers have in common. */

static bool came_first(const tac__line_place *a, const tac__line_place *b) {
    return a->order < b->order;
}

static bool came_last(const tac__line_place *a, const tac__line_place *b) {
    return a->order > b->order;
}

static bool outranks(const tac__line_place *a, const tac__line_place *b) {
    return a->priority != b->priority ? a->priority > b->priority : came_first(a, b);
}

static bool is_outranked(const tac__line_place *a, const tac__line_place *b) {
    return outranks(b, a);
}

static tac__precedence *precedence_of(tac_discipline discipline) {
    if (discipline == TAC_FIRST_IN)
        return came_first;
    return discipline == TAC_LAST_IN ? came_last : outranks;
}

void tac__station_build(void *station, const tac_type *place) {
    Station *self = station;
    if (!tac__enum_name(TAC_TYPE(tac_discipline), self->discipline))
        tac_fail(self, "there is no discipline %d", self->discipline);
    self->waiting = (tac__line){.type = place,
                                .holds_bytes = tac__type_holds_bytes(place),
                                .budget = &tac__bench_of(tac__model_of(self))->budget};
    self->running = self->waiting;
}

void tac__station_save(const void *station, tac_archive *archive) {
    const Station *self = station;
    tac__line_save(&self->waiting, archive, "waiting");
    tac__line_save(&self->running, archive, "running");
}

void tac__station_load(void *station, const void *built, tac_archive *archive) {
    Station *self = station;
    const Station *as_built = built;
    self->capacity = as_built->capacity;
    self->discipline = as_built->discipline;
    const tac__line *like = &as_built->waiting;
    self->waiting =
        (tac__line){.type = like->type, .holds_bytes = like->holds_bytes, .budget = like->budget};
    self->running = self->waiting;
    tac__line_load(&self->waiting, precedence_of(self->discipline), archive, "waiting");
    tac__line_load(&self->running, is_outranked, archive, "running");
}

void tac__station_drop(void *station) {
    Station *self = station;
    tac__line_free(&self->waiting);
    tac__line_free(&self->running);
}

static void join_line(Station *self, tac__line_place place, const Job *job) {
    if (!tac__line_add(&self->waiting, precedence_of(self->discipline), place, job))
        tac__report_memory(tac__model_of(self));
}

static void admit(Station *self, const Job *job, uint64_t in_service) {
    if (self->capacity && self->waiting.count + in_service >= self->capacity) {
        tac_counter_add(&self->rejections, 1);
        tac__send_slowly(TAC__BASE(&self->rejected), job);
        return;
    }
    join_line(self, (tac__line_place){self->admitted++, job->priority, tac_now(self), .left = -1},
              job);
}

static void end_wait(Station *self, const tac__line_place *place) {
    tac_tally_add(&self->wait, tac_to_seconds(tac_now(self) - place->entered));
}

/* Queues. */

void tac__queue_build(void *queue, const tac_type *place) {
    if (((const Queue *)queue)->discipline == TAC_PREEMPTIVE)
        tac_fail(queue, CANNOT_PREEMPT);
    tac__station_build(queue, place);
}

void tac__queue_release(void *queue, uint64_t wanted) {
    Queue *self = queue;
    self->wanted += TAC__MIN(wanted, UINT64_MAX - self->wanted);
    for (; self->wanted && self->waiting.count; self->wanted--) {
        const tac__line_place *next = tac__line_at(&self->waiting, 0);
        end_wait(queue, next);
        tac__send_slowly(TAC__BASE(&self->out), tac__job_at(&self->waiting, next));
        tac__line_remove(&self->waiting, precedence_of(self->discipline), 0);
    }
    tac_level_set(self, &self->length, (double)self->waiting.count);
}

void tac__queue_admit(void *queue, const void *job) {
    admit(queue, job, 0);
    tac__queue_release(queue, 0);
}

/* Servers. A job in service travels in the event that ends it. Under pre-emption a copy is also in
 * `running`, where the first is the next to give way. Finding that copy when the service ends would
 * take a search, so it stays until it comes first or is swept out. */

static uint64_t server_count(const Servers *self) {
    return TAC__MAX(self->count, 1);
}

/* Asks until each server has a job, or one on order. A restore may have changed their number. */
static void ask_for_jobs(Servers *self) {
    if (self->asked >= server_count(self))
        return;
    tac_send(&self->ready, server_count(self) - self->asked);
    self->asked = server_count(self);
}

static bool is_fed_on_request(const Servers *self) {
    const tac__output *ready = (const tac__output *)TAC__BASE(&self->ready);
    for (size_t i = 0; i < tac__wire_count(ready); i++)
        if (!(tac__receiver_of(tac__wire_at(ready, i))->info->kind & TAC__SINKS))
            return true;
    return false;
}

void tac__servers_start(void *servers) {
    Servers *self = servers;
    if (self->discipline == TAC_PREEMPTIVE && is_fed_on_request(self))
        tac_fail(self, CANNOT_PREEMPT);
    ask_for_jobs(self);
}

void tac__servers_load(void *servers, const void *built, tac_archive *archive) {
    Servers *self = servers;
    self->count = ((const Servers *)built)->count;
    self->service = ((const Servers *)built)->service;
    tac__station_load(servers, built, archive);
}

static void serve(Servers *self, tac__line_place *place) {
    if (place->left < 0) {
        end_wait((Station *)self, place);
        place->left = tac_draw_duration(self, self->service);
    }
    bool is_preemptible = self->discipline == TAC_PREEMPTIVE;
    self->in_service++;
    tac_status status = tac__schedule_fully(TAC__BASE(&self->finish), tac_after(place->left), place,
                                            is_preemptible ? &place->key : NULL);
    if (status || !is_preemptible)
        return;
    place->ends = tac_now(self) + place->left;
    if (!tac__line_add(&self->running, is_outranked, *place, tac__job_at(&self->waiting, place)))
        tac__report_memory(tac__model_of(self));
}

static void serve_waiting(Servers *self) {
    while (self->waiting.count && self->in_service < server_count(self)) {
        serve(self, tac__line_at(&self->waiting, 0));
        tac__line_remove(&self->waiting, precedence_of(self->discipline), 0);
    }
    tac_level_set(self, &self->length, (double)self->waiting.count);
    tac_level_set(self, &self->busy, (double)self->in_service);
}

/* Removes jobs whose service has ended from `index`, until the one there is still in service. */
static void forget_ended(Servers *self, size_t index) {
    while (index < self->running.count &&
           !tac__keyring_find(tac__model_of(self), tac__line_at(&self->running, index)->key.serial))
        tac__line_remove(&self->running, is_outranked, index);
}

static bool should_preempt(Servers *self) {
    if (self->discipline != TAC_PREEMPTIVE || !self->waiting.count)
        return false;
    forget_ended(self, 0);
    if (!self->running.count)
        return false;
    const tac__line_place *weakest = tac__line_at(&self->running, 0);
    return tac__line_at(&self->waiting, 0)->priority > weakest->priority &&
           weakest->ends > tac_now(self); /* one that ends now is left to do so */
}

static void preempt(Servers *self) {
    tac__line_place *weakest = tac__line_at(&self->running, 0);
    tac_cancel(self, weakest->key);
    weakest->left = weakest->ends - tac_now(self);
    join_line((Station *)self, *weakest, tac__job_at(&self->running, weakest));
    tac__line_remove(&self->running, is_outranked, 0);
    self->in_service--;
    tac_counter_add(&self->preemptions, 1);
}

static void reassign(Servers *self) {
    ask_for_jobs(self);
    serve_waiting(self);
    while (should_preempt(self)) {
        preempt(self);
        serve_waiting(self);
    }
}

/* A job from elsewhere would pass for one on order, and the orders would pile up in the queue. */
void tac__servers_admit(void *servers, const void *job) {
    Servers *self = servers;
    if (is_fed_on_request(self) && self->in_service + self->waiting.count >= self->asked)
        tac_fail(self, "it has more jobs than its output `ready` asked for: all must come through "
                       "one queue, which feeds no other servers");
    admit(servers, job, self->in_service);
    reassign(self);
}

void tac__servers_finish(void *servers, const tac__line_place *place) {
    Servers *self = servers;
    self->in_service--;
    if (self->asked > 0)
        self->asked--;
    if (self->running.count > 2 * self->in_service)
        for (size_t index = self->running.count; index-- > 0;)
            forget_ended(self, index);
    tac__send_slowly(TAC__BASE(&self->out), tac__job_at(&self->running, place));
    reassign(self);
}

/* Routers. */

void tac__router_build(void *router) {
    Router *self = router;
    size_t weighted = TAC_WEIGHTS_MAX;
    while (weighted && self->weights[weighted - 1] == 0)
        weighted--;
    self->has_weights = weighted > 0;
    if (!self->ways)
        tac_fail(self, "a router needs ways");
    else if (weighted > self->ways)
        tac_fail(self, "a router has %zu weights, but %zu ways", weighted, self->ways);
    else if (weighted && self->ways > TAC_WEIGHTS_MAX)
        tac_fail(self, "a router with weights has at most %d ways", TAC_WEIGHTS_MAX);
}

size_t tac__router_choose(void *router) {
    Router *self = router;
    return self->has_weights ? tac_choose_among(self, self->weights, self->ways)
                             : self->turns++ % self->ways;
}
