/* A heated tank of water, in real time, for a thermostat in another process to control.
 *
 * Each UDP datagram sets the heater's power, in watts, and is answered with the temperature.
 */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tactus/main.h>

/* It loses heat in proportion to how much warmer it is than the room. */
typedef struct {
    TAC_REPLIER(double, double) heat; /* takes the power from now on, and gives the temperature */
    double ambient, capacity, loss, max_power;
    double temperature, power;
    tac_time updated;
} Tank;

static double temperature_now(const Tank *tank) {
    double settled = tank->ambient + tank->power / tank->loss;
    double seconds = tac_to_seconds(tac_now(tank) - tank->updated);
    return settled + (tank->temperature - settled) * exp(-seconds * tank->loss / tank->capacity);
}

TAC_ANSWER(Tank, heat, double power) {
    self->temperature = temperature_now(self);
    self->updated = tac_now(self);
    self->power = fmin(fmax(power, 0), self->max_power);
    return self->temperature;
}

TAC_MODEL(Tank, TAC_PORTS(heat),
          TAC_STATE(ambient, capacity, loss, max_power, temperature, power, (updated, tac_time)));

/* Turns text into numbers, and back. */
typedef struct {
    TAC_INPUT(tac_bytes) receive;
    TAC_OUTPUT(tac_bytes) transmit;
    TAC_SINGLE_REQUEST(double, double) heat;
    unsigned commands;
} Terminal;

static bool read_number(tac_bytes datagram, double *number) {
    const char *text = tac_bytes_text(datagram);
    char *end;
    *number = strtod(text, &end);
    bool has_digits = end != text;
    while (isspace(*end))
        end++;
    return has_digits && end == text + datagram.size && isfinite(*number);
}

TAC_HANDLER(Terminal, receive, tac_bytes datagram) {
    double power;
    if (read_number(datagram, &power))
        tac_ask(&self->heat, power);
    else
        tac_send(&self->transmit,
                 tac_bytes_printf(self, "error: send the power in watts, such as 250.5\n"));
}

TAC_REPLY(Terminal, heat, double power, double temperature) {
    tac_send(&self->transmit, tac_bytes_printf(self, "%.6g\n", temperature));
    self->commands++;
}

TAC_MODEL(Terminal, TAC_PORTS(receive, transmit, heat), TAC_STATE(commands));

typedef struct {
    double ambient, capacity, loss, max_power;
    char listen[256];
    const Tank *tank;
    const Terminal *terminal;
} Plant;

TAC_BENCH(Plant) {
    if (self->capacity <= 0 || self->loss <= 0 || self->max_power <= 0)
        tac_fail(sim, "capacity, loss and max_power must be above zero");
    Tank *tank =
        tac_add(sim, Tank, "tank", .ambient = self->ambient, .capacity = self->capacity,
                .loss = self->loss, .max_power = self->max_power, .temperature = self->ambient);
    Terminal *terminal = tac_add(sim, Terminal, "terminal");
    tac_connect(&terminal->heat, &tank->heat);
    tac_bridge_add(&terminal->receive, &terminal->transmit, tac_udp_server(self->listen));
    tac_set_pacing(sim, &(tac_pacing){.scale = 1});
    self->tank = tank;
    self->terminal = terminal;
}

TAC_SUMMARY(Plant) {
    printf("commands: %u\ntemperature: %.2f °C\n", self->terminal->commands,
           temperature_now(self->tank));
}

TAC_PROGRAM(Plant,
            TAC_PARAMETERS((ambient, 20, "The room's temperature, in °C"),
                           (capacity, 200, "The heat that warms the tank by 1 °C, in J"),
                           (loss, 5, "To the room, in W for each °C"),
                           (max_power, 2000, "Of the heater, in W")),
            TAC_OPTIONS((listen, "127.0.0.1:4750", "Take UDP datagrams here", "ADDRESS")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Plant,
                    .about = "A heated tank in real time. Send it a power in watts in a UDP "
                             "datagram, and it answers with its temperature.");
}
