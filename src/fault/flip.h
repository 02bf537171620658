/* Flipping bits in a message. */
#ifndef TACTUS_FAULT_FLIP_H
#define TACTUS_FAULT_FLIP_H

#include "codec/leaves.h"
#include "fault/fault_text.h"
#include "random/uniform.h"

/* The numbers, or the one tac_bytes, that a flip acts on. */
typedef struct tac__flip_target {
    const tac__leaf *leaf; /* the first */
    size_t size;           /* of them all */
} tac__flip_target;

/* Finds the member that `name` names, or for NULL the whole value, among leaves of "value". */
tac_status tac__flip_target_find(const tac__leaves *leaves, const char *name,
                                 tac__flip_target *target, tac_error *error);

/* Bytes are replaced by a copy, which is lent to the handler of `sender` that is running. */
void tac__flip(const tac__flip_target *target, const tac__fault_rule *rule, tac__stream *stream,
               const void *sender, char *value);

#endif
