/** @file
 * How calls report success, the end of a run, and failure. All of it is safe on any thread.
 */
#ifndef TACTUS_STATUS_H
#define TACTUS_STATUS_H

#include <tactus/detail/compiler.h>

TAC__BEGIN_API

/** Every status, as `X(name, value, meaning)`. */
// clang-format off
#define TAC_STATUS_MAP(X)                                               \
    X(TAC_OK, 0, "done")                                                \
    X(TAC_IDLE, 1, "nothing is left to do")                             \
    X(TAC_DEADLINE, 2, "the deadline was reached")                      \
    X(TAC_STOPPED, 3, "a model or the host's predicate asked to stop")  \
    X(TAC_HALTED, 4, "the run was halted from outside")                 \
    X(TAC_TIMED_OUT, 5, "the wait timed out")                           \
    X(TAC_INTERRUPTED, 6, "the wait was interrupted")                   \
    X(TAC_PREEMPTED, 7, "a resource was taken away")                    \
    X(TAC_ERR_MEMORY, -1, "out of memory")                              \
    X(TAC_ERR_ARGUMENT, -2, "invalid argument")                         \
    X(TAC_ERR_RANGE, -3, "out of range")                                \
    X(TAC_ERR_PAST, -4, "in the past")                                  \
    X(TAC_ERR_STATE, -5, "not allowed now, or not from here")           \
    X(TAC_ERR_NAME, -6, "bad, duplicate or unknown name")               \
    X(TAC_ERR_PORT, -7, "port badly declared or connected")             \
    X(TAC_ERR_LOOP, -8, "zero-delay loop")                              \
    X(TAC_ERR_LIMIT, -9, "past a limit")                                \
    X(TAC_ERR_QUERY, -10, "query not answered exactly once")            \
    X(TAC_ERR_MODEL, -11, "a model reported a failure")                 \
    X(TAC_ERR_TYPE, -12, "missing or mismatched type description")      \
    X(TAC_ERR_FORMAT, -13, "malformed input")                           \
    X(TAC_ERR_IO, -14, "input or output failed")                        \
    X(TAC_ERR_FULL, -15, "the inbox is full")                           \
    X(TAC_ERR_CLOSED, -16, "the simulation has been freed")             \
    X(TAC_ERR_TIMEOUT, -17, "it took too long on the wall clock")       \
    X(TAC_ERR_OVERRUN, -18, "too far behind the wall clock")
// clang-format on

#define TAC__STATUS_ENUMERATOR(name, value, meaning) name = (value),

/** Zero is success, a positive value says why a run or a wait ended, and a negative one is an
 * error. */
typedef enum tac_status { TAC_STATUS_MAP(TAC__STATUS_ENUMERATOR) } tac_status;

/** The room for an error message, its terminator included. */
#define TAC_MESSAGE_SIZE 1024

/** An error with its cause in words, from a call that has no simulation to keep it in. */
typedef struct tac_error {
    tac_status status;              /**< What the call returned. */
    char message[TAC_MESSAGE_SIZE]; /**< One line that names the cause. */
} tac_error;

/** The enumerator's name, such as `"TAC_ERR_PAST"`. */
const char *tac_status_name(tac_status status);

/** What a status means in general, such as `"in the past"`. */
const char *tac_status_meaning(tac_status status);

TAC__END_API

#endif
