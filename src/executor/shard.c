#include "executor/shard.h"

#include "executor/share.h"
#include "model/observer.h"

/* Soon enough to notice costly handlers, and late enough that a tiny run never reads the clock. */
enum { FIRST_TICK_MESSAGES = 64 };

/* Small rounds of two shards could lie side by side, and each core would read ahead into the
 * other's. A few pages of room keep them apart. */
static bool space_rounds(tac__shard *shard) {
    enum { ENVELOPES = 512 };
    size_t capacity = 0;
    if (!tac__grow(shard->outbox.budget, &shard->spare, &capacity, ENVELOPES, sizeof *shard->spare))
        return false;
    shard->spare_end = shard->spare + capacity;
    return tac__outbox_reserve(&shard->outbox, ENVELOPES);
}

tac__shard *tac__shard_new(tac_sim *sim, unsigned index, unsigned count) {
    tac__shard *shard = tac__block_new(NULL, sizeof *shard);
    if (!shard)
        return NULL;
    memset(shard, 0, offsetof(tac__shard, queue));
    shard->sim = sim;
    shard->next_tick = FIRST_TICK_MESSAGES;
    shard->share_from = sim->config.threads > 1 ? 2 : SIZE_MAX;
    tac__radix_init(&shard->queue, &sim->bench.budget, NULL);
    tac__outbox_init(&shard->outbox, &sim->bench.shared_pool);
    shard->outbox.front.now = sim->bench.host.front.now;
    shard->outbox.queue = &shard->queue;
    shard->outbox.shard = index;
    tac__observers_equip(&sim->bench, &shard->outbox);
    if (count == 1)
        return shard;
    size_t bags_size = 2 * (size_t)count * sizeof *shard->bags;
    shard->bags = tac__block_new(NULL, bags_size);
    if (shard->bags)
        memset(shard->bags, 0, bags_size);
    if (shard->bags && space_rounds(shard))
        return shard;
    tac__shard_free(shard, count);
    return NULL;
}

void tac__shard_free(tac__shard *shard, unsigned count) {
    tac__budget *budget = shard->outbox.budget;
    for (size_t i = 0; shard->bags && i < 2 * (size_t)count; i++)
        tac__vector_free(budget, &shard->bags[i].entries);
    tac__block_free(NULL, shard->bags, 2 * (size_t)count * sizeof *shard->bags);
    tac__sharing_free(shard);
    tac__block_free(budget, shard->spare,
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
    tac__radix_filter(&shard->queue, discard_entry, outbox);
    tac__journal_free(&outbox->journal, outbox->budget);
    outbox->journal = (tac__journal){0};
}
