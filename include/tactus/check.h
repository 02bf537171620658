/** @file
 * Finding handlers whose results depend on globals, addresses or wall clocks. It is in the library
 * `tactus_trace`.
 */
#ifndef TACTUS_CHECK_H
#define TACTUS_CHECK_H

#include <tactus/sim.h>

TAC__BEGIN_API

/** What tac_check() found. */
typedef struct tac_verdict {
    const void *culprit; /**< The first model that differed, in the first simulation; or NULL. */
    uint64_t compared;   /**< How many messages, sink values and log lines were alike. */
    tac_error error;     /**< What differed, or else why the check failed. */
} tac_verdict;

/** Runs two copies of a bench in two different legal orders, and compares every message, sink
 * value and log line, and from time to time the described state.
 *
 * Both have one thread and no trace, and have been built alike but not stepped. Their sinks and
 * loggers get nothing. They run up to `deadline`, or with ::TAC_TIME_MAX until nothing is left to
 * do, and can then only be inspected or freed. For the host.
 *
 * One copy takes the usual order. In the other, the last model of each round acts first, and later
 * islands run ahead of earlier ones. Those with a ::tac_stopper keep in step with each other, as on
 * threads, and past 16 islands so do some others. Memory stays bounded however long the run is.
 *
 * Both copies are in one process, so a changing global is found even if only one model uses it. A
 * model that only changes the order of its sends shows where those messages meet again.
 *
 * Returns ::TAC_ERR_MODEL, with a culprit, if they differ. Otherwise it returns what the run did;
 * an undescribed port is ::TAC_ERR_TYPE.
 */
tac_status tac_check(tac_sim *first, tac_sim *second, tac_time deadline, tac_verdict *verdict);

/** @cond */
#define tac_check(first, second, deadline, verdict) \
    tac_check(first, second, TAC__TIME(deadline), verdict)
/** @endcond */

TAC__END_API

#endif
