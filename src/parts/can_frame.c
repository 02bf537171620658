/* The layout of ISO 11898-1. A 0 is dominant, and the first bit on the wire is the highest. */
#include "parts/can_frame.h"

#include <uv.h>

enum {
    CRC_BITS = 15,
    CRC_POLYNOMIAL = 0x4599,
    TAIL_BITS = 12, /* acknowledgement, end of frame and intermission */
    RUN = 5,        /* after so many equal bits, the opposite is stuffed in */
    STATES = 2 * (RUN - 1),
};

/* `state` is the last bit, plus twice the number of equal ones just before it. */
typedef struct {
    uint8_t state, count;
} stuffing;

static const stuffing idle = {.state = 1};

static stuffing stuffing_table[256][STATES];
static uint16_t crc_table[256];

static stuffing stuff_bits(stuffing so_far, uint64_t bits, unsigned count) {
    while (count--) {
        unsigned bit = bits >> count & 1;
        unsigned state = bit == (so_far.state & 1U) ? so_far.state + 2U : bit;
        so_far.count = (uint8_t)(so_far.count + (state >= STATES));
        so_far.state = (uint8_t)(state >= STATES ? !bit : state);
    }
    return so_far;
}

static inline stuffing stuff_byte(stuffing so_far, uint8_t byte) {
    stuffing next = stuffing_table[byte][so_far.state];
    return (stuffing){next.state, (uint8_t)(so_far.count + next.count)};
}

/* The CRC is kept in the upper 15 bits. */
static inline uint16_t crc_byte(uint16_t crc, uint8_t byte) {
    return (uint16_t)(crc << 8 ^ crc_table[crc >> 8 ^ byte]);
}

static void fill_tables(void) {
    for (unsigned byte = 0; byte < 256; byte++) {
        for (unsigned state = 0; state < STATES; state++)
            stuffing_table[byte][state] = stuff_bits((stuffing){(uint8_t)state, 0}, byte, 8);
        unsigned crc = byte << 8;
        for (int bit = 0; bit < 8; bit++)
            crc = crc << 1 ^ (crc & 0x8000 ? CRC_POLYNOMIAL << 1 : 0);
        crc_table[byte] = (uint16_t)crc;
    }
}

void tac__can_make_tables(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, fill_tables);
}

/* The data length code of an FD frame. */
static int code_of(uint8_t size) {
    return size <= 8 ? size : size <= 24 ? size / 4 + 6 : size / 16 + 11;
}

/* To be taken a byte at a time, the header is led by five bits that change neither the CRC nor the
 * stuffing, and the CRC is followed by one. */
static unsigned classic_stuff_bits(const tac_can_frame *frame, unsigned header_bits, size_t size) {
    uint64_t rank = tac__can_rank(frame);
    uint64_t header = (frame->is_extended ? rank << 6 : rank >> 20 << 6) | frame->size;
    uint8_t first = (uint8_t)(header >> (header_bits - (frame->is_extended ? 7 : 3)));
    stuffing stuffed = stuff_byte(idle, first | (frame->is_extended ? 0x80 : 0xA8));
    uint16_t crc = crc_byte(0, first);
    for (unsigned left = header_bits / 8 * 8; left; left -= 8) {
        stuffed = stuff_byte(stuffed, (uint8_t)(header >> (left - 8)));
        crc = crc_byte(crc, (uint8_t)(header >> (left - 8)));
    }
    for (size_t i = 0; i < size; i++) {
        stuffed = stuff_byte(stuffed, frame->data[i]);
        crc = crc_byte(crc, frame->data[i]);
    }
    stuffed = stuff_byte(stuffed, (uint8_t)(crc >> 8));
    return stuff_byte(stuffed, (uint8_t)(crc | (~crc >> 1 & 1))).count;
}

static unsigned most_stuff_bits(unsigned bits) {
    return (bits - 1) / (RUN - 1);
}

static tac__can_bits classic_bits(const tac_can_frame *frame, bool is_worst_case) {
    unsigned header = frame->is_extended ? 39 : 19;
    unsigned size = frame->is_remote ? 0 : frame->size;
    unsigned stuffable = header + 8 * size + CRC_BITS;
    unsigned stuffed =
        is_worst_case ? most_stuff_bits(stuffable) : classic_stuff_bits(frame, header, size);
    return (tac__can_bits){stuffable + stuffed + 1 + TAIL_BITS, 0};
}

/* The rate switches within the bit that says so, and back within the CRC's delimiter: together they
 * last one bit of each rate. The CRC's field has fixed stuff bits, and the first stands in for any
 * that the last bit of data would cause. */
static tac__can_bits fd_bits(const tac_can_frame *frame, bool is_worst_case) {
    const unsigned slow = frame->is_extended ? 36 : 17;
    const unsigned fast = 5 + 8U * frame->size;
    const unsigned crc_field = frame->size > 16 ? 33 : 28;
    unsigned early = most_stuff_bits(slow - 1);
    unsigned all = most_stuff_bits(slow + fast);
    if (!is_worst_case) {
        uint64_t rank = tac__can_rank(frame);
        stuffing stuffed =
            stuff_bits(idle, (frame->is_extended ? rank : rank >> 19) << 2 | 2, slow - 1);
        early = stuffed.count;
        uint8_t held = (uint8_t)(frame->switches_rate << 5 | code_of(frame->size));
        if (frame->size)
            stuffed = stuff_bits(stuffed, held, 6);
        for (size_t i = 1; i < frame->size; i++)
            stuffed = stuff_byte(stuffed, frame->data[i - 1]);
        all = frame->size ? stuff_bits(stuffed, frame->data[frame->size - 1] >> 1, 7).count
                          : stuff_bits(stuffed, held >> 1, 5).count;
    }
    return (tac__can_bits){slow + early + TAIL_BITS, fast + all - early + crc_field};
}

tac__can_bits tac__can_count_bits(const tac_can_frame *frame, bool is_worst_case) {
    return frame->is_fd ? fd_bits(frame, is_worst_case) : classic_bits(frame, is_worst_case);
}
