#include "espresso.h"

/* Ends a brew early. Returns whether there was one. */
static bool interrupt(Controller *self) {
    bool was_brewing = tac_disarm(&self->brew_end);
    if (was_brewing)
        tac_send(&self->command, PUMP_OFF);
    return was_brewing;
}

TAC_HANDLER(Controller, button) {
    if (interrupt(self) || self->water == WATER_EMPTY)
        return;
    tac_arm(&self->brew_end, tac_after(self->brew_time));
    tac_send(&self->command, PUMP_ON);
}

TAC_HANDLER(Controller, brew_end) {
    tac_send(&self->command, PUMP_OFF);
}

TAC_HANDLER(Controller, sense, WaterSense water) {
    self->water = water;
    if (water == WATER_EMPTY)
        interrupt(self);
}

TAC_HANDLER(Controller, dial, tac_duration brew_time) {
    if (brew_time > 0)
        self->brew_time = brew_time;
    else
        tac_fail(self, "a brew cannot last %s", tac_time_text(brew_time).text);
}

TAC_MODEL(Controller, TAC_PORTS(button, (dial, tac_duration), sense, command, brew_end),
          TAC_STATE((brew_time, tac_duration), water),
          TAC_PARAMETERS(((brew_time, tac_duration), TAC_SECONDS(25),
                          "How long the pump runs for one shot"),
                         (water, WATER_NOT_EMPTY, "Until a tank says otherwise")));
