/* Putting values into envelopes, and envelopes into the next round or the queue.
 *
 * An envelope owns its contents. Whatever takes one and fails has reported that, and discarded it.
 */
#ifndef TACTUS_MODEL_ENVELOPE_H
#define TACTUS_MODEL_ENVELOPE_H

#include "model/report.h"
#include "type/type.h"

/* An address on the way to a port, which passes the envelope on: an event with options, or a link.
 * Events of one time are ordered by `phase`, and then by `lane`. */
typedef struct tac__hop {
    tac__port port;
    uint32_t lane;  /* 0, or for a link one more than its connection's number */
    uint16_t shard; /* of `port.model`, where `lane` is not 0 */
    uint8_t phase;
    bool is_cancelled;
} tac__hop;

/* The `shard` of a model that another process runs is this, plus the number of that process. */
enum { TAC__FIRST_PEER = 512 };

enum { TAC__LANE_BITS = 32 };

/* Orders the envelopes of one time: by phase, then by lane. */
static inline uint64_t tac__hop_order(const tac__hop *hop) {
    return (uint64_t)hop->phase << TAC__LANE_BITS | hop->lane;
}

static inline uint64_t tac__order_of(const tac__port *to) {
    return to->info->is_hop ? tac__hop_order((const tac__hop *)to) : 0;
}

static inline unsigned tac__phase_in(uint64_t order) {
    return (unsigned)(order >> TAC__LANE_BITS);
}

/* An envelope to a model's `init` runs its init handler. */
extern const tac__port_info tac__init_info;

/* The port that `port` stands for, which is usually itself. */
static inline tac__port *tac__resolve(tac__port *port) {
    while (port->info->alias && port->info->alias != port)
        port = port->info->alias;
    return port;
}

static inline bool tac__is_cancelled(const tac__port *to) {
    return to->info->is_hop && ((const tac__hop *)to)->is_cancelled;
}

static inline void tac__deliver(tac__model *model, const tac__envelope *envelope) {
    envelope->to->info->receive(model, envelope);
}

static inline void tac__discard(tac__outbox *outbox, const tac__envelope *envelope) {
    if (envelope->to->info->discard)
        envelope->to->info->discard(outbox, envelope);
}

static inline void tac__discard_entry(tac__outbox *outbox, const tac__entry *entry) {
    tac__envelope envelope = tac__envelope_in(entry);
    tac__discard(outbox, &envelope);
}

static inline const void *tac__value_in(const tac__envelope *envelope,
                                        const tac__value_info *value_info) {
    return value_info->is_small ? &envelope->payload : envelope->payload.box;
}

static inline void tac__payload_retain(const tac__value_info *value_info, const void *value) {
    if (value_info->holds_references)
        tac__value_retain(value_info->type, value);
}

static inline void tac__payload_release(const tac__value_info *value_info, const void *value) {
    if (value_info->holds_references)
        tac__value_release(value_info->type, value);
}

/* A value that was just written is read a word at a time, since a wider load would stall. The loop
 * is unrolled, so that it is not turned into a call. */
TAC__INLINE void tac__copy(void *to, const void *from, size_t size) {
    enum { MOST_BY_WORDS = 128 };
    if (size > MOST_BY_WORDS || size % sizeof(uint64_t)) {
        memcpy(to, from, size);
        return;
    }
#pragma GCC unroll 16
    for (size_t at = 0; at < MOST_BY_WORDS; at += sizeof(uint64_t)) {
        if (at >= size)
            break;
        memcpy((char *)to + at, (const char *)from + at, sizeof(uint64_t));
    }
}

/* The copy has its own references to any bytes. */
TAC__INLINE void tac__payload_copy(const tac__value_info *value_info, void *to, const void *from) {
    tac__copy(to, from, value_info->size);
    tac__payload_retain(value_info, to);
}

/* An empty box for a value that needs one and holds no bytes, if that takes no call; or NULL. A
 * function that ends with its only call saves no registers, which is a third of the cost of a box.
 */
TAC__INLINE void *tac__box_quickly(tac__outbox *outbox, const tac__value_info *value_info) {
    unsigned size_class = value_info->plain_class;
    return outbox->pool.shelves[size_class].first
               ? tac__shelf_take(&outbox->pool, size_class, value_info->size)
               : NULL;
}

/* tac__pack() for a size that is known only now. */
static inline tac__parcel tac__parcel_of(const tac__value_info *value_info, const void *value) {
    switch (value_info->size) {
    case sizeof(uint8_t):
        return tac__pack(value, sizeof(uint8_t));
    case sizeof(uint32_t):
        return tac__pack(value, sizeof(uint32_t));
    case sizeof(uint64_t):
        return tac__pack(value, sizeof(uint64_t));
    case sizeof(tac__parcel):
        return tac__pack(value, sizeof(tac__parcel));
    default:
        return tac__pack(value, value_info->size);
    }
}

/* Makes an envelope to `to`, with a copy of `value`. */
static inline tac_status tac__seal_as(tac__outbox *outbox, tac__port *to,
                                      const tac__value_info *value_info, const void *value,
                                      tac__envelope *envelope) {
    if (value_info->is_small) {
        *envelope = (tac__envelope){to, tac__parcel_of(value_info, value)};
        return TAC_OK;
    }
    *envelope = (tac__envelope){to, {.box = tac__pool_take(&outbox->pool, value_info->size)}};
    if (!envelope->payload.box)
        return tac__report_memory(to->model);
    tac__payload_copy(value_info, envelope->payload.box, value);
    return TAC_OK;
}

/* The same, to a user's port. */
static inline tac_status tac__seal(tac__outbox *outbox, tac__port *to, const void *value,
                                   tac__envelope *envelope) {
    return tac__seal_as(outbox, to, &to->info->value, value, envelope);
}

/* The `discard` of a user's port. */
void tac__discard_value(tac__outbox *outbox, const tac__envelope *envelope);

/* Empties `events`. The host's are those that it made for models that peers run. */
void tac__discard_held_events(tac__outbox *outbox);

/* Discards an envelope, and reports that there was no memory for it. */
TAC__COLD tac_status tac__give_up(tac__outbox *outbox, tac__port *to, tac__parcel payload);

tac_status tac__post_slowly(tac__outbox *outbox, tac__port *to, tac__parcel payload);

/* Into the next round. */
static inline tac_status tac__post(tac__outbox *outbox, tac__port *to, tac__parcel payload) {
    if (TAC__UNLIKELY(outbox->front.top == outbox->front.end || outbox->tracks_causes))
        return tac__post_slowly(outbox, to, payload);
    tac__outbox_append(outbox, to, payload);
    return TAC_OK;
}

/* Towards the queue of the shard that has the receiver. */
tac_status tac__post_at(tac__outbox *outbox, tac_time time, tac__port *to, tac__parcel payload);

tac_status tac__post_own_slowly(tac__outbox *outbox, tac_time time, tac__port *to,
                                tac__parcel payload);

/* The same, inline, where the receiver is known to be in the outbox's own shard. */
TAC__INLINE tac_status tac__post_own_at(tac__outbox *outbox, tac_time time, tac__port *to,
                                        tac__parcel payload) {
    tac__radix *queue = outbox->direct;
    if (TAC__UNLIKELY(!queue || !tac__radix_is_ready(queue, (uint64_t)time)))
        return tac__post_own_slowly(outbox, time, to, payload);
    tac__radix_push_quickly(queue, tac__entry_for(time, (tac__envelope){to, payload}));
    return TAC_OK;
}

/* The last step of that, for an entry that was held back. False on no memory, unreported. */
bool tac__enqueue(tac__outbox *outbox, const tac__entry *entry);

#endif
