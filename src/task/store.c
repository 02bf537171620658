#include "task/store.h"

static inline bool is_mailbox(const tac__store *store) {
    return store->core.port.info->kind == TAC_PORT_MAILBOX;
}

static inline bool has_room(const tac__store *store) {
    return is_mailbox(store) || !store->capacity || store->count < store->capacity;
}

static inline void note_length(tac__store *store) {
    if (!is_mailbox(store))
        tac_level_set(tac__self_of(store->core.port.model), &store->length,
                      (double)(int64_t)store->count);
}

void tac__store_append(tac__store *store, tac__stored *item) {
    item->newer = NULL;
    store->count++;
    if (store->core.items.oldest)
        store->core.items.newest->newer = item;
    else
        store->core.items.oldest = item;
    store->core.items.newest = item;
}

static inline bool hand_to_waiter(tac__store *store, tac__stored *item) {
    if (!store->core.takers.first)
        return false;
    tac__claim *claim = tac__claim_at(store->core.takers.first);
    claim->item = item;
    tac__grant(claim);
    return true;
}

/* With no memory the run has failed, so that need not wait. */
TAC__INLINE bool try_put(tac__store *store, const void *value) {
    if (!has_room(store))
        return false;
    tac__stored *item = tac__store_item_new(store, value);
    if (item && !hand_to_waiter(store, item)) {
        tac__store_append(store, item);
        note_length(store);
    }
    return true;
}

TAC__INLINE bool try_get(tac__store *store, void *value) {
    tac__stored *item = store->core.items.oldest;
    if (!item)
        return false;
    store->core.items.oldest = item->newer;
    store->count--;
    tac__store_hand_out(store, item, value);
    if (store->core.givers.first && has_room(store)) {
        tac__claim *claim = tac__claim_at(store->core.givers.first);
        tac__store_append(store, claim->item);
        tac__grant(claim);
    }
    note_length(store);
    return true;
}

bool tac__store_try_put(tac__store *store, const void *value) {
    return try_put(store, value);
}

bool tac__store_try_get(tac__store *store, void *value) {
    return try_get(store, value);
}

void tac__store_give_back(tac__store *store, tac__stored *item) {
    if (hand_to_waiter(store, item))
        return;
    item->newer = store->core.items.oldest;
    store->core.items.oldest = item;
    store->count++;
    if (!item->newer)
        store->core.items.newest = item;
    note_length(store);
}

void tac__mailbox_receive(tac__model *model, const tac__envelope *envelope) {
    try_put((tac__store *)envelope->to, tac__value_in(envelope, &envelope->to->info->value));
    tac__discard_box(model, envelope);
}

tac_status tac__get(tac__port *store, void *value, tac_time timeout, bool is_flat) {
    if (!tac__require_own(store, "take from"))
        return tac__wait_fails(TAC_ERR_STATE, is_flat);
    if (try_get((tac__store *)store, value))
        return TAC_OK;
    return tac__wait_to_get(store, value, timeout, is_flat);
}

tac_status tac__put(tac__port *store, const void *value, tac_time timeout, bool is_flat) {
    if (!tac__require_own(store, "put into"))
        return tac__wait_fails(TAC_ERR_STATE, is_flat);
    if (try_put((tac__store *)store, value))
        return TAC_OK;
    return tac__wait_to_put(store, value, timeout, is_flat);
}
