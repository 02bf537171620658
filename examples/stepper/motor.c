#include "stepper.h"

#include <math.h>

enum { POSITIONS = 200 };

static const double torque_per_ampere = 1;

static int phase_of(Currents coils) {
    if (coils.a != 0)
        return coils.a > 0 ? 0 : 2;
    return coils.b > 0 ? 1 : 3;
}

/* The rotor follows the field by one step, unless that is opposite to it. */
static void follow(Motor *self, int phase) {
    static const int step_for_lead[PHASES] = {0, +1, 0, -1};
    int position = self->position.value;
    int lead = (phase - position % PHASES + PHASES) % PHASES;
    tac_set(&self->position, (position + step_for_lead[lead] + POSITIONS) % POSITIONS);
}

TAC_INIT(Motor) {
    tac_send(&self->position, self->position.value);
}

TAC_HANDLER(Motor, coils, Currents coils) {
    double current = fabs(coils.a + coils.b);
    if (isnan(current) || (coils.a != 0 && coils.b != 0))
        tac_fail(self, "(%g A, %g A) is no phase", coils.a, coils.b);
    else if (current > 0 && current * torque_per_ampere >= self->torque)
        follow(self, phase_of(coils));
}

TAC_HANDLER(Motor, load, double torque) {
    if (torque >= 0)
        self->torque = torque;
    else
        tac_fail(self, "a load cannot be %g N·m", torque);
}

TAC_MODEL(Motor, TAC_PORTS(coils, load, position), TAC_STATE(torque));
