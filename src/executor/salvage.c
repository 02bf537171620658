/* Reading what a run has recorded, after one of its handlers has crashed and will never return. */
#include "executor/shard.h"

enum { PATIENCE_MS = 2000 };

tac__outbox *tac__sim_own_outbox(const tac_sim *sim) {
    for (unsigned i = 0; i < sim->bench.worker_count; i++) {
        const tac__worker_slot *slot = &sim->bench.worker_slots[i];
        if (atomic_load(&slot->thread) == __builtin_thread_pointer())
            return slot->outbox->front.acting ? slot->outbox : NULL;
    }
    return NULL;
}

static tac__shard *shard_of(const tac__executor *self, const tac__model *model) {
    return self->spread.shards[self->spread.count > 1 ? self->spread.homes[model->island] : 0];
}

void tac__sim_abandon(tac_sim *sim, const tac__outbox *own, bool is_first) {
    tac__executor *self = tac__executor_of(sim);
    tac__shard *shard = shard_of(self, own->front.acting);
    if (own != &shard->outbox && !is_first) /* several may crash in one shared round */
        return;
    shard->frontier = (tac__stamp){own->front.now, own->step + 1};
    if (self->is_in_shared_window)
        atomic_fetch_sub(&self->running_shards, 1);
}

/* Some may be waiting for the one that crashed, and those that no thread has claimed may never
 * start. */
static void end_window(tac__executor *self) {
    atomic_store(&self->wants_pause, true);
    for (unsigned i = 0; i < self->spread.count; i++)
        if (!atomic_exchange(&self->spread.shards[i]->is_claimed, true))
            atomic_fetch_sub(&self->running_shards, 1);
}

/* They first get a moment to catch up. */
static bool others_come_to_rest(tac__executor *self) {
    if (!self->is_in_shared_window)
        return true;
    for (int waited = 0; waited < PATIENCE_MS && atomic_load(&self->running_shards); waited++) {
        if (waited == PATIENCE_MS / 20)
            end_window(self);
        uv_sleep(1);
    }
    return atomic_load(&self->running_shards) == 0;
}

void tac__sim_salvage(tac_sim *sim, tac__outbox *own) {
    tac__executor *self = tac__executor_of(sim);
    if (sim->peers || !others_come_to_rest(self))
        return;
    bool is_shared_round = own != &shard_of(self, own->front.acting)->outbox;
    tac__sim_release(sim, tac__window_frontier(self), &own->journal, is_shared_round ? 1 : 0);
}
