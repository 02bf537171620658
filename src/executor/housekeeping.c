/* What a shard does between two rounds when its outbox is alerted, and every so many messages. */
#include "executor/shard.h"

#include "executor/share.h"
#include "model/query.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_TO_A_TICK = 1024, /* messages between two readings of the clock */
    LONGEST_TICK_NS = 500000,
    FULL_JOURNAL = 256 << 10, /* bytes */
    WATCHED_ROUNDS = 64,
    MOST_NAMED = 8,
};

/* Zero-delay loops. A loop may have one message at a time, so its last rounds are watched. */

static uint64_t first_watched(const tac__shard *shard) {
    uint64_t limit = shard->sim->config.max_rounds;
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
                 shard->sim->config.max_rounds, names);
}

static void watch_for_loop(tac__shard *shard) {
    uint64_t round = tac__round_of(shard->outbox.step);
    if (round < first_watched(shard))
        return;
    if (round == first_watched(shard))
        shard->suspects.count = 0;
    const tac__model *culprit = note_suspects(shard);
    if (culprit && round >= shard->sim->config.max_rounds)
        fail_for_loop(shard, culprit);
}

void tac__shard_fail_unanswered(tac__shard *shard) {
    tac__outbox *outbox = &shard->outbox;
    const tac__bench *bench = &shard->sim->bench;
    tac__stamp settled = {outbox->front.now,
                          tac__first_step(tac__phase_of(outbox->step)) + TAC__SETTLED};
    for (size_t i = 0; i < bench->models.count; i++) {
        const tac__model *model = bench->models.items[i];
        const tac__port *replier = tac__shard_has(shard, model) ? tac__held_query(model) : NULL;
        if (replier) {
            tac__fail_at(outbox, settled, model, TAC_ERR_QUERY,
                         "a query on %s was still unanswered when its phase settled",
                         tac__path_of(replier).text);
            return;
        }
    }
}

/* With no other shard or rank to keep in step with. */
static bool runs_alone(const tac_sim *sim) {
    return sim->spread.count == 1 && !sim->bench.ranks;
}

/* Reads the clock, which is too slow to do for each message. */
static void tick(tac__shard *shard) {
    tac_sim *sim = shard->sim;
    uint64_t messages = shard->messages - shard->tick_messages;
    shard->tick_messages = shard->messages;
    shard->next_tick = shard->messages + MOST_TO_A_TICK;
    if (sim->config.threads == 1 && runs_alone(sim))
        return;
    uint64_t now = uv_hrtime();
    uint64_t pace_ns = (now - shard->tick_ns) / messages;
    if (sim->config.threads > 1)
        tac__sharing_note_pace(shard, pace_ns);
    if (pace_ns > LONGEST_TICK_NS / MOST_TO_A_TICK)
        shard->next_tick = shard->messages + 1 + LONGEST_TICK_NS / pace_ns;
    shard->tick_ns = now;
    if (sim->spread.count == 1 && now >= sim->balance.retry_at)
        sim->balance.wants_change = true;
    bool ends_window = runs_alone(sim) ? sim->balance.wants_change : now > sim->window_end_ns;
    if (ends_window)
        atomic_store(&sim->wants_pause, true);
}

/* A round has at least one message, so the quota of messages also enforces the limit on rounds. */
static void renew_quota(tac__shard *shard) {
    uint64_t round = tac__round_of(shard->outbox.step);
    uint64_t unwatched = first_watched(shard) > round ? first_watched(shard) - round : 0;
    shard->outbox.quota = TAC__MIN(shard->next_tick, shard->messages + unwatched);
}

bool tac__shard_is_held_up(const tac__shard *shard) {
    return shard->outbox.failure.error.status ||
           tac__journal_size(&shard->outbox.journal) > FULL_JOURNAL;
}

bool tac__shard_housekeep(tac__shard *shard) {
    tac_sim *sim = shard->sim;
    tac__outbox *outbox = &shard->outbox;
    outbox->front.acting = NULL;
    tac__outbox_release_temporaries(outbox);
    if (!outbox->failure.error.status)
        watch_for_loop(shard);
    /* A shard that pauses with no round left may not be run again before the end. */
    if (outbox->held_queries && !tac__outbox_count(outbox) && !outbox->failure.error.status)
        tac__shard_fail_unanswered(shard);
    if (outbox->wants_stop)
        shard->horizon = outbox->front.now;
    if (shard->messages >= shard->next_tick)
        tick(shard);
    renew_quota(shard);

    bool is_alone = runs_alone(sim);
    if (is_alone && tac__journal_size(&outbox->journal))
        tac__sim_release(sim, tac__outbox_stamp(outbox));
    if (tac__shard_is_held_up(shard) || (is_alone && sim->bench.host.failure.error.status)) {
        atomic_store(&sim->wants_pause, true);
        return false;
    }
    return is_alone || !atomic_load_explicit(&sim->wants_pause, memory_order_relaxed);
}
