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
        tac__mix_value(&self->calls, &self->hasher, port->info->value.type, call->value);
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

void tac__observe_calls(tac__partition *self) {
    self->host_observer = (tac__host_observer){note_call, note_time, .limit_run = note_deadline};
    self->sim->bench.host_observer = &self->host_observer;
}
