/* A shard runs some islands: it has their queue and their outbox, and one thread at a time.
 * A simulation that is not spread has a single shard, with every model. */
#ifndef TACTUS_EXECUTOR_SHARD_H
#define TACTUS_EXECUTOR_SHARD_H

#include "executor/executor.h"
#include "model/envelope.h"

/* With cheap handlers, a smaller round is not worth a closer look. */
enum { TAC__SMALL_ROUND = 64 };

typedef struct tac__shard {
    tac__outbox outbox;
    tac__envelope *spare, *spare_end; /* the other round's memory */
    uint64_t messages;                /* delivered so far */
    size_t share_from;                /* a smaller round is simply run inline */
    tac_time horizon;                 /* the last time that it may run for now */
    size_t waiting;                   /* events of this instant, in `later` */
    struct tac__later_phases *later;
    bool prefetches, may_share;

    tac__executor *executor;
    unsigned worker;
    uint64_t busy_ns, delivered;     /* in its latest window */
    uint64_t tick_ns, tick_messages; /* when it last read the clock */
    uint64_t next_tick;              /* the count of messages at which it will again */
    tac__sort_list drained;          /* for ordering a drained instant */
    tac__sort_list suspects;         /* the models met just before the limit on rounds */
    tac__audit audit;                /* of the bytes and lists in its queue and its round */
    struct tac__sharing *sharing;
    tac__mailbag *bags; /* these two are by the shard that the mail is for */
    struct tac__letterbox *letterboxes;
    tac__stamp frontier; /* its next round, as of the end of its last slice */
    atomic_bool is_claimed;
    bool has_crashed;
    unsigned slices; /* in its latest window */

    /* What the other shards watch during a window. */
    alignas(
        TAC__CACHE_LINE) _Atomic tac_time passed; /* it has run, and posted, all that is earlier */
    _Atomic tac_time aim; /* the end of the slice that it is running, or -1 */
    atomic_bool has_left; /* it will pass no more in this window */
    alignas(TAC__CACHE_LINE) tac__radix queue;
} tac__shard;

/* Shard `index` of `count`, or NULL. */
tac__shard *tac__shard_new(tac__executor *executor, unsigned index, unsigned count);

/* Frees its memory, but not what envelopes in it own. */
void tac__shard_free(tac__shard *shard, unsigned count);

/* Discards every envelope and record that it holds. */
void tac__shard_discard_all(tac__shard *shard);

/* Runs until nothing is due by its horizon, a pause is wanted, or it fails. */
void tac__shard_run(tac__shard *shard);

/* In horizon.c: sets the horizon for the next slice of a window that ends at `last`, and exchanges
 * mail. Returns whether there is such a slice, for which it may wait a moment. */
bool tac__next_slice(tac__shard *shard, tac_time last);

/* In mail.c, for one of `count` shards. The first is false on no memory. */
bool tac__mail_init(tac__shard *shard, unsigned count);
void tac__mail_free(tac__shard *shard, unsigned count);

/* Posts what it can. Returns the earliest time in what it could not, or TAC_TIME_NEVER. */
tac_time tac__mail_post(tac__shard *sender);

/* Puts what has been posted to it into its queue, and counts that in its `frontier`. */
void tac__mail_collect(tac__shard *receiver);

/* After a window: posts all that is left, and counts all mail in the receivers' frontiers. */
void tac__mail_settle(const tac__spread *spread);

/* Its next round, or TAC__NEVER. Mail that it has not yet collected does not count. */
tac__stamp tac__shard_frontier(tac__shard *shard);

/* Adds to the pending round what is due now in the lowest phase. */
void tac__shard_drain_now(tac__shard *shard);

/* The pending round has what the queue had for now, and `orders` is the union of the bits of their
 * tac__order_of(). Leaves it the lowest phase that has events, in order. False on failure. */
bool tac__shard_open_phase(tac__shard *shard, uint64_t orders);

/* Discards the events that wait for a later phase, and frees their lists. */
void tac__shard_drop_phases(tac__shard *shard);

/* Rare work between two rounds. Returns false to pause. */
bool tac__shard_housekeep(tac__shard *shard);

/* Whether it has failed, or has so many records that they must be read before it goes on. */
static inline bool tac__shard_is_held_up(const tac__shard *shard) {
    enum { FULL_JOURNAL = 256 << 10 }; /* bytes */
    return shard->outbox.failure.error.status ||
           tac__journal_size(&shard->outbox.journal) > FULL_JOURNAL;
}

/* Fails the run for a query that is still held when the phase has settled. */
void tac__shard_fail_unanswered(tac__shard *shard);

static inline void tac__shard_fail_for_memory(tac__shard *shard) {
    tac__fail_for_memory(&shard->outbox, tac__outbox_stamp(&shard->outbox),
                         tac__model_of(&shard->executor->sim));
}

static inline bool tac__shard_reserve_spare(tac__shard *shard, size_t count) {
    size_t capacity = (size_t)(shard->spare_end - shard->spare);
    if (TAC__LIKELY(capacity >= count))
        return true;
    if (!tac__grow(shard->outbox.budget, &shard->spare, &capacity, count, sizeof *shard->spare))
        return false;
    shard->spare_end = shard->spare + capacity;
    return true;
}

/* Takes the pending round out of the outbox, which then collects the next. Returns its end. */
static inline const tac__envelope *tac__shard_swap_rounds(tac__shard *shard) {
    tac__outbox *outbox = &shard->outbox;
    tac__envelope *first = outbox->first;
    tac__envelope *top = outbox->front.top;
    tac__envelope *end = outbox->front.end;
    outbox->first = outbox->front.top = shard->spare;
    outbox->front.end = shard->spare_end;
    shard->spare = first;
    shard->spare_end = end;
    return top;
}

static inline void tac__deliver_inline(tac__outbox *outbox, const tac__envelope *first,
                                       const tac__envelope *end) {
    for (const tac__envelope *envelope = first; envelope != end; envelope++) {
        tac__model *model = envelope->to->model;
        outbox->front.acting = model;
        tac__deliver(model, envelope);
    }
}

#endif
