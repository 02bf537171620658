/* Passing something of every model from its rank to the others, a batch at a time. */
#include "mpi/partition.h"

enum { BATCH_MODELS = 4096 };

static void write_batch(const tac__bench *bench, tac__relay *relay, size_t first, size_t end,
                        tac__buffer *out) {
    for (size_t i = first; i < end; i++) {
        if (!tac__is_here(bench, i))
            continue;
        size_t begun = tac__section_begin(out);
        relay->write(relay, bench->models.items[i], out);
        tac__section_end(out, begun);
    }
}

static void read_batch(const tac__partition *self, tac__relay *relay, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        tac__body entry = tac__section_take(&self->mpi->in[self->ranks.rank_of[i]]);
        relay->read(relay, self->sim->bench.models.items[i], entry.next,
                    (size_t)(entry.end - entry.next));
    }
}

tac_status tac__relay_models(tac__ranks *ranks, tac__relay *relay) {
    tac__partition *self = tac__partition_of(ranks);
    const tac__bench *bench = &self->sim->bench;
    tac__buffer *out = &self->mpi->out[0];
    tac__exchange_plan plan = {TAC__RELAYING, .to_all = relay->is_for_first_rank ? NULL : out};
    tac_status status = TAC_OK;
    for (size_t first = 0; first < bench->models.count; first += BATCH_MODELS) {
        size_t end = TAC__MIN(first + BATCH_MODELS, bench->models.count);
        write_batch(bench, relay, first, end, out);
        tac_status outcome = tac__partition_exchange(self, plan);
        status = status ? status : outcome;
        if (!status && (plan.to_all || ranks->rank == 0))
            read_batch(self, relay, first, end);
    }
    return status;
}
