/* While causes are tracked, every message carries the delivery that made it. An event has room for
 * that. Any other message for the next round is addressed to a tag, which is a third of the size.
 */
#ifndef TACTUS_MODEL_CAUSE_H
#define TACTUS_MODEL_CAUSE_H

#include "model/envelope.h"

/* The payload stays in the envelope. */
typedef struct tac__cause_tag {
    tac__port port;
    tac__port *to; /* which is no hop */
    tac__cause cause;
} tac__cause_tag;

extern const tac__port_info tac__cause_tag_info;

static inline tac__port *tac__past_tag(tac__port *to) {
    return to->info == &tac__cause_tag_info ? ((const tac__cause_tag *)to)->to : to;
}

/* By words, as it was written: a wider load would stall. */
TAC__INLINE void tac__copy_cause(tac__cause *to, const volatile tac__cause *from) {
    to->model = from->model;
    to->number = from->number;
}

/* Whether a tag can be posted with no call. */
TAC__INLINE bool tac__has_room_for_tag(const tac__outbox *outbox) {
    return outbox->front.top != outbox->front.end &&
           outbox->pool.shelves[tac__box_class(sizeof(tac__cause_tag))].first;
}

/* Fills in a new tag, and posts it to a round that has room. */
TAC__INLINE void tac__post_tagged(tac__outbox *outbox, tac__cause_tag *tag, tac__port *to,
                                  tac__parcel payload) {
    tag->port = (tac__port){&tac__cause_tag_info, to->model};
    tag->to = to;
    tac__copy_cause(&tag->cause, &outbox->cause);
    tac__outbox_append(outbox, &tag->port, payload);
}

/* The same, if that takes no call. */
TAC__INLINE bool tac__post_tagged_quickly(tac__outbox *outbox, tac__port *to, tac__parcel payload) {
    if (TAC__UNLIKELY(!tac__has_room_for_tag(outbox)))
        return false;
    size_t size = sizeof(tac__cause_tag);
    tac__post_tagged(outbox, tac__shelf_take(&outbox->pool, tac__box_class(size), size), to,
                     payload);
    return true;
}

#endif
