/* Stores and mailboxes. Tasks wait to get only while there is no item, and to put only while there
 * is no room. */
#ifndef TACTUS_TASK_STORE_H
#define TACTUS_TASK_STORE_H

#include "task/wait.h"

#include <tactus/store.h>

/* It is followed by the value. */
typedef struct tac__stored {
    struct tac__stored *newer;
} tac__stored;

/* A mailbox ends after `count`. */
typedef TAC__VIEW {
    tac__waitable core;
    TAC__STORE_MEMBERS
}
tac__store;

bool tac__store_try_get(tac__store *store, void *value);
bool tac__store_try_put(tac__store *store, const void *value);

/* Adds an item as the newest, with no thought for room or for those who wait. */
void tac__store_append(tac__store *store, tac__stored *item);

/* Frees an item that has left the store, and moves its value to `value` unless that is NULL. */
static inline void tac__store_hand_out(tac__store *store, tac__stored *item, void *value) {
    if (store->core.port.info->kind == TAC_PORT_STORE)
        tac_counter_add(&store->passed, 1);
    tac__member_free(&store->core.port, item, value);
}

/* Takes back, as its oldest, an item whose getter was killed before it could collect that. */
void tac__store_give_back(tac__store *store, tac__stored *item);

/* The `receive` of a mailbox. */
void tac__mailbox_receive(tac__model *model, const tac__envelope *envelope);

#endif
