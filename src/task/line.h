/* Lines of values. A line gets its index when a value first leaves by ticket. */
#ifndef TACTUS_TASK_LINE_H
#define TACTUS_TASK_LINE_H

#include "task/index.h"
#include "task/members.h"
#include "task/waitlist.h"

#include <tactus/line.h>

/* It is followed by the value. */
typedef struct tac__line_item {
    tac__place place;
    tac__numbered ticket;
} tac__line_item;

typedef TAC__VIEW {
    tac__waitable core;
    size_t count;
}
tac__value_line;

/* For an item that has its value. It leaves any index to the caller. */
TAC__INLINE void tac__line_link(tac__value_line *line, tac__line_item *item, tac_ticket ticket,
                                int64_t priority) {
    line->core.last_number = TAC__MAX(line->core.last_number, ticket);
    item->place.rank = priority;
    item->place.order = item->ticket.number = ticket;
    tac__waitlist_add(&line->core.takers, &item->place);
    line->count++;
}

/* Frees an item, moves its value to `value` unless that is NULL, and returns its ticket. */
TAC__INLINE tac_ticket tac__line_remove(tac__value_line *line, tac__line_item *item, void *value) {
    tac_ticket ticket = item->ticket.number;
    tac__waitlist_remove(&line->core.takers, &item->place);
    line->count--;
    if (line->core.index.buckets)
        tac__index_remove(&line->core.index, &item->ticket);
    tac__member_free(&line->core.port, item, value);
    return ticket;
}

/* tac__line_join() with no check of the caller. */
tac_ticket tac__line_insert(tac__value_line *line, tac_ticket ticket, int64_t priority,
                            const void *value);

#endif
