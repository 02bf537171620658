/* Last words for a process that crashes. */
#ifndef TACTUS_OS_CRASH_H
#define TACTUS_OS_CRASH_H

#include <stdbool.h>

/* Runs on each thread that crashes, with a cause such as "Segmentation fault". */
typedef void tac__crash_handler(const char *cause, bool is_first);

/* Has `handler` called on an abort, a bad address, instruction or division, unless the program
 * handles that itself. When the first call returns, crashes again or has taken ten seconds, the
 * process dies as it would have. For the main thread. */
void tac__crashes_catch(tac__crash_handler *handler);
void tac__crashes_release(void);

/* For the handler of a fault that finds a stack overflowed: goes on as a crash, caught or not. */
void tac__crash_of_overflow(void);

/* Gives the calling thread a second stack, so that the handler can run after the first has
 * overflowed. The result, which may be NULL, is for that thread to close. */
void *tac__crash_stack_open(void);
void tac__crash_stack_close(void *stack);

#endif
