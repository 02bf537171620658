#include "checkpoint/routes.h"

#include <stdlib.h>

static uintptr_t sender_in(const tac__sort_item *ranked) {
    return (uintptr_t)((const tac__route *)ranked->item)->from;
}

/* By receiver, then sender, then order of connection. */
static bool sort_by_ends(tac__sort_list *ranking) {
    if (!tac__sort(NULL, ranking))
        return false;
    for (size_t i = 0; i < ranking->count; i++) {
        const tac__route *route = ranking->items[i].item;
        ranking->items[i].key =
            (uintptr_t)tac__receiver_of(tac__wire_at(route->from, route->position));
    }
    return tac__sort(NULL, ranking);
}

static void number_parallel_routes(const tac__sort_list *by_ends) {
    uint32_t ordinal = 0;
    for (size_t i = 1; i < by_ends->count; i++) {
        const tac__sort_item *each = &by_ends->items[i];
        bool has_same_ends = each->key == each[-1].key && sender_in(each) == sender_in(each - 1);
        ordinal = has_same_ends ? ordinal + 1 : 0;
        ((tac__route *)each->item)->ordinal = ordinal;
    }
}

bool tac__routes_list(tac__routes *routes, const tac__bench *bench) {
    if (routes->by_number)
        return true;
    size_t room = (size_t)bench->connection_count + 1;
    routes->by_number = calloc(room, sizeof *routes->by_number);
    if (!routes->by_number || !tac__vector_reserve(NULL, &routes->by_ends, room))
        return false;
    for (tac__wire_cursor at = tac__wires_of(tac__all_models(bench), TAC__OUTPUTS);
         tac__next_wire(&at);) {
        tac__route *route = &routes->by_number[at.wire.number];
        *route = (tac__route){at.from, (uint32_t)at.position, 0};
        routes->by_ends.items[routes->by_ends.count++] =
            (tac__sort_item){(uintptr_t)at.from, route};
    }
    if (!sort_by_ends(&routes->by_ends))
        return false;
    number_parallel_routes(&routes->by_ends);
    return true;
}

static bool precedes(const tac__sort_item *route, uintptr_t from, uintptr_t to) {
    return route->key < to || (route->key == to && sender_in(route) < from);
}

const tac__route *tac__routes_find(const tac__routes *routes, const tac__port *from,
                                   const tac__port *to, uint64_t ordinal) {
    const tac__sort_item *items = routes->by_ends.items;
    size_t low = 0;
    for (size_t high = routes->by_ends.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (precedes(&items[middle], (uintptr_t)from, (uintptr_t)to))
            low = middle + 1;
        else
            high = middle;
    }
    if (ordinal >= routes->by_ends.count - low)
        return NULL;
    const tac__sort_item *found = &items[low + ordinal];
    return found->key == (uintptr_t)to && sender_in(found) == (uintptr_t)from ? found->item : NULL;
}

void tac__routes_free(tac__routes *routes) {
    free(routes->by_number);
    tac__vector_free(NULL, &routes->by_ends);
}
