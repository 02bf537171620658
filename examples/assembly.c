/* Submodels: the driver and motor of stepper/stepper.h, packed into one model. */
#include "stepper/stepper.h"

#include <stdio.h>

typedef struct {
    TAC_INPUT(double) rate, load;
    TAC_OUTPUT(int) position;
    int start;
} Assembly;

TAC_BUILD(Assembly) {
    Driver *driver = tac_add(self, Driver, "driver", .current = 1);
    Motor *motor = tac_add(self, Motor, "motor", .position.value = self->start);
    tac_connect(&driver->coils, &motor->coils);

    tac_expose(&self->rate, &driver->rate);
    tac_expose(&self->load, &motor->load);
    tac_expose(&self->position, &motor->position);
}

TAC_MODEL(Assembly, TAC_PORTS(rate, load, position));

int main(void) {
    tac_sim *sim = tac_sim_new(NULL);
    if (!sim)
        return 1;
    Assembly *axis = tac_add(sim, Assembly, "axis", .start = 123);
    Positions positions;
    tac_watch(&axis->position, &positions);

    puts("The bench:");
    for (size_t i = 0; i < tac_model_count(sim); i++)
        printf("  %s (%s)\n", tac_path(tac_model_at(sim, i)), tac_model_type(tac_model_at(sim, i)));

    puts("At rest:");
    tac_start(sim);
    print_positions(sim, &positions);

    puts("Ten steps a second, from 2 s:");
    tac_schedule(&axis->rate, tac_at(TAC_SECONDS(2)), 10);
    for (int pulse = 0; pulse < 2; pulse++) {
        tac_step(sim);
        print_positions(sim, &positions);
    }
    tac_run_until(sim, TAC_SECONDS(3));
    print_positions(sim, &positions);
    return tac_sim_finish(sim);
}
