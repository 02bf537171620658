/* A model that schedules itself: the driver of stepper/stepper.h turns its motor, and stalls it. */
#include "stepper/stepper.h"

#include <stdio.h>

static void step(tac_sim *sim, Positions *positions) {
    tac_step(sim);
    print_positions(sim, positions);
}

static void run_until(tac_sim *sim, tac_time deadline, Positions *positions) {
    tac_run_until(sim, deadline);
    print_positions(sim, positions);
}

int main(void) {
    tac_sim *sim = tac_sim_new(NULL);
    if (!sim)
        return 1;
    Driver *driver = tac_add(sim, Driver, "driver", .current = 1);
    Motor *motor = tac_add(sim, Motor, "motor", .position.value = 123);
    tac_connect(&driver->coils, &motor->coils);
    Positions positions;
    tac_watch(&motor->position, &positions);

    puts("At rest:");
    tac_start(sim);
    print_positions(sim, &positions);

    puts("Ten steps a second, from 2 s:");
    tac_schedule(&driver->rate, tac_at(TAC_SECONDS(2)), 10);
    step(sim, &positions);
    step(sim, &positions);
    run_until(sim, TAC_SECONDS(3), &positions);

    puts("A load of 2 N·m stalls it:");
    tac_process(&motor->load, 2);
    step(sim, &positions);
    step(sim, &positions);

    puts("At 0.5 N·m it slips back into phase, and goes on:");
    tac_process(&motor->load, 0.5);
    step(sim, &positions);
    run_until(sim, TAC_SECONDS(4), &positions);

    puts("In reverse, after the pulse that was due:");
    tac_process(&driver->rate, -10);
    step(sim, &positions);
    run_until(sim, TAC_SECONDS(6), &positions);
    return tac_sim_finish(sim);
}
