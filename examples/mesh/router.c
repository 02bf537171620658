#include "mesh.h"

/* First east or west, and then north or south, which cannot deadlock. */
static Side way_to(const Router *self, Place to) {
    if (to.x != self->place.x)
        return to.x > self->place.x ? EAST : WEST;
    if (to.y != self->place.y)
        return to.y > self->place.y ? NORTH : SOUTH;
    return LOCAL;
}

/* The output that the first packet of an input waits for, or SIDES if there is none. */
static Side wanted_by(const Router *self, size_t input) {
    const Buffer *buffer = &self->buffers[input];
    return buffer->count ? way_to(self, buffer->packets[buffer->first].to) : SIDES;
}

static Packet take(Router *self, size_t input) {
    Buffer *buffer = &self->buffers[input];
    Packet packet = buffer->packets[buffer->first];
    buffer->first = (buffer->first + 1) % DEPTH;
    buffer->count--;
    if (input != LOCAL)
        tac_send(&self->credit_out[input]);
    return packet;
}

/* The memory takes a packet on the next edge of its clock. */
static void deliver(Router *self, Packet packet) {
    tac_time edge = (tac_now(self) / MEMORY_CYCLE + 1) * MEMORY_CYCLE;
    tac_tally_add(&self->hops, packet.hops);
    tac_tally_add(&self->latency, tac_to_seconds(edge - packet.created));
    tac_schedule(&self->free[LOCAL], tac_at(edge));
}

static void forward(Router *self, size_t output, Packet packet) {
    packet.hops++;
    self->in_flight[output]++;
    tac_send(&self->out[output], packet);
    tac_schedule(&self->free[output], tac_after(TIME_TO_SEND));
}

/* Gives an output to the next input in turn that wants it. Returns the output that the packet
 * behind wants, or SIDES. */
static Side grant(Router *self, size_t output) {
    if (self->is_busy[output] || self->in_flight[output] == DEPTH)
        return SIDES;
    for (unsigned i = 1; i <= SIDES; i++) {
        unsigned input = (self->last_served[output] + i) % SIDES;
        if (wanted_by(self, input) != output)
            continue;
        self->last_served[output] = input;
        self->is_busy[output] = true;
        self->sent[output]++;
        if (output == LOCAL)
            deliver(self, take(self, input));
        else
            forward(self, output, take(self, input));
        return wanted_by(self, input);
    }
    return SIDES;
}

static void arbitrate(Router *self, size_t output) {
    while (output != SIDES)
        output = grant(self, output);
}

static void admit(Router *self, size_t input, Packet packet) {
    Buffer *buffer = &self->buffers[input];
    buffer->packets[(buffer->first + buffer->count++) % DEPTH] = packet;
    arbitrate(self, way_to(self, packet.to));
}

/* A cycle is no whole number of picoseconds, so each edge is worked out from the start. */
static void await_packet(Router *self) {
    self->cycle += tac_draw(self, self->gap);
    tac_schedule(&self->create, tac_at(TAC_SECONDS(self->cycle / CORE_HZ)));
}

static int16_t any_coordinate(Router *self) {
    return tac_uniform_int(self, 0, self->size - 1) & INT16_MAX;
}

TAC_INIT(Router) {
    await_packet(self);
}

TAC_HANDLER(Router, create) {
    await_packet(self);
    if (self->buffers[LOCAL].count == DEPTH) {
        self->refused++;
        return;
    }
    self->created++;
    Packet packet = {.created = tac_now(self)};
    packet.to.x = any_coordinate(self);
    packet.to.y = any_coordinate(self);
    admit(self, LOCAL, packet);
}

TAC_ARRAY_HANDLER(Router, in, size_t input, Packet packet) {
    if (self->buffers[input].count == DEPTH)
        tac_fail(self, "a packet came with no credit");
    else
        admit(self, input, packet);
}

TAC_ARRAY_HANDLER(Router, credit_in, size_t output) {
    self->in_flight[output]--;
    arbitrate(self, output);
}

TAC_ARRAY_HANDLER(Router, free, size_t output) {
    self->is_busy[output] = false;
    arbitrate(self, output);
}

TAC_MODEL(Router, TAC_PORTS(in, out, credit_in, credit_out, free, create),
          TAC_STATE((buffers, Buffer), in_flight, last_served, is_busy, cycle, created, refused,
                    sent, hops, latency),
          TAC_FIXED(place, size, gap));
