/* A CAN frame as the wire has it. */
#ifndef TACTUS_PARTS_CAN_FRAME_H
#define TACTUS_PARTS_CAN_FRAME_H

#include <tactus/can.h>

/* With stuff bits and intermission. `fast` are those that may go at the data rate. */
typedef struct tac__can_bits {
    unsigned slow, fast;
} tac__can_bits;

/* To be called before the first tac__can_count_bits(). Any thread. */
void tac__can_make_tables(void);

tac__can_bits tac__can_count_bits(const tac_can_frame *frame, bool is_worst_case);

/* The bits that arbitration compares, so the lowest wins. */
static inline uint32_t tac__can_rank(const tac_can_frame *frame) {
    if (!frame->is_extended)
        return frame->id << 21 | (uint32_t)frame->is_remote << 20;
    return frame->id >> 18 << 21 | 3U << 19 | (frame->id & 0x3FFFF) << 1 | frame->is_remote;
}

#endif
