/** @file
 * A waiting line of values, for a model that does its own serving.
 *
 * It is a member of a model, listed in TAC_PORTS(), and is saved in checkpoints. The calls are for
 * the model's own handlers. Each takes logarithmic time, and constant time while all values have
 * one priority or each has a higher one than the last.
 */
#ifndef TACTUS_LINE_H
#define TACTUS_LINE_H

#include <tactus/detail/task.h>

TAC__BEGIN_API

/** `count` values of type `T`: highest priority first, and then in the order in which they came. */
#define TAC_LINE(T) \
    TAC__PORT_TYPE(TAC__PORT_BODY(tac__waitable, TAC_PORT_LINE, T, void); size_t count;)

/** `tac_line_join(&self->line, priority, value)` adds a copy, and returns its ::tac_ticket. */
#define tac_line_join(line, ...) tac_line_rejoin(line, 0, __VA_ARGS__)

/** `tac_line_rejoin(&self->line, ticket, priority, value)` adds a value that is not in the line,
 * in the place that its ticket gives it. TAC_LOAD() may call it, to fill a line that was not saved.
 */
#define tac_line_rejoin(line, ticket, ...)                                             \
    __extension__({                                                                    \
        TAC__ARGUMENT(line, tac__given, __VA_ARGS__);                                  \
        tac__line_join(TAC__LINE(line), ticket, TAC__FIRST(__VA_ARGS__), &tac__given); \
    })

/** The `T *` of the first value, valid until that leaves; or NULL. */
#define tac_line_first(line) ((TAC__VALUE_OF(line) *)tac__line_first(TAC__LINE(line)))

/** Moves the first value into `*value`, or drops it for NULL. Returns its ticket, or 0 if there is
 * none. The taker releases any ::tac_bytes in it.
 */
#define tac_line_take(line, value) tac__line_take(TAC__LINE(line), TAC__DESTINATION(line, value))

/** The same for the value with this ticket. Returns false if that is not in the line. */
#define tac_line_leave(line, ticket, value) \
    tac__line_leave(TAC__LINE(line), ticket, TAC__DESTINATION(line, value))

#define TAC__LINE(line) TAC__MEMBER_OF_KIND(line, TAC_PORT_LINE, "a TAC_LINE")

tac_ticket tac__line_join(tac__port *line, tac_ticket ticket, int64_t priority, const void *value);
void *tac__line_first(tac__port *line);
tac_ticket tac__line_take(tac__port *port, void *value);
bool tac__line_leave(tac__port *port, tac_ticket ticket, void *value);

TAC__END_API

#endif
