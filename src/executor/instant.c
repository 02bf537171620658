/* The main loop: drain the instant, run its rounds, advance. */
#include "executor/shard.h"

#include "executor/share.h"
#include "model/event.h"
#include "model/wire.h"

static void prefetch_lines(const void *start, size_t count) {
    for (size_t line = 0; line < count; line++)
        __builtin_prefetch((const char *)start + line * TAC__CACHE_LINE);
}

/* What is read of an address may straddle two lines. */
static void prefetch_addresses(const tac__entry *entry, const tac__entry *end) {
    for (; entry != end; entry++) {
        __builtin_prefetch(entry->tag.pointer);
        __builtin_prefetch((const char *)entry->tag.pointer + sizeof(tac__output) - 1);
    }
}

/* Each pass finds the addresses for the next. The first is also made a batch early, so that memory
 * has time to answer. */
static void prefetch_coming(tac__radix *queue) {
    enum {
        MODEL_LINES = 4,
        WIRE_LINES = 3
    }; /* an output's first link lies right after its wires */
    const tac__port *receivers[TAC__RUN_ENTRIES];
    size_t count = 0;
    prefetch_addresses(queue->head, queue->tail);
    for (const tac__entry *entry = queue->head; entry != queue->tail; entry++) {
        const tac__port *port = entry->tag.pointer;
        const tac__output *output = entry->tag.pointer;
        const tac__port *receiver = NULL;
        if (port->info->kind & TAC__OUTPUTS) {
            __builtin_prefetch(port->model);
            receiver = output->direct;
            if (!receiver && output->fanout)
                prefetch_lines(output->fanout, WIRE_LINES);
        } else {
            prefetch_lines(port->model, MODEL_LINES);
            if (tac__is_event(port)) {
                receiver = ((const tac__event *)port)->inner.to;
                __builtin_prefetch((const char *)port + TAC__CACHE_LINE);
            } else if (port->info == &tac__link_info) {
                __builtin_prefetch(((const tac__link *)port)->to);
            }
        }
        if (receiver) {
            __builtin_prefetch(receiver);
            receivers[count++] = receiver;
        }
    }
    for (size_t i = 0; i < count; i++)
        prefetch_lines(receivers[i]->model, MODEL_LINES);
    const tac__entry *end;
    const tac__entry *upcoming = tac__radix_upcoming(queue, &end);
    prefetch_addresses(upcoming, end);
}

/* A cancelled event must not move the clock, so it is dropped as soon as it is next. */
static inline const tac__entry *next_live(tac__shard *shard) {
    for (tac__radix *queue = &shard->queue;; tac__radix_pop(queue)) {
        if (queue->head == queue->tail) {
            if (!tac__radix_refill(queue))
                return NULL;
            if (shard->prefetches)
                prefetch_coming(queue);
        }
        if (TAC__LIKELY(!tac__is_cancelled(queue->head->tag.pointer)))
            return queue->head;
        tac__discard_entry(&shard->outbox, queue->head);
    }
}

/* Moves the entries at the head of the queue that are due at `time` into the round, which has
 * room. Returns the union of the bits of their orders. */
TAC__INLINE uint64_t move_ties(tac__shard *shard, uint64_t time) {
    tac__radix *queue = &shard->queue;
    tac__envelope *top = shard->outbox.front.top;
    tac__entry *entry = queue->head;
    uint64_t orders = 0;
    do {
        *top = tac__envelope_in(entry);
        orders |= tac__order_of(top->to);
        top++;
        entry++;
    } while (entry != queue->tail && entry->key == time);
    shard->outbox.front.top = top;
    tac__radix_pop_to(queue, entry);
    return orders;
}

/* Makes round 0 of the lowest phase that has events now. The queue has some if `is_due`. False on
 * failure. */
TAC__INLINE bool drain(tac__shard *shard, bool is_due) {
    tac__outbox *outbox = &shard->outbox;
    uint64_t now = (uint64_t)outbox->front.now;
    uint64_t orders = 0;
    for (; is_due; is_due = tac__radix_peek_tie(&shard->queue, now)) {
        if (TAC__UNLIKELY(!tac__outbox_reserve(outbox, TAC__RUN_ENTRIES))) {
            tac__shard_fail_for_memory(shard);
            return false;
        }
        orders |= move_ties(shard, now);
    }
    return !(orders | shard->waiting) || tac__shard_open_phase(shard, orders);
}

/* Counts a round. False if the shard is to pause. */
TAC__INLINE bool end_round(tac__shard *shard, size_t count) {
    shard->outbox.step++;
    shard->messages += count;
    return TAC__LIKELY(shard->messages < shard->outbox.quota) || tac__shard_housekeep(shard);
}

/* Whether the queue's head is sure to have its instant to itself. */
TAC__INLINE bool is_alone(const tac__radix *queue, const tac__entry *head) {
    return head + 1 != queue->tail ? head[1].key != head->key : queue->count == 1;
}

/* Runs it as round 0, straight from the queue. */
TAC__INLINE bool run_alone(tac__shard *shard, const tac__entry *head) {
    tac__envelope envelope = tac__envelope_in(head);
    shard->outbox.step = tac__first_step(tac__phase_in(tac__order_of(envelope.to)));
    tac__radix_pop(&shard->queue);
    tac__deliver_inline(&shard->outbox, &envelope, &envelope + 1);
    return end_round(shard, 1);
}

/* Whether the queue has its head's instant in order already, and too small to share. */
TAC__INLINE bool is_in_order(const tac__shard *shard, const tac__entry *head) {
    return shard->queue.is_tiebroken && shard->share_from > TAC__CHUNK_ENTRIES &&
           !tac__radix_may_have_more(&shard->queue, head->key);
}

/* Runs that as round 0, straight from the queue. A later phase may join it meanwhile. */
TAC__INLINE bool run_in_order(tac__shard *shard, const tac__entry *head) {
    tac__radix *queue = &shard->queue;
    uint64_t now = head->key;
    size_t count = 0;
    shard->outbox.step = 0;
    do {
        tac__envelope envelope = tac__envelope_in(head);
        tac__radix_pop(queue);
        tac__deliver_inline(&shard->outbox, &envelope, &envelope + 1);
        count++;
        head = tac__radix_peek_tie(queue, now);
    } while (head && (queue->is_tiebroken || !tac__phase_in(tac__order_of(head->tag.pointer))));
    return end_round(shard, count);
}

/* Goes on to the next phase, or else the next instant. False if there is none, or on a pause. */
TAC__INLINE bool advance(tac__shard *shard) {
    tac__outbox *outbox = &shard->outbox;
    if (TAC__UNLIKELY(shard->waiting))
        return drain(shard, tac__radix_peek_tie(&shard->queue, (uint64_t)outbox->front.now));
    const tac__entry *next = next_live(shard);
    if (!next || (tac_time)next->key > shard->horizon)
        return false;
    outbox->front.now = (tac_time)next->key;
    if (is_in_order(shard, next))
        return run_in_order(shard, next);
    if (is_alone(&shard->queue, next))
        return run_alone(shard, next);
    outbox->step = 0;
    return drain(shard, true);
}

/* Runs rounds until the phase settles. False if it paused or failed first. */
static inline bool run_rounds(tac__shard *shard) {
    tac__outbox *outbox = &shard->outbox;
    while (outbox->front.top != outbox->first) {
        const tac__envelope *end = tac__shard_swap_rounds(shard);
        const tac__envelope *first = shard->spare;
        size_t count = (size_t)(end - first);
        if (count < shard->share_from)
            tac__deliver_inline(outbox, first, end);
        else
            tac__deliver_or_share(shard, first, count);
        if (!end_round(shard, count))
            return false;
    }
    if (TAC__LIKELY(outbox->held_queries == 0))
        return true;
    tac__shard_fail_unanswered(shard);
    return false;
}

void tac__shard_run(tac__shard *shard) {
    atomic_bool *wants_pause = &shard->executor->wants_pause;
    uint64_t messages = shard->messages;
    while (run_rounds(shard)) {
        /* It runs something first, so that pauses cannot starve it. */
        if (atomic_load_explicit(wants_pause, memory_order_relaxed) && shard->messages != messages)
            break;
        if (!advance(shard))
            break;
    }
    shard->outbox.front.acting = NULL;
}

void tac__shard_drain_now(tac__shard *shard) {
    const tac__entry *next = next_live(shard);
    drain(shard, next && (tac_time)next->key == shard->outbox.front.now);
}

tac__stamp tac__shard_frontier(tac__shard *shard) {
    const tac__outbox *outbox = &shard->outbox;
    if (outbox->failure.error.status)
        return TAC__NEVER;
    if (tac__outbox_count(outbox) || shard->waiting)
        return tac__outbox_stamp(outbox);
    const tac__entry *next = next_live(shard);
    if (!next)
        return TAC__NEVER;
    tac_time time = (tac_time)next->key;
    return (tac__stamp){time, time == outbox->front.now ? outbox->step : 0};
}
