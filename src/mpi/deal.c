/* Choosing a rank for each island. Every rank works it out, and comes to the same. */
#include "base/error.h"
#include "model/islands.h"
#include "mpi/partition.h"

#include <stdlib.h>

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
    return tac__error_set(error, TAC_ERR_PORT,
                          "cannot split the bench among ranks: islands with a tac_stopper run on "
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

tac_status tac__deal(tac__partition *self, uint16_t *ranks, tac_error *error) {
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
