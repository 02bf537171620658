/* Finding out, before anything runs, whether the ranks have built the same bench. */
#include "base/error.h"
#include "codec/canonical.h"
#include "model/event.h"
#include "model/observer.h"
#include "model/wire.h"
#include "mpi/partition.h"

#include <inttypes.h>
#include <xxhash.h>

enum { MODELS, CONNECTIONS, NAMES, WIRES, SETTINGS, STATES, EVENTS, ASPECTS };

typedef struct {
    uint64_t of[ASPECTS]; /* two counts, and then hashes */
} digest;

static_assert(sizeof(digest) <= TAC__NOTE_BYTES, "it fits in a header");

#define MIX(hash, ...) \
    ((hash) =          \
         XXH3_64bits_withSeed((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}), hash))

static void mix_text(uint64_t *hash, const char *text) {
    *hash = XXH3_64bits_withSeed(text, strlen(text), *hash);
}

static void hash_wires(digest *sums, const tac__output *output) {
    for (size_t i = 0; i < tac__wire_count(output); i++) {
        tac__wire wire = tac__wire_at(output, i);
        const tac__link *link = tac__link_in(wire);
        const tac__port *to = tac__receiver_of(wire);
        MIX(sums->of[WIRES], wire.number, output->port.model->index, output->port.info->number,
            tac__index_of(&output->port), to->model->index, to->info->number, tac__index_of(to),
            to->info->value.size, link ? (uint64_t)link->latency : 0, link && link->interceptor);
    }
}

/* It keeps the plan for the latest type, since values of one type mostly come together. */
typedef struct {
    digest sums;
    const tac_type *type;
    tac__canonical plan;
    tac__buffer form;
} hasher;

static void mix_value(uint64_t *hash, hasher *at, const tac_type *type, const void *value) {
    if (type != at->type) {
        tac__canonical_free(&at->plan);
        at->plan = (tac__canonical){0};
        at->type = type;
        if (tac__type_is_described(type) && tac__canonical_prepare(&at->plan, type))
            at->form.status = TAC_ERR_MEMORY;
    }
    at->form.size = 0;
    tac__canonical_add(&at->form, &at->plan, value);
    *hash = XXH3_64bits_withSeed(at->form.data, at->form.size, *hash);
}

static void hash_model(hasher *at, tac__model *model) {
    digest *sums = &at->sums;
    mix_text(&sums->of[NAMES], model->path);
    mix_text(&sums->of[NAMES], model->class_->spec.name);
    MIX(sums->of[NAMES], model->class_->spec.size);
    for (tac__cursor port = tac__ports_of(model, TAC__SOURCES); tac__next(&port);)
        hash_wires(sums, (const tac__output *)port.port);
    mix_value(&sums->of[STATES], at, model->class_->state, tac__self_of(model));
}

static bool hash_event(tac__entry *entry, void *context) {
    hasher *at = context;
    uint64_t *hash = &at->sums.of[EVENTS];
    tac__envelope envelope = tac__envelope_in(entry);
    if (tac__is_event(envelope.to)) {
        const tac__event *event = (const tac__event *)envelope.to;
        MIX(*hash, event->hop.phase, event->hop.is_cancelled, event->recurrence.repeat,
            event->recurrence.repeat == TAC_ONCE ? 0 : (uint64_t)event->recurrence.period);
        envelope = event->inner;
    }
    const tac__port_info *info = envelope.to->info;
    MIX(*hash, entry->key, envelope.to->model->index, info->number);
    if (info->value.type)
        mix_value(hash, at, info->value.type, tac__value_in(&envelope, &info->value));
    return true;
}

static void hash_settings(digest *sums, const tac__partition *self) {
    const tac__bench *bench = &self->sim->bench;
    const tac_config *config = &self->sim->config;
    MIX(sums->of[SETTINGS], config->seed, config->replication, config->max_rounds,
        bench->readers->number, (uint64_t)bench->log.threshold, (uint64_t)bench->epoch.seconds);
    for (const tac__observer *each = bench->observers; each; each = each->next)
        MIX(sums->of[SETTINGS], each->tracks_causes, each->word_of != NULL);
    for (size_t i = 0; i < self->hints.count; i++)
        MIX(sums->of[SETTINGS], self->hints.items[i].model, self->hints.items[i].rank);
}

static digest digest_of(const tac__partition *self, tac_error *error) {
    const tac__bench *bench = &self->sim->bench;
    hasher at = {.sums = {{bench->models.count, bench->connection_count}}};
    hash_settings(&at.sums, self);
    tac__radix_filter(bench->first_outbox->queue, hash_event, &at);
    for (size_t i = 0; i < bench->models.count; i++)
        hash_model(&at, bench->models.items[i]);
    if (at.form.status)
        tac__error_no_memory(error);
    tac__canonical_free(&at.plan);
    tac__buffer_free(&at.form);
    return at.sums;
}

static tac_status explain_difference(const digest *first, const digest *other, unsigned rank,
                                     tac_error *error) {
    static const char *const aspects[ASPECTS] = {
        [MODELS] = "models",
        [CONNECTIONS] = "connections",
        [NAMES] = "the names, types or order of their models",
        [WIRES] = "the ends, order, latencies or faults of their connections",
        [SETTINGS] = "their seed, limits, log level, sinks, traces, fingerprint or placing",
        [STATES] = "the state that their models start with",
        [EVENTS] = "their first events",
    };
    size_t at = 0;
    while (at < ASPECTS && first->of[at] == other->of[at])
        at++;
    if (at == ASPECTS)
        return TAC_OK;
    if (at > CONNECTIONS)
        return tac__error_set(error, TAC_ERR_STATE,
                              "ranks 0 and %u have built different benches: they differ in %s",
                              rank, aspects[at]);
    return tac__error_set(error, TAC_ERR_STATE,
                          "ranks 0 and %u have built different benches: %" PRIu64
                          " %s against %" PRIu64,
                          rank, first->of[at], aspects[at], other->of[at]);
}

tac_status tac__compare_benches(tac__partition *self, tac_error *error) {
    digest own = !error->status && self->mpi->size > 1 ? digest_of(self, error) : (digest){0};
    tac__mpi_exchange(self->mpi,
                      (tac__exchange_plan){TAC__SPLITTING, &own, sizeof own, .error = error});
    for (unsigned i = 1; !error->status && i < self->mpi->size; i++)
        explain_difference(&tac__mpi_note(self->mpi, 0, digest),
                           &tac__mpi_note(self->mpi, i, digest), i, error);
    return error->status;
}
