/* A thousand satellites that route packets. These two print the same:
 *
 *     constellation --fingerprint
 *     mpirun -n 4 constellation --fingerprint --mpi
 */
#include "constellation.h"

#include <inttypes.h>
#include <stdio.h>
#include <tactus/main.h>

enum { MOST_PLANES = 200, MOST_SLOTS = 200 };

typedef struct {
    int planes, slots;
    double rate;
    Satellite *satellites[MOST_PLANES][MOST_SLOTS];
} Constellation;

static void link_both_ways(Satellite *a, Way there, Satellite *b, Way back, tac_duration latency) {
    tac_set_latency(tac_connect(&a->out[there], &b->in), latency);
    tac_set_latency(tac_connect(&b->out[back], &a->in), latency);
}

static void link_neighbours(Constellation *self, int plane, int slot) {
    Satellite *satellite = self->satellites[plane][slot];
    Satellite *ahead = self->satellites[plane][(slot + 1) % self->slots];
    Satellite *east = self->satellites[(plane + 1) % self->planes][slot];
    link_both_ways(satellite, AHEAD, ahead, BEHIND, TAC_US(3600));
    link_both_ways(satellite, EAST, east, WEST, TAC_US(4700));
}

TAC_BENCH(Constellation) {
    if (self->planes < GATEWAYS || self->planes > MOST_PLANES || self->slots < 1 ||
        self->slots > MOST_SLOTS || !(self->rate > 0)) {
        tac_fail(sim, "planes is from %d to %d, slots from 1 to %d, and rate above 0", GATEWAYS,
                 MOST_PLANES, MOST_SLOTS);
        return;
    }
    Place grid = {self->planes, self->slots};
    for (int plane = 0; plane < self->planes; plane++) {
        for (int slot = 0; slot < self->slots; slot++) {
            self->satellites[plane][slot] =
                tac_add(sim, Satellite, TAC_INDEXED(TAC_INDEXED("sat", plane), slot),
                        .place = {plane, slot}, .grid = grid, .rate = self->rate);
        }
    }
    for (int plane = 0; plane < self->planes; plane++)
        for (int slot = 0; slot < self->slots; slot++)
            link_neighbours(self, plane, slot);
    for (unsigned i = 0; i < GATEWAYS; i++) {
        Place place = gateway_place(grid, i);
        Gateway *gateway = tac_add(sim, Gateway, TAC_INDEXED("gateway", i));
        Satellite *overhead = self->satellites[place.plane][place.slot];
        tac_set_latency(tac_connect(&overhead->out[DOWN], &gateway->in), TAC_MS(4));
    }
}

TAC_SUMMARY(Constellation) {
    uint64_t carried = 0;
    uint64_t dropped = 0;
    for (int plane = 0; plane < self->planes; plane++) {
        for (int slot = 0; slot < self->slots; slot++) {
            carried += self->satellites[plane][slot]->carried;
            dropped += self->satellites[plane][slot]->dropped;
        }
    }
    printf("%d satellites made %" PRIu64 " transmissions, and dropped %" PRIu64 " packets\n",
           self->planes * self->slots, carried, dropped);
}

TAC_PROGRAM(Constellation,
            TAC_PARAMETERS((planes, 25, "Orbital planes"), (slots, 40, "Satellites in each plane"),
                           (rate, 10.0, "Packets that come up to each satellite in a second")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Constellation, .about = "Satellites that route packets.",
                    .until = TAC_SECONDS(10));
}
