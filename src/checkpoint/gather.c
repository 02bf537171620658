#include "checkpoint/gather.h"

#include "base/error.h"
#include "checkpoint/restore.h"
#include "checkpoint/save.h"
#include "model/bench.h"
#include "ranks/ranks.h"

typedef struct {
    tac__relay relay;
    tac__saver saver;
    tac__restorer restorer;
} state_relay;

static void write_state(tac__relay *relay, tac__model *model, tac__buffer *out) {
    tac__saver *saver = &TAC__CONTAINER(relay, state_relay, relay)->saver;
    if (!saver->error->status && !tac__save_state(saver, model, out))
        tac__error_within(saver->error, "%s", model->path);
}

static void read_state(tac__relay *relay, tac__model *model, const char *data, size_t size) {
    tac__restorer *restorer = &TAC__CONTAINER(relay, state_relay, relay)->restorer;
    if (restorer->error->status || tac__is_here(&restorer->sim->bench, model->index))
        return;
    tac__cbor_reader state = tac__cbor_open(data, size, restorer->error);
    bool is_read = tac__restore_state(restorer, &state, model);
    tac__undo_settle(&restorer->undo, is_read);
    if (!is_read)
        tac__error_within(restorer->error, "%s", model->path);
}

tac_status tac__gather_states(tac_sim *sim, bool is_for_first_rank, tac_error *error) {
    tac__bench *bench = &sim->bench;
    tac_error read_error = {0};
    state_relay self = {
        .relay = {write_state, read_state, is_for_first_rank},
        .saver = tac__saver_for(sim, error),
        .restorer = {.sim = sim, .error = &read_error},
    };
    tac__lock lock = tac__lock_out_hooks(bench);
    if (tac__ranks_attached(bench)->relay(tac__ranks_attached(bench), &self.relay) &&
        !error->status)
        tac__error_no_memory(error);
    tac__unlock(bench, &lock, error);
    tac__saver_close(&self.saver);
    tac__vector_free(NULL, &self.restorer.values);
    tac__vector_free(NULL, &self.restorer.members);

    /* What one rank has failed to write, another fails to read; the first is the cause. */
    if (tac__ranks_agree(bench, error))
        return error->status;
    *error = read_error;
    return tac__ranks_agree(bench, error);
}
