/* Leaving a rank with its own part of a bench that it has built whole. */
#include "base/error.h"
#include "model/event.h"
#include "model/islands.h"
#include "model/keyring.h"
#include "model/wire.h"
#include "mpi/compare.h"
#include "mpi/partition.h"

#include <stdlib.h>

/* Choosing a rank for each island. Every rank works it out, and comes to the same. */

/* What an island has for a home until it is dealt. */
enum { UNPLACED = TAC_RANKS_MAX, WITH_STOPPER };

static tac_status refuse_whole(const tac__bench *bench, tac_error *error) {
    for (tac__wire_cursor at = tac__wires_of(tac__all_models(bench), TAC__OUTPUTS | TAC__REQUESTS);
         tac__next_wire(&at);)
        if (tac__wire_joins(at.wire) && at.wire.to->model != at.from->port.model)
            return tac__error_set(
                error, TAC_ERR_PORT,
                "cannot split the bench among ranks: all its %zu models are joined by "
                "queries or by connections with no latency, such as from %s to %s",
                bench->models.count, tac__path_of(&at.from->port).text,
                tac__path_of(tac__receiver_of(at.wire)).text);
    return tac__error_set(error, TAC_ERR_PORT,
                          "cannot split the bench among ranks: it has fewer than two models");
}

static tac_status refuse_hint(const tac__partition *self, const tac__hint *hint, tac_error *error) {
    tac__model *const *models = self->sim->bench.models.items;
    const tac__hint *earlier = self->hints.items;
    while (models[earlier->model]->island != models[hint->model]->island)
        earlier++;
    return tac__error_set(error, TAC_ERR_PORT,
                          "cannot place %s on rank %u and %s on rank %u: they are joined by "
                          "queries or by connections with no latency",
                          models[earlier->model]->path, earlier->rank, models[hint->model]->path,
                          hint->rank);
}

static tac_status follow_hints(const tac__partition *self, uint16_t *homes, tac_error *error) {
    for (size_t i = 0; i < self->hints.count; i++) {
        const tac__hint *hint = &self->hints.items[i];
        uint16_t *home = &homes[self->sim->bench.models.items[hint->model]->island];
        if (*home != UNPLACED && *home != hint->rank)
            return refuse_hint(self, hint, error);
        *home = (uint16_t)hint->rank;
    }
    return TAC_OK;
}

/* Islands that may stop the run go to rank 0, which the others never overtake. */
static tac_status place_stoppers(tac__partition *self, uint16_t *homes, tac_error *error) {
    const tac__bench *bench = &self->sim->bench;
    const tac__model *stopper = NULL;
    size_t islands = 0;
    for (size_t i = 0; i < bench->models.count; i++) {
        const tac__model *model = bench->models.items[i];
        if ((model->class_->kinds & TAC_PORT_STOPPER) && homes[model->island] != WITH_STOPPER) {
            homes[model->island] = WITH_STOPPER;
            stopper = model;
            islands++;
        }
    }
    self->rule.has_leader = stopper != NULL;
    if (!stopper || islands < tac_sim_usage(self->sim).islands)
        return TAC_OK;
    return tac__error_set(
        error, TAC_ERR_PORT,
        "cannot split the bench among ranks: islands with a tac_stopper or an FMU run on "
        "rank 0, and all its %zu islands have one, such as that of %s",
        islands, stopper->path);
}

/* No model has run yet, so an island weighs as many models as it has. */
static void weigh(const tac__partition *self, tac__island_graph *islands, uint16_t *homes) {
    const tac__bench *bench = &self->sim->bench;
    double with_stoppers = 0;
    double unplaced = 0;
    for (size_t i = 0; i < bench->models.count; i++) {
        size_t island = bench->models.items[i]->island;
        if (homes[island] == WITH_STOPPER) {
            with_stoppers++;
        } else if (homes[island] == UNPLACED) {
            islands->weights[island]++;
            unplaced++;
        }
    }
    islands->head_start = TAC__MIN(with_stoppers, unplaced / (self->mpi->size - 1));
    for (size_t i = 0; i < islands->count; i++)
        if (homes[i] == WITH_STOPPER)
            homes[i] = 0;
}

/* The edges are as many as the whole bench's connections, so they too go in the spill. */
static bool deal_the_rest(tac__partition *self, uint16_t *homes) {
    const tac__bench *bench = &self->sim->bench;
    size_t count = tac_sim_usage(self->sim).islands;
    tac__island_graph islands = {count, calloc(count, sizeof(double)),
                                 .edges.capacity = bench->connection_count};
    islands.edges.items =
        tac__arena_take(&self->model_arena, bench->connection_count * sizeof(tac__island_edge),
                        alignof(tac__island_edge));
    bool fits = islands.weights && islands.edges.items &&
                tac__island_graph_list(&islands, tac__all_models(bench));
    if (fits) {
        weigh(self, &islands, homes);
        fits = tac__island_graph_deal(&islands, self->mpi->size, 0, homes);
        self->rule.lookahead = tac__island_graph_lookahead(&islands, homes);
    }
    free(islands.weights);
    return fits;
}

/* Gives each model a rank, in `ranks`, and finds the lookahead and any leader. */
static tac_status deal(tac__partition *self, uint16_t *ranks, tac_error *error) {
    const tac__bench *bench = &self->sim->bench;
    size_t count = tac_sim_usage(self->sim).islands;
    if (count < 2)
        return refuse_whole(bench, error);
    uint16_t *homes = calloc(count, sizeof *homes);
    if (!homes)
        return tac__error_no_memory(error);
    for (size_t i = 0; i < count; i++)
        homes[i] = UNPLACED;
    if (!follow_hints(self, homes, error) && !place_stoppers(self, homes, error) &&
        !deal_the_rest(self, homes))
        tac__error_no_memory(error);
    for (size_t i = 0; !error->status && i < bench->models.count; i++)
        ranks[i] = homes[bench->models.items[i]->island];
    free(homes);
    return error->status;
}

/* Keeping only its own. */

typedef struct {
    tac__partition *self;
    const uint16_t *ranks;
    tac_error *error;
} splitter;

static void want_model(tac__spill *spill, tac__model *model) {
    tac__spill_want(spill, model, tac__model_size(model->class_));
    tac__spill_want(spill, model->path, strlen(model->path) + 1);
    tac__spill_want(spill, model->stream, sizeof *model->stream);
    if (model->keys)
        tac__spill_want(spill, model->keys, tac__keyring_size(model->keys));
    for (tac__cursor at = tac__ports_of(model, TAC__ALL_KINDS); tac__next(&at);) {
        const tac__output *output = (const tac__output *)at.port;
        tac__spill_want(spill, at.port, at.info->stride);
        if ((at.info->kind & TAC__SOURCES) && !output->direct && output->fanout)
            tac__spill_want(spill, output->fanout,
                            sizeof(tac__fanout) + output->fanout->count * sizeof(tac__wire));
    }
}

/* A sink is on rank 0, and gets records rather than mail. */
static void sort_link(const splitter *at, const tac__port *from, tac__link *link) {
    tac__partition *self = at->self;
    bool is_to_sink = link->to->info->kind & TAC__SINKS;
    unsigned sender = at->ranks[from->model->index];
    unsigned receiver = is_to_sink ? 0 : at->ranks[link->to->model->index];
    unsigned here = self->ranks.rank;
    if (sender == here || receiver == here)
        tac__spill_want(&self->spill, link, sizeof *link);
    if (sender == receiver)
        return;
    if (!tac__type_is_described(link->value_info->type))
        tac__error_set(at->error, TAC_ERR_TYPE,
                       "the connection from %s to %s goes from rank %u to rank %u, so it needs a "
                       "described type: see TAC_STRUCT",
                       tac__path_of(from).text, tac__path_of(link->to).text, sender, receiver);
    else if (!is_to_sink && sender == here)
        link->hop.shard = (uint16_t)(TAC__FIRST_PEER + receiver);
    else if (!is_to_sink && receiver == here &&
             !tac__vector_push(NULL, &self->arrivals, (tac__sort_item){link->hop.lane, link}))
        tac__error_no_memory(at->error);
}

/* What the host schedules on a model of another rank is held in its own outbox, and thrown away. */
static void sort_model(const splitter *at, tac__model *model) {
    for (tac__wire_cursor each = tac__wires_from(model, TAC__SOURCES);
         !at->error->status && tac__next_wire(&each);)
        if (each.wire.is_link)
            sort_link(at, &each.from->port, tac__link_in(each.wire));
    if (at->ranks[model->index] == at->self->ranks.rank)
        want_model(&at->self->spill, model);
    else
        model->outbox = &at->self->sim->bench.host.front;
}

static void want_envelope(tac__spill *spill, tac__envelope envelope) {
    if (tac__is_event(envelope.to)) {
        tac__spill_want(spill, envelope.to, sizeof(tac__event));
        envelope = ((const tac__event *)envelope.to)->inner;
    }
    const tac__value_info *value_info = &envelope.to->info->value;
    if (!value_info->is_small)
        tac__spill_want(spill, envelope.payload.box, value_info->size);
}

static bool keep_if_here(tac__entry *entry, void *context) {
    tac__partition *self = context;
    tac__bench *bench = &self->sim->bench;
    tac__envelope envelope = tac__envelope_in(entry);
    bool is_here = tac__is_here(bench, envelope.to->model->index);
    if (is_here)
        want_envelope(&self->spill, envelope);
    else
        tac__discard(bench->first_outbox, &envelope);
    return is_here;
}

/* The run must not be handed boxes that are in the file. */
static void abandon_free_boxes(tac__bench *bench) {
    tac__pool_close(&bench->first_outbox->pool);
    tac__pool_close(&bench->host.pool);
    memset(bench->shared_pool.batches, 0, sizeof bench->shared_pool.batches);
    bench->shared_pool.arena.allocator = NULL;
    bench->shared_pool.arena.room = 0;
}

static bool keep_own_models(tac__partition *self) {
    const tac__bench *bench = &self->sim->bench;
    bool fits = true;
    for (size_t i = 0; fits && i < bench->models.count; i++)
        fits =
            !tac__is_here(bench, i) || tac__vector_push(NULL, &self->own, bench->models.items[i]);
    return fits && tac__sim_keep_only(self->sim, (tac__models){self->own.items, self->own.count});
}

/* The events move to a new queue, which is not in the spill. */
static tac_status shed_the_rest(tac__partition *self, tac_error *error) {
    tac__bench *bench = &self->sim->bench;
    tac__radix_filter(bench->first_outbox->queue, keep_if_here, self);
    abandon_free_boxes(bench);
    if (!tac__sort(NULL, &self->arrivals) || !keep_own_models(self))
        return tac__error_no_memory(error);
    return tac__spill_keep(&self->spill, error);
}

static tac_status take_own_part(tac__partition *self, uint16_t *ranks, tac_error *error) {
    tac__bench *bench = &self->sim->bench;
    if (deal(self, ranks, error))
        return error->status;
    bench->model_arena = &bench->arena;
    if (!tac__spill_close(&self->spill))
        return tac__error_no_memory(error);
    for (size_t i = 0; !error->status && i < bench->models.count; i++)
        sort_model(&(splitter){self, ranks, error}, bench->models.items[i]);
    if (error->status)
        return error->status;
    self->ranks.rank_of = ranks;
    return shed_the_rest(self, error);
}

static void split_alike_bench(tac__partition *self, tac_error *error) {
    uint16_t *ranks = calloc(self->sim->bench.models.count + 1, sizeof *ranks);
    self->rule.lookahead = TAC_TIME_MAX;
    if (!ranks)
        tac__error_no_memory(error);
    else if (self->mpi->size > 1)
        take_own_part(self, ranks, error);
    self->ranks.rank_of = ranks;
    if (tac__mpi_agree(self->mpi, TAC__SPLITTING, error)) {
        self->ranks.rank_of = NULL;
        free(ranks);
    }
}

static uint64_t hash_of_hints(const tac__partition *self) {
    uint64_t hash = 0;
    for (size_t i = 0; i < self->hints.count; i++)
        tac__mix_numbers(&hash, self->hints.items[i].model, self->hints.items[i].rank);
    return hash;
}

tac_status tac__split(tac__peers *peers) {
    tac__partition *self = tac__partition_with(peers);
    tac__bench *bench = &self->sim->bench;
    tac_error error = bench->error;
    if (!tac__compare_benches(self->mpi, self->sim, hash_of_hints(self), &error))
        split_alike_bench(self, &error);
    self->ranks.gathered = TAC__GATHERED_STATES;
    if (error.status) {
        tac__bench_fail(bench, &error);
        bench->is_refused = true;
    }
    tac__observe_calls(self);
    return error.status;
}
