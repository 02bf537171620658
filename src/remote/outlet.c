#include "remote/outlet.h"

#include "realtime/gate.h"
#include "remote/items.h"

#include <stdlib.h>

/* Events in a row, as the items of a reply. */
typedef struct tac__batch {
    LIST_ENTRY(tac__batch) link;
    tac__outlet *outlet; /* NULL once that is closed */
    uint64_t first;      /* which of the sink's events it starts with */
    tac__buffer items;
    size_t spent; /* bytes at the start that have gone on to another batch */
} batch;

static void free_batch(batch *self) {
    if (self)
        tac__buffer_free(&self->items);
    free(self);
}

static void put_back(batch *self) {
    batch *before = NULL;
    for (batch *at = LIST_FIRST(&self->outlet->returned); at && at->first < self->first;
         at = LIST_NEXT(at, link))
        before = at;
    if (before)
        LIST_INSERT_AFTER(before, self, link);
    else
        LIST_INSERT_HEAD(&self->outlet->returned, self, link);
}

static void settle(void *data, bool written) {
    batch *self = data;
    if (self->outlet)
        LIST_REMOVE(self, link);
    if (!self->outlet || written) {
        free_batch(self);
        return;
    }
    put_back(self);
    if (self->outlet->bell)
        uv_async_send(self->outlet->bell);
}

static void drop_returned(tac__outlet *outlet) {
    for (batch *at = LIST_FIRST(&outlet->returned), *next; at; at = next) {
        next = LIST_NEXT(at, link);
        free_batch(at);
    }
    LIST_INIT(&outlet->returned);
}

void tac__outlet_close(tac__outlet *outlet) {
    drop_returned(outlet);
    for (batch *at = LIST_FIRST(&outlet->lent); at; at = LIST_NEXT(at, link))
        at->outlet = NULL;
}

/* A reply in the making. */
typedef struct {
    batch *batch;
    size_t wanted;      /* how many more events it may take */
    size_t unfit_bytes; /* of the event that it had no room for, if any */
} reading;

/* Keeps what was added to the batch after `start`, if that went well and fits. */
static bool accept_event(reading *self, size_t start) {
    tac__buffer *items = &self->batch->items;
    if (TAC__LIKELY(!items->status && items->size <= TAC__ROOM_FOR_ITEMS)) {
        self->wanted--;
        return true;
    }
    self->unfit_bytes = items->size - start;
    self->wanted = 0;
    items->size = start;
    return false;
}

static void take_returned(reading *self, batch *oldest) {
    tac__buffer *items = &self->batch->items;
    while (self->wanted && oldest->spent < oldest->items.size) {
        const char *item = oldest->items.data + oldest->spent;
        size_t start = items->size;
        tac__buffer_add(items, item, tac__item_size(item));
        if (!accept_event(self, start))
            return;
        oldest->first++;
        oldest->spent += items->size - start;
    }
    if (oldest->spent == oldest->items.size) {
        LIST_REMOVE(oldest, link);
        free_batch(oldest);
    }
}

/* An event that would not fit even by itself is dropped, or the sink would be stuck for good. */
static void take_fresh(reading *self, tac__sink *sink, const tac_date *epoch) {
    tac__buffer *items = &self->batch->items;
    tac__sink_values values = tac__sink_peek(sink);
    size_t count = 0;
    while (self->wanted && count < values.count) {
        size_t start = items->size;
        tac__item_add(items, sink->info.value.type, values.first + count * values.stride, epoch);
        count += accept_event(self, start) || (start == 0 && !items->status);
    }
    tac__sink_drop(sink, count);
    self->batch->outlet->taken += count;
}

/* In a slot, a new value displaces one that came back. */
static void gather(reading *self, tac__tap tap) {
    tac__outlet *outlet = self->batch->outlet;
    tac__sink *sink = tac__sink_of(tap.sink);
    tac__gate_lock(tap.injector->gate);
    if (sink->info.kind == TAC_PORT_SLOT && tac__sink_peek(sink).count)
        drop_returned(outlet);
    batch *oldest = LIST_FIRST(&outlet->returned);
    self->batch->first = oldest ? oldest->first : outlet->taken;
    for (batch *next; oldest && self->wanted; oldest = next) {
        next = LIST_NEXT(oldest, link);
        take_returned(self, oldest);
    }
    take_fresh(self, sink, &tap.epoch);
    tac__gate_unlock(tap.injector->gate);
}

/* Up to `most` events; or NULL, if there is one but it cannot be had. */
static batch *take_batch(tac__outlet *outlet, tac__tap tap, size_t most, tac__refusal *why) {
    reading self = {calloc(1, sizeof(batch)), .wanted = most};
    if (self.batch) {
        self.batch->outlet = outlet;
        gather(&self, tap);
    }
    if (!self.batch || (!self.batch->items.size && self.batch->items.status))
        tac__refuse_for_memory(why);
    else if (!self.batch->items.size && self.unfit_bytes)
        tac__refuse(why, TAC__CODE(INVALID_MESSAGE),
                    "an event of %zu bytes was dropped: the client takes at most %d",
                    self.unfit_bytes, TAC__LARGEST_REPLY);
    else
        return self.batch;
    free_batch(self.batch);
    return NULL;
}

/* False, with no answer, if there is no event. */
static bool answer(tac__outlet *outlet, tac__tap tap, tac__call *call, bool wants_all) {
    tac__refusal why;
    batch *taken = take_batch(outlet, tap, wants_all ? SIZE_MAX : 1, &why);
    if (!taken) {
        tac__reply_refusal(call, &why);
        return true;
    }
    if (!taken->items.size) {
        free_batch(taken);
        return false;
    }
    LIST_INSERT_HEAD(&outlet->lent, taken, link);
    tac__call_on_settle(call, settle, taken);
    if (wants_all)
        tac__reply_items(call, &taken->items);
    else
        tac__reply_item(call, &taken->items);
    return true;
}

void tac__outlet_drain(tac__outlet *outlet, tac__tap tap, tac__call *call) {
    if (!answer(outlet, tap, call, true))
        tac__reply_items(call, &(tac__buffer){0});
}

bool tac__outlet_read(tac__outlet *outlet, tac__tap tap, tac__call *call) {
    return answer(outlet, tap, call, false);
}
