/* Keeps packets until it hears the station's carrier. When it is full, the oldest make way. */
#include "satellite.h"

#define PACKETS_A_SECOND 3.0
#define TRANSMITTING_POWER 12.0

static Packet take_oldest(Radio *self) {
    Packet packet = self->packets[self->oldest];
    self->oldest = (self->oldest + 1) % RADIO_CAPACITY;
    self->count--;
    return packet;
}

TAC_HANDLER(Radio, store, Packet packet) {
    if (self->count == RADIO_CAPACITY)
        take_oldest(self);
    self->packets[(self->oldest + self->count++) % RADIO_CAPACITY] = packet;
}

TAC_HANDLER(Radio, carrier, bool is_heard) {
    if (is_heard)
        tac_arm(&self->transmit, tac_every_hz(PACKETS_A_SECOND));
    else
        tac_disarm(&self->transmit);
    tac_send(&self->load, is_heard ? TRANSMITTING_POWER : 0);
}

TAC_HANDLER(Radio, transmit) {
    if (self->count > 0)
        tac_send(&self->downlink, take_oldest(self));
}

TAC_ANSWER(Radio, status) {
    return (Reading){BACKLOG, self->count};
}

TAC_MODEL(Radio, TAC_PORTS(store, carrier, transmit, downlink, load, status),
          TAC_STATE(packets, oldest, count));
