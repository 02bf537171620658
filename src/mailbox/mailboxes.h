/* A round sorted into mailboxes, so that threads can share it: all of a model's messages are in
 * one mailbox, in their order. Now and then two models have the same mailbox, which is harmless. */
#ifndef TACTUS_MAILBOX_MAILBOXES_H
#define TACTUS_MAILBOX_MAILBOXES_H

#include "base/memory.h"

#include <tactus/detail/engine.h>

#define TAC__NO_MESSAGE UINT32_MAX

/* All zeros is an empty set. A message is named by its place in the round. */
typedef struct tac__mailboxes {
    TAC__VECTOR(uint32_t) firsts; /* by mailbox: its first message */
    TAC__VECTOR(uint32_t) nexts;  /* by message: the next in its mailbox */
    TAC__VECTOR(uint32_t) table;  /* by hash of the model: the last message so far */
} tac__mailboxes;

/* False when there is no memory. */
bool tac__mailboxes_fill(tac__mailboxes *mailboxes, const tac__envelope *round, size_t count,
                         tac__budget *budget);

/* Puts the last mailbox first. The messages in each keep their order. */
void tac__mailboxes_reverse(tac__mailboxes *mailboxes);

void tac__mailboxes_free(tac__mailboxes *mailboxes, tac__budget *budget);

#endif
