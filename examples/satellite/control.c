/* Integrates the gyros between two fixes of the star tracker, and steers by a PD law. A gyro that
 * the tracker contradicts is given up, and its axis then flies on the fixes alone. */
#include "control.h"

#define NATURAL_FREQUENCY 0.25
#define DAMPING 0.8
#define TRUST_IN_A_FIX 0.2
#define MOST_DISAGREEMENT (0.1 * DEGREE)

static double degrees_off(Attitude attitude) {
    return hypot(hypot(attitude.angle[0], attitude.angle[1]), attitude.angle[2]) / DEGREE;
}

TAC_INIT(Controller) {
    tac_schedule(&self->control, tac_in_phase(PHASE_CONTROL, tac_every_hz(CONTROL_HZ)));
}

TAC_ARRAY_HANDLER(Controller, rate, size_t axis, double rate) {
    Estimate *estimate = &self->estimates[axis];
    if (!estimate->has_lost_gyro)
        estimate->rate = rate;
    estimate->angle += estimate->rate / CONTROL_HZ;
}

TAC_HANDLER(Controller, fix, Attitude fix) {
    for (size_t axis = 0; axis < AXES; axis++) {
        Estimate *estimate = &self->estimates[axis];
        double surprise = fix.angle[axis] - estimate->angle;
        if (!estimate->has_lost_gyro && fabs(surprise) > MOST_DISAGREEMENT) {
            tac_log(self, TAC_LOG_WARNING, "gyro %zu disagrees with the star tracker", axis);
            estimate->has_lost_gyro = true;
            tac_level_add(self, &self->gyros_lost, 1);
        }
        if (estimate->has_lost_gyro)
            estimate->rate = (fix.angle[axis] - self->last_fix.angle[axis]) * TRACKER_HZ;
        estimate->angle += estimate->has_lost_gyro ? surprise : TRUST_IN_A_FIX * surprise;
    }
    self->last_fix = fix;
    tac_histogram_add(&self->error, degrees_off(fix));
}

TAC_HANDLER(Controller, control) {
    for (size_t axis = 0; axis < AXES; axis++) {
        const Estimate *estimate = &self->estimates[axis];
        double error = NATURAL_FREQUENCY * estimate->angle + 2 * DAMPING * estimate->rate;
        tac_send(&self->torque[axis], -INERTIA * NATURAL_FREQUENCY * error);
    }
}

TAC_ANSWER(Controller, status) {
    return (Reading){POINTING_ERROR, degrees_off(self->last_fix)};
}

TAC_MODEL(Controller, TAC_PORTS(rate, fix, control, torque, status),
          TAC_STATE(estimates, last_fix, error, gyros_lost));
