/* A solar array that charges a battery. */
#include "satellite.h"

#define CHARGING_EFFICIENCY 0.9

typedef struct {
    TAC_INPUT(bool) sunlit;
    TAC_INPUT(double) facing;
    TAC_OBSERVABLE(double) power;
    double peak_power;
    bool is_lit;
    double cosine;
} SolarArray;

static void generate(SolarArray *self) {
    tac_set(&self->power, self->is_lit ? self->peak_power * fmax(self->cosine, 0) : 0);
}

TAC_HANDLER(SolarArray, sunlit, bool is_lit) {
    self->is_lit = is_lit;
    generate(self);
}

TAC_HANDLER(SolarArray, facing, double cosine) {
    self->cosine = cosine;
    generate(self);
}

TAC_MODEL(SolarArray, TAC_PORTS(sunlit, facing, power), TAC_STATE(is_lit, cosine),
          TAC_FIXED(peak_power));

/* Needs no ticks: the flow is constant between two messages. */
typedef struct {
    TAC_INPUT(double) supply;
    TAC_INPUT(double) load[LOADS];
    TAC_REPLIER(void, Reading) status;
    double capacity;
    double charge; /* from 0 to 1 */
    double supplied, drawn[LOADS];
    tac_time settled_at;
} Battery;

static void settle(Battery *self) {
    double flow = self->supplied;
    for (size_t i = 0; i < LOADS; i++)
        flow -= self->drawn[i];
    if (flow > 0)
        flow *= CHARGING_EFFICIENCY;
    double energy = flow * tac_to_seconds(tac_now(self) - self->settled_at);
    self->charge = fmin(self->charge + energy / self->capacity, 1);
    self->settled_at = tac_now(self);
    if (self->charge < 0)
        tac_fail(self, "the battery is flat");
}

TAC_HANDLER(Battery, supply, double power) {
    settle(self);
    self->supplied = power;
}

TAC_ARRAY_HANDLER(Battery, load, size_t index, double power) {
    settle(self);
    self->drawn[index] = power;
}

TAC_ANSWER(Battery, status) {
    settle(self);
    return (Reading){CHARGE, 100 * self->charge};
}

TAC_MODEL(Battery, TAC_PORTS(supply, load, status),
          TAC_STATE(charge, supplied, drawn, (settled_at, tac_time)), TAC_FIXED(capacity));

TAC_BUILD(Power) {
    SolarArray *array = tac_add(self, SolarArray, "array", .peak_power = self->design.array_power);
    Battery *battery =
        tac_add(self, Battery, "battery", .capacity = self->design.battery_capacity, .charge = 0.7);
    tac_connect(&array->power, &battery->supply);

    tac_expose(&self->sunlit, &array->sunlit);
    tac_expose(&self->facing, &array->facing);
    tac_expose(&self->status, &battery->status);
    for (size_t i = 0; i < LOADS; i++)
        tac_expose(&self->load[i], &battery->load[i]);
}

TAC_MODEL(Power, TAC_PORTS(sunlit, facing, load, status), TAC_FIXED(design));
