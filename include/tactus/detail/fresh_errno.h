/* An errno that is found anew at each use. A compiler may keep the address of the C library's
 * across a wait, and a task that goes on on another thread would then use the wrong one. */
#ifndef TACTUS_DETAIL_FRESH_ERRNO_H
#define TACTUS_DETAIL_FRESH_ERRNO_H

#include <errno.h>

static __inline__ int *tac__errno_here(void) {
    return &errno;
}

/* No optimiser can tell what this calls, and so that the result is constant. */
static __inline__ int *tac__errno(void) {
    int *(*volatile find)(void) = tac__errno_here;
    return find();
}

#undef errno
#define errno (*tac__errno())

#endif
