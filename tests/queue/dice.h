/* Seeded choices for the queue's tests. */
#ifndef TESTS_QUEUE_DICE_H
#define TESTS_QUEUE_DICE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

static inline uint64_t roll(uint64_t *dice) {
    uint64_t z = *dice += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

static inline uint64_t roll_below(uint64_t *dice, uint64_t bound) {
    return roll(dice) % bound;
}

static inline bool one_in(uint64_t *dice, uint64_t odds) {
    return roll_below(dice, odds) == 0;
}

/* The environment variable TACTUS_SEEDS asks for a longer run. */
static inline uint64_t seed_count(void) {
    const char *asked = getenv("TACTUS_SEEDS");
    return asked ? strtoull(asked, NULL, 10) : 40;
}

#endif
