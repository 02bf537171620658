#include "espresso.h"

Espresso espresso_add(tac_sim *sim, double volume) {
    Controller *controller = tac_add(sim, Controller, "controller", .brew_time = TAC_SECONDS(25));
    Pump *pump = tac_add(sim, Pump, "pump", .nominal_flow = 4.5e-6);
    Tank *tank = tac_add(sim, Tank, "tank", .volume = volume);

    tac_connect(&controller->command, &pump->command);
    tac_connect(&pump->flow, &tank->draw);
    tac_connect(&tank->water, &controller->sense);
    return (Espresso){controller, pump, tank};
}
