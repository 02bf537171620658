#include "model/cause.h"

TAC__INLINE tac__envelope past_tag(const tac__cause_tag *tag, const tac__envelope *envelope) {
    return (tac__envelope){tag->to, tac__read_envelope(envelope).payload};
}

static void receive_tagged(tac__model *model, const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__cause_tag *tag = (tac__cause_tag *)envelope->to;
    tac__envelope inner = past_tag(tag, envelope);
    tac__copy_cause(&outbox->cause, &tag->cause);
    tac__deliver(model, &inner);
    outbox->cause = (tac__cause){0};
    tac__pool_give(&outbox->pool, tag, sizeof *tag);
}

static void discard_tagged(tac__outbox *outbox, const tac__envelope *envelope) {
    tac__cause_tag *tag = (tac__cause_tag *)envelope->to;
    tac__envelope inner = past_tag(tag, envelope);
    tac__discard(outbox, &inner);
    tac__pool_give(&outbox->pool, tag, sizeof *tag);
}

const tac__port_info tac__cause_tag_info = {.receive = receive_tagged, .discard = discard_tagged};
