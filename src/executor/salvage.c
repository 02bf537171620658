/* Ending a run in which a handler will never return, since it has crashed or is stuck. */
#include "executor/shard.h"

enum { PATIENCE_MS = 2000, STRAGGLER_MS = 1000 };

/* The first failure, if no shard has anything left to do that could come before it. */
static const tac_error *final_error(tac__executor *self) {
    const tac__failure *failure = tac__sim_failure(&self->sim);
    if (!failure->error.status || self->sim.peers)
        return NULL;
    for (unsigned i = 0; i < self->spread.count; i++) {
        const tac__shard *shard = self->spread.shards[i];
        if (!tac__is_before(failure->stamp, shard->frontier) &&
            !tac__is_before(failure->stamp, tac__outbox_stamp(&shard->outbox)))
            return NULL;
    }
    return &failure->error;
}

void tac__sim_release_through_failure(tac_sim *sim) {
    tac__stamp failed = tac__sim_failure(sim)->stamp;
    tac__sim_release(sim, (tac__stamp){failed.time, failed.step + 1}, NULL, 0);
}

/* A handler that is stuck. */

/* While this thread waits, the window stays open, so another may look at the shards. */
void tac__await_stragglers(tac__executor *self) {
    for (int waited = 0; atomic_load(&self->running_shards); waited++) {
        if (waited == STRAGGLER_MS && !atomic_exchange(&self->has_waiter, true)) {
            atomic_store(&self->is_on_offer, true);
            while (atomic_load(&self->running_shards) ||
                   !atomic_exchange(&self->is_on_offer, false))
                uv_sleep(1);
            atomic_store(&self->has_waiter, false);
        }
        uv_sleep(waited > 0);
    }
}

const tac_error *tac__sim_give_up_on_stragglers(tac_sim *sim) {
    tac__executor *self = tac__executor_of(sim);
    if (!atomic_exchange(&self->is_on_offer, false))
        return NULL;
    const tac_error *error = final_error(self);
    atomic_store(&self->is_on_offer, error == NULL);
    return error;
}

/* A handler that has crashed. */

static tac__shard *shard_of(const tac__executor *self, const tac__model *model) {
    return self->spread.shards[self->spread.count > 1 ? self->spread.homes[model->island] : 0];
}

void tac__sim_abandon(tac_sim *sim, const tac__outbox *own, bool is_first) {
    tac__executor *self = tac__executor_of(sim);
    tac__shard *shard = shard_of(self, own->front.acting);
    if (own != &shard->outbox && !is_first) /* several may crash in one shared round */
        return;
    shard->has_crashed = true;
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

static bool others_come_to_rest(tac__executor *self) {
    for (int waited = 0; waited < PATIENCE_MS && atomic_load(&self->running_shards); waited++)
        uv_sleep(1);
    return atomic_load(&self->running_shards) == 0;
}

/* The crash was within a lookahead of every shard, so all their mail up to then has been posted. */
static void catch_up(tac__shard *shard, unsigned worker, tac__stamp crash) {
    tac__worker_slot *slot = &shard->executor->sim.bench.worker_slots[worker];
    shard->worker = worker;
    shard->outbox.to_shards = shard->bags;
    tac__mail_collect(shard);
    tac__worker_switch(slot, &shard->outbox);
    while (!tac__is_before(crash, shard->frontier) && !tac__shard_is_held_up(shard) &&
           !shard->outbox.wants_stop) {
        shard->horizon = crash.time;
        tac__shard_run(shard);
        shard->frontier = tac__shard_frontier(shard);
    }
    tac__worker_switch(slot, NULL);
}

/* On a thread of its own, in the place of the one that crashed, which has too little stack. */
static void catch_all_up(void *context) {
    const tac__outbox *crashed = context;
    tac__executor *self = tac__executor_of(tac__sim_of(crashed->front.acting));
    unsigned worker = 0;
    while (self->sim.bench.worker_slots[worker].outbox != crashed)
        worker++;
    for (unsigned i = 0; i < self->spread.count; i++)
        if (!self->spread.shards[i]->has_crashed)
            catch_up(self->spread.shards[i], worker, tac__outbox_stamp(crashed));
    atomic_fetch_sub(&self->running_shards, 1);
}

/* Threads leave a window at different times, so some shards may be yet to reach the crash. */
static bool others_catch_up(tac__executor *self, const tac__outbox *crashed) {
    uv_thread_t thread;
    self->is_in_shared_window = true;
    atomic_store(&self->running_shards, 1);
    if (uv_thread_create(&thread, catch_all_up, (void *)crashed) != 0)
        atomic_store(&self->running_shards, 0);
    return others_come_to_rest(self);
}

const tac_error *tac__sim_earlier_error(tac_sim *sim, const tac__outbox *own) {
    tac__executor *self = tac__executor_of(sim);
    if (self->spread.count == 1)
        return NULL;
    if (self->is_in_shared_window)
        end_window(self);
    if (!others_come_to_rest(self) || !others_catch_up(self, own))
        return NULL;
    return tac__is_before(tac__sim_failure(sim)->stamp, tac__outbox_stamp(own)) ? final_error(self)
                                                                                : NULL;
}

void tac__sim_salvage(tac_sim *sim, tac__outbox *own) {
    tac__executor *self = tac__executor_of(sim);
    if (sim->peers || atomic_load(&self->running_shards))
        return;
    bool is_shared_round = own != &shard_of(self, own->front.acting)->outbox;
    tac__sim_release(sim, tac__window_frontier(self), &own->journal, is_shared_round ? 1 : 0);
}
