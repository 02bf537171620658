/* Benches in the manner of real ones: a hierarchy of logic, many clocks, and a bus. */
#include "workload.h"

/* adder: a ripple-carry adder made of halves, down to gates whose outputs are observable. Each sum
 * settles through many rounds of one instant. An op is a bit of a sum. */

typedef struct {
    TAC_INPUT(bool) in[2];
    TAC_OBSERVABLE(bool) out;
    bool levels[2];
    uint8_t truth_table;
} Gate;

enum { AND = 0x8, OR = 0xE, XOR = 0x6 };

TAC_ARRAY_HANDLER(Gate, in, size_t pin, bool level) {
    self->levels[pin] = level;
    tac_set(&self->out, (bool)(self->truth_table >> (2 * self->levels[0] + self->levels[1]) & 1));
}

TAC_MODEL(Gate, TAC_PORTS(in, out));

typedef struct {
    TAC_INPUT(bool) a, b, carry_in;
    TAC_OUTPUT(bool) to_a, to_b, to_carry, sum, carry_out;
} FullAdder;

TAC_HANDLER(FullAdder, a, bool level) {
    tac_send(&self->to_a, level);
}

TAC_HANDLER(FullAdder, b, bool level) {
    tac_send(&self->to_b, level);
}

TAC_HANDLER(FullAdder, carry_in, bool level) {
    tac_send(&self->to_carry, level);
}

TAC_BUILD(FullAdder) {
    Gate *half_sum = tac_add(self, Gate, "half_sum", .truth_table = XOR);
    Gate *generate = tac_add(self, Gate, "generate", .truth_table = AND);
    Gate *sum = tac_add(self, Gate, "sum", .truth_table = XOR);
    Gate *propagate = tac_add(self, Gate, "propagate", .truth_table = AND);
    Gate *carry = tac_add(self, Gate, "carry", .truth_table = OR);
    tac_connect(&self->to_a, &half_sum->in[0]);
    tac_connect(&self->to_a, &generate->in[0]);
    tac_connect(&self->to_b, &half_sum->in[1]);
    tac_connect(&self->to_b, &generate->in[1]);
    tac_connect(&half_sum->out, &sum->in[0]);
    tac_connect(&half_sum->out, &propagate->in[0]);
    tac_connect(&self->to_carry, &sum->in[1]);
    tac_connect(&self->to_carry, &propagate->in[1]);
    tac_connect(&generate->out, &carry->in[0]);
    tac_connect(&propagate->out, &carry->in[1]);
    tac_expose(&self->sum, &sum->out);
    tac_expose(&self->carry_out, &carry->out);
}

TAC_MODEL(FullAdder, TAC_PORTS(a, b, carry_in, to_a, to_b, to_carry, sum, carry_out));

enum { BITS = 32 };

/* It has `width` full adders, which it lists in `bits`. */
typedef struct {
    TAC_INPUT(bool) carry_in;
    TAC_OUTPUT(bool) carry_out;
    FullAdder **bits;
    size_t width;
} RippleAdder;

TAC_DECLARE_MODEL(RippleAdder);

TAC_BUILD(RippleAdder) {
    if (self->width == 1) {
        FullAdder *bit = *self->bits = tac_add(self, FullAdder, "bit");
        tac_expose(&self->carry_in, &bit->carry_in);
        tac_expose(&self->carry_out, &bit->carry_out);
        return;
    }
    size_t half = self->width / 2;
    RippleAdder *low = tac_add(self, RippleAdder, "low", .bits = self->bits, .width = half);
    RippleAdder *high =
        tac_add(self, RippleAdder, "high", .bits = self->bits + half, .width = half);
    tac_expose(&self->carry_in, &low->carry_in);
    tac_connect(&low->carry_out, &high->carry_in);
    tac_expose(&self->carry_out, &high->carry_out);
}

TAC_MODEL(RippleAdder, TAC_PORTS(carry_in, carry_out));

typedef struct {
    TAC_INPUT(void) drive, check;
    TAC_OBSERVABLE(bool) a[BITS], b[BITS];
    TAC_INPUT(bool) sum[BITS];
    uint64_t operands, left;
    uint32_t result;
    Tally tally;
} Tester;

TAC_HANDLER(Tester, drive) {
    self->operands = mix(self->operands);
    for (size_t i = 0; i < BITS; i++) {
        tac_set(&self->a[i], (bool)(self->operands >> i & 1));
        tac_set(&self->b[i], (bool)(self->operands >> (BITS + i) & 1));
    }
    tac_schedule(&self->check, tac_in_phase(1, tac_after(0)));
}

TAC_ARRAY_HANDLER(Tester, sum, size_t bit, bool level) {
    self->result = (self->result & ~(1U << bit)) | (uint32_t)level << bit;
}

TAC_HANDLER(Tester, check) {
    if (self->result != (uint32_t)(self->operands + (self->operands >> BITS)))
        tac_fail(self, "the sum is wrong");
    tally_add(&self->tally, self->result);
    if (--self->left)
        tac_schedule(&self->drive, tac_after(TAC_NS(10)));
}

TAC_MODEL(Tester, TAC_PORTS(drive, check, a, b, sum));

static void build_adder(Trial *trial) {
    FullAdder *bits[BITS];
    tac_add(trial->sim, RippleAdder, "adder", .bits = bits, .width = BITS);
    Tester *tester = require(tac_add(trial->sim, Tester, "tester", .left = PARAMETER(trial, 'T')));
    for (size_t i = 0; i < BITS; i++) {
        tac_connect(&tester->a[i], &bits[i]->a);
        tac_connect(&tester->b[i], &bits[i]->b);
        tac_connect(&bits[i]->sum, &tester->sum[i]);
    }
    tac_schedule(&tester->drive, tac_after(TAC_NS(10)));
    enrol(trial, &tester->tally);
    trial->ops = BITS * PARAMETER(trial, 'T');
}

/* rates: control loops in a row, each at one of the usual rates. A loop measures in phase 0,
 * controls in phase 1 and acts in phase 2. An op is a cycle of one loop. */

typedef struct {
    double value, rate;
    uint64_t sequence;
} Reading;

typedef struct {
    TAC_INPUT(void) measure, control, act;
    TAC_INPUT(Reading) in;
    TAC_OUTPUT(Reading) out;
    TAC_OBSERVABLE(double) effort;
    TAC_INPUT(double) disturbance;
    Reading own, other;
    double command, load;
    Tally tally;
} Loop;

TAC_HANDLER(Loop, measure) {
    self->own.value += self->own.rate / 8;
    self->own.sequence++;
    tac_send(&self->out, self->own);
}

TAC_HANDLER(Loop, in, Reading reading) {
    self->other = reading;
}

TAC_HANDLER(Loop, control) {
    self->command = (double)(self->other.sequence % 16) - self->own.value - self->own.rate;
    tally_add(&self->tally, self->other.sequence);
}

TAC_HANDLER(Loop, act) {
    self->own.rate += (self->command - self->load / 64) / 8;
    tac_set(&self->effort, self->command);
}

TAC_HANDLER(Loop, disturbance, double load) {
    self->load = load;
}

TAC_MODEL(Loop, TAC_PORTS(measure, control, act, in, out, effort, disturbance));

static void build_rates(Trial *trial) {
    static const uint64_t rates_hz[] = {1000, 400, 333, 250, 120, 100, 60, 50, 30, 10, 1};
    Loop *previous = NULL;
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++) {
        Loop *loop = ADD(trial, Loop, "loop", i);
        uint64_t hz = rates_hz[i % (sizeof rates_hz / sizeof *rates_hz)];
        tac_when cycle = tac_every_hz((double)hz);
        tac_schedule(&loop->measure, cycle);
        tac_schedule(&loop->control, tac_in_phase(1, cycle));
        tac_schedule(&loop->act, tac_in_phase(2, cycle));
        if (previous) {
            tac_connect(&previous->out, &loop->in);
            tac_connect(&previous->effort, &loop->disturbance);
        }
        previous = loop;
        enrol(trial, &loop->tally);
        trial->ops += hz * PARAMETER(trial, 'T');
    }
}

static tac_status run_for_seconds(Trial *trial) {
    return tac_run_for(trial->sim, TAC_SECONDS(PARAMETER(trial, 'T')));
}

/* bus: masters read from devices over one bus, and guard each read with a timeout, which they
 * cancel. The bus serves them in turn, and asks the device that has the address. An op is a read.
 */

enum { MASTERS = 8, DEVICES = 8 };

typedef struct {
    uint32_t address, master;
    uint64_t data[4];
} Transfer;

typedef struct {
    TAC_REPLIER(uint32_t, Transfer) read;
    uint64_t reads;
} Device;

TAC_ANSWER(Device, read, uint32_t address) {
    return (Transfer){address, .data = {mix(address + self->reads++)}};
}

TAC_MODEL(Device, TAC_PORTS(read));

typedef struct {
    TAC_INPUT(Transfer) request;
    TAC_INPUT(void) address_sent;
    TAC_REQUEST(uint32_t, Transfer) devices;
    TAC_OUTPUT(Transfer) done;
    Transfer waiting[MASTERS];
    unsigned first, count;
} Bus;

TAC_HANDLER(Bus, request, Transfer transfer) {
    self->waiting[(self->first + self->count) % MASTERS] = transfer;
    if (self->count++ == 0)
        tac_schedule(&self->address_sent, tac_after(TAC_NS(20)));
}

TAC_HANDLER(Bus, address_sent) {
    tac_ask(&self->devices, self->waiting[self->first].address);
}

TAC_REPLIES(Bus, devices, uint32_t address, const Transfer *replies, size_t count) {
    if (count != 1)
        tac_fail(self, "%zu devices have the address %u", count, address);
    Transfer transfer = replies[0];
    transfer.master = self->waiting[self->first].master;
    tac_send_after(&self->done, TAC_NS(10), transfer);
    self->first = (self->first + 1) % MASTERS;
    if (--self->count)
        tac_schedule(&self->address_sent, tac_after(TAC_NS(30)));
}

TAC_MODEL(Bus, TAC_PORTS(request, address_sent, devices, done));

typedef struct {
    TAC_INPUT(void) start, timeout;
    TAC_OUTPUT(Transfer) request;
    TAC_INPUT(Transfer) done;
    tac_key guard;
    uint32_t number;
    uint64_t left;
    Tally tally;
} Master;

TAC_HANDLER(Master, start) {
    tac_send(&self->request, (Transfer){(uint32_t)mix(self->left), .master = self->number});
    tac_schedule_keyed(&self->guard, &self->timeout, tac_after(TAC_US(100)));
}

TAC_HANDLER(Master, done, Transfer transfer) {
    tac_cancel(self, self->guard);
    tally_add(&self->tally, transfer.data[0]);
    if (--self->left)
        tac_schedule(&self->start, tac_after(TAC_NS(1 + transfer.data[0] % 500)));
}

TAC_HANDLER(Master, timeout) {
    tac_fail(self, "the bus has hung");
}

TAC_MODEL(Master, TAC_PORTS(start, timeout, request, done));

TAC_FILTER_MAP(if_in_range, uint32_t, address, uint32_t, offset) {
    *offset = address / DEVICES;
    return address % DEVICES == tag;
}

TAC_FILTER_MAP(if_addressed, Transfer, transfer, Transfer, passed) {
    *passed = transfer;
    return transfer.master == tag;
}

static void build_bus(Trial *trial) {
    Bus *bus = require(tac_add(trial->sim, Bus, "bus"));
    for (uint32_t i = 0; i < DEVICES; i++) {
        Device *device = ADD(trial, Device, "device", i);
        tac_set_tag(tac_connect_via(&bus->devices, if_in_range, &device->read), i);
    }
    for (uint32_t i = 0; i < MASTERS; i++) {
        Master *master = ADD(trial, Master, "master", i);
        master->number = i;
        master->left = PARAMETER(trial, 'T');
        tac_connect(&master->request, &bus->request);
        tac_set_tag(tac_connect_via(&bus->done, if_addressed, &master->done), i);
        tac_schedule(&master->start, tac_after(TAC_NS(1 + i)));
        enrol(trial, &master->tally);
    }
    trial->ops = MASTERS * PARAMETER(trial, 'T');
}

const Workload system_workloads[] = {
    {"adder", "T=50000", build_adder, NULL},
    {"rates", "N=44 T=100", build_rates, run_for_seconds},
    {"bus", "T=60000", build_bus, NULL},
    {0},
};
