/* Saving and restoring N models, each with state, a periodic event and a message in flight.
 * An operation is one model. F=1 goes through a file, which is synced, and F=0 through memory. */
#include "workload.h"

#ifdef TACTUS_WITH_CHECKPOINT

#include <stdio.h>
#include <tactus/checkpoint.h>
#include <uv.h>

#define SAVED_AT TAC_MS(1500)
#define FINISHED_AT TAC_MS(2500)

typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(uint64_t) in;
    TAC_OUTPUT(uint64_t) out;
    Tally tally;
    double level;
} Station;

TAC_HANDLER(Station, tick) {
    self->level += 0.1;
    tac_send(&self->out, mix(self->tally.sum ^ (uint64_t)tac_now(self)));
}

TAC_HANDLER(Station, in, uint64_t value) {
    tally_add(&self->tally, value);
}

TAC_MODEL(Station, TAC_PORTS(tick, in, out), TAC_STATE((tally, Tally), level));

static void build_ring(Trial *trial) {
    Station *first = NULL;
    Station *last = NULL;
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++) {
        Station *station = ADD(trial, Station, "station", i);
        enrol(trial, &station->tally);
        tac_time start = TAC_SECONDS(1) + (tac_time)(mix(i) % (uint64_t)TAC_MS(500));
        tac_schedule(&station->tick, tac_repeat(tac_at(start), TAC_SECONDS(1)));
        if (last)
            tac_set_latency(tac_connect(&last->out, &station->in), TAC_SECONDS(1));
        else
            first = station;
        last = station;
    }
    if (last)
        tac_set_latency(tac_connect(&last->out, &first->in), TAC_SECONDS(1));
    trial->ops = PARAMETER(trial, 'N');
}

typedef struct {
    char path[64]; /* empty for memory */
    tac_bytes bytes;
} Store;

static tac_status save(tac_sim *sim, Store *store) {
    return *store->path ? tac_save(sim, store->path) : tac_save_bytes(sim, &store->bytes);
}

static tac_status restore(tac_sim *sim, Store *store) {
    return *store->path ? tac_restore(sim, store->path)
                        : tac_restore_bytes(sim, store->bytes.data, store->bytes.size);
}

static tac_status timed(tac_status (*action)(tac_sim *sim, Store *store), tac_sim *sim,
                        Store *store, uint64_t *elapsed_ns) {
    uint64_t start = uv_hrtime();
    tac_status status = action(sim, store);
    *elapsed_ns = uv_hrtime() - start;
    return status;
}

/* The checksum is right only if the restore undoes a stray message, and the run goes on as saved.
 */
static tac_status save_and_restore(Trial *trial) {
    Store store = {"", {0}};
    if (PARAMETER(trial, 'F'))
        snprintf(store.path, sizeof store.path, "bench-%d.checkpoint", (int)uv_os_getpid());
    uint64_t save_ns = 0;
    uint64_t restore_ns = 0;
    tac_status status = tac_run_until(trial->sim, SAVED_AT);
    if (status >= 0)
        status = timed(save, trial->sim, &store, &save_ns);
    if (status >= 0)
        status = tac_process(&tac_find(trial->sim, Station, "station[0]")->in, 1);
    if (status >= 0)
        status = timed(restore, trial->sim, &store, &restore_ns);
    tac_bytes_release(&store.bytes);
    if (*store.path)
        remove(store.path);
    trial->run_ns = save_ns > restore_ns ? save_ns : restore_ns;
    snprintf(trial->extra, sizeof trial->extra, " save_s=%.3f restore_s=%.3f",
             (double)save_ns / 1e9, (double)restore_ns / 1e9);
    return status < 0 ? status : tac_run_until(trial->sim, FINISHED_AT);
}

#endif

const Workload checkpoint_workloads[] = {
#ifdef TACTUS_WITH_CHECKPOINT
    {"checkpoint", "N=1000000 F=0", build_ring, save_and_restore},
#endif
    {0},
};
