/* The parts of a machine. */
#include "workload.h"

#include <tactus/can.h>
#include <tactus/continuous.h>
#include <tactus/serial.h>

/* can: N nodes send frames of 8 changing bytes, each at a period of its own, on a bus that is about
 * 80% loaded. An op is a frame, from the tick that sends it to all the handlers that receive it. */

typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(tac_can_frame) in;
    TAC_OUTPUT(tac_can_frame) out;
    tac_duration period;
    uint64_t left;
    uint32_t id;
    Tally tally;
} Unit;

TAC_HANDLER(Unit, tick) {
    tac_can_frame frame = {.id = self->id, .size = 8};
    uint64_t data = mix(self->left);
    memcpy(frame.data, &data, sizeof data);
    tac_send(&self->out, frame);
    if (--self->left)
        tac_schedule(&self->tick, tac_after(self->period));
}

TAC_HANDLER(Unit, in, tac_can_frame frame) {
    tally_add(&self->tally, frame.data[0] ^ (uint64_t)tac_now(self));
}

TAC_MODEL(Unit, TAC_PORTS(tick, in, out));

static void build_can(Trial *trial) {
    const uint64_t nodes = PARAMETER(trial, 'N');
    tac_can_bus *bus = require(tac_add(trial->sim, tac_can_bus, "can", .nodes = nodes));
    for (uint32_t i = 0; i < nodes && i < TAC_CAN_NODES_MAX; i++) {
        Unit *node = ADD(trial, Unit, "node", i);
        node->id = 0x100 + i;
        node->period = TAC_US(280 * nodes + 13 * (uint64_t)i);
        node->left = PARAMETER(trial, 'M');
        enrol(trial, &node->tally);
        tac_can_join(bus, i, &node->out, &node->in);
        tac_schedule(&node->tick, tac_at(0));
    }
    trial->ops = nodes * PARAMETER(trial, 'M');
}

/* plant: a motor of four states, whose voltage is set at 1 kHz. An op is one setting. */

typedef struct {
    double current, speed, angle, heat;
} Rotor;
TAC_STRUCT(Rotor, current, speed, angle, heat);
TAC_CONTINUOUS(Turning, Rotor);

typedef struct {
    TAC_INPUT(void) tick;
    TAC_TIMER(void) step;
    Turning rotor;
    double volts;
    uint64_t left;
    Tally tally;
} Plant;

TAC_DERIVATIVE(Plant, rotor, Rotor y) {
    double ohms = 0.5 * (1 + 0.004 * y.heat);
    return (Rotor){(self->volts - ohms * y.current - 0.05 * y.speed) / 1e-3,
                   (0.05 * y.current - 1e-4 * y.speed) / 2e-4, y.speed,
                   (ohms * y.current * y.current - 0.2 * y.heat) / 5};
}

TAC_DYNAMICS(Plant, rotor, step);

TAC_HANDLER(Plant, tick) {
    tally_add(&self->tally, (uint64_t)(int64_t)Plant_change(self)->speed);
    self->volts = 0.12 * (double)(99 - self->left % 100);
    if (--self->left)
        tac_schedule(&self->tick, tac_after(TAC_MS(1)));
}

TAC_MODEL(Plant, TAC_PORTS(tick, step));

static void build_plant(Trial *trial) {
    Plant *plant = ADD(trial, Plant, "plant", 0);
    trial->ops = plant->left = PARAMETER(trial, 'M');
    enrol(trial, &plant->tally);
    tac_schedule(&plant->tick, tac_at(0));
}

/* uart: one UART writes lines of 64 characters to another. An op is a character. */

typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(uint8_t) in;
    TAC_OUTPUT(tac_bytes) out;
    uint64_t left;
    Tally tally;
} Console;

TAC_HANDLER(Console, tick) {
    if (self->left)
        tac_send(&self->out, tac_bytes_printf(self, "%64x", (unsigned)self->left--));
}

TAC_HANDLER(Console, in, uint8_t character) {
    tally_add(&self->tally, character);
}

TAC_MODEL(Console, TAC_PORTS(tick, in, out));

static void build_uart(Trial *trial) {
    Console *terminal = ADD(trial, Console, "terminal", 0);
    tac_uart *near = ADD(trial, tac_uart, "uart", 0);
    tac_uart *far = ADD(trial, tac_uart, "uart", 1);
    terminal->left = PARAMETER(trial, 'M');
    trial->ops = 64 * terminal->left;
    enrol(trial, &terminal->tally);
    tac_connect(&terminal->out, &near->write);
    tac_connect(&near->drained, &terminal->tick);
    tac_connect(&near->tx, &far->rx);
    tac_connect(&far->received, &terminal->in);
    tac_schedule(&terminal->tick, tac_at(0));
}

const Workload machine_workloads[] = {
    {"can", "N=3 M=1000000", build_can, NULL},
    {"plant", "M=500000", build_plant, NULL},
    {"uart", "M=40000", build_uart, NULL},
    {0},
};
