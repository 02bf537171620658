#include "model/cause.h"

TAC__INLINE tac__envelope take_off_tag(tac__outbox *outbox, const tac__envelope *envelope) {
    tac__cause_tag *tag = (tac__cause_tag *)envelope->to;
    tac__envelope inner = tac__read_envelope(envelope);
    inner.to = tag->to;
    tac__pool_give(&outbox->pool, tag, sizeof *tag);
    return inner;
}

static void receive_tagged(tac__model *model, const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__copy_cause(&outbox->cause, &((const tac__cause_tag *)envelope->to)->cause);
    tac__envelope inner = take_off_tag(outbox, envelope);
    tac__deliver(model, &inner);
    outbox->cause = (tac__cause){0};
}

static void discard_tagged(tac__outbox *outbox, const tac__envelope *envelope) {
    tac__envelope inner = take_off_tag(outbox, envelope);
    tac__discard(outbox, &inner);
}

const tac__port_info tac__cause_tag_info = {.receive = receive_tagged, .discard = discard_tagged};
