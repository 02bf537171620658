#include "mpi/compare.h"

#include "base/error.h"
#include "executor/control.h"
#include "log/log.h"
#include "model/event.h"
#include "model/hooks.h"
#include "model/wire.h"
#include "mpi/job.h"
#include "mpi/partition.h"
#include "os/maths.h"
#include "type/walk.h"

#include <inttypes.h>
#include <xxhash.h>

/* Hashing what must be the same on every rank. */

void tac__mix(uint64_t *hash, const void *data, size_t size) {
    *hash = XXH3_64bits_withSeed(data, size, *hash);
}

void tac__mix_value(uint64_t *hash, const tac_type *type, const void *value) {
    if (!type || type->kind == TAC_KIND_PLAIN || type->kind == TAC_KIND_NOTHING)
        return;
    if (tac__type_has_parts(type)) {
        tac__part part = tac__parts_of(type, value);
        tac__mix_numbers(hash, part.count);
        while (tac__next_part(&part))
            tac__mix_value(hash, part.type, part.value);
    } else if (type->kind == TAC_KIND_BYTES) {
        tac_bytes bytes;
        memcpy(&bytes, value, sizeof bytes);
        tac__mix(hash, bytes.data, bytes.size);
    } else {
        tac__mix(hash, value,
                 type->kind == TAC_KIND_STRING ? strnlen(value, type->size) : type->size);
    }
}

/* Comparing benches. */

enum { MATHS, MODELS, CONNECTIONS, NAMES, WIRES, SETTINGS, STATES, EVENTS, ASPECTS };

typedef struct {
    uint64_t of[ASPECTS]; /* hashes, but for the counts of models and connections */
} digest;

static_assert(sizeof(digest) <= TAC__NOTE_BYTES, "it fits in a header");

static void mix_text(uint64_t *hash, const char *text) {
    tac__mix(hash, text, strlen(text));
}

static void hash_wire(digest *sums, const tac__port *from, tac__wire wire) {
    const tac__link *link = tac__link_in(wire);
    const tac__port *to = tac__receiver_of(wire);
    tac__mix_numbers(&sums->of[WIRES], wire.number, from->model->index, from->info->number,
                     tac__index_of(from), to->model->index, to->info->number, tac__index_of(to),
                     to->info->value.size);
    if (link)
        tac__mix_numbers(&sums->of[WIRES], (uint64_t)link->latency, link->tag,
                         link->converter != NULL, link->interceptor != NULL);
}

static void hash_model(digest *sums, tac__model *model) {
    mix_text(&sums->of[NAMES], model->path);
    mix_text(&sums->of[NAMES], model->class_->spec.name);
    tac__mix_numbers(&sums->of[NAMES], model->class_->spec.size);
    for (tac__wire_cursor each = tac__wires_from(model, TAC__SOURCES); tac__next_wire(&each);)
        hash_wire(sums, &each.from->port, each.wire);
    tac__mix_value(&sums->of[STATES], model->class_->members, tac__self_of(model));
}

static bool hash_event(tac__entry *entry, void *hash) {
    tac__envelope envelope = tac__envelope_in(entry);
    if (tac__is_event(envelope.to)) {
        const tac__event *event = (const tac__event *)envelope.to;
        tac__mix_numbers(hash, event->hop.phase, event->hop.is_cancelled, event->recurrence.repeat,
                         event->recurrence.repeat == TAC_ONCE
                             ? 0
                             : (uint64_t)event->recurrence.period ^
                                   tac__eight_bytes(&event->recurrence.hz, sizeof(double), 0));
        envelope = event->inner;
    }
    const tac__port_info *info = envelope.to->info;
    tac__mix_numbers(hash, entry->key, envelope.to->model->index, info->number,
                     tac__index_of(envelope.to));
    tac__mix_value(hash, info->value.type, tac__value_in(&envelope, &info->value));
    return true;
}

static void hash_settings(digest *sums, const tac_sim *sim) {
    const tac__bench *bench = &sim->bench;
    const tac_config *config = &sim->config;
    tac__mix_numbers(&sums->of[SETTINGS], config->seed, config->replication, config->max_rounds,
                     bench->readers ? bench->readers->number + 1 : 0,
                     bench->log ? (uint64_t)bench->log->threshold + 1 : 0,
                     (uint64_t)bench->epoch.seconds, (uint64_t)tac__time_digits());
    for (const tac__observer *each = bench->observers; each; each = each->next)
        tac__mix_numbers(&sums->of[SETTINGS], each->tracks_causes, each->word_of != NULL);
}

static digest digest_of(const tac_sim *sim, uint64_t placing) {
    const tac__bench *bench = &sim->bench;
    digest sums = {.of = {tac__maths_probe(), bench->models.count,
                          bench->connection_count, [SETTINGS] = placing}};
    hash_settings(&sums, sim);
    tac__radix_filter(bench->first_outbox->queue, hash_event, &sums.of[EVENTS]);
    for (size_t i = 0; i < bench->models.count; i++)
        hash_model(&sums, bench->models.items[i]);
    return sums;
}

static tac_status explain_difference(const digest *first, const digest *other, unsigned rank,
                                     tac_error *error) {
    static const char *const aspects[ASPECTS] = {
        [MODELS] = "models",
        [CONNECTIONS] = "connections",
        [NAMES] = "the names, types or order of their models",
        [WIRES] = "the ends, order, latencies, converters or faults of their connections",
        [SETTINGS] =
            "their resolution, seed, limits, log level, sinks, traces, fingerprint or placing",
        [STATES] = "the state that their models start with, or their fixed members",
        [EVENTS] = "their first events",
    };
    size_t at = 0;
    while (at < ASPECTS && first->of[at] == other->of[at])
        at++;
    if (at == ASPECTS)
        return TAC_OK;
    if (at == MATHS)
        return tac__error_set(
            error, TAC_ERR_STATE,
            "ranks 0 and %u compute differently: their maths libraries round sin, "
            "pow or the like another way, as glibc does on another processor or in "
            "another version",
            rank);
    if (at > CONNECTIONS)
        return tac__error_set(error, TAC_ERR_STATE,
                              "ranks 0 and %u have built different benches: they differ in %s",
                              rank, aspects[at]);
    return tac__error_set(error, TAC_ERR_STATE,
                          "ranks 0 and %u have built different benches: %" PRIu64
                          " %s against %" PRIu64,
                          rank, first->of[at], aspects[at], other->of[at]);
}

tac_status tac__compare_benches(tac_mpi *mpi, const tac_sim *sim, uint64_t placing,
                                tac_error *error) {
    digest own = !error->status && mpi->size > 1 ? digest_of(sim, placing) : (digest){0};
    tac__mpi_exchange(mpi, (tac__exchange_plan){TAC__SPLITTING, &own, sizeof own, .error = error});
    for (unsigned i = 1; !error->status && i < mpi->size; i++)
        explain_difference(&tac__mpi_note(mpi, 0, digest), &tac__mpi_note(mpi, i, digest), i,
                           error);
    return error->status;
}

/* Hashing what the host does between steps. Only a model's own rank acts on a call, so one that
 * the other hosts did not make alike would change the result unseen. Exchanges compare the hash. */

static tac__partition *partition_of(tac__host_observer *observer) {
    return TAC__CONTAINER(observer, tac__partition, host_observer);
}

static void mix_when(uint64_t *hash, const tac_when *when) {
    tac__mix_numbers(hash, (uint64_t)when->time, (uint64_t)when->period, (uint64_t)when->phase,
                     when->repeat, when->is_absolute, when->skips_first);
    tac__mix(hash, &when->hz, sizeof when->hz);
}

static void note_call(tac__host_observer *observer, const tac__host_call *call) {
    tac__partition *self = partition_of(observer);
    const tac__port *port = call->port;
    tac__mix_numbers(&self->calls, call->kind, call->serial);
    if (call->when)
        mix_when(&self->calls, call->when);
    if (call->kind == TAC__FAULT_ADDED)
        tac__mix(&self->calls, call->value, strlen(call->value));
    if (port) {
        tac__mix_numbers(&self->calls, port->model->index, port->info->number, tac__index_of(port));
        tac__mix_value(&self->calls, port->info->value.type, call->value);
    }
}

/* A deadline with no event before it shows only in the clock. */
static void note_time(tac__host_observer *observer) {
    tac__partition *self = partition_of(observer);
    tac__mix_numbers(&self->calls, (uint64_t)tac_now(self->sim));
}

static tac_time note_deadline(tac__host_observer *observer, tac_time first, tac_time limit) {
    tac__mix_numbers(&partition_of(observer)->calls, (uint64_t)first, (uint64_t)limit);
    return limit;
}

/* What came of a call on a model is known only on that model's rank. A callback or a hook does not
 * run on every rank at once, and so cannot ask. */
static void share_result(tac__host_observer *observer, const tac__model *model,
                         const tac_type *type, void *value, size_t size) {
    tac__partition *self = partition_of(observer);
    const tac__ranks *ranks = &self->ranks;
    bool is_in_step = self->sim->bench.stage == TAC__READY ||
                      (tac__sim_is_in_predicate(self->sim) && !self->is_gathering);
    if (!is_in_step || !ranks->rank_of || model->index == TAC__UNLISTED)
        return;
    unsigned owner = ranks->rank_of[model->index];
    tac__mix_numbers(&self->calls, model->index, size);
    for (unsigned i = 0; owner == ranks->rank && i < self->mpi->size; i++)
        if (i != owner)
            tac__body_add_value(&self->mpi->out[i], type, value, size);
    tac_status status = tac__partition_exchange(self, (tac__exchange_plan){.topic = TAC__SHARING});
    if (owner == ranks->rank)
        return;
    tac__body body = self->mpi->in[owner];
    if (status)
        memset(value, 0, size);
    else
        tac__body_take_value(&body, type, value, size);
    if (status == TAC_ERR_MEMORY || body.lacks_bytes)
        tac__partition_fail_for_memory(self);
}

void tac__observe_calls(tac__partition *self) {
    self->host_observer = (tac__host_observer){note_call, note_time, .limit_run = note_deadline,
                                               .amend = share_result};
    self->sim->bench.host_observer = &self->host_observer;
}
