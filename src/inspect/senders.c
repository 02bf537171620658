#include "inspect/senders.h"

#include <stdlib.h>

typedef struct {
    tac__output *source;
    uint32_t position;
    uint32_t older; /* in the same chain */
} entry;

/* A hash table with chains. Entries are numbered from one, so that zero can end a chain. */
typedef struct {
    tac__build_observer observer;
    tac__attachment attachment;
    size_t count, capacity; /* there are as many chains as there is room for entries */
    entry *entries;         /* NULL until it is next asked */
    uint32_t *newest;       /* by chain; follows the entries */
} sender_index;

static uint32_t *chain_of(const sender_index *self, const tac__port *to) {
    uint64_t hash = (uintptr_t)to * TAC__GOLDEN_RATIO >> 32;
    return &self->newest[hash * self->capacity >> 32];
}

static void add(sender_index *self, tac_connection connection) {
    uint32_t *newest = chain_of(self, tac__receiver_along(connection));
    self->entries[self->count++] =
        (entry){connection.source, (uint32_t)connection.position, *newest};
    *newest = (uint32_t)self->count;
}

static bool fill(sender_index *self, const tac__bench *bench) {
    size_t capacity = (size_t)bench->connection_count * 3 / 2 + 1;
    self->entries = malloc(capacity * (sizeof(entry) + sizeof(uint32_t)));
    if (!self->entries)
        return false;
    self->count = 0;
    self->capacity = capacity;
    self->newest = memset(self->entries + capacity, 0, capacity * sizeof(uint32_t));
    for (tac__wire_cursor at = tac__wires_of(tac__all_models(bench), TAC__SOURCES);
         tac__next_wire(&at);)
        add(self, (tac_connection){at.from, at.position});
    return true;
}

static void free_entries(tac__attachment *attachment) {
    sender_index *self = TAC__CONTAINER(attachment, sender_index, attachment);
    free(self->entries);
    self->entries = NULL;
}

/* A full index is emptied, and so filled anew with more room if it is asked again. */
static void note(tac__build_observer *observer, tac_connection connection) {
    sender_index *self = TAC__CONTAINER(observer, sender_index, observer);
    if (self->entries && self->count < self->capacity)
        add(self, connection);
    else
        free_entries(&self->attachment);
}

/* Makes it if the bench has none. NULL on no memory. */
static sender_index *index_of(tac__bench *bench) {
    for (tac__build_observer *each = bench->build_observers; each; each = each->next)
        if (each->connected == note)
            return TAC__CONTAINER(each, sender_index, observer);
    sender_index *self = tac__arena_new(&bench->arena, sender_index);
    if (!self)
        return NULL;
    self->observer = (tac__build_observer){.connected = note, .next = bench->build_observers};
    bench->build_observers = &self->observer;
    self->attachment.free = free_entries;
    tac__bench_attach(bench, &self->attachment);
    return self;
}

static void reverse(tac_connection *connections, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        tac_connection first = connections[i];
        connections[i] = connections[count - 1 - i];
        connections[count - 1 - i] = first;
    }
}

bool tac__senders_find(const tac__port *port, tac__connections *found) {
    tac__bench *bench = tac__bench_of(port->model);
    sender_index *self = index_of(bench);
    if (!self || (!self->entries && !fill(self, bench)))
        return false;
    for (uint32_t number = *chain_of(self, port); number;) {
        entry listed = self->entries[number - 1];
        tac_connection connection = {listed.source, listed.position};
        if (tac__receiver_along(connection) == port && !tac__vector_push(NULL, found, connection))
            return false;
        number = listed.older;
    }
    reverse(found->items, found->count);
    return true;
}
