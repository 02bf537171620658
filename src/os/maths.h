/* Telling whether two processes compute alike. */
#ifndef TACTUS_OS_MATHS_H
#define TACTUS_OS_MATHS_H

#include <stdint.h>

/* A hash of what the maths library gives, on this thread, for some thousands of arguments. It
 * differs where the library rounds differently, as glibc does by version and by processor, and with
 * the rounding mode. It takes about a millisecond. Recordings keep it, so the arguments stay. */
uint64_t tac__maths_probe(void);

#endif
