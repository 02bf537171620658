#include "model/envelope.h"

#include "model/cause.h"
#include "model/event.h"

__attribute__((noinline)) void tac__discard_value(tac__outbox *outbox,
                                                  const tac__envelope *envelope) {
    const tac__value_info *value_info = &envelope->to->info->value;
    if (value_info->is_small)
        return;
    tac__payload_release(value_info, envelope->payload.box);
    tac__pool_give(&outbox->pool, envelope->payload.box, value_info->size);
}

void tac__discard_box(tac__model *model, const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    unsigned size_class = envelope->to->info->value.plain_class;
    if (TAC__LIKELY(outbox->pool.shelves[size_class].room))
        tac__shelf_give(&outbox->pool, size_class, envelope->payload.box);
    else
        tac__discard_value(outbox, envelope);
}

void tac__discard_held_events(tac__outbox *outbox) {
    while (outbox->events.count)
        tac__discard_entry(outbox, &outbox->events.items[--outbox->events.count]);
}

tac_status tac__give_up(tac__outbox *outbox, tac__port *to, tac__parcel payload) {
    tac__envelope envelope = {to, payload};
    const tac__model *culprit = outbox->front.acting ? outbox->front.acting : envelope.to->model;
    tac__discard(outbox, &envelope);
    return tac__report_memory(culprit);
}

/* A hop, or an envelope for the queue, is put inside an event. */
TAC__INLINE bool note_cause(tac__outbox *outbox, tac__envelope *envelope) {
    if (TAC__LIKELY(!outbox->tracks_causes) || tac__is_event(envelope->to))
        return true;
    return tac__event_wrap(outbox, envelope) != NULL;
}

__attribute__((noinline)) static tac_status post_with_new_tag(tac__outbox *outbox, tac__port *to,
                                                              tac__parcel payload) {
    tac__cause_tag *tag =
        tac__outbox_reserve(outbox, 1) ? tac__pool_take(&outbox->pool, sizeof *tag) : NULL;
    if (!tag)
        return tac__give_up(outbox, to, payload);
    tac__post_tagged(outbox, tag, to, payload);
    return TAC_OK;
}

__attribute__((noinline)) static tac_status post_with_no_tag(tac__outbox *outbox, tac__port *to,
                                                             tac__parcel payload) {
    tac__envelope envelope = {to, payload};
    if (!note_cause(outbox, &envelope) || !tac__outbox_reserve(outbox, 1))
        return tac__give_up(outbox, envelope.to, envelope.payload);
    tac__outbox_append(outbox, envelope.to, envelope.payload);
    return TAC_OK;
}

tac_status tac__post_slowly(tac__outbox *outbox, tac__port *to, tac__parcel payload) {
    if (!outbox->tracks_causes || to->info->is_hop)
        return post_with_no_tag(outbox, to, payload);
    if (tac__post_tagged_quickly(outbox, to, payload))
        return TAC_OK;
    return post_with_new_tag(outbox, to, payload);
}

TAC__INLINE bool add_to_bag(tac__outbox *outbox, tac__mailbag *bag, tac__entry entry) {
    if (!tac__vector_push(outbox->budget, &bag->entries, entry))
        return false;
    if (bag->entries.count == 1 || (tac_time)entry.key < bag->earliest)
        bag->earliest = (tac_time)entry.key;
    return true;
}

TAC__INLINE bool enqueue(tac__outbox *outbox, tac__entry entry) {
    if (!outbox->queue)
        return tac__vector_push(outbox->budget, &outbox->events, entry);
    const tac__hop *hop = entry.tag.pointer;
    if (outbox->has_peers && hop->port.info->is_hop && hop->lane && hop->shard != outbox->shard) {
        if (hop->shard >= TAC__FIRST_PEER)
            return add_to_bag(outbox, &outbox->to_peers, entry);
        if (outbox->to_shards)
            return add_to_bag(outbox, &outbox->to_shards[hop->shard], entry);
    }
    return tac__radix_push(outbox->queue, entry);
}

bool tac__enqueue(tac__outbox *outbox, const tac__entry *entry) {
    return enqueue(outbox, *entry);
}

__attribute__((noinline)) tac_status tac__post_at(tac__outbox *outbox, tac_time time, tac__port *to,
                                                  tac__parcel payload) {
    tac__envelope noted = {to, payload};
    if (note_cause(outbox, &noted) && enqueue(outbox, tac__entry_for(time, noted)))
        return TAC_OK;
    return tac__give_up(outbox, noted.to, noted.payload);
}

/* Apart, since an insertion needs more registers than a bucket does. */
tac_status tac__post_own_slowly(tac__outbox *outbox, tac_time time, tac__port *to,
                                tac__parcel payload) {
    tac__entry entry = tac__entry_for(time, (tac__envelope){to, payload});
    if (outbox->direct && tac__radix_push_quickly(outbox->direct, entry))
        return TAC_OK;
    return tac__post_at(outbox, time, to, payload);
}
