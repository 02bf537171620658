#include "stepper.h"

#include <math.h>

static const double least_hz = 1;
static const double most_hz = 1000;

static void pulse(Driver *self) {
    double current = self->current;
    const Currents phases[PHASES] = {{current, 0}, {0, current}, {-current, 0}, {0, -current}};
    tac_send(&self->coils, phases[self->phase]);
    self->phase = (self->phase + (self->hz < 0 ? -1 : 1) + PHASES) % PHASES;
    tac_arm(&self->pulse, tac_after(TAC_SECONDS(1 / fabs(self->hz))));
}

TAC_HANDLER(Driver, rate, double hz) {
    self->hz = copysign(fmin(fmax(fabs(hz), least_hz), most_hz), hz);
    if (!tac_is_armed(&self->pulse))
        pulse(self);
}

TAC_HANDLER(Driver, pulse) {
    pulse(self);
}

TAC_MODEL(Driver, TAC_PORTS(rate, coils, pulse), TAC_STATE(current, hz, phase));
