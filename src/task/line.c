#include "task/line.h"

#include "task/saved.h"

static bool add_to_index(tac__value_line *line, tac__line_item *item) {
    const tac__model *model = line->core.port.model;
    if (tac__index_add(&line->core.index, tac__pool_of(model), &item->ticket))
        return true;
    tac__report_memory(model);
    return false;
}

TAC__INLINE tac_ticket insert(tac__value_line *line, tac_ticket ticket, int64_t priority,
                              const void *value) {
    tac__line_item *item = tac__member_new(&line->core.port, value);
    if (!item)
        return 0;
    ticket = ticket ? ticket : line->core.last_number + 1;
    tac__line_link(line, item, ticket, priority);
    if (line->core.index.buckets)
        add_to_index(line, item);
    return ticket;
}

tac_ticket tac__line_insert(tac__value_line *line, tac_ticket ticket, int64_t priority,
                            const void *value) {
    return insert(line, ticket, priority, value);
}

tac_ticket tac__line_join(tac__port *line, tac_ticket ticket, int64_t priority, const void *value) {
    if (TAC__LIKELY(line->model && tac__is_acting(line->model)))
        return insert((tac__value_line *)line, ticket, priority, value);
    if (!line->model || !tac__stage_line_item(line, ticket, priority, value))
        tac__report_not_own(line, "join");
    return ticket;
}

void *tac__line_first(tac__port *line) {
    tac__place *first = ((tac__value_line *)line)->core.takers.first;
    return first ? tac__member_value(line, first) : NULL;
}

tac_ticket tac__line_take(tac__port *port, void *value) {
    tac__value_line *line = (tac__value_line *)port;
    if (!tac__require_own(port, "take from") || !line->count)
        return 0;
    return tac__line_remove(line, (tac__line_item *)line->core.takers.first, value);
}

static void make_index(tac__value_line *line) {
    tac__waitlist_sort(&line->core.takers);
    tac__place *place = line->core.takers.first;
    while (place && add_to_index(line, (tac__line_item *)place))
        place = place->child;
}

bool tac__line_leave(tac__port *port, tac_ticket ticket, void *value) {
    tac__value_line *line = (tac__value_line *)port;
    if (!tac__require_own(port, "take from"))
        return false;
    if (!line->core.index.buckets)
        make_index(line);
    tac__numbered *found = tac__index_find(&line->core.index, ticket);
    return found && tac__line_remove(line, TAC__CONTAINER(found, tac__line_item, ticket), value);
}
