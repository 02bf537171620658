#include "mpi/compare.h"

#include "base/error.h"
#include "executor/control.h"
#include "log/log.h"
#include "model/event.h"
#include "model/hooks.h"
#include "model/wire.h"
#include "mpi/hash.h"
#include "mpi/job.h"
#include "os/maths.h"

#include <inttypes.h>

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
                     (uint64_t)bench->epoch.seconds);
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
        [SETTINGS] = "their seed, limits, log level, sinks, traces, fingerprint or placing",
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
