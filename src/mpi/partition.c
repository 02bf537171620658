/* Attaching a simulation to a job, and the small agreements that its hosts come to. */
#include "mpi/partition.h"

#include "log/log.h"
#include "output/file.h"

#include <stdlib.h>

tac_status tac__partition_exchange(tac__partition *self, tac__exchange_plan plan) {
    tac__bench *bench = &self->sim->bench;
    plan.calls = self->calls;
    tac_status status = tac__mpi_exchange(self->mpi, plan);
    if (self->mpi->breakdown.status && bench->stage != TAC__FAILED)
        tac__bench_fail(bench, &self->mpi->breakdown);
    return status;
}

void tac__partition_fail_for_memory(tac__partition *self) {
    tac__outbox *host = &self->sim->bench.host;
    tac__fail_for_memory(host, tac__outbox_stamp(host), tac__model_of(self->sim));
}

static int64_t least(tac__peers *peers, int64_t value) {
    tac__partition *self = tac__partition_with(peers);
    if (!self->ranks.rank_of)
        return value;
    if (tac__partition_exchange(
            self, (tac__exchange_plan){TAC__STEPPING, .note = &value, .note_size = sizeof value}))
        return INT64_MAX;
    for (unsigned i = 0; i < self->mpi->size; i++)
        value = TAC__MIN(value, tac__mpi_note(self->mpi, i, int64_t));
    return value;
}

static tac_status agree(tac__ranks *ranks, tac_error *error) {
    tac__partition_exchange(tac__partition_of(ranks),
                            (tac__exchange_plan){TAC__AGREEING, .error = error});
    return error->status;
}

static tac_status compare(tac__ranks *ranks, uint64_t digest, const char *things,
                          tac_error *error) {
    return tac__mpi_compare(tac__partition_of(ranks)->mpi, digest, things, error);
}

static tac__allocator *open_scratch(tac__ranks *ranks) {
    tac__partition *self = tac__partition_of(ranks);
    tac__spill_init(&self->scratch);
    return self->spill.file.base ? &self->scratch.allocator : NULL;
}

static void close_scratch(tac__ranks *ranks) {
    tac__spill_free(&tac__partition_of(ranks)->scratch);
}

static void free_partition(tac__peers *peers) {
    tac__partition *self = tac__partition_with(peers);
    tac__vector_free(NULL, &self->hints);
    tac__vector_free(NULL, &self->own);
    tac__vector_free(NULL, &self->arrivals);
    tac__vector_free(NULL, &self->readers);
    tac__vector_free(NULL, &self->remote_journals);
    tac__arena_free(&self->model_arena);
    tac__spill_free(&self->spill);
    free(self->ranks.rank_of);
    free(self);
}

static void build_in_spill(tac__partition *self) {
    tac__bench *bench = &self->sim->bench;
    tac__allocator *allocator = &self->spill.allocator;
    self->model_arena.allocator = allocator;
    bench->names.allocator = allocator;
    bench->shared_pool.arena.allocator = allocator;
    bench->first_outbox->queue->arena.allocator = allocator;
    bench->model_arena = &self->model_arena;
}

tac_status tac_mpi_attach(tac_mpi *mpi, tac_sim *sim) {
    const tac__model *root = tac__model_of(sim);
    tac__bench *bench = &sim->bench;
    tac_status status = tac__require_building(root, "attach a simulation to MPI");
    if (status)
        return status;
    if (sim->peers || bench->models.count || bench->observers || bench->host_observer ||
        sim->driver)
        return tac__report(root, TAC_ERR_STATE,
                           "a simulation is attached to MPI once, before anything else is done");
    if (!tac__log_of(bench)) /* now, so that it has the same number on every rank */
        return bench->error.status;
    tac__partition *self = malloc(sizeof *self);
    if (!self)
        return tac__report_memory(root);
    *self = (tac__partition){
        .ranks = {.peers = {tac__split, tac__run_on_ranks, least, free_partition},
                  .rank = mpi->rank,
                  .agree = agree,
                  .compare = compare,
                  .relay = tac__relay_models,
                  .gather_results = tac__gather_results,
                  .open_scratch = open_scratch,
                  .close_scratch = close_scratch},
        .mpi = mpi,
        .sim = sim,
        .meeting_ns = UINT32_MAX,
    };
    tac__spill_init(&self->spill);
    if (!mpi->allows_threads)
        tac__sim_forgo_threads(sim);
    else if (mpi->size > 1)
        build_in_spill(self);
    if (mpi->rank != 0)
        tac__output_files_discard(bench);
    sim->peers = &self->ranks.peers;
    return TAC_OK;
}

tac_status(tac_mpi_place)(const void *model, size_t part, size_t parts) {
    const tac__model *placed = tac__model_of(model);
    tac__ranks *ranks = tac__ranks_attached(tac__bench_of(placed));
    tac_status status = tac__require_building(placed, "place a model");
    if (!status && part >= parts)
        return tac__report(placed, TAC_ERR_RANGE,
                           "cannot be placed in part %zu of %zu: parts count from 0", part, parts);
    if (status || !ranks || placed->index == TAC__UNLISTED)
        return status;
    tac__partition *self = tac__partition_of(ranks);
    tac__hint hint = {placed->index,
                      (uint32_t)(__extension__(unsigned __int128) part * self->mpi->size / parts)};
    return tac__vector_push(NULL, &self->hints, hint) ? TAC_OK : tac__report_memory(placed);
}

unsigned(tac_mpi_rank_of)(const void *model) {
    const tac__model *asked = tac__model_of(model);
    const tac__ranks *ranks = tac__ranks_of(tac__bench_of(asked));
    return ranks && asked->index != TAC__UNLISTED ? ranks->rank_of[asked->index] : 0;
}
