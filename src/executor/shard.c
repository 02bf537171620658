/* Making a shard, and its housekeeping: what it does between two rounds when its outbox is alerted,
 * and every so many messages. */
#include "executor/shard.h"

#include "executor/share.h"
#include "model/event.h"
#include "model/query.h"
#include "model/wire.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    FIRST_TICK_MESSAGES = 64, /* so that a tiny run never reads the clock */
    MOST_TO_A_TICK = 1024,    /* messages between two readings of the clock */
    LONGEST_TICK_NS = 500000,
    LARGE_ROUND = 4096, /* a smaller one is gone too soon to be worth weighing */
    WATCHED_ROUNDS = 64,
    MOST_NAMED = 8,
};

/* Small rounds of two shards could lie side by side, and each core would read ahead into the
 * other's. A few pages of room keep them apart. */
static bool space_rounds(tac__shard *shard) {
    enum { ENVELOPES = 512 };
    return tac__shard_reserve_spare(shard, ENVELOPES) &&
           tac__outbox_reserve(&shard->outbox, ENVELOPES);
}

tac__shard *tac__shard_new(tac__executor *executor, unsigned index, unsigned count) {
    tac__shard *shard = tac__block_new(NULL, sizeof *shard);
    if (!shard)
        return NULL;
    memset(shard, 0, offsetof(tac__shard, queue));
    shard->executor = executor;
    shard->aim = -1;
    shard->next_tick = FIRST_TICK_MESSAGES;
    shard->may_share = executor->sim.config.threads > 1 || executor->is_reversed;
    shard->share_from = shard->may_share ? 2 : TAC__SMALL_ROUND;
    tac__radix_init(&shard->queue, &executor->sim.bench.budget, NULL);
    tac__outbox_init(&shard->outbox, &executor->sim.bench.shared_pool);
    shard->outbox.front.now = executor->sim.bench.host.front.now;
    shard->outbox.queue = &shard->queue;
    shard->outbox.shard = index;
    tac__observers_equip(&executor->sim.bench, &shard->outbox);
    if (count == 1 || (tac__mail_init(shard, count) && space_rounds(shard)))
        return shard;
    tac__shard_free(shard, count);
    return NULL;
}

void tac__shard_free(tac__shard *shard, unsigned count) {
    tac__budget *budget = shard->outbox.budget;
    tac__mail_free(shard, count);
    tac__audit_settle(&shard->audit, budget, 0, 0);
    tac__sharing_free(shard);
    tac__shard_drop_phases(shard);
    tac__array_free(budget, shard->spare,
                    (size_t)(shard->spare_end - shard->spare) * sizeof *shard->spare);
    tac__vector_free(budget, &shard->drained);
    tac__vector_free(budget, &shard->suspects);
    tac__outbox_free(&shard->outbox);
    tac__radix_free(&shard->queue);
    tac__block_free(NULL, shard, sizeof *shard);
}

static bool discard_entry(tac__entry *entry, void *outbox) {
    tac__discard_entry(outbox, entry);
    return false;
}

void tac__shard_discard_all(tac__shard *shard) {
    tac__outbox *outbox = &shard->outbox;
    while (outbox->front.top != outbox->first)
        tac__discard(outbox, --outbox->front.top);
    tac__shard_drop_phases(shard);
    tac__radix_filter(&shard->queue, discard_entry, outbox);
    tac__journal_free(&outbox->journal, outbox->budget);
    outbox->journal = (tac__journal){0};
}

/* Zero-delay loops. A loop may have one message at a time, so its last rounds are watched. */

static uint64_t first_watched(const tac__shard *shard) {
    uint64_t limit = shard->executor->sim.config.max_rounds;
    return limit > WATCHED_ROUNDS ? limit - WATCHED_ROUNDS : 1;
}

static void drop_repeats(tac__sort_list *sorted) {
    size_t kept = 0;
    for (size_t i = 0; i < sorted->count; i++)
        if (kept == 0 || sorted->items[kept - 1].key != sorted->items[i].key)
            sorted->items[kept++] = sorted->items[i];
    sorted->count = kept;
}

/* Returns the earliest model that has a message in the pending round, if any. */
static const tac__model *note_suspects(tac__shard *shard) {
    const tac__outbox *outbox = &shard->outbox;
    const tac__model *earliest = NULL;
    bool fits = true;
    for (const tac__envelope *envelope = outbox->first; envelope != outbox->front.top; envelope++) {
        tac__model *model = envelope->to->model;
        if (tac__is_cancelled(envelope->to))
            continue;
        if (!tac__vector_push(outbox->budget, &shard->suspects,
                              (tac__sort_item){model->index, model}))
            fits = false;
        if (!earliest || model->index < earliest->index)
            earliest = model;
    }
    if (fits && tac__sort(outbox->budget, &shard->suspects))
        drop_repeats(&shard->suspects);
    else
        tac__shard_fail_for_memory(shard);
    return earliest;
}

/* Only the culprit's island is named, since which others share its shard depends on the threads. */
static void fail_for_loop(tac__shard *shard, const tac__model *culprit) {
    char names[MOST_NAMED * (TAC_PATH_MAX + 2) + 32] = "";
    size_t used = 0;
    size_t count = 0;
    for (size_t i = 0; i < shard->suspects.count; i++) {
        const tac__model *model = shard->suspects.items[i].item;
        if (model->island != culprit->island)
            continue;
        count++;
        if (count <= MOST_NAMED)
            used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "",
                                     model->path);
    }
    if (count > MOST_NAMED)
        snprintf(names + used, sizeof names - used, " and %zu more", count - MOST_NAMED);
    tac__fail_at(&shard->outbox, tac__outbox_stamp(&shard->outbox), culprit, TAC_ERR_LOOP,
                 "a zero-delay loop has not settled in %" PRIu64 " rounds (max_rounds), among %s",
                 shard->executor->sim.config.max_rounds, names);
}

static void watch_for_loop(tac__shard *shard) {
    uint64_t round = tac__round_of(shard->outbox.step);
    if (round < first_watched(shard))
        return;
    if (round == first_watched(shard))
        shard->suspects.count = 0;
    const tac__model *culprit = note_suspects(shard);
    if (culprit && round >= shard->executor->sim.config.max_rounds)
        fail_for_loop(shard, culprit);
}

void tac__shard_fail_unanswered(tac__shard *shard) {
    tac__outbox *outbox = &shard->outbox;
    const tac__executor *executor = shard->executor;
    const uint16_t *homes = executor->spread.homes;
    tac__stamp settled = {outbox->front.now,
                          tac__first_step(tac__phase_of(outbox->step)) + TAC__SETTLED};
    for (size_t i = 0; i < executor->models.count; i++) {
        const tac__model *model = executor->models.items[i];
        bool is_own = !homes || homes[model->island] == outbox->shard;
        const tac__port *replier = is_own ? tac__held_query(model) : NULL;
        if (replier) {
            tac__fail_at(outbox, settled, model, TAC_ERR_QUERY,
                         "a query on %s was still unanswered when its phase settled",
                         tac__path_of(replier).text);
            return;
        }
    }
}

/* The limit on memory. */

static size_t bytes_held_by(tac__envelope envelope) {
    envelope.to = tac__past_tag(envelope.to);
    if (tac__is_event(envelope.to))
        envelope = ((const tac__event *)envelope.to)->inner;
    const tac__value_info *value_info = envelope.to->info == &tac__link_info
                                            ? ((const tac__link *)envelope.to)->value_info
                                            : &envelope.to->info->value;
    return value_info->holds_references
               ? tac__value_share_held(value_info->type, envelope.payload.box)
               : 0;
}

static bool weigh_entry(tac__entry *entry, void *size) {
    *(size_t *)size += bytes_held_by(tac__envelope_in(entry));
    return true;
}

static void audit(tac__shard *shard) {
    tac__outbox *outbox = &shard->outbox;
    size_t in_round = tac__outbox_count(outbox) < LARGE_ROUND ? 0 : tac__outbox_count(outbox);
    size_t count = shard->queue.count + in_round;
    if (!tac__audit_is_due(&shard->audit, count))
        return;
    size_t size = 0;
    tac__radix_filter(&shard->queue, weigh_entry, &size);
    for (size_t i = 0; i < in_round; i++)
        size += bytes_held_by(outbox->first[i]);
    if (!tac__audit_settle(&shard->audit, outbox->budget, count, size))
        tac__shard_fail_for_memory(shard);
}

/* The rest. */

/* Reads the clock, which is too slow to do for each message. */
static void tick(tac__shard *shard) {
    tac__executor *executor = shard->executor;
    uint64_t messages = shard->messages - shard->tick_messages;
    shard->tick_messages = shard->messages;
    shard->next_tick = shard->messages + MOST_TO_A_TICK;
    if (executor->sim.config.threads == 1 && tac__runs_alone(executor))
        return;
    if (executor->sim.idle_work) /* which leaves what it makes in the cache of another core */
        shard->prefetches = true;
    uint64_t now = uv_hrtime();
    uint64_t pace_ns = (now - shard->tick_ns) / messages;
    if (executor->sim.config.threads > 1)
        tac__sharing_note_pace(shard, pace_ns);
    if (pace_ns > LONGEST_TICK_NS / MOST_TO_A_TICK)
        shard->next_tick = shard->messages + 1 + LONGEST_TICK_NS / pace_ns;
    shard->tick_ns = now;
    bool lacks_core = tac__lacks_cores(executor, now);
    shard->may_share = (executor->sim.config.threads > 1 && !lacks_core) || executor->is_reversed;
    if (!lacks_core && executor->spread.count == 1 && now >= executor->balance.retry_at)
        executor->balance.wants_change = true;
    bool ends_window =
        tac__runs_alone(executor) ? executor->balance.wants_change : now > executor->window_end_ns;
    if (ends_window)
        atomic_store(&executor->wants_pause, true);
}

/* A round has at least one message, so the quota of messages also enforces the limit on rounds. */
static void renew_quota(tac__shard *shard) {
    uint64_t round = tac__round_of(shard->outbox.step);
    uint64_t unwatched = first_watched(shard) > round ? first_watched(shard) - round : 0;
    shard->outbox.quota = TAC__MIN(shard->next_tick, shard->messages + unwatched);
}

bool tac__shard_housekeep(tac__shard *shard) {
    tac__executor *executor = shard->executor;
    tac__outbox *outbox = &shard->outbox;
    outbox->front.acting = NULL;
    tac__outbox_release_temporaries(outbox);
    if (!outbox->failure.error.status)
        watch_for_loop(shard);
    /* A shard that pauses with no round left may not be run again before the end. */
    if (outbox->held_queries && !tac__outbox_count(outbox) && !outbox->failure.error.status)
        tac__shard_fail_unanswered(shard);
    if (executor->carries_references)
        audit(shard);
    if (outbox->wants_stop)
        shard->horizon = outbox->front.now;
    if (shard->messages >= shard->next_tick)
        tick(shard);
    renew_quota(shard);

    bool is_alone = tac__runs_alone(executor);
    if (is_alone && tac__journal_size(&outbox->journal))
        tac__sim_release(&executor->sim, tac__outbox_stamp(outbox), NULL, 0);
    if (tac__shard_is_held_up(shard) ||
        (is_alone && executor->sim.bench.host.failure.error.status)) {
        atomic_store(&executor->wants_pause, true);
        return false;
    }
    return is_alone || !atomic_load_explicit(&executor->wants_pause, memory_order_relaxed);
}
