/* Hashing what the host does between steps. Only a model's own rank acts on a call, so one that
 * the other hosts did not make alike would change the result unseen. Exchanges compare the hash. */
#include "mpi/partition.h"

static tac__partition *partition_of(tac__host_observer *observer) {
    return TAC__CONTAINER(observer, tac__partition, host_observer);
}

static void mix_when(uint64_t *hash, const tac_when *when) {
    tac__mix_numbers(hash, (uint64_t)when->time, (uint64_t)when->period, (uint64_t)when->phase,
                     when->repeat, when->is_absolute, when->skips_first);
    tac__mix(hash, &when->hz, sizeof when->hz);
}

static void note_call(tac__host_observer *observer, const tac__host_call *call) {
    tac__partition *self = partition_of(observer);
    const tac__port *port = call->port;
    tac__mix_numbers(&self->calls, call->kind, call->serial);
    if (call->when)
        mix_when(&self->calls, call->when);
    if (call->kind == TAC__FAULT_ADDED)
        tac__mix(&self->calls, call->value, strlen(call->value));
    if (port) {
        tac__mix_numbers(&self->calls, port->model->index, port->info->number, tac__index_of(port));
        tac__mix_value(&self->calls, port->info->value.type, call->value);
    }
}

/* A deadline with no event before it shows only in the clock. */
static void note_time(tac__host_observer *observer) {
    tac__partition *self = partition_of(observer);
    tac__mix_numbers(&self->calls, (uint64_t)tac_now(self->sim));
}

static tac_time note_deadline(tac__host_observer *observer, tac_time first, tac_time limit) {
    tac__mix_numbers(&partition_of(observer)->calls, (uint64_t)first, (uint64_t)limit);
    return limit;
}

/* What came of a call on a model is known only on that model's rank. A callback or a hook does not
 * run on every rank at once, and so cannot ask. */
static void share_result(tac__host_observer *observer, const tac__model *model,
                         const tac_type *type, void *value, size_t size) {
    tac__partition *self = partition_of(observer);
    const tac__ranks *ranks = &self->ranks;
    bool is_in_step = self->sim->bench.stage == TAC__READY ||
                      (tac__sim_is_in_predicate(self->sim) && !self->is_gathering);
    if (!is_in_step || !ranks->rank_of || model->index == TAC__UNLISTED)
        return;
    unsigned owner = ranks->rank_of[model->index];
    tac__mix_numbers(&self->calls, model->index, size);
    for (unsigned i = 0; owner == ranks->rank && i < self->mpi->size; i++)
        if (i != owner)
            tac__body_add_value(&self->mpi->out[i], type, value, size);
    tac_status status = tac__partition_exchange(self, (tac__exchange_plan){.topic = TAC__SHARING});
    if (owner == ranks->rank)
        return;
    tac__body body = self->mpi->in[owner];
    if (status)
        memset(value, 0, size);
    else
        tac__body_take_value(&body, type, value, size);
    if (status == TAC_ERR_MEMORY || body.lacks_bytes)
        tac__partition_fail_for_memory(self);
}

void tac__observe_calls(tac__partition *self) {
    self->host_observer = (tac__host_observer){note_call, note_time, .limit_run = note_deadline,
                                               .amend = share_result};
    self->sim->bench.host_observer = &self->host_observer;
}
