/* Polls the units, makes a packet of their answers, and sheds load when the battery is low. */
#include "satellite.h"

#define NOMINAL_POWER 24.0
#define SAFE_POWER 8.0  /* with the instrument off */
#define LOW_CHARGE 30.0 /* % */
#define RECOVERED_CHARGE 80.0

static void enter(Computer *self, Mode mode) {
    self->mode = mode;
    tac_send(&self->load, mode == MODE_SAFE ? SAFE_POWER : NOMINAL_POWER);
}

TAC_INIT(Computer) {
    enter(self, MODE_NOMINAL);
    tac_schedule(&self->poll, tac_every(TAC_SECONDS(20)));
}

TAC_HANDLER(Computer, poll) {
    tac_ask(&self->units);
}

static void guard_battery(Computer *self, double charge) {
    if (self->mode == MODE_NOMINAL && charge < LOW_CHARGE) {
        tac_log(self, TAC_LOG_WARNING, "entering safe mode, with %.0f%% of charge", charge);
        enter(self, MODE_SAFE);
    } else if (self->mode == MODE_SAFE && charge > RECOVERED_CHARGE) {
        tac_log(self, TAC_LOG_INFO, "leaving safe mode");
        enter(self, MODE_NOMINAL);
    }
}

TAC_REPLIES(Computer, units, const Reading *readings, size_t count) {
    double values[QUANTITIES] = {0};
    for (size_t i = 0; i < count; i++)
        values[readings[i].quantity] = readings[i].value;
    guard_battery(self, values[CHARGE]);
    Packet packet = {
        .sequence = self->sequence++,
        .mode = self->mode,
        .time = tac_now(self),
        .charge = values[CHARGE],
        .temperature = values[TEMPERATURE],
        .pointing_error = values[POINTING_ERROR],
        .backlog = values[BACKLOG],
    };
    tac_send(&self->telemetry, packet);
}

TAC_HANDLER(Computer, command, Mode mode) {
    enter(self, mode);
}

TAC_MODEL(Computer, TAC_PORTS(poll, command, units, telemetry, load), TAC_STATE(mode, sequence));
