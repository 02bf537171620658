#include "espresso.h"

static double flow_for(const Pump *self, PumpCommand command) {
    return command == PUMP_ON ? self->nominal_flow : 0;
}

TAC_HANDLER(Pump, command, PumpCommand command) {
    tac_send(&self->flow, flow_for(self, command));
}

TAC_ANSWER(Pump, test, PumpCommand command) {
    return flow_for(self, command);
}

TAC_MODEL(Pump, TAC_PORTS(command, flow, test), TAC_STATE(nominal_flow),
          TAC_PARAMETERS((nominal_flow, 4.5e-6, "While it is on, in m³/s")));
