/** @file
 * Faults on connections, with no change to models.
 */
#ifndef TACTUS_FAULT_H
#define TACTUS_FAULT_H

#include <tactus/sim.h>

TAC__BEGIN_API

/** The most bytes in the text of a fault. */
#define TAC_FAULT_MAX 4095

/** Adds a fault, formatted as by printf: `KIND WHERE [NAME=VALUE ...]`, such as
 * `"drop radio.out p=0.1 from=10s until=1min"`.
 *
 * `WHERE` is the path of a port, for every connection that it has so far, or `from -> to`.
 *
 * | Kind | What happens to a message | Settings |
 * | --- | --- | --- |
 * | `drop` | It is lost. | |
 * | `duplicate` | It arrives once more. | |
 * | `delay` | It arrives later. | `by=TIME`, `jitter=TIME` for up to so much more |
 * | `freeze` | It has the value of the one before. | |
 * | `override` | It has another value. | `value=X`, or for a struct `value.member=X` |
 * | `flip` | Random bits of its bytes or numbers are inverted. | `bits=N` (1; at most 64),
 * `member=NAME` for a struct, `bytes=N` for only the first so many |
 *
 * `if=X`, or for a struct `if.member=X`, selects the messages with that value. With several, all
 * must hold. A `freeze` then repeats the last message that it selected.
 *
 * Each also takes `p`, a probability (1), and the times `from` (0) and `until` (never, and not
 * included). Faults act when a message is sent, in the order in which they were added, and draw
 * from a random stream of the connection's own. A connection to a sink cannot be delayed. That of
 * a query can only have its replies frozen, overridden or flipped.
 *
 * Faults act after any converter. A delayed message arrives as one with latency does. A freeze that
 * has seen no message yet holds the first. An override needs a described type, and cannot change
 * the tag of a union.
 *
 * A `WHERE` that is only an input searches every connection of the bench. To add thousands of
 * faults, name the output, or `from -> to`.
 *
 * A checkpoint has the faults, with their state. For the host, while building or between steps.
 */
tac_status tac_add_fault(tac_sim *sim, const char *format, ...) TAC__PRINTF(2, 3);

TAC__END_API

#endif
