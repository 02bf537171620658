/* Damage to the checkpoint of stations or machine parts that are busy. */
#include "changes.h"
#include "parts/plants.h"

#include <tactus/can.h>
#include <tactus/serial.h>

TAC_QUEUEING(Post, tac_nothing);

static void add_stations(tac_sim *sim) {
    static const double crews[] = {2, 0, 1};
    const tac_distribution often = TAC_DISTRIBUTION(EXPONENTIAL, 1e-3);
    const tac_distribution seldom = TAC_DISTRIBUTION(EXPONENTIAL, 4e-3);
    PostSource *in = tac_add(sim, PostSource, "in", .gap = often);
    PostRouter *fork = tac_add(sim, PostRouter, "fork", .ways = 2, .to_shortest = true);
    PostServers *ways[] = {tac_add(sim, PostServers, "lathes", .count = 2, .service = seldom,
                                   .capacity = 4, .shifts = TAC_TIMETABLE(TAC_MS(4), crews),
                                   .uptime = seldom, .repair = often, .discipline = TAC_PREEMPTIVE),
                           tac_add(sim, PostServers, "oven", .batch_min = 2, .batch_max = 3,
                                   .service = seldom, .patience = seldom, .percentiles = true)};
    PostServers *packer = tac_add(sim, PostServers, "packer", .capacity = 1, .service = seldom);
    tac_connect(&in->out, &fork->in);
    for (size_t i = 0; i < 2; i++) {
        tac_connect(&fork->out[i], &ways[i]->in);
        tac_connect(&ways[i]->load, &fork->load[i]);
        tac_connect_blocking(ways[i], packer);
    }
}

static void add_machines(tac_sim *sim) {
    tac_can_bus *bus = tac_add(sim, tac_can_bus, "can", .nodes = 2, .bit_rate = 5e4,
                               .bit_error_rate = 1e-2, .queue_size = 2);
    tac_uart *uart = tac_add(sim, tac_uart, "uart", .baud = 9600, .fifo_size = 4);
    tac_link *link = tac_add(sim, tac_link, "link", .bit_rate = 4e3, .capacity = 2);
    Ball *ball = tac_add(sim, Ball, "ball", .flight.value.speed = -80);
    tac_connect(&uart->tx, &link->in);
    tac_connect(&link->out, &uart->rx);
    tac_schedule(&uart->write, tac_every(TAC_MS(2)), tac_bytes_of(sim, "ab", 2));
    tac_schedule(&ball->kick, tac_every(TAC_MS(3)), 1);
    for (size_t i = 0; i < 2; i++)
        tac_schedule(&bus->send[i], tac_every(TAC_MS(2)), (tac_can_frame){.id = 5, .size = 1});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = 1, .max_rounds = 1000});
    (size % 3 ? add_machines : add_stations)(sim);
    tac_run_until(sim, TAC_MS(13));
    restore_changed(sim, data, size, 30);
    return 0;
}
