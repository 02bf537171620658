/* Sorting out an instant by phase and lane. The queue orders by time alone, which is all that plain
 * events need. */
#include "executor/shard.h"

enum { FEWEST_BUNDLED = 3 };

/* The events of one later phase wait in the queue as a single entry, or each phase in use would
 * sort all of them again. A bundle may hold an older one, and never outlasts its instant. */
typedef struct {
    tac__hop hop;
    size_t count;
    tac__envelope contents[];
} bundle;

static size_t bundle_size(size_t count) {
    return sizeof(bundle) + count * sizeof(tac__envelope);
}

static void discard_bundle(tac__outbox *outbox, const tac__envelope *envelope) {
    bundle *self = (bundle *)envelope->to;
    for (size_t i = 0; i < self->count; i++)
        tac__discard(outbox, &self->contents[i]);
    tac__pool_give(&outbox->pool, self, bundle_size(self->count));
}

static const tac__port_info bundle_info = {.discard = discard_bundle, .is_hop = true};

static void give_up(tac__shard *shard, const tac__envelope *envelope) {
    tac__discard(&shard->outbox, envelope);
    tac__shard_fail_for_memory(shard);
}

static void add_to_round(tac__shard *shard, const tac__envelope *envelope) {
    tac__outbox *outbox = &shard->outbox;
    if (envelope->to->info == &bundle_info) {
        bundle *opened = (bundle *)envelope->to;
        for (size_t i = 0; i < opened->count; i++)
            add_to_round(shard, &opened->contents[i]);
        tac__pool_give(&outbox->pool, opened, bundle_size(opened->count));
    } else if (tac__outbox_reserve(outbox, 1)) {
        tac__outbox_append(outbox, envelope->to, envelope->payload);
    } else {
        give_up(shard, envelope);
    }
}

static void put_back(tac__shard *shard, const tac__envelope *envelope) {
    if (!tac__radix_push(&shard->queue, tac__entry_for(shard->outbox.front.now, *envelope)))
        give_up(shard, envelope);
}

static void put_phase_back(tac__shard *shard, const tac__sort_item *events, size_t count) {
    bundle *made =
        count >= FEWEST_BUNDLED ? tac__pool_take(&shard->outbox.pool, bundle_size(count)) : NULL;
    if (!made) {
        for (size_t i = 0; i < count; i++)
            put_back(shard, events[i].item);
        return;
    }
    made->hop = (tac__hop){{&bundle_info, tac__model_of(&shard->executor->sim)},
                           .phase = (uint8_t)tac__phase_in(events->key)};
    made->count = count;
    for (size_t i = 0; i < count; i++)
        made->contents[i] = *(const tac__envelope *)events[i].item;
    put_back(shard, &(tac__envelope){.to = &made->hop.port});
}

static bool sort_round(tac__shard *shard) {
    tac__outbox *outbox = &shard->outbox;
    shard->drained.count = 0;
    if (!tac__vector_reserve(outbox->budget, &shard->drained, tac__outbox_count(outbox)))
        return false;
    for (tac__envelope *envelope = outbox->first; envelope != outbox->front.top; envelope++)
        shard->drained.items[shard->drained.count++] =
            (tac__sort_item){tac__order_of(envelope->to), envelope};
    return tac__sort(outbox->budget, &shard->drained);
}

static size_t count_first_phase(const tac__sort_item *first, const tac__sort_item *end) {
    const tac__sort_item *next = first;
    while (next != end && tac__phase_in(next->key) == tac__phase_in(first->key))
        next++;
    return (size_t)(next - first);
}

static void keep_lowest_phase(tac__shard *shard) {
    if (!sort_round(shard)) {
        tac__shard_fail_for_memory(shard);
        return;
    }
    tac__shard_swap_rounds(shard);
    const tac__sort_item *sorted = shard->drained.items;
    const tac__sort_item *end = sorted + shard->drained.count;
    size_t count = count_first_phase(sorted, end);
    for (size_t i = 0; i < count; i++)
        add_to_round(shard, sorted[i].item);
    for (sorted += count; sorted != end; sorted += count) {
        count = count_first_phase(sorted, end);
        put_phase_back(shard, sorted, count);
    }
}

static bool is_ready_to_run(const tac__envelope *first, const tac__envelope *end) {
    uint64_t before = tac__order_of(first->to);
    for (const tac__envelope *envelope = first; envelope != end; envelope++) {
        uint64_t key = tac__order_of(envelope->to);
        if (key < before || tac__phase_in(key) != tac__phase_in(before) ||
            envelope->to->info == &bundle_info)
            return false;
        before = key;
    }
    return true;
}

bool tac__shard_open_phase(tac__shard *shard) {
    tac__outbox *outbox = &shard->outbox;
    if (!is_ready_to_run(outbox->first, outbox->front.top))
        keep_lowest_phase(shard);
    if (outbox->failure.error.status)
        return false;
    outbox->step = tac__first_step(tac__phase_in(tac__order_of(outbox->first->to)));
    return true;
}
