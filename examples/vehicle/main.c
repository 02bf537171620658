/* Steer-by-wire: a supervisor commands two units over CAN, and each drives a winding of one motor.
 */
#include <math.h>
#include <tactus/candump.h>
#include <tactus/continuous.h>
#include <tactus/library.h>
#include <tactus/serial.h>

typedef struct {
    double a, b, speed, angle, celsius; /* a and b are the currents in the windings */
} Motion;
TAC_STRUCT(Motion, a, b, speed, angle, celsius);
TAC_CONTINUOUS(Rack, Motion);

typedef struct {
    TAC_INPUT(double) drive[2];
    TAC_REPLIER(unsigned, double) sense;
    TAC_INPUT(void) hit, leave; /* an end stop */
    TAC_TIMER(void) step;
    Rack rack;
    double volts[2];
    bool is_held;
} Motor;

TAC_DERIVATIVE(Motor, rack, Motion y) {
    double ohms = 0.46 + 0.002 * y.celsius;
    double back_emf = 2.5 * y.speed;
    return (Motion){.a = (self->volts[0] - ohms * y.a - back_emf) / 2e-3,
                    .b = (self->volts[1] - ohms * y.b - back_emf) / 2e-3,
                    .speed = self->is_held ? 0 : 5 * (y.a + y.b) - 0.5 * y.speed,
                    .angle = y.speed,
                    .celsius = (ohms * (y.a * y.a + y.b * y.b) - (y.celsius - 20)) / 10};
}
TAC_CROSSING(Motor, hit, Motion y) {
    return 0.6 - fabs(y.angle);
}
TAC_CROSSING(Motor, leave, Motion y) {
    return self->is_held ? (y.a + y.b) * y.angle : 1;
}
TAC_DYNAMICS(Motor, rack, step, hit, leave);

TAC_INIT(Motor) {
    Motor_change(self)->celsius = 20;
}
TAC_ARRAY_HANDLER(Motor, drive, size_t winding, double volts) {
    Motor_change(self);
    self->volts[winding] = volts;
}
TAC_HANDLER(Motor, hit) {
    Motion *y = Motor_change(self);
    *y = (Motion){y->a, y->b, 0, copysign(0.6 - 1e-9, y->angle), y->celsius};
    self->is_held = true;
}
TAC_HANDLER(Motor, leave) {
    Motor_change(self);
    self->is_held = false;
}
TAC_ANSWER(Motor, sense, unsigned sensor) {
    return sensor == 0 ? Motor_sample(self).angle : Motor_sample(self).celsius;
}
TAC_MODEL(Motor, TAC_PORTS(drive, sense, hit, leave, step), TAC_STATE(rack, volts, is_held));

typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(tac_can_frame) report;
    TAC_OUTPUT(tac_can_frame) command;
    TAC_OBSERVABLE(bool) stopped[2];
    uint8_t demand;
} Supervisor;

TAC_HANDLER(Supervisor, tick) { /* 128 is straight on, and the end stops are at 51 and 205. */
    static const uint8_t route[] = {160, 96, 220, 220, 128, 36, 36, 128};
    self->demand = route[tac_now(self) / TAC_SECONDS(1) % 8];
    tac_send(&self->command, (tac_can_frame){.id = 0x100, .size = 1, .data = {self->demand}});
}
TAC_HANDLER(Supervisor, report, tac_can_frame frame) {
    tac_set(&self->stopped[frame.id % 2], frame.data[0] != 0);
}
TAC_MODEL(Supervisor, TAC_PORTS(tick, report, command, stopped), TAC_STATE(demand));

typedef struct {
    char firmware[1024], console[256], candump[1024];
} Vehicle;

TAC_BENCH(Vehicle) {
    tac_add(sim, Motor, "motor");
    tac_can_bus *can = tac_add(sim, tac_can_bus, "can", .nodes = 3);
    Supervisor *supervisor = tac_add(sim, Supervisor, "supervisor");
    tac_can_join(can, 2, &supervisor->command, &supervisor->report);
    tac_schedule(&supervisor->tick, tac_every(TAC_MS(10)));
    tac_load(sim, self->firmware);
    for (unsigned i = 0; i < 2; i++) {
        tac_add_named(sim, "Board", TAC_INDEXED("unit", i), {"number", TAC_VALUE(unsigned, i)});
        tac_uart *uart = tac_add(sim, tac_uart, TAC_INDEXED("uart", i), .fifo_size = 16);
        if (i == 0 && *self->console)
            tac_bridge_add(&uart->rx, &uart->tx, tac_stream_server(self->console));
    }
    const char *wires[][2] = {
        {"unit[0].volts", "motor.drive[0]"},  {"unit[1].volts", "motor.drive[1]"},
        {"unit[0].sense", "motor.sense"},     {"unit[1].sense", "motor.sense"},
        {"unit[0].can_out", "can.send[0]"},   {"unit[1].can_out", "can.send[1]"},
        {"can.receive[0]", "unit[0].can_in"}, {"can.receive[1]", "unit[1].can_in"},
        {"unit[0].read", "uart[0].read"},     {"unit[1].read", "uart[1].read"},
        {"unit[0].write", "uart[0].write"},   {"unit[1].write", "uart[1].write"}};
    for (int i = 0; i < 12; i++)
        tac_connect_paths(sim, wires[i][0], wires[i][1]);
    if (*self->candump)
        tac_candump_start(can, self->candump);
}
TAC_PROGRAM(Vehicle, TAC_OPTIONS((firmware, FIRMWARE, "The units' library", "FILE"),
                                 (console, "", "Serve the first unit's console", "ADDRESS"),
                                 (candump, "", "Log the bus", "FILE")));
#include "procedures.h"

int main(int argc, char **argv) {
    return tac_main(argc, argv, Vehicle, .about = "Steer-by-wire.", .until = TAC_SECONDS(20));
}
