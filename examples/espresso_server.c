/* The espresso machine, for a Python script to drive:
 *
 *     espresso_server --serve 41633 &
 *     python3 espresso_plot.py localhost:41633 flow.svg
 */
#include "espresso/espresso.h"

#include <tactus/library.h>

typedef struct {
    double volume;
} Machine;

TAC_BENCH(Machine) {
    if (self->volume < 0)
        tac_fail(sim, "volume must not be negative");
    Espresso espresso = espresso_add(sim, self->volume);

    tac_serve(&espresso.controller->button, "brew_cmd");
    tac_serve(&espresso.controller->dial, "brew_time");
    tac_serve(&espresso.tank->fill, "tank_fill");
    tac_serve_with(&espresso.tank->fill, "raw_tank_fill", TAC_SERVE_RAW);

    tac_serve(&espresso.pump->test, "test_pump");

    tac_serve(&espresso.pump->flow, "flow_rate");
    tac_serve(&espresso.tank->water, "water_sense");
    tac_serve(&espresso.controller->command, "pump_cmd");
    tac_serve_with(&espresso.controller->command, "latest_pump_cmd", TAC_SERVE_LATEST);
}

TAC_PROGRAM(Machine, TAC_PARAMETERS((volume, ESPRESSO_FULL_TANK, "In the tank at first, in m³")));

/* The same source makes espresso.fmu, whose variables are what the bench serves. */
TAC_LIBRARY("",
            TAC_EXPORT_BENCH(Machine, .about = "An espresso machine.", .until = TAC_MINUTES(1)));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Machine,
                    .about = "An espresso machine, for a client to drive through --serve.");
}
