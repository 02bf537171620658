/* The types of libdevices.so, for the tests in C and in Python. */
#ifndef TESTS_LIBRARY_DEVICES_H
#define TESTS_LIBRARY_DEVICES_H

#include <tactus/library.h>

typedef struct {
    float x, y;
} Point;
TAC_STRUCT(Point, x, y);

typedef enum { SLOW, FAST } Pace;
TAC_ENUM(Pace, (SLOW, "Slow"), (FAST, "Fast"));

/* Sends on each number, times its gain, after its delay. */
typedef struct {
    TAC_INPUT(double) in;
    TAC_OUTPUT(double) out;
    TAC_REPLIER(double, double) would;
    TAC_OUTPUT(Point) place;
    TAC_OBSERVABLE(uint64_t) count;
    double gain;
    tac_duration delay;
    Point corners[2];
    Pace pace;
    char label[8];
    tac_bytes note;
    tac_tally sizes;
} Amplifier;
TAC_DECLARE_MODEL(Amplifier);

#endif
