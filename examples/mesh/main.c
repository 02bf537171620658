/* Compiled with -DTAC_RESOLUTION=TAC_PICOSECOND. To see the mesh saturate:
 *
 *     mesh --set load=0.3
 *     mesh --set load=0.5
 */
#include "mesh.h"

#include <inttypes.h>
#include <stdio.h>
#include <tactus/main.h>

enum { LARGEST = 64 };

typedef struct {
    int16_t size;
    double load;
    Router *routers[LARGEST][LARGEST];
} Mesh;

static void link_one_way(Router *from, Side there, Router *to, Side back) {
    tac_set_latency(tac_connect(&from->out[there], &to->in[back]), TIME_TO_SEND + WIRE_DELAY);
    tac_set_latency(tac_connect(&to->credit_out[back], &from->credit_in[there]), WIRE_DELAY);
}

static void link_both_ways(Router *a, Side of_a, Router *b, Side of_b) {
    link_one_way(a, of_a, b, of_b);
    link_one_way(b, of_b, a, of_a);
}

TAC_BENCH(Mesh) {
    if (self->size < 2 || self->size > LARGEST || !(self->load > 0 && self->load <= 1)) {
        tac_fail(sim, "size is from 2 to %d, and load above 0 and at most 1", LARGEST);
        return;
    }
    double chance = self->load / (tac_to_seconds(TIME_TO_SEND) * CORE_HZ); /* in each cycle */
    for (int16_t y = 0; y < self->size; y++) {
        for (int16_t x = 0; x < self->size; x++) {
            Router *router =
                tac_add(sim, Router, TAC_INDEXED(TAC_INDEXED("router", x), y), .place = {x, y},
                        .size = self->size, .gap = TAC_DISTRIBUTION(GEOMETRIC, chance));
            self->routers[x][y] = router;
            if (x > 0)
                link_both_ways(router, WEST, self->routers[x - 1][y], EAST);
            if (y > 0)
                link_both_ways(router, SOUTH, self->routers[x][y - 1], NORTH);
        }
    }
}

/* Below saturation, a packet makes 2(k² − 1)/3k hops in a mesh of size k, and if k is even the
 * links across the middle carry k/4 times the load. */
TAC_SUMMARY(Mesh) {
    uint64_t refused = 0;
    double delivered = 0;
    double hops = 0;
    double latency = 0;
    double crossings = 0;
    int middle = self->size / 2 - 1;
    for (int y = 0; y < self->size; y++) {
        crossings += self->routers[middle][y]->sent[EAST];
        for (int x = 0; x < self->size; x++) {
            const Router *router = self->routers[x][y];
            refused += router->refused;
            delivered += router->sent[LOCAL];
            hops += router->sent[LOCAL] * router->hops.mean;
            latency += router->sent[LOCAL] * router->latency.mean;
        }
    }
    printf("%.0f packets delivered, and %" PRIu64 " refused\n", delivered, refused);
    if (delivered == 0)
        return;
    printf("%.2f hops and %.2f ns a packet\n", hops / delivered, 1e9 * latency / delivered);
    printf("the middle links were busy %.3f of the time\n",
           crossings / self->size * tac_to_seconds(TIME_TO_SEND) / tac_to_seconds(tac_now(sim)));
}

TAC_PROGRAM(Mesh, TAC_PARAMETERS((size, 8, "Routers along each side"),
                                 (load, 0.3, "What each core offers, as a share of one link")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Mesh, .about = "A network on a chip, in picoseconds.",
                    .until = TAC_US(20));
}
