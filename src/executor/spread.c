#include "executor/spread.h"

#include "executor/islands.h"
#include "executor/shard.h"
#include "model/ranks.h"

#include <stdlib.h>

/* An island's weight is a guess: mostly its share of the events, and a little of the models. */
#define WEIGHT_OF_EVENTS 0.75

/* A shard with more of the weight than this leaves too little to the others. */
#define MOST_WEIGHT 0.8

bool tac__spread_init(tac__spread *spread, tac_sim *sim, unsigned count) {
    *spread = (tac__spread){
        .shards = calloc(count, sizeof(tac__shard *)), .count = count, .lookahead = TAC_TIME_MAX};
    bool fits = spread->shards != NULL;
    for (unsigned i = 0; fits && i < count; i++) {
        spread->shards[i] = tac__shard_new(sim, i, count);
        fits = spread->shards[i] != NULL;
    }
    if (!fits)
        tac__spread_free(spread);
    return fits;
}

void tac__spread_free(tac__spread *spread) {
    for (unsigned i = 0; spread->shards && i < spread->count && spread->shards[i]; i++)
        tac__shard_free(spread->shards[i], spread->count);
    free(spread->shards);
    free(spread->homes);
    *spread = (tac__spread){0};
}

static void visit_events(tac_sim *sim, bool (*visit)(tac__entry *entry, void *context),
                         void *context) {
    for (unsigned i = 0; i < sim->spread.count; i++)
        tac__radix_filter(&sim->spread.shards[i]->queue, visit, context);
}

static const tac__model *receiver_in(const tac__entry *entry) {
    return ((const tac__port *)entry->tag.pointer)->model;
}

/* Planning. */

static bool count_event(tac__entry *entry, void *counts) {
    ((double *)counts)[receiver_in(entry)->island]++;
    return true;
}

static void weigh(tac_sim *sim, tac__island_graph *islands) {
    const tac__bench *bench = &sim->bench;
    double events = 0;
    visit_events(sim, count_event, islands->weights);
    for (size_t i = 0; i < islands->count; i++)
        events += islands->weights[i];
    for (size_t i = 0; events > 0 && i < islands->count; i++)
        islands->weights[i] *= WEIGHT_OF_EVENTS / events;
    double of_models = events > 0 ? 1 - WEIGHT_OF_EVENTS : 1;
    size_t models = 0;
    for (size_t i = 0; i < bench->models.count; i++)
        if (tac__is_here(bench, i))
            models++;
    for (size_t i = 0; i < bench->models.count; i++)
        if (tac__is_here(bench, i))
            islands->weights[bench->models.items[i]->island] += of_models / (double)models;
}

/* Islands that may stop the run are left in shard 0, which the others never overtake. */
static double set_stoppers_apart(const tac__bench *bench, tac__island_graph *islands) {
    double weight = 0;
    for (size_t i = 0; i < bench->models.count; i++) {
        const tac__model *model = bench->models.items[i];
        if (tac__is_here(bench, i) && (model->class_->kinds & TAC_PORT_STOPPER)) {
            weight += islands->weights[model->island];
            islands->weights[model->island] = 0;
        }
    }
    return weight;
}

static bool is_fair(const tac__spread *spread, const tac__island_graph *islands,
                    double leader_weight) {
    double weights[TAC_THREADS_MAX + 1] = {leader_weight};
    for (size_t i = 0; i < islands->count; i++)
        weights[spread->homes[i]] += islands->weights[i];
    for (unsigned i = 0; i < spread->count; i++)
        if (weights[i] > MOST_WEIGHT)
            return false;
    return true;
}

static bool plan(tac_sim *sim, tac__island_graph *islands, unsigned parts, tac__spread *spread) {
    parts = (unsigned)TAC__MIN(parts, islands->count);
    if (parts <= 1)
        return tac__spread_init(spread, sim, 1);
    weigh(sim, islands);
    double leader_weight = set_stoppers_apart(&sim->bench, islands);
    unsigned leaders = leader_weight > 0 ? 1 : 0;
    if (!tac__spread_init(spread, sim, leaders + parts))
        return false;
    spread->has_leader = leaders > 0;
    spread->homes = calloc(islands->count, sizeof *spread->homes);
    if (!spread->homes || !tac__island_graph_deal(islands, parts, leaders, spread->homes))
        return false;
    spread->lookahead = tac__island_graph_lookahead(islands, spread->homes);
    return sim->config.always_share || is_fair(spread, islands, leader_weight);
}

/* Moving. Entries are copied first, so that running out of memory loses nothing. */

typedef struct {
    const tac__spread *to;
    bool fits;
} event_copying;

static tac__shard *home_of(const tac__spread *spread, uint32_t island) {
    return spread->shards[spread->homes ? spread->homes[island] : 0];
}

static bool copy_event(tac__entry *entry, void *context) {
    event_copying *copying = context;
    tac__shard *home = home_of(copying->to, receiver_in(entry)->island);
    copying->fits = copying->fits && tac__radix_push(&home->queue, *entry);
    return true;
}

static bool copy_events(tac_sim *sim, const tac__spread *to) {
    event_copying copying = {to, .fits = true};
    visit_events(sim, copy_event, &copying);
    return copying.fits;
}

/* Leaves the old spread in `*spread`. */
static void move_in(tac_sim *sim, const tac__island_graph *islands, tac__spread *spread) {
    tac__bench *bench = &sim->bench;
    for (size_t i = 0; i < bench->models.count; i++)
        if (tac__is_here(bench, i))
            bench->models.items[i]->outbox =
                &home_of(spread, bench->models.items[i]->island)->outbox.front;
    for (size_t i = 0; i < islands->edges.count; i++) {
        const tac__island_edge *edge = &islands->edges.items[i];
        edge->link->hop.shard = (uint16_t)home_of(spread, edge->to)->outbox.shard;
    }
    bench->first_outbox = &spread->shards[0]->outbox;
    tac__spread old = sim->spread;
    sim->spread = *spread;
    *spread = old;
}

/* With one shard, no link's `shard` is read, so they need not be set. */
void tac__spread_exchange(tac_sim *sim, tac__spread *single) {
    move_in(sim, &(tac__island_graph){0}, single);
    sim->balance = (tac__balance){.retry_at = UINT64_MAX};
}

bool tac__respread(tac_sim *sim, unsigned parts) {
    if (sim->usage.islands < 2)
        return false;
    tac__island_graph islands;
    tac__spread spread = {0};
    bool is_done = tac__island_graph_init(&islands, &sim->bench, sim->usage.islands) &&
                   plan(sim, &islands, parts, &spread) && copy_events(sim, &spread);
    if (is_done)
        move_in(sim, &islands, &spread);
    tac__spread_free(&spread);
    tac__island_graph_free(&islands);
    return is_done;
}
