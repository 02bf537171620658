/* The models of an espresso machine.
 *
 *   button, dial ──► Controller ── command ──► Pump ── flow ──► Tank ◄── fill
 *                        ▲                                       │
 *                        └──────────────── water ────────────────┘
 *
 * Volumes are in m³, and flows in m³/s.
 */
#ifndef EXAMPLES_ESPRESSO_H
#define EXAMPLES_ESPRESSO_H

#include <tactus/tactus.h>

#define ESPRESSO_FULL_TANK 1.5e-3

typedef enum { PUMP_OFF, PUMP_ON } PumpCommand;
TAC_ENUM(PumpCommand, (PUMP_OFF, "Off"), (PUMP_ON, "On"));

typedef enum { WATER_EMPTY, WATER_NOT_EMPTY } WaterSense;
TAC_ENUM(WaterSense, (WATER_EMPTY, "Empty"), (WATER_NOT_EMPTY, "NotEmpty"));

/* Runs the pump for one brew at each press of the button, while there is water. */
typedef struct {
    TAC_INPUT(void) button;
    TAC_INPUT(tac_duration) dial;
    TAC_INPUT(WaterSense) sense;
    TAC_OUTPUT(PumpCommand) command;
    TAC_TIMER(void) brew_end;
    tac_duration brew_time;
    WaterSense water;
} Controller;
TAC_DECLARE_MODEL(Controller);

typedef struct {
    TAC_INPUT(PumpCommand) command;
    TAC_OUTPUT(double) flow;
    TAC_REPLIER(PumpCommand, double) test; /* the flow that a command would cause */
    double nominal_flow;
} Pump;
TAC_DECLARE_MODEL(Pump);

/* Needs no ticks: it works out when it will run dry, and does so again when anything changes. */
typedef struct {
    TAC_INPUT(double) draw; /* a flow */
    TAC_INPUT(double) fill; /* a volume */
    TAC_OUTPUT(WaterSense) water;
    TAC_REPLIER(void, double) gauge; /* the volume at the last change */
    TAC_TIMER(void) dry;
    double volume, flow;
    tac_time changed_at;
} Tank;
TAC_DECLARE_MODEL(Tank);

typedef struct {
    Controller *controller;
    Pump *pump;
    Tank *tank;
} Espresso;

/* Adds the three models, and wires them together. */
Espresso espresso_add(tac_sim *sim, double volume);

#endif
