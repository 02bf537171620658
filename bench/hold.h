/* The hold workload: the event queue alone, kept at one length. */
#ifndef BENCH_HOLD_H
#define BENCH_HOLD_H

#include <stdbool.h>
#include <stdint.h>

/* Starts with `pending` events, then times `pops` turns of one pop and one push. False if there is
 * no memory, or nothing to pop. */
bool hold_run(uint64_t pending, uint64_t pops, bool ordered, uint64_t *checksum,
              uint64_t *elapsed_ns);

#endif
