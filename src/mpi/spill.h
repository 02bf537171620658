/* Where a large bench is built, before it is known which of it this rank will run.
 *
 * The builder writes to every model, so each needs an address. A spill maps a temporary file, and
 * a thread keeps taking its pages out of the process, which leaves them to the kernel to write out.
 * What the rank turns out to need is then made ordinary memory, at the same address. */
#ifndef TACTUS_MPI_SPILL_H
#define TACTUS_MPI_SPILL_H

#include "base/arena.h"
#include "os/background.h"
#include "os/pages.h"

#include <tactus/status.h>

typedef struct tac__stretch {
    size_t start, size;
} tac__stretch;

typedef struct tac__spill {
    tac__allocator allocator; /* each block follows the last, in multiples of 64 KiB */

    tac__mapped_file file; /* opened when it is first needed */
    size_t size;
    bool *is_wanted; /* by piece */

    tac__background sweeper; /* its lock is also for `size` and `kept` */
    atomic_bool is_paused;
    TAC__VECTOR(tac__stretch) kept;
} tac__spill;

void tac__spill_init(tac__spill *spill);
void tac__spill_free(tac__spill *spill);

/* For windows in which nothing reads the file. Whenever the thread takes this rank's core, every
 * other rank has to wait. */
static inline void tac__spill_pause(tac__spill *spill) {
    atomic_store_explicit(&spill->is_paused, true, memory_order_relaxed);
}

void tac__spill_resume(tac__spill *spill);

/* Ends its growth, and starts a list of what is wanted. False when there is no memory. */
bool tac__spill_close(tac__spill *spill);

/* Adds to that list. Memory that is not the spill's is ignored. */
void tac__spill_want(tac__spill *spill, const void *start, size_t size);

/* Makes what is wanted ordinary memory. No other thread may be using the spill's contents. */
tac_status tac__spill_keep(tac__spill *spill, tac_error *error);

#endif
