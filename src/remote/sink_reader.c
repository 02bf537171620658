#include "remote/sink_reader.h"

#include "realtime/inbox.h"
#include "remote/items.h"

#include <stdlib.h>

enum { PIECE_BYTES = 1 << 20 };

/* Consecutive events, as the items of a reply. */
typedef struct tac__event_batch {
    LIST_ENTRY(tac__event_batch) link;
    tac__sink_reader *reader; /* NULL once that is closed */
    uint64_t first_number;
    tac__buffer items;
    size_t offset; /* the items before this have moved to another batch */
} event_batch;

static event_batch *new_batch(tac__sink_reader *reader) {
    event_batch *batch = malloc(sizeof *batch);
    if (batch)
        *batch = (event_batch){.reader = reader, .first_number = reader->next_number};
    return batch;
}

static void free_batch(event_batch *batch) {
    if (batch)
        tac__buffer_free(&batch->items);
    free(batch);
}

/* Unread events */

static void add_unread(event_batch *batch) {
    tac__sink_reader *reader = batch->reader;
    event_batch *before = NULL;
    event_batch *after = LIST_FIRST(&reader->unread);
    while (after && after->first_number < batch->first_number) {
        before = after;
        after = LIST_NEXT(after, link);
    }
    if (before)
        LIST_INSERT_AFTER(before, batch, link);
    else
        LIST_INSERT_HEAD(&reader->unread, batch, link);
    if (reader->wakeup)
        uv_async_send(reader->wakeup);
}

static void drop_unread(tac__sink_reader *reader) {
    event_batch *next;
    for (event_batch *batch = LIST_FIRST(&reader->unread); batch; batch = next) {
        next = LIST_NEXT(batch, link);
        free_batch(batch);
    }
    LIST_INIT(&reader->unread);
}

static void on_settled(void *data, bool written) {
    event_batch *batch = data;
    if (batch->reader)
        LIST_REMOVE(batch, link);
    if (batch->reader && !written)
        add_unread(batch);
    else
        free_batch(batch);
}

void tac__sink_reader_close(tac__sink_reader *reader) {
    drop_unread(reader);
    for (event_batch *batch = LIST_FIRST(&reader->sent); batch; batch = LIST_NEXT(batch, link))
        batch->reader = NULL;
}

static bool is_slot(const tac__sink_reader *reader) {
    return tac__sink_of(reader->endpoint->port)->info.kind == TAC_PORT_SLOT;
}

/* Gives an event's CBOR to the reader of oversized events. False if there is no memory. */
static bool keep_in_pieces(tac__sink_reader *oversized, ProtobufCBinaryData cbor) {
    event_batch *pieces = new_batch(oversized);
    if (!pieces)
        return false;
    for (size_t at = 0; at < cbor.len; at += PIECE_BYTES) {
        tac__item_add_bytes(&pieces->items, cbor.data + at, TAC__MIN(cbor.len - at, PIECE_BYTES));
        oversized->next_number++;
    }
    if (pieces->items.status) {
        free_batch(pieces);
        return false;
    }
    if (is_slot(oversized))
        drop_unread(oversized);
    add_unread(pieces);
    return true;
}

/* Filling a reply */

typedef struct {
    event_batch *batch;
    size_t wanted;          /* how many more events it may take */
    size_t oversized_bytes; /* of the event that it has kept in pieces, if any */
} reply_filler;

static bool fits(const tac__buffer *items) {
    return !items->status && items->size <= TAC__ROOM_FOR_ITEMS;
}

/* Takes back the item at `start`, which did not fit. */
static void end_before(reply_filler *self, size_t start) {
    self->batch->items.size = start;
    self->wanted = 0;
}

static void take_unread(reply_filler *self, event_batch *oldest) {
    tac__buffer *items = &self->batch->items;
    while (self->wanted && oldest->offset < oldest->items.size) {
        const char *item = oldest->items.data + oldest->offset;
        size_t start = items->size;
        tac__buffer_add(items, item, tac__item_size(item));
        if (!fits(items)) {
            end_before(self, start);
            return;
        }
        self->wanted--;
        oldest->first_number++;
        oldest->offset += items->size - start;
    }
    if (oldest->offset == oldest->items.size) {
        LIST_REMOVE(oldest, link);
        free_batch(oldest);
    }
}

static void take_all_unread(reply_filler *self) {
    event_batch *oldest = LIST_FIRST(&self->batch->reader->unread);
    if (oldest)
        self->batch->first_number = oldest->first_number;
    while (oldest && self->wanted) {
        event_batch *next = LIST_NEXT(oldest, link);
        take_unread(self, oldest);
        oldest = next;
    }
}

/* For an event that does not fit even by itself, and would hold up those behind it for good. */
static bool set_aside(reply_filler *self) {
    tac__buffer *items = &self->batch->items;
    if (items->status)
        return false;
    ProtobufCBinaryData cbor = tac__item_cbor(items->data);
    if (!keep_in_pieces(self->batch->reader->oversized, cbor)) {
        items->status = TAC_ERR_MEMORY;
        return false;
    }
    self->oversized_bytes = cbor.len;
    return true;
}

static void take_from_sink(reply_filler *self, tac__sink *sink) {
    tac__sink_reader *reader = self->batch->reader;
    tac__buffer *items = &self->batch->items;
    tac__sink_values values = tac__sink_peek(sink);
    size_t count = 0;
    while (self->wanted && count < values.count) {
        size_t start = items->size;
        tac__item_add(items, sink->info.value.type, values.first + count * values.stride,
                      reader->epoch);
        if (TAC__LIKELY(fits(items))) {
            self->wanted--;
            count++;
            continue;
        }
        if (start == 0 && set_aside(self))
            count++;
        end_before(self, start);
    }
    tac__sink_drop(sink, count);
    reader->next_number += count;
}

static void fill(reply_filler *self) {
    tac__sink_reader *reader = self->batch->reader;
    if (!reader->oversized) {
        take_all_unread(self);
        return;
    }
    tac__sink *sink = tac__sink_of(reader->endpoint->port);
    tac__inbox_lock(reader->injector->inbox);
    if (is_slot(reader) && tac__sink_peek(sink).count)
        drop_unread(reader); /* a newer value replaces one that came back */
    take_all_unread(self);
    take_from_sink(self, sink);
    tac__inbox_unlock(reader->injector->inbox);
}

/* Up to `most` events; or NULL, if there is one but it cannot be sent. */
static event_batch *take_batch(tac__sink_reader *reader, size_t most, tac__refusal *why) {
    reply_filler self = {.batch = new_batch(reader), .wanted = most};
    if (self.batch)
        fill(&self);
    if (!self.batch || (!self.batch->items.size && self.batch->items.status))
        tac__refuse_for_memory(why);
    else if (self.oversized_bytes)
        tac__refuse(why, TAC__CODE(INVALID_MESSAGE),
                    "an event has %zu bytes, and the client takes at most %d in a reply: "
                    "read its CBOR in pieces from the sink (\"%s\", \"%s\")",
                    self.oversized_bytes, TAC__LARGEST_REPLY, reader->endpoint->name,
                    TAC__OVERSIZED_SEGMENT);
    else
        return self.batch;
    free_batch(self.batch);
    return NULL;
}

/* False, with no answer, if there is no event. */
static bool answer(tac__sink_reader *reader, tac__call *call, size_t most,
                   void reply(tac__call *call, const tac__buffer *items)) {
    tac__refusal why;
    event_batch *batch = take_batch(reader, most, &why);
    if (!batch) {
        tac__reply_refusal(call, &why);
        return true;
    }
    if (!batch->items.size) {
        free_batch(batch);
        return false;
    }
    LIST_INSERT_HEAD(&reader->sent, batch, link);
    tac__call_on_settle(call, on_settled, batch);
    reply(call, &batch->items);
    return true;
}

void tac__sink_reader_drain(tac__sink_reader *reader, tac__call *call) {
    if (!answer(reader, call, SIZE_MAX, tac__reply_items))
        tac__reply_items(call, &(tac__buffer){0});
}

bool tac__sink_reader_read(tac__sink_reader *reader, tac__call *call) {
    return answer(reader, call, 1, tac__reply_item);
}
