/* A motor and a ball, in C that is also C++. */
#ifndef TESTS_PARTS_PLANTS_H
#define TESTS_PARTS_PLANTS_H

#include <tactus/continuous.h>

typedef struct {
    double current, speed, angle, temperature;
} Rotor;
TAC_STRUCT(Rotor, current, speed, angle, temperature);
TAC_CONTINUOUS(RotorPath, Rotor);

typedef struct {
    TAC_INPUT(double) drive;
    TAC_INPUT(void) look;
    TAC_OUTPUT(double) speed;
    TAC_TIMER(void) step;
    RotorPath rotor;
    double volts, inductance;
} Motor;

TAC_DERIVATIVE(Motor, rotor, Rotor y) {
    double ohms = 0.5 * (1 + 0.004 * (y.temperature - 20));
    Rotor rates = {(self->volts - ohms * y.current - 0.05 * y.speed) / self->inductance,
                   (0.05 * y.current - 1e-4 * y.speed) / 2e-4, y.speed,
                   (ohms * y.current * y.current - 0.2 * (y.temperature - 20)) / 5};
    return rates;
}

TAC_DYNAMICS(Motor, rotor, step);

TAC_INIT(Motor) {
    Motor_change(self)->temperature = 20;
}

TAC_HANDLER(Motor, drive, double volts) {
    Motor_change(self);
    self->volts = volts;
}

TAC_HANDLER(Motor, look) {
    tac_send(&self->speed, Motor_sample(self).speed);
}

TAC_MODEL(Motor, TAC_PORTS(drive, look, speed, step), TAC_STATE(rotor, volts),
          TAC_PARAMETERS((inductance, 1e-3, "In henries")));

typedef struct {
    double height, speed;
} Motion;
TAC_STRUCT(Motion, height, speed);
TAC_CONTINUOUS(Flight, Motion);

typedef struct {
    TAC_TIMER(void) step;
    TAC_INPUT(void) land, pass;
    TAC_INPUT(double) kick, move_mark;
    TAC_OUTPUT(double) landed, passed;
    Flight flight;
    bool rests;
    double mark, restitution, least_speed;
} Ball;

TAC_DERIVATIVE(Ball, flight, Motion y) {
    Motion rates = {y.speed, self->rests ? 0 : -9.81};
    return rates;
}

TAC_CROSSING(Ball, land, Motion y) {
    return y.height;
}

TAC_CROSSING(Ball, pass, Motion y) {
    return self->mark - y.height;
}

TAC_DYNAMICS(Ball, flight, step, land, pass);

TAC_INIT(Ball) {
    Ball_change(self)->height = 1;
}

TAC_HANDLER(Ball, land) {
    Motion *y = Ball_change(self);
    tac_send(&self->landed, y->height);
    y->speed *= -self->restitution;
    self->rests = y->speed < self->least_speed;
    if (self->rests)
        y->height = y->speed = 0;
}

TAC_HANDLER(Ball, pass) {
    tac_send(&self->passed, Ball_sample(self).height);
}

TAC_HANDLER(Ball, kick, double speed) {
    Ball_change(self)->speed += speed;
    self->rests = false;
}

TAC_HANDLER(Ball, move_mark, double height) {
    Ball_change(self);
    self->mark = height;
}

TAC_MODEL(Ball, TAC_PORTS(step, land, pass, kick, move_mark, landed, passed),
          TAC_STATE(flight, rests, mark),
          TAC_PARAMETERS((mark, 100, "A height that it says when it rises through"),
                         (restitution, 0.7, "The share of its speed that it keeps"),
                         (least_speed, 1e-6, "Below this it comes to rest")));

#endif
