/* A network on a chip: a square mesh of routers with dimension-order routing and credits, under
 * uniform random traffic. Every link has latency, so each router is an island. An op is a hop. */
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

enum { EAST, WEST, NORTH, SOUTH, LOCAL, WAYS, SIDES = LOCAL, DEPTH = 8 };

/* In twelve hundredths of a nanosecond, which the bench counts as nanoseconds. */
#define CORE_CYCLE TAC_NS(500)
#define MEMORY_CYCLE TAC_NS(750)
#define PACKET_TIME TAC_NS(1536)
#define WIRE_TIME TAC_NS(1000)

typedef struct {
    tac_time born;
    int32_t target, hops;
} Packet;

typedef struct {
    Packet packets[DEPTH];
    unsigned first, count;
} Buffer;

typedef struct {
    TAC_INPUT(Packet) in[SIDES];
    TAC_OUTPUT(Packet) out[SIDES];
    TAC_INPUT(void) credit_in[SIDES];
    TAC_OUTPUT(void) credit_out[SIDES];
    TAC_INPUT(void) inject;
    TAC_INPUT(unsigned) way_free;
    int x, y, side;
    unsigned credits[WAYS], last_served[WAYS];
    bool is_busy[WAYS];
    Buffer buffers[WAYS];
    double chance; /* of a new packet in a cycle */
    tac_time end;
    uint64_t hops;
    tac_tally latency;
    Tally tally;
} Router;

/* A target is its row and its column, a byte each. */
static unsigned way_for(const Router *self, const Buffer *buffer) {
    int target = buffer->packets[buffer->first].target;
    int x = target % 256;
    int y = target / 256;
    if (x != self->x)
        return x > self->x ? EAST : WEST;
    return y == self->y ? LOCAL : y > self->y ? NORTH : SOUTH;
}

static void transmit(Router *self, unsigned way, Packet packet) {
    self->is_busy[way] = true;
    if (way == LOCAL) {
        tac_time edge = (tac_now(self) / MEMORY_CYCLE + 1) * MEMORY_CYCLE;
        self->hops += (uint64_t)packet.hops;
        tac_tally_add(&self->latency, (double)(edge - packet.born));
        tally_add(&self->tally, (uint64_t)(edge - packet.born));
        tac_schedule(&self->way_free, tac_at(edge), way);
        return;
    }
    packet.hops++;
    self->credits[way]--;
    tac_send(&self->out[way], packet);
    tac_schedule(&self->way_free, tac_after(PACKET_TIME), way);
}

/* Gives a free way to the buffers in turn. */
static void arbitrate(Router *self, unsigned way) {
    if (self->is_busy[way] || !self->credits[way])
        return;
    for (unsigned step = 1; step <= WAYS; step++) {
        unsigned from = (self->last_served[way] + step) % WAYS;
        Buffer *buffer = &self->buffers[from];
        if (!buffer->count || way_for(self, buffer) != way)
            continue;
        self->last_served[way] = from;
        if (from != LOCAL)
            tac_send(&self->credit_out[from]);
        transmit(self, way, buffer->packets[buffer->first]);
        buffer->first = (buffer->first + 1) % DEPTH;
        if (--buffer->count)
            arbitrate(self, way_for(self, buffer));
        return;
    }
}

static void admit(Router *self, Buffer *buffer, Packet packet) {
    buffer->packets[(buffer->first + buffer->count) % DEPTH] = packet;
    if (buffer->count++ == 0)
        arbitrate(self, way_for(self, buffer));
}

static void plan_injection(Router *self) {
    tac_time time = tac_now(self) + CORE_CYCLE * tac_geometric(self, self->chance);
    if (time < self->end)
        tac_schedule(&self->inject, tac_at(time));
}

TAC_INIT(Router) {
    plan_injection(self);
}

TAC_HANDLER(Router, inject) {
    plan_injection(self);
    if (self->buffers[LOCAL].count == DEPTH)
        return;
    int target = (int)tac_uniform_int(self, 0, self->side * self->side - 1);
    admit(self, &self->buffers[LOCAL],
          (Packet){tac_now(self), .target = target / self->side * 256 + target % self->side});
}

TAC_ARRAY_HANDLER(Router, in, size_t side, Packet packet) {
    if (self->buffers[side].count == DEPTH)
        tac_fail(self, "a packet came with no credit");
    else
        admit(self, &self->buffers[side], packet);
}

TAC_ARRAY_HANDLER(Router, credit_in, size_t side) {
    self->credits[side]++;
    arbitrate(self, (unsigned)side);
}

TAC_HANDLER(Router, way_free, unsigned way) {
    self->is_busy[way] = false;
    arbitrate(self, way);
}

TAC_MODEL(Router, TAC_PORTS(in, out, credit_in, credit_out, inject, way_free));

static void link_routers(Router *from, unsigned side, Router *to) {
    unsigned opposite = side ^ 1;
    tac_set_latency(tac_connect(&from->out[side], &to->in[opposite]), PACKET_TIME + WIRE_TIME);
    tac_set_latency(tac_connect(&to->credit_out[opposite], &from->credit_in[side]), WIRE_TIME);
}

/* K routers a side offer P percent of what a link can carry, for T packet times. */
static void build_noc(Trial *trial) {
    int side = (int)PARAMETER(trial, 'K');
    size_t count = (size_t)side * (size_t)side;
    Router **mesh = allocate(count, sizeof(Router *));
    for (size_t i = 0; i < count; i++) {
        mesh[i] = require(tac_add(trial->sim, Router, TAC_INDEXED("router", i), .x = (int)i % side,
                                  .y = (int)i / side, .side = side,
                                  .credits = {DEPTH, DEPTH, DEPTH, DEPTH, 1},
                                  .chance = (double)PARAMETER(trial, 'P') / 100 *
                                            (double)CORE_CYCLE / (double)PACKET_TIME,
                                  .end = (tac_time)PARAMETER(trial, 'T') * PACKET_TIME));
        enrol(trial, &mesh[i]->tally);
    }
    for (Router **at = mesh; at != mesh + count; at++) {
        if ((*at)->x + 1 < side)
            link_routers(*at, EAST, at[1]);
        if ((*at)->x > 0)
            link_routers(*at, WEST, at[-1]);
        if ((*at)->y + 1 < side)
            link_routers(*at, NORTH, at[side]);
        if ((*at)->y > 0)
            link_routers(*at, SOUTH, at[-side]);
    }
    free(mesh);
}

static tac_status run_noc(Trial *trial) {
    tac_status status = tac_run(trial->sim);
    double packets = 0;
    double waited = 0;
    for (size_t i = 0; i < trial->tally_count; i++) {
        const Router *router = tac_find(trial->sim, Router, TAC_INDEXED("router", i));
        trial->ops += router->hops;
        packets += (double)router->latency.count;
        waited += (double)router->latency.count * router->latency.mean;
    }
    snprintf(trial->extra, sizeof trial->extra, " mean_time=%.1f", waited / packets);
    return status;
}

const Workload noc_workloads[] = {
    {"noc", "K=8 P=30 T=10000", build_noc, run_noc},
    {"noc-light", "K=8 P=5 T=60000", build_noc, run_noc},
    {0},
};
