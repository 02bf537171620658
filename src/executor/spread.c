/* Dealing islands to shards, and moving their events there. */
#include "executor/shard.h"
#include "model/islands.h"

#include <stdlib.h>

/* An island's weight is a guess: mostly its share of the events, and a little of the models. */
#define WEIGHT_OF_EVENTS 0.75

/* A shard with more of the weight than this leaves too little to the others. */
#define MOST_WEIGHT 0.8

bool tac__spread_init(tac__spread *spread, tac__executor *self, unsigned count) {
    *spread = (tac__spread){.shards = calloc(count, sizeof(tac__shard *)),
                            .count = count,
                            .rule.lookahead = TAC_TIME_MAX};
    bool fits = spread->shards != NULL;
    for (unsigned i = 0; fits && i < count; i++) {
        spread->shards[i] = tac__shard_new(self, i, count);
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

tac__outbox *tac__sim_outbox(const tac_sim *sim, unsigned index) {
    const tac__spread *spread = &tac__executor_of(sim)->spread;
    return index < spread->count ? &spread->shards[index]->outbox : NULL;
}

size_t tac__sim_pending_count(const tac_sim *sim) {
    size_t count = 0;
    for (unsigned i = 0; tac__sim_outbox(sim, i); i++)
        count += tac__sim_outbox(sim, i)->queue->count;
    return count;
}

void tac__sim_visit_pending(tac_sim *sim, bool (*visit)(tac__entry *entry, void *context),
                            void *context) {
    for (unsigned i = 0; tac__sim_outbox(sim, i); i++)
        tac__radix_filter(tac__sim_outbox(sim, i)->queue, visit, context);
}

static const tac__model *receiver_in(const tac__entry *entry) {
    return ((const tac__port *)entry->tag.pointer)->model;
}

/* Planning. */

static bool count_event(tac__entry *entry, void *counts) {
    ((double *)counts)[receiver_in(entry)->island]++;
    return true;
}

static void weigh(tac__executor *self, tac__island_graph *islands) {
    double events = 0;
    tac__sim_visit_pending(&self->sim, count_event, islands->weights);
    for (size_t i = 0; i < islands->count; i++)
        events += islands->weights[i];
    for (size_t i = 0; events > 0 && i < islands->count; i++)
        islands->weights[i] *= WEIGHT_OF_EVENTS / events;
    double of_models = events > 0 ? 1 - WEIGHT_OF_EVENTS : 1;
    for (size_t i = 0; i < self->models.count; i++)
        islands->weights[self->models.items[i]->island] += of_models / (double)self->models.count;
}

/* Islands that may stop the run are left in shard 0, which the others never overtake. */
static double set_stoppers_apart(tac__models models, tac__island_graph *islands) {
    double weight = 0;
    for (size_t i = 0; i < models.count; i++) {
        const tac__model *model = models.items[i];
        if (model->class_->kinds & TAC_PORT_STOPPER) {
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

static bool plan(tac__executor *self, tac__island_graph *islands, unsigned parts,
                 tac__spread *spread) {
    parts = (unsigned)TAC__MIN(parts, islands->count);
    if (parts <= 1)
        return tac__spread_init(spread, self, 1);
    weigh(self, islands);
    double leader_weight = set_stoppers_apart(self->models, islands);
    unsigned leaders = leader_weight > 0 ? 1 : 0;
    if (!tac__spread_init(spread, self, leaders + parts))
        return false;
    spread->rule.has_leader = leaders > 0;
    spread->homes = calloc(islands->count, sizeof *spread->homes);
    if (!spread->homes || !tac__island_graph_deal(islands, parts, leaders, spread->homes))
        return false;
    spread->rule.lookahead = tac__island_graph_lookahead(islands, spread->homes);
    return self->sim.config.always_share || is_fair(spread, islands, leader_weight);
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

static bool copy_events(tac__executor *self, const tac__spread *to) {
    event_copying copying = {to, .fits = true};
    tac__sim_visit_pending(&self->sim, copy_event, &copying);
    return copying.fits;
}

/* Leaves the old spread in `*spread`. */
static void move_in(tac__executor *self, const tac__island_graph *islands, tac__spread *spread) {
    for (size_t i = 0; i < self->models.count; i++)
        self->models.items[i]->outbox =
            &home_of(spread, self->models.items[i]->island)->outbox.front;
    for (size_t i = 0; i < islands->edges.count; i++) {
        const tac__island_edge *edge = &islands->edges.items[i];
        edge->link->hop.shard = (uint16_t)home_of(spread, edge->to)->outbox.shard;
    }
    self->sim.bench.first_outbox = &spread->shards[0]->outbox;
    tac__spread old = self->spread;
    self->spread = *spread;
    *spread = old;
}

bool tac__respread(tac__executor *self, unsigned parts) {
    size_t count = self->usage.islands;
    if (count < 2)
        return false;
    tac__island_graph islands = {.count = count, .weights = calloc(count, sizeof(double))};
    tac__spread spread = {0};
    bool is_done = islands.weights && tac__island_graph_list(&islands, self->models) &&
                   plan(self, &islands, parts, &spread) && copy_events(self, &spread);
    if (is_done)
        move_in(self, &islands, &spread);
    tac__spread_free(&spread);
    free(islands.weights);
    tac__vector_free(NULL, &islands.edges);
    return is_done;
}

bool tac__sim_keep_only(tac_sim *sim, tac__models models) {
    tac__executor_of(sim)->models = models;
    return tac__respread(tac__executor_of(sim), 1);
}

/* Drafts. One has a single shard, and then no link's `shard` is read, so they need not be set. */

tac__outbox *tac__sim_open_draft(tac_sim *sim) {
    tac__executor *self = tac__executor_of(sim);
    return tac__spread_init(&self->draft, self, 1) ? &self->draft.shards[0]->outbox : NULL;
}

void tac__sim_accept_draft(tac_sim *sim, tac_time time) {
    tac__executor *self = tac__executor_of(sim);
    move_in(self, &(tac__island_graph){0}, &self->draft);
    tac__sim_set_time(sim, time);
    sim->restores++;
    self->balance = (tac__balance){.retry_at = UINT64_MAX};
    tac__balance_start(self);
}

void tac__sim_close_draft(tac_sim *sim, bool (*discard)(tac__entry *entry, void *outbox)) {
    tac__spread *draft = &tac__executor_of(sim)->draft;
    for (unsigned i = 0; i < draft->count; i++)
        tac__radix_filter(&draft->shards[i]->queue, discard, &draft->shards[i]->outbox);
    tac__spread_free(draft);
}
