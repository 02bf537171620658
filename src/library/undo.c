#include "library/undo.h"

#include "model/bench.h"

static tac__bench *bench_in(const tac_sim *sim) {
    return tac__bench_of(tac__model_of(sim));
}

tac_status tac__failure_of(const tac_sim *sim) {
    const tac__bench *bench = bench_in(sim);
    return bench->stage == TAC__READY ? TAC_OK : bench->error.status;
}

tac__undo_point tac__undo_point_of(const tac_sim *sim) {
    const tac__bench *bench = bench_in(sim);
    return (tac__undo_point){tac__failure_of(sim),
                             bench->models.count + bench->connection_count + bench->sink_count};
}

void tac__undo_refusal(tac_sim *sim, tac__undo_point before) {
    tac__bench *bench = bench_in(sim);
    if (!before.failure && bench->stage != TAC__FAILED && bench->error.status != TAC_ERR_MEMORY &&
        tac__undo_point_of(sim).parts == before.parts)
        bench->error = (tac_error){0};
}
