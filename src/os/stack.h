/* Memory for stacks, each above a guard that no access gets past. */
#ifndef TACTUS_OS_STACK_H
#define TACTUS_OS_STACK_H

#include <stdbool.h>
#include <stddef.h>

/* A multiple of every page size. Only a frame that is larger, in code that was compiled without
 * -fstack-clash-protection, can step over a guard. */
enum { TAC__GUARD_SIZE = 64 << 10 };

size_t tac__stacks_page_size(void);

/* Addresses that take memory only once they are touched, or NULL. */
void *tac__stacks_map(size_t size);
void tac__stacks_unmap(void *start, size_t size);

/* Makes a guard of the bytes at `start`. Returns 0 or an error of libuv's. */
int tac__stacks_guard(void *start);

enum { TAC__OVERFLOW_PARTS = 8 };

/* Runs in a signal handler. If `address` is in the guard of the stack in use, it stores the parts
 * of a message, with which the process then ends. */
typedef bool tac__overflow_namer(const void *address, const char *parts[TAC__OVERFLOW_PARTS]);

/* Has `namer`, which is always the same, asked about faults on the calling thread from now on. */
void tac__stacks_watch(tac__overflow_namer *namer);

#endif
