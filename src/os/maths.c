#include "os/maths.h"

#include <math.h>
#include <string.h>

/* Two good libraries agree on all but about one argument in a thousand. */
enum { ARGUMENTS = 4096 };

static uint64_t mix(uint64_t hash, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ((hash << 23 | hash >> 41) ^ bits) * UINT64_C(0x9E3779B97F4A7C15);
}

uint64_t tac__maths_probe(void) {
    static double (*const functions[])(double) = {sin,   cos,  tan,  atan, exp,  log,
                                                  log1p, tanh, cbrt, erf,  log10};
    static float (*const float_functions[])(float) = {sinf, cosf, expf, logf};
    uint64_t hash = 0;
    for (int i = 1; i <= ARGUMENTS; i++) {
        volatile double x = i / 409.7; /* so that the compiler computes none of it */
        for (size_t k = 0; k < sizeof functions / sizeof *functions; k++)
            hash = mix(hash, functions[k](x));
        for (size_t k = 0; k < sizeof float_functions / sizeof *float_functions; k++)
            hash = mix(hash, float_functions[k]((float)x));
        hash = mix(mix(hash, pow(x, 1.7)), atan2(x, 3));
        hash = mix(mix(hash, asin(x / 10)), acos(x / 10));
    }
    return hash;
}
