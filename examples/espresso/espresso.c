#include "espresso.h"

Espresso espresso_add(tac_sim *sim, double volume) {
    Controller *controller = tac_add(sim, Controller, "controller");
    Pump *pump = tac_add(sim, Pump, "pump");
    Tank *tank = tac_add(sim, Tank, "tank", .volume = volume);

    tac_connect(&controller->command, &pump->command);
    tac_connect(&pump->flow, &tank->draw);
    tac_connect(&tank->water, &controller->sense);
    return (Espresso){controller, pump, tank};
}
