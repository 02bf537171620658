#include "model/senders.h"

#include <stdlib.h>

typedef struct {
    tac__output *source;
    uint32_t position;
    uint32_t older; /* in the same chain */
} entry;

/* A hash table with chains. Entries are numbered from one, so that zero can end a chain. */
typedef struct tac__senders {
    size_t count, capacity; /* there are as many chains as there is room for entries */
    uint32_t *newest;       /* by chain; follows the entries */
    entry entries[];
} tac__senders;

static uint32_t *chain_of(const tac__senders *self, const tac__port *to) {
    uint64_t hash = (uintptr_t)to * TAC__GOLDEN_RATIO >> 32;
    return &self->newest[hash * self->capacity >> 32];
}

static void add(tac__senders *self, tac_connection connection) {
    uint32_t *newest = chain_of(self, tac__receiver_along(connection));
    self->entries[self->count++] =
        (entry){connection.source, (uint32_t)connection.position, *newest};
    *newest = (uint32_t)self->count;
}

static tac__senders *senders_new(const tac__bench *bench) {
    size_t capacity = (size_t)bench->connection_count * 3 / 2 + 1;
    tac__senders *self = malloc(sizeof *self + capacity * (sizeof(entry) + sizeof(uint32_t)));
    if (!self)
        return NULL;
    self->count = 0;
    self->capacity = capacity;
    self->newest = memset(self->entries + capacity, 0, capacity * sizeof(uint32_t));
    for (tac__wire_cursor at = tac__wires_of(tac__all_models(bench), TAC__SOURCES);
         tac__next_wire(&at);)
        add(self, (tac_connection){at.from, at.position});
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
    if (!bench->building.senders)
        bench->building.senders = senders_new(bench);
    const tac__senders *self = bench->building.senders;
    if (!self)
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

/* A full index is dropped, and so made anew with more room if it is asked again. */
void tac__senders_note(tac__bench *bench, tac_connection connection) {
    if (bench->building.senders->count < bench->building.senders->capacity) {
        add(bench->building.senders, connection);
        return;
    }
    free(bench->building.senders);
    bench->building.senders = NULL;
}
