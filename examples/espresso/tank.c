#include "espresso.h"

#include <math.h>

/* Stops the drain, and takes off what has flowed out. Returns whether it was draining. */
static bool settle(Tank *self) {
    if (!tac_disarm(&self->dry))
        return false;
    double drawn = self->flow * tac_to_seconds(tac_now(self) - self->changed_at);
    self->volume = fmax(self->volume - drawn, 0);
    return true;
}

static void run_dry(Tank *self) {
    self->volume = 0;
    tac_send(&self->water, WATER_EMPTY);
}

static void plan(Tank *self) {
    self->changed_at = tac_now(self);
    if (self->volume > 0 && self->flow == 0)
        return;
    tac_duration left = self->volume > 0 ? TAC_SECONDS(self->volume / self->flow) : 0;
    if (left == 0)
        run_dry(self);
    else
        tac_arm(&self->dry, tac_after(left));
}

TAC_INIT(Tank) {
    tac_send(&self->water, self->volume > 0 ? WATER_NOT_EMPTY : WATER_EMPTY);
}

TAC_HANDLER(Tank, draw, double flow) {
    if (flow < 0) {
        tac_fail(self, "water cannot flow back, at %g m³/s", flow);
        return;
    }
    settle(self);
    self->flow = flow;
    plan(self);
}

TAC_HANDLER(Tank, fill, double volume) {
    if (isnan(volume) || volume <= 0)
        return;
    bool was_empty = self->volume == 0;
    self->volume += volume;
    if (settle(self))
        plan(self);
    else if (was_empty)
        tac_send(&self->water, WATER_NOT_EMPTY);
}

TAC_HANDLER(Tank, dry) {
    run_dry(self);
}

TAC_ANSWER(Tank, gauge) {
    return self->volume;
}

TAC_MODEL(Tank, TAC_PORTS(draw, fill, water, gauge, dry),
          TAC_STATE(volume, flow, (changed_at, tac_time)),
          TAC_PARAMETERS((volume, ESPRESSO_FULL_TANK, "At first, in m³")));
