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

/* A store keeps a few boxes, since items come and go in quick succession. */
enum { TAC__MOST_SPARES = 4 };

typedef TAC__VIEW {
    tac__stored stored;
    size_t count; /* of this and those after it */
}
tac__spare;

/* A copy of the value, or NULL, reported. */
static inline tac__stored *tac__store_item_new(tac__store *store, const void *value) {
    tac__stored *item = store->core.items.spare;
    if (!item)
        return tac__member_new(&store->core.port, value);
    store->core.items.spare = item->newer;
    const tac__member *member = tac__member_of(&store->core.port);
    tac__payload_copy(&member->value, (char *)item + member->value_offset, value);
    return item;
}

/* Frees an item that has left the store, and moves its value to `value` unless that is NULL. */
static inline void tac__store_hand_out(tac__store *store, tac__stored *item, void *value) {
    if (store->core.port.info->kind == TAC_PORT_STORE)
        tac_counter_add(&store->passed, 1);
    tac__spare *spare = (tac__spare *)store->core.items.spare;
    size_t count = spare ? spare->count + 1 : 1;
    if (count > TAC__MOST_SPARES) {
        tac__member_free(&store->core.port, item, value);
        return;
    }
    tac__member_move_out(&store->core.port, item, value);
    *(tac__spare *)item = (tac__spare){{store->core.items.spare}, count};
    store->core.items.spare = item;
}

/* Takes back, as its oldest, an item whose getter was killed before it could collect that. */
void tac__store_give_back(tac__store *store, tac__stored *item);

/* The `receive` of a mailbox. */
void tac__mailbox_receive(tac__model *model, const tac__envelope *envelope);

#endif
