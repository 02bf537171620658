/* Threads claim mailboxes, and keep what the handlers do in outboxes of their own. Those are then
 * committed in the order of the messages that caused them, as one thread would have made them. */
#include "executor/share.h"

#include "model/event.h"

#include <stdlib.h>

/* Claims shrink towards the end, so that threads finish together without claiming often. */
enum { CLAIMS_PER_WORKER = 4 };

/* What the handler of one message left in an outbox. */
typedef struct tac__effect {
    uint32_t message, worker;
    uint32_t first_sent, sent_end;
    uint32_t first_event, event_end;
} tac__effect;

/* One worker's part in a shard's shared rounds. */
typedef struct tac__worker_part {
    tac__outbox outbox;
    TAC__VECTOR(tac__effect) effects;
    uint64_t busy_ns;
    bool has_worked; /* in this round, and so has something to commit */
} tac__worker_part;

typedef struct {
    tac__job job;
    tac__shard *shard;
    const tac__envelope *round;
    alignas(TAC__CACHE_LINE) atomic_size_t claimed;
} shared_round;

tac__sharing *tac__sharing_of(tac__shard *shard) {
    if (!shard->sharing)
        shard->sharing = calloc(1, sizeof(tac__sharing) + shard->executor->sim.config.threads *
                                                              sizeof(tac__worker_part *));
    return shard->sharing;
}

void tac__sharing_free(tac__shard *shard) {
    tac__sharing *sharing = shard->sharing;
    tac__budget *budget = shard->outbox.budget;
    if (!sharing)
        return;
    for (unsigned worker = 0; worker < shard->executor->sim.config.threads; worker++) {
        tac__worker_part *part = sharing->parts[worker];
        if (!part)
            continue;
        tac__vector_free(budget, &part->effects);
        tac__outbox_free(&part->outbox);
        tac__block_free(NULL, part, sizeof *part);
    }
    tac__mailboxes_free(&sharing->mailboxes, budget);
    tac__vector_free(budget, &sharing->effects);
    free(sharing);
}

static tac__worker_part *part_of(tac__shard *shard, unsigned worker) {
    tac__worker_part *part = shard->sharing->parts[worker];
    if (part)
        return part;
    part = tac__block_new(NULL, sizeof *part);
    if (!part)
        return NULL;
    memset(part, 0, sizeof *part);
    tac__outbox_init(&part->outbox, &shard->executor->sim.bench.shared_pool);
    shard->sharing->parts[worker] = part;
    return part;
}

/* Working. */

static void deliver_one(shared_round *shared, unsigned worker, uint32_t message) {
    tac__worker_part *part = shared->shard->sharing->parts[worker];
    tac__outbox *outbox = &part->outbox;
    const tac__envelope *envelope = &shared->round[message];
    tac__model *model = envelope->to->model;
    tac__effect effect = {message, worker, .first_sent = (uint32_t)tac__outbox_count(outbox),
                          .first_event = (uint32_t)outbox->events.count};

    model->outbox = &outbox->front;
    outbox->front.acting = model;
    if (tac__vector_reserve(outbox->budget, &part->effects, 1)) {
        tac__deliver(model, envelope);
    } else {
        tac__report_memory(model);
        tac__discard(outbox, envelope);
    }
    model->outbox = &shared->shard->outbox.front;

    effect.sent_end = (uint32_t)tac__outbox_count(outbox);
    effect.event_end = (uint32_t)outbox->events.count;
    if (effect.sent_end != effect.first_sent || effect.event_end != effect.first_event)
        part->effects.items[part->effects.count++] = effect;
}

static void empty_mailboxes(shared_round *shared, unsigned worker) {
    const tac__mailboxes *mailboxes = &shared->shard->sharing->mailboxes;
    size_t count = mailboxes->firsts.count;
    size_t claims = (size_t)CLAIMS_PER_WORKER * shared->shard->executor->sim.config.threads;
    for (size_t end = 0; end < count;) {
        size_t size = 1 + (count - end) / (claims * claims);
        size_t mailbox = atomic_fetch_add_explicit(&shared->claimed, size, memory_order_relaxed);
        for (end = TAC__MIN(mailbox + size, count); mailbox < end; mailbox++)
            for (uint32_t message = mailboxes->firsts.items[mailbox]; message != TAC__NO_MESSAGE;
                 message = mailboxes->nexts.items[message])
                deliver_one(shared, worker, message);
    }
}

static void work(tac__job *job, unsigned worker) {
    shared_round *shared = TAC__CONTAINER(job, shared_round, job);
    tac__shard *shard = shared->shard;
    tac__worker_part *part = part_of(shard, worker);
    if (!part)
        return;
    uint64_t start = uv_hrtime();
    tac__worker_slot *slot = &shard->executor->sim.bench.worker_slots[worker];
    tac__outbox *own = tac__worker_switch(slot, &part->outbox);
    part->outbox.front.now = shard->outbox.front.now;
    part->outbox.step = shard->outbox.step;
    tac__observers_equip(&shard->executor->sim.bench, &part->outbox);

    empty_mailboxes(shared, worker);

    part->outbox.front.acting = NULL;
    tac__outbox_release_temporaries(&part->outbox);
    tac__worker_switch(slot, own);
    part->busy_ns += uv_hrtime() - start;
    part->has_worked = true;
}

/* Committing. */

static void commit_effect(tac__shard *shard, const tac__effect *effect) {
    tac__outbox *outbox = &shard->outbox;
    const tac__outbox *from = &shard->sharing->parts[effect->worker]->outbox;
    for (size_t i = effect->first_sent; i < effect->sent_end; i++) {
        if (tac__outbox_reserve(outbox, 1)) {
            *outbox->front.top++ = from->first[i];
        } else {
            tac__discard(outbox, &from->first[i]);
            tac__shard_fail_for_memory(shard);
        }
    }
    for (size_t i = effect->first_event; i < effect->event_end; i++) {
        if (!tac__enqueue(outbox, &from->events.items[i])) {
            tac__discard_entry(outbox, &from->events.items[i]);
            tac__shard_fail_for_memory(shard);
        }
    }
}

static void commit_in_order(tac__shard *shard, size_t count) {
    tac__sharing *sharing = shard->sharing;
    const tac__effect **effects = memset(sharing->effects.items, 0, count * sizeof(tac__effect *));
    for (unsigned worker = 0; worker < shard->executor->sim.config.threads; worker++) {
        const tac__worker_part *part = sharing->parts[worker];
        /* Another core wrote these, and they are about to be read in no order. */
        for (size_t i = 0; part && i < part->outbox.events.count; i += 2)
            __builtin_prefetch(&part->outbox.events.items[i]);
        for (size_t i = 0; part && i < part->effects.count; i++)
            effects[part->effects.items[i].message] = &part->effects.items[i];
    }
    for (size_t message = 0; message < count; message++)
        if (effects[message])
            commit_effect(shard, effects[message]);
}

/* The rest needs no order: records are sorted by model when they are read. */
static void commit_the_rest(tac__shard *shard, tac__worker_part *part) {
    tac__outbox *outbox = &shard->outbox;
    tac__outbox *from = &part->outbox;
    if (!tac__journal_move(&outbox->journal, &from->journal, outbox->budget))
        tac__shard_fail_for_memory(shard);
    if (tac__failure_precedes(&from->failure, &outbox->failure))
        outbox->failure = from->failure;
    outbox->held_queries += from->held_queries;
    outbox->cancellations += from->cancellations;
    outbox->wants_stop |= from->wants_stop;

    from->front.top = from->first;
    from->events.count = 0;
    from->cancellations = 0;
    from->held_queries = 0;
    from->wants_stop = false;
    part->effects.count = 0;
    part->busy_ns = 0;
    part->has_worked = false;
}

static uint64_t commit(tac__shard *shard, size_t count) {
    uint64_t busy_ns = 0;
    commit_in_order(shard, count);
    for (unsigned worker = 0; worker < shard->executor->sim.config.threads; worker++) {
        tac__worker_part *part = shard->sharing->parts[worker];
        if (part && part->has_worked) {
            busy_ns += part->busy_ns;
            commit_the_rest(shard, part);
        }
    }
    tac__events_purge(&shard->outbox);
    tac__outbox_alert(&shard->outbox);
    return busy_ns;
}

static bool prepare(tac__shard *shard, const tac__envelope *first, size_t count) {
    tac__sharing *sharing = shard->sharing;
    tac__budget *budget = shard->outbox.budget;
    return part_of(shard, shard->worker) && tac__vector_reserve(budget, &sharing->effects, count) &&
           tac__mailboxes_fill(&sharing->mailboxes, first, count, budget) &&
           sharing->mailboxes.firsts.count > 1;
}

tac__timing tac__deliver_shared(tac__shard *shard, const tac__envelope *first, size_t count) {
    tac__executor *executor = shard->executor;
    uint64_t start = uv_hrtime();
    if (!prepare(shard, first, count)) {
        tac__deliver_inline(&shard->outbox, first, first + count);
        uint64_t elapsed = uv_hrtime() - start;
        return (tac__timing){elapsed, elapsed};
    }
    if (executor->is_reversed)
        tac__mailboxes_reverse(&shard->sharing->mailboxes);
    shared_round shared = {.job.work = work, .shard = shard, .round = first};
    shard->outbox.front.acting = NULL;
    uint64_t offered = uv_hrtime();
    tac__thread_pool_run(&executor->thread_pool, &shared.job, shard->worker);
    uint64_t done = uv_hrtime();
    uint64_t busy_ns = commit(shard, count);

    atomic_fetch_add_explicit(&executor->shared_rounds, 1, memory_order_relaxed);
    if (!executor->is_in_shared_window) {
        tac__balance_note_sharing(executor, offered, done);
        executor->usage.busy_ns += busy_ns;
    }
    return (tac__timing){uv_hrtime() - start, busy_ns};
}
