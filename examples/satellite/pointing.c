/* The body, its sensors and its reaction wheels. Angles stay small, so each axis turns alone. */
#include "control.h"

#define DISTURBANCE 5e-6 /* gravity gradient and drag, which come and go with each revolution */
#define GYRO_BIAS (2 * DEGREE / 3600)
#define GYRO_NOISE (0.005 * DEGREE) /* the deviation of one reading */
#define MOST_TORQUE 7e-3
#define MOST_MOMENTUM 0.05

typedef struct {
    TAC_INPUT(void) step;
    TAC_INPUT(double) torque[AXES];
    TAC_OUTPUT(double) rate[AXES];
    TAC_REPLIER(void, Attitude) attitude;
    double orbit_period;
    double torques[AXES], rates[AXES];
    Attitude turned;
} Body;

TAC_INIT(Body) {
    tac_schedule(&self->step, tac_every_hz(CONTROL_HZ));
}

TAC_HANDLER(Body, step) {
    double along = TURN * tac_to_seconds(tac_now(self)) / self->orbit_period;
    double disturbances[AXES] = {sin(along), cos(along), sin(along) * cos(along)};
    for (size_t axis = 0; axis < AXES; axis++) {
        double torque = self->torques[axis] + DISTURBANCE * disturbances[axis];
        self->rates[axis] += torque / INERTIA / CONTROL_HZ;
        self->turned.angle[axis] += self->rates[axis] / CONTROL_HZ;
        tac_send(&self->rate[axis], self->rates[axis]);
    }
}

TAC_ARRAY_HANDLER(Body, torque, size_t axis, double torque) {
    self->torques[axis] = torque;
}

TAC_ANSWER(Body, attitude) {
    return self->turned;
}

TAC_MODEL(Body, TAC_PORTS(step, torque, rate, attitude), TAC_STATE(torques, rates, turned),
          TAC_FIXED(orbit_period));

typedef struct {
    TAC_INPUT(double) rate;
    TAC_OUTPUT(double) measured;
} Gyro;

TAC_HANDLER(Gyro, rate, double rate) {
    tac_send(&self->measured, rate + tac_normal(self, GYRO_BIAS, GYRO_NOISE));
}

TAC_MODEL(Gyro, TAC_PORTS(rate, measured));

typedef struct {
    TAC_INPUT(void) expose;
    TAC_SINGLE_REQUEST(void, Attitude) look;
    TAC_OUTPUT(Attitude) fix;
} StarTracker;

TAC_INIT(StarTracker) {
    tac_schedule(&self->expose, tac_in_phase(PHASE_SENSE, tac_repeat_hz(tac_after(0), TRACKER_HZ)));
}

TAC_HANDLER(StarTracker, expose) {
    tac_ask(&self->look);
}

TAC_REPLY(StarTracker, look, Attitude attitude) {
    tac_send(&self->fix, attitude);
}

TAC_MODEL(StarTracker, TAC_PORTS(expose, look, fix));

/* Whatever momentum it gives the body, it loses itself. */
typedef struct {
    TAC_INPUT(double) command;
    TAC_OUTPUT(double) torque;
    double momentum;
} Wheel;

static double within(double limit, double value) {
    return fabs(value) > limit ? copysign(limit, value) : value;
}

TAC_HANDLER(Wheel, command, double torque) {
    double before = self->momentum;
    self->momentum = within(MOST_MOMENTUM, before - within(MOST_TORQUE, torque) / CONTROL_HZ);
    tac_send(&self->torque, (before - self->momentum) * CONTROL_HZ);
}

TAC_MODEL(Wheel, TAC_PORTS(command, torque), TAC_STATE(momentum));

TAC_BUILD(Pointing) {
    /* It starts with the spin that the launcher left it. */
    Body *body = tac_add(self, Body, "body", .orbit_period = orbit_period(self->design.altitude),
                         .rates = {0.5 * DEGREE, -1.0 * DEGREE, 0.8 * DEGREE});
    StarTracker *tracker = tac_add(self, StarTracker, "tracker");
    Controller *controller = tac_add(self, Controller, "controller");
    tac_connect(&tracker->look, &body->attitude);
    tac_connect(&tracker->fix, &controller->fix);
    for (size_t axis = 0; axis < AXES; axis++) {
        Gyro *gyro = tac_add(self, Gyro, TAC_INDEXED("gyro", axis));
        Wheel *wheel = tac_add(self, Wheel, TAC_INDEXED("wheel", axis));
        tac_connect(&body->rate[axis], &gyro->rate);
        tac_connect(&gyro->measured, &controller->rate[axis]);
        tac_connect(&controller->torque[axis], &wheel->command);
        tac_connect(&wheel->torque, &body->torque[axis]);
    }
    tac_expose(&self->attitude, &tracker->fix);
    tac_expose(&self->status, &controller->status);
}

TAC_MODEL(Pointing, TAC_PORTS(attitude, status), TAC_FIXED(design));
