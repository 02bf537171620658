/* A stepper motor and its driver.
 *
 *   rate ──► Driver ── currents ──► Motor ──► position
 *                                     ▲
 *                                    load
 */
#ifndef EXAMPLES_STEPPER_H
#define EXAMPLES_STEPPER_H

#include <tactus/tactus.h>

/* The currents in the two coils, in A. */
typedef struct {
    double a, b;
} Currents;
TAC_STRUCT(Currents, a, b);

/* The phases are (+I, 0), (0, +I), (-I, 0) and (0, -I). */
enum { PHASES = 4 };

typedef struct {
    TAC_INPUT(double) rate; /* in steps a second; negative turns backwards */
    TAC_OUTPUT(Currents) coils;
    TAC_TIMER(void) pulse;
    double current, hz;
    int phase;
} Driver;
TAC_DECLARE_MODEL(Driver);

typedef struct {
    TAC_INPUT(Currents) coils;
    TAC_INPUT(double) load; /* a torque, in N·m */
    TAC_OBSERVABLE(int) position;
    double torque;
} Motor;
TAC_DECLARE_MODEL(Motor);

typedef TAC_FIFO(int) Positions;

/* Prints the time, and takes and prints the positions that have come. */
void print_positions(const tac_sim *sim, Positions *positions);

#endif
