/* Timers and cancellation: a morning with the machine of espresso/espresso.h. */
#include "espresso/espresso.h"

#include <stdio.h>

TAC_CALLBACK(tell_flow, FILE, out, double, flow) {
    fprintf(out, "  %15s  %s\n", tac_time_text(time).text, flow > 0 ? "pump on" : "pump off");
}

static void brew(tac_sim *sim, Espresso machine) {
    tac_process(&machine.controller->button);
    tac_step(sim);
}

static void read_gauge(Espresso machine) {
    double volume;
    if (tac_query(&machine.tank->gauge, &volume) == TAC_OK)
        printf("The tank holds %g ml.\n", volume * 1e6);
}

int main(void) {
    tac_sim *sim = tac_sim_new(NULL);
    if (!sim)
        return 1;
    Espresso machine = espresso_add(sim, ESPRESSO_FULL_TANK);
    TAC_SLOT(double) flow;
    tac_watch(&machine.pump->flow, &flow);
    tac_notify(&flow, tell_flow, stdout);

    puts("Thirteen shots:");
    for (int shot = 0; shot < 13; shot++)
        brew(sim, machine);
    read_gauge(machine);

    puts("The next one runs dry:");
    brew(sim, machine);
    read_gauge(machine);

    puts("Now the button does nothing.");
    tac_process(&machine.controller->button);

    puts("A litre of water, and a longer shot:");
    tac_process(&machine.controller->dial, TAC_SECONDS(30));
    tac_process(&machine.tank->fill, 1e-3);
    brew(sim, machine);

    puts("A second press cuts a shot short:");
    tac_schedule(&machine.controller->button, tac_after(TAC_SECONDS(15)));
    brew(sim, machine);
    return tac_sim_finish(sim);
}
