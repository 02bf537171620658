/* A thermostat for the tank of plant.c. It stands in for a device, and knows only its datagrams. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tactus/main.h>

#define PERIOD TAC_MS(50)

/* A proportional and integral controller. */
typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(tac_bytes) receive;
    TAC_OUTPUT(tac_bytes) transmit;
    double setpoint, gain, reset_seconds, max_power;
    double temperature, integral, power;
    unsigned readings;
} Thermostat;

TAC_INIT(Thermostat) {
    tac_schedule(&self->tick, tac_every(PERIOD));
}

TAC_HANDLER(Thermostat, tick) {
    tac_send(&self->transmit, tac_bytes_printf(self, "%.1f\n", self->power));
}

TAC_HANDLER(Thermostat, receive, tac_bytes datagram) {
    char *end;
    double temperature = strtod(tac_bytes_text(datagram), &end);
    if (end == tac_bytes_text(datagram) || !isfinite(temperature))
        return;
    double error = self->setpoint - temperature;
    double wanted = self->gain * (error + self->integral);
    self->power = fmin(fmax(wanted, 0), self->max_power);
    if (self->power == wanted) /* or the integral would wind up while the heater is at a limit */
        self->integral += error * tac_to_seconds(PERIOD) / self->reset_seconds;
    self->temperature = temperature;
    self->readings++;
    tac_log(self, TAC_LOG_INFO, "%.2f °C, %.0f W", temperature, self->power);
}

TAC_MODEL(Thermostat, TAC_PORTS(tick, receive, transmit),
          TAC_STATE(setpoint, gain, reset_seconds, max_power, temperature, integral, power,
                    readings));

typedef struct {
    double setpoint;
    char plant[256];
    const Thermostat *thermostat;
} Controller;

TAC_BENCH(Controller) {
    Thermostat *thermostat = tac_add(sim, Thermostat, "thermostat", .setpoint = self->setpoint,
                                     .gain = 300, .reset_seconds = 3, .max_power = 2000);
    tac_bridge_add(&thermostat->receive, &thermostat->transmit, tac_udp_client(self->plant));
    tac_set_pacing(sim, &(tac_pacing){.scale = 1});
    self->thermostat = thermostat;
}

TAC_SUMMARY(Controller) {
    if (self->thermostat->readings == 0)
        printf("no answer from %s\n", self->plant);
    else
        printf("temperature: %.2f °C\npower: %.0f W\n", self->thermostat->temperature,
               self->thermostat->power);
}

TAC_PROGRAM(Controller, TAC_PARAMETERS((setpoint, 60, "The temperature to hold, in °C")),
            TAC_OPTIONS((plant, "127.0.0.1:4750", "Where hardware_loop listens", "ADDRESS")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Controller, .about = "A thermostat for hardware_loop.",
                    .until = TAC_SECONDS(15));
}
