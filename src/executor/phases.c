/* Sorting out an instant by phase and lane. The queue orders by time alone, which is all that plain
 * events need. */
#include "executor/shard.h"

#include <stdlib.h>

enum { PHASES = TAC_PHASE_MAX + 1, WORD_BITS = 64, MOST_RANKED = 32 };

/* The events of the current instant that wait for their phase. */
typedef struct tac__later_phases {
    uint64_t used[PHASES / WORD_BITS];
    TAC__VECTOR(tac__envelope) events[PHASES];
} tac__later_phases;

/* Phases. */

static bool set_aside(tac__shard *shard, const tac__envelope *envelope, unsigned phase) {
    if (!shard->later)
        shard->later = calloc(1, sizeof *shard->later);
    tac__later_phases *later = shard->later;
    if (!later || !tac__vector_push(shard->outbox.budget, &later->events[phase], *envelope))
        return false;
    later->used[phase / WORD_BITS] |= UINT64_C(1) << phase % WORD_BITS;
    shard->waiting++;
    return true;
}

/* What cannot be set aside stays in the round, and is discarded with it. */
static bool keep_first_phase(tac__shard *shard) {
    tac__envelope *kept = shard->outbox.first;
    bool fits = true;
    for (const tac__envelope *each = kept, *end = shard->outbox.front.top; each != end; each++) {
        unsigned phase = tac__phase_in(tac__order_of(each->to));
        tac__envelope envelope = tac__read_envelope(each);
        if (phase && set_aside(shard, &envelope, phase))
            continue;
        fits &= !phase;
        *kept++ = envelope;
    }
    shard->outbox.front.top = kept;
    return fits;
}

static bool open_next_phase(tac__shard *shard) {
    tac__later_phases *later = shard->later;
    uint64_t *used = later->used;
    while (!*used)
        used++;
    unsigned phase = (unsigned)(used - later->used) * WORD_BITS + (unsigned)__builtin_ctzll(*used);
    size_t count = later->events[phase].count;
    if (!tac__outbox_reserve(&shard->outbox, count))
        return false;
    for (const tac__envelope *each = later->events[phase].items, *end = each + count; each != end;
         each++)
        *shard->outbox.front.top++ = tac__read_envelope(each);
    shard->outbox.step = tac__first_step(phase);
    shard->waiting -= count;
    later->events[phase].count = 0;
    *used &= *used - 1;
    return true;
}

void tac__shard_drop_phases(tac__shard *shard) {
    for (size_t phase = 0; shard->later && phase < PHASES; phase++) {
        for (size_t i = 0; i < shard->later->events[phase].count; i++)
            tac__discard(&shard->outbox, &shard->later->events[phase].items[i]);
        tac__vector_free(shard->outbox.budget, &shard->later->events[phase]);
    }
    free(shard->later);
    shard->later = NULL;
    shard->waiting = 0;
}

/* Lanes. Each of these copies a round in order. */

/* Counts, for each envelope, those that are ahead of it. That has no branch to mispredict. */
static void copy_by_rank(tac__envelope *to, const tac__envelope *from, size_t count) {
    uint64_t keys[MOST_RANKED];
    for (size_t i = 0; i < count; i++)
        keys[i] = tac__order_of(from[i].to) * MOST_RANKED + i;
    for (size_t i = 0; i < count; i++) {
        size_t ahead = 0;
        for (size_t other = 0; other < count; other++)
            ahead += keys[other] < keys[i];
        to[ahead] = tac__read_envelope(&from[i]);
    }
}

static bool copy_by_sorting(tac__shard *shard, tac__envelope *to, tac__envelope *from,
                            size_t count) {
    tac__sort_list *list = &shard->drained;
    list->count = 0;
    if (!tac__vector_reserve(shard->outbox.budget, list, count))
        return false;
    for (; list->count < count; from++)
        list->items[list->count++] = (tac__sort_item){tac__order_of(from->to), from};
    if (!tac__sort(shard->outbox.budget, list))
        return false;
    for (size_t i = 0; i < count; i++)
        to[i] = *(const tac__envelope *)list->items[i].item;
    return true;
}

/* Hops and ports come in no pattern, so a branch on which it is would often be mispredicted. */
static uint64_t order_ties(const tac__entry *entries, size_t count, int32_t *orders) {
    static const tac__hop plain;
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        const tac__port *to = entries[i].tag.pointer;
        const tac__hop *const choices[] = {&plain, entries[i].tag.pointer};
        uint64_t order = tac__hop_order(choices[to->info->is_hop]);
        orders[i] = (int32_t)order;
        bits |= order;
    }
    return bits;
}

/* One instant that needs this foretells more, so the queue is asked to order them as it sorts. */
static bool sort_by_lane(tac__shard *shard) {
    tac__outbox *outbox = &shard->outbox;
    size_t count = tac__outbox_count(outbox);
    if (count < 2)
        return true;
    shard->queue.tiebreak = order_ties;
    if (!tac__shard_reserve_spare(shard, count))
        return false;
    if (count <= MOST_RANKED)
        copy_by_rank(shard->spare, outbox->first, count);
    else if (!copy_by_sorting(shard, shard->spare, outbox->first, count))
        return false;
    tac__shard_swap_rounds(shard);
    outbox->front.top += count;
    return true;
}

bool tac__shard_open_phase(tac__shard *shard, uint64_t orders) {
    bool has_lanes = (uint32_t)orders != 0;
    if ((!tac__phase_in(orders) || keep_first_phase(shard)) &&
        (!has_lanes || sort_by_lane(shard)) &&
        (tac__outbox_count(&shard->outbox) || open_next_phase(shard)))
        return true;
    tac__shard_fail_for_memory(shard);
    return false;
}
