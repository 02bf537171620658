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

/* tac__line_join() with no check of the caller. */
tac_ticket tac__line_insert(tac__value_line *line, tac_ticket ticket, int64_t priority,
                            const void *value);

#endif
