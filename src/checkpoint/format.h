/* The shapes of version 1, where saving and restoring must agree. docs/formats.md has them. */
#ifndef TACTUS_CHECKPOINT_FORMAT_H
#define TACTUS_CHECKPOINT_FORMAT_H

#include "model/class.h"

/* The lengths of arrays. */
enum {
    TAC__BODY_ITEMS = 4,
    TAC__MODEL_ITEMS = 8,
    TAC__EVENT_ITEMS = 8,
    TAC__MESSAGE_ITEMS = 7,
    TAC__RHYTHM_ITEMS = 3,
    TAC__PAIR_ITEMS = 2,
};

/* The tag of a byte string that holds CBOR, which a reader can step over without parsing it. */
enum { TAC__EMBEDDED_CBOR = 24 };

#define TAC__PORTS_WITH_STATE (TAC_PORT_OBSERVABLE | TAC_PORT_TIMER)

static inline size_t tac__members_with_state(const tac__class *class_) {
    size_t count = 0;
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        if (info->kind & TAC__PORTS_WITH_STATE)
            count++;
    return count;
}

#endif
