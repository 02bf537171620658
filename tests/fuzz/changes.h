/* For a fuzzer whose input is a list of changes to a checkpoint: two bytes for a place, and one for
 * what goes there. The result is refused, or it gives a simulation that can be run and freed. */
#ifndef TESTS_FUZZ_CHANGES_H
#define TESTS_FUZZ_CHANGES_H

#include "checkpoint/format.h"

#include <stdlib.h>
#include <tactus/checkpoint.h>
#include <tactus/tactus.h>

/* Frees the simulation. */
static inline void restore_changed(tac_sim *sim, const uint8_t *data, size_t size, int steps) {
    enum { CHECKSUM_SIZE = 9 };
    tac_bytes saved;
    if (tac_save_bytes(sim, &saved) != TAC_OK)
        abort();

    tac__buffer framed = {0};
    tac__frame_begin(&framed);
    size_t head = framed.size;
    size_t length = saved.size - head - CHECKSUM_SIZE;
    if (!length)
        abort();
    tac__buffer_add(&framed, saved.data + head, length);
    for (size_t i = 0; i + 3 <= size; i += 3)
        framed.data[head + (data[i] * 256U + data[i + 1]) % length] = (char)data[i + 2];
    tac__frame_end(&framed);

    tac_status status = tac_restore_bytes(sim, framed.data, framed.size);
    if (status != TAC_OK && size < 3)
        abort();
    for (int i = 0; i < steps && status == TAC_OK; i++)
        status = tac_step(sim);
    tac__buffer_free(&framed);
    tac_bytes_release(&saved);
    tac_sim_free(sim);
}

#endif
