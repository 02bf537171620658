#include "constellation.h"

#define TIME_TO_TRANSMIT TAC_US(250)
#define LONGEST_WAIT TAC_MS(20)

Place gateway_place(Place grid, int64_t gateway) {
    return (Place){gateway * grid.plane / GATEWAYS, gateway * grid.slot / GATEWAYS};
}

static bool is_shorter_forwards(int64_t from, int64_t to, int64_t around) {
    return (to - from + around) % around <= around / 2;
}

/* First across the planes, then along one. */
static Way way_to(const Satellite *self, Place to) {
    if (to.plane != self->place.plane)
        return is_shorter_forwards(self->place.plane, to.plane, self->grid.plane) ? EAST : WEST;
    if (to.slot != self->place.slot)
        return is_shorter_forwards(self->place.slot, to.slot, self->grid.slot) ? AHEAD : BEHIND;
    return DOWN;
}

static void route(Satellite *self, Packet packet) {
    Way way = way_to(self, packet.to);
    tac_time now = tac_now(self);
    tac_duration wait = self->free_at[way] > now ? self->free_at[way] - now : 0;
    if (wait > LONGEST_WAIT) {
        self->dropped++;
        tac_log(self, TAC_LOG_INFO, "dropped a packet from %s", tac_bytes_text(packet.text));
        return;
    }
    self->carried++;
    packet.hops++;
    self->free_at[way] = now + wait + TIME_TO_TRANSMIT;
    tac_send_after(&self->out[way], wait + TIME_TO_TRANSMIT, packet);
}

static void await_user(Satellite *self) {
    tac_schedule(&self->user, tac_after(TAC_SECONDS(tac_exponential(self, 1 / self->rate))));
}

TAC_INIT(Satellite) {
    await_user(self);
}

TAC_HANDLER(Satellite, user) {
    route(self, (Packet){.to = gateway_place(self->grid, tac_uniform_int(self, 0, GATEWAYS - 1)),
                         .sent = tac_now(self),
                         .text = tac_bytes_printf(self, "%s", tac_path(self))});
    await_user(self);
}

TAC_HANDLER(Satellite, in, Packet packet) {
    route(self, packet);
}

TAC_MODEL(Satellite, TAC_PORTS(in, user, out), TAC_STATE((free_at, tac_time), carried, dropped),
          TAC_FIXED(place, grid, rate));

TAC_HANDLER(Gateway, in, Packet packet) {
    tac_tally_add(&self->delay_ms, 1000 * tac_to_seconds(tac_now(self) - packet.sent));
    tac_tally_add(&self->hops, packet.hops);
}

TAC_MODEL(Gateway, TAC_PORTS(in), TAC_STATE(delay_ms, hops));
