/* Messages between shards. A sender fills a bag for each other shard, and posts it by swapping it
 * for the empty one in that shard's letterbox. So mail can pass while both are running. */
#include "executor/shard.h"

typedef struct tac__letterbox {
    alignas(TAC__CACHE_LINE) atomic_bool is_full; /* then `bag` is the receiver's */
    tac__mailbag bag;
} tac__letterbox;

bool tac__mail_init(tac__shard *shard, unsigned count) {
    shard->letterboxes =
        tac__block_new(NULL, count * (sizeof(tac__letterbox) + sizeof(tac__mailbag)));
    if (!shard->letterboxes)
        return false;
    memset(shard->letterboxes, 0, count * (sizeof(tac__letterbox) + sizeof(tac__mailbag)));
    shard->bags = (tac__mailbag *)(shard->letterboxes + count);
    return true;
}

void tac__mail_free(tac__shard *shard, unsigned count) {
    for (unsigned i = 0; shard->letterboxes && i < count; i++) {
        tac__vector_free(shard->outbox.budget, &shard->letterboxes[i].bag.entries);
        tac__vector_free(shard->outbox.budget, &shard->bags[i].entries);
    }
    tac__block_free(NULL, shard->letterboxes,
                    count * (sizeof(tac__letterbox) + sizeof(tac__mailbag)));
}

static bool is_full(tac__letterbox *box) {
    return atomic_load_explicit(&box->is_full, memory_order_acquire);
}

/* False if the letterbox is still full. */
static bool post(tac__mailbag *bag, tac__letterbox *box) {
    if (!bag->entries.count)
        return true;
    if (is_full(box))
        return false;
    tac__mailbag empty = box->bag;
    box->bag = *bag;
    *bag = empty;
    atomic_store_explicit(&box->is_full, true, memory_order_release);
    return true;
}

tac_time tac__mail_post(tac__shard *sender) {
    tac_time earliest = TAC_TIME_NEVER;
    for (unsigned i = 0; i < sender->executor->spread.count; i++)
        if (!post(&sender->bags[i], &sender->letterboxes[i]))
            earliest = TAC__MIN(earliest, sender->bags[i].earliest);
    return earliest;
}

static void expect(tac__shard *receiver, tac_time time) {
    tac__stamp arrival = {time, 0};
    if (!receiver->outbox.failure.error.status && tac__is_before(arrival, receiver->frontier))
        receiver->frontier = arrival;
}

static void collect(tac__shard *receiver, tac__letterbox *box) {
    if (!is_full(box))
        return;
    tac__entries *mail = &box->bag.entries;
    for (size_t i = 0; i < mail->count; i++) {
        if (!tac__radix_push(&receiver->queue, mail->items[i])) {
            tac__discard_entry(&receiver->outbox, &mail->items[i]);
            tac__shard_fail_for_memory(receiver);
        }
    }
    expect(receiver, box->bag.earliest);
    mail->count = 0;
    atomic_store_explicit(&box->is_full, false, memory_order_release);
}

void tac__mail_collect(tac__shard *receiver) {
    const tac__spread *spread = &receiver->executor->spread;
    for (unsigned i = 0; i < spread->count; i++)
        collect(receiver, &spread->shards[i]->letterboxes[receiver->outbox.shard]);
}

void tac__mail_settle(const tac__spread *spread) {
    for (unsigned from = 0; from < spread->count; from++) {
        tac__shard *sender = spread->shards[from];
        for (unsigned to = 0; to < spread->count; to++) {
            tac__letterbox *box = &sender->letterboxes[to];
            while (!post(&sender->bags[to], box))
                collect(spread->shards[to], box);
            if (is_full(box))
                expect(spread->shards[to], box->bag.earliest);
        }
    }
}

bool tac__sim_receive(tac__outbox *receivers, tac__entry entry) {
    if (!tac__radix_push(receivers->queue, entry))
        return false;
    expect(TAC__CONTAINER(receivers, tac__shard, outbox), (tac_time)entry.key);
    return true;
}
