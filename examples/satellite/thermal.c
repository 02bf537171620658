/* The structure as one lump that radiates to space, and a heater that sees it through eclipses. */
#include "satellite.h"

#define STEFAN_BOLTZMANN 5.670374e-8
#define FREEZING 273.15

#define STEP TAC_SECONDS(5)
#define HEAT_CAPACITY 3000.0
#define RADIATING_AREA 0.2 /* times its emissivity */
#define STEADY_HEAT 50.0   /* from the electronics and the Earth */
#define SOLAR_HEAT 32.0

#define HEATER_POWER 25.0
#define HEATER_ON_BELOW 5.0 /* °C */
#define HEATER_OFF_ABOVE 8.0

typedef struct {
    TAC_INPUT(void) step;
    TAC_INPUT(bool) sunlit;
    TAC_INPUT(double) heat;
    TAC_OUTPUT(double) temperature; /* °C */
    TAC_REPLIER(void, Reading) status;
    bool is_lit;
    double heating, kelvin;
} Structure;

TAC_INIT(Structure) {
    tac_schedule(&self->step, tac_every(STEP));
}

TAC_HANDLER(Structure, step) {
    double gained = STEADY_HEAT + self->heating + (self->is_lit ? SOLAR_HEAT : 0);
    double lost = RADIATING_AREA * STEFAN_BOLTZMANN * pow(self->kelvin, 4);
    self->kelvin += (gained - lost) * tac_to_seconds(STEP) / HEAT_CAPACITY;
    tac_send(&self->temperature, self->kelvin - FREEZING);
}

TAC_HANDLER(Structure, sunlit, bool is_lit) {
    self->is_lit = is_lit;
}

TAC_HANDLER(Structure, heat, double power) {
    self->heating = power;
}

TAC_ANSWER(Structure, status) {
    return (Reading){TEMPERATURE, self->kelvin - FREEZING};
}

TAC_MODEL(Structure, TAC_PORTS(step, sunlit, heat, temperature, status),
          TAC_STATE(is_lit, heating, kelvin));

typedef struct {
    TAC_INPUT(double) temperature;
    TAC_OBSERVABLE(double) power;
} Heater;

TAC_HANDLER(Heater, temperature, double celsius) {
    if (celsius < HEATER_ON_BELOW)
        tac_set(&self->power, HEATER_POWER);
    else if (celsius > HEATER_OFF_ABOVE)
        tac_set(&self->power, 0);
}

TAC_MODEL(Heater, TAC_PORTS(temperature, power));

TAC_BUILD(Thermal) {
    Structure *structure = tac_add(self, Structure, "structure", .kelvin = FREEZING + 10);
    Heater *heater = tac_add(self, Heater, "heater");
    tac_connect(&structure->temperature, &heater->temperature);
    tac_connect(&heater->power, &structure->heat);

    tac_expose(&self->sunlit, &structure->sunlit);
    tac_expose(&self->load, &heater->power);
    tac_expose(&self->status, &structure->status);
}

TAC_MODEL(Thermal, TAC_PORTS(sunlit, load, status));
