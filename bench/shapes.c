/* Shapes of bench that the engine is not tuned to, each a way in which it could be slow. */
#include "workload.h"

#include <stdlib.h>

#define SECOND TAC_SECONDS(1)

/* Makes a ring of N models, and gives each a first message. */
#define BUILD_RING(trial, Model, first_message)                        \
    do {                                                               \
        uint64_t count = PARAMETER(trial, 'N');                        \
        Model **ring = allocate(count, sizeof(Model *));               \
        for (uint64_t i = 0; i < count; i++) {                         \
            ring[i] = ADD(trial, Model, "node", i);                    \
            ring[i]->left = PARAMETER(trial, 'H');                     \
            enrol(trial, &ring[i]->tally);                             \
        }                                                              \
        for (uint64_t i = 0; i < count; i++) {                         \
            tac_connect(&ring[i]->out, &ring[(i + 1) % count]->in);    \
            tac_schedule(&ring[i]->in, tac_at(SECOND), first_message); \
        }                                                              \
        free(ring);                                                    \
        (trial)->ops = count * PARAMETER(trial, 'H');                  \
    } while (0)

/* Payloads of a given size go round a ring, by turns at once and a second later. Their first and
 * last bytes count the hops, so the checksum shows a copy that falls short. */
#define PAYLOAD_SHAPE(Blob, Model, size)                 \
    typedef struct {                                     \
        uint8_t bytes[size];                             \
    } Blob;                                              \
    typedef struct {                                     \
        TAC_INPUT(Blob) in;                              \
        TAC_OUTPUT(Blob) out;                            \
        Tally tally;                                     \
        uint64_t left;                                   \
    } Model;                                             \
    TAC_HANDLER(Model, in, Blob blob) {                  \
        tally_add(&self->tally, blob.bytes[0]++);        \
        tally_add(&self->tally, blob.bytes[(size)-1]++); \
        if (--self->left % 2)                            \
            tac_send(&self->out, blob);                  \
        else if (self->left)                             \
            tac_send_after(&self->out, SECOND, blob);    \
    }                                                    \
    TAC_MODEL(Model, TAC_PORTS(in, out));                \
    static void build_##Model(Trial *trial) {            \
        BUILD_RING(trial, Model, (Blob){{1}});           \
    }

PAYLOAD_SHAPE(Byte, ByteNode, 1)
PAYLOAD_SHAPE(Frame, FrameNode, 256)
PAYLOAD_SHAPE(Page, PageNode, 4096)

/* A beacon sends the count of its ticks, and a packet of S bytes. */

typedef struct {
    TAC_INPUT(void) tick;
    TAC_OUTPUT(uint64_t) count;
    TAC_OUTPUT(tac_bytes) packet;
    uint64_t ticks, last_tick, packet_size;
} Beacon;

TAC_HANDLER(Beacon, tick) {
    static const uint8_t zeros[1 << 16];
    if (++self->ticks < self->last_tick)
        tac_schedule(&self->tick, tac_after(SECOND));
    tac_send(&self->count, self->ticks);
    if (self->packet_size > sizeof zeros)
        tac_fail(self, "S is at most %zu", sizeof zeros);
    else if (self->packet_size)
        tac_send(&self->packet, tac_bytes_of(self, zeros, self->packet_size));
}

TAC_MODEL(Beacon, TAC_PORTS(tick, count, packet));

static Beacon *add_beacon(Trial *trial) {
    Beacon *beacon =
        require(tac_add(trial->sim, Beacon, "beacon", .last_tick = PARAMETER(trial, 'T'),
                        .packet_size = PARAMETER(trial, 'S')));
    tac_schedule(&beacon->tick, tac_at(SECOND));
    trial->ops = PARAMETER(trial, 'N') * PARAMETER(trial, 'T');
    return beacon;
}

/* A listener has an input for each of the shapes that a beacon drives. */

typedef struct {
    TAC_INPUT(tac_bytes) packet;
    TAC_INPUT(double) level;
    TAC_INPUT(uint64_t) kick;
    TAC_INPUT(uint64_t) job;
    TAC_TIMER(void) watchdog;
    Tally tally;
    uint64_t work, spell;
} Listener;

TAC_HANDLER(Listener, packet, tac_bytes packet) {
    tally_add(&self->tally, packet.size);
}

TAC_HANDLER(Listener, level, double level) {
    tally_add(&self->tally, (uint64_t)level);
}

TAC_HANDLER(Listener, kick, uint64_t count) {
    tally_add(&self->tally, count);
    tac_arm(&self->watchdog, tac_after(TAC_HOURS(1)));
}

TAC_HANDLER(Listener, watchdog) {
    tally_add(&self->tally, (uint64_t)tac_now(self));
}

/* With a spell, it works only in every other one. */
TAC_HANDLER(Listener, job, uint64_t count) {
    bool rests = self->spell && count / self->spell % 2 == 0;
    tally_add(&self->tally, mix_times(count, rests ? 0 : self->work));
}

TAC_MODEL(Listener, TAC_PORTS(packet, level, kick, job, watchdog));

static Listener *add_listener(Trial *trial, uint64_t index) {
    Listener *listener = ADD(trial, Listener, "listener", index);
    enrol(trial, &listener->tally);
    return listener;
}

static void build_bytes(Trial *trial) {
    Beacon *beacon = add_beacon(trial);
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++)
        tac_connect(&beacon->packet, &add_listener(trial, i)->packet);
}

TAC_FILTER_MAP(halved_if_same_parity, uint64_t, count, double, level) {
    *level = (double)count / 2;
    return count % 2 == tag % 2;
}

static void build_converters(Trial *trial) {
    Beacon *beacon = add_beacon(trial);
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++)
        tac_set_tag(
            tac_connect_via(&beacon->count, halved_if_same_parity, &add_listener(trial, i)->level),
            i);
}

static void build_timers(Trial *trial) {
    Beacon *beacon = add_beacon(trial);
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++)
        tac_connect(&beacon->count, &add_listener(trial, i)->kick);
}

/* The last C of N models work W, and the others not at all. */
static uint64_t work_of(const Trial *trial, uint64_t index) {
    return index + PARAMETER(trial, 'C') >= PARAMETER(trial, 'N') ? PARAMETER(trial, 'W') : 0;
}

/* Listeners work for spells of P ticks if that is given. */
static void build_jobs(Trial *trial) {
    Beacon *beacon = add_beacon(trial);
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++) {
        Listener *listener = add_listener(trial, i);
        listener->work = work_of(trial, i);
        listener->spell = PARAMETER(trial, 'P');
        tac_connect(&beacon->count, &listener->job);
    }
}

/* Clocks are islands that tick alone, nearly always at instants of their own. */

typedef struct {
    TAC_INPUT(uint64_t) tick;
    Tally tally;
    tac_time period;
    uint64_t work;
} Clock;

TAC_HANDLER(Clock, tick, uint64_t left) {
    tally_add(&self->tally, mix_times(mix(left), self->work));
    if (left > 1)
        tac_schedule(&self->tick, tac_after(self->period), left - 1);
}

TAC_MODEL(Clock, TAC_PORTS(tick));

/* Of N clocks, A tick, T times each. */
static void build_clocks(Trial *trial) {
    uint64_t count = PARAMETER(trial, 'N');
    uint64_t active = PARAMETER(trial, 'A') < count ? PARAMETER(trial, 'A') : count;
    for (uint64_t i = 0; i < count; i++) {
        Clock *clock = ADD(trial, Clock, "clock", i);
        clock->period = TAC_MS(1) + TAC_NS(mix(i) % 1000);
        clock->work = work_of(trial, i);
        enrol(trial, &clock->tally);
        if (i % (count / active) == 0 && i / (count / active) < active)
            tac_schedule(&clock->tick, tac_after(clock->period), PARAMETER(trial, 'T'));
    }
    trial->ops = active * PARAMETER(trial, 'T');
}

static tac_status step_by_step(Trial *trial) {
    tac_status status;
    do
        status = tac_step(trial->sim);
    while (status == TAC_OK);
    return status;
}

/* An op is a whole simulation: made, run and freed. */
static tac_status run_tiny_simulations(Trial *trial) {
    tac_status status = TAC_OK;
    for (uint64_t i = 0; status >= 0 && i < PARAMETER(trial, 'M'); i++) {
        Trial tiny = {.sim = require(tac_sim_new(&trial->config))};
        memcpy(tiny.parameters, trial->parameters, sizeof tiny.parameters);
        build_clocks(&tiny);
        status = tac_run(tiny.sim);
        for (size_t k = 0; k < tiny.tally_count; k++)
            trial->checksum += tiny.tallies[k]->sum;
        tac_sim_free(tiny.sim);
        free(tiny.tallies);
    }
    trial->ops = PARAMETER(trial, 'M');
    return status;
}

const Workload shape_workloads[] = {
    {"payload-1", "N=1000 H=3000", build_ByteNode, NULL},
    {"payload-256", "N=1000 H=2000", build_FrameNode, NULL},
    {"payload-4k", "N=1000 H=200", build_PageNode, NULL},
    {"bytes-fanout", "N=1000 T=2000 S=1500", build_bytes, NULL},
    {"map-filter", "N=1000 T=3000", build_converters, NULL},
    {"timers", "N=1000 T=1000", build_timers, NULL},
    {"one-costly", "N=1001 T=2000 C=1 W=10000", build_jobs, NULL},
    {"changing-cost", "N=64 T=2000 C=64 W=500 P=250", build_jobs, NULL},
    {"uneven-islands", "N=256 A=256 T=10000 C=64 W=50", build_clocks, NULL},
    {"mostly-idle", "N=1000000 A=10 T=500000", build_clocks, NULL},
    {"stepping", "N=100 A=100 T=10000", build_clocks, step_by_step},
    {"tiny-sims", "M=1000 N=4 A=4 T=10", NULL, run_tiny_simulations},
    {0},
};
