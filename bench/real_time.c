/* Input from another thread, and keeping to the wall clock. */
#include "workload.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <uv.h>

#define PERIOD TAC_MS(1)

typedef struct {
    TAC_INPUT(uint64_t) in;
    Tally tally;
} Adder;

TAC_HANDLER(Adder, in, uint64_t value) {
    tally_add(&self->tally, mix(value));
}

TAC_MODEL(Adder, TAC_PORTS(in));

/* Notes how long after a reading of the wall clock its handlers run. */
typedef struct {
    TAC_INPUT(uint64_t) since;
    TAC_INPUT(uint64_t) since_due; /* takes the reading at time zero */
    uint64_t *delays;
    size_t count;
} Stopwatch;

TAC_HANDLER(Stopwatch, since, uint64_t reading) {
    self->delays[self->count++] = uv_hrtime() - reading;
}

TAC_HANDLER(Stopwatch, since_due, uint64_t origin) {
    self->delays[self->count++] = uv_hrtime() - origin - (uint64_t)tac_now(self);
}

TAC_DROP(Stopwatch) {
    free(self->delays);
}

TAC_MODEL(Stopwatch, TAC_PORTS(since, since_due));

typedef struct {
    Trial *trial;
    tac_injector *injector;
    Adder *receiver;
    Stopwatch *stopwatch;
    uint64_t idle_cpu_ns_per_s;
} Sender;

/* Runs until `send`, on a thread of its own, has closed the injector. */
static tac_status run_with_sender(Sender *sender, void (*send)(void *sender)) {
    sender->injector = require(tac_injector_open(sender->trial->sim));
    uv_thread_t thread;
    if (uv_thread_create(&thread, send, sender) != 0)
        return TAC_ERR_MEMORY;
    tac_status status = tac_run(sender->trial->sim);
    uv_thread_join(&thread);
    return status;
}

static void build_inject(Trial *trial) {
    Adder *receiver = require(tac_add(trial->sim, Adder, "receiver"));
    enrol(trial, &receiver->tally);
    trial->ops = PARAMETER(trial, 'M');
}

static void flood(void *context) {
    Sender *sender = context;
    for (uint64_t value = 0; value < sender->trial->ops; value++)
        while (tac_inject(sender->injector, &sender->receiver->in, value) == TAC_ERR_FULL)
            sched_yield();
    tac_injector_close(sender->injector);
}

static tac_status run_inject(Trial *trial) {
    Sender sender = {trial, .receiver = tac_find(trial->sim, Adder, "receiver")};
    return run_with_sender(&sender, flood);
}

static void build_stopwatch(Trial *trial) {
    trial->ops = PARAMETER(trial, 'T');
    uint64_t *delays = allocate(trial->ops, sizeof *delays);
    require(tac_add(trial->sim, Stopwatch, "stopwatch", .delays = delays));
}

static int compare_delays(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void report_delays(Trial *trial, Stopwatch *stopwatch) {
    qsort(stopwatch->delays, stopwatch->count, sizeof *stopwatch->delays, compare_delays);
    snprintf(trial->extra, sizeof trial->extra, " median_ns=%" PRIu64 " p99_ns=%" PRIu64,
             stopwatch->delays[stopwatch->count / 2],
             stopwatch->delays[stopwatch->count * 99 / 100]);
}

static tac_status run_lateness(Trial *trial) {
    Stopwatch *stopwatch = tac_find(trial->sim, Stopwatch, "stopwatch");
    /* The margin keeps the time taken to start out of the first tick's lateness. */
    uint64_t origin = uv_hrtime() + 10 * PERIOD;
    tac_set_pacing(trial->sim, &(tac_pacing){.origin = (tac_time)origin});
    tac_schedule(&stopwatch->since_due, tac_every(PERIOD), origin);
    tac_status status = tac_run_until(trial->sim, PERIOD * (tac_time)trial->ops);
    report_delays(trial, stopwatch);
    return status;
}

/* Each injection finds the executor asleep. Then nothing happens for half a second. */
static void knock(void *context) {
    Sender *sender = context;
    for (uint64_t i = 0; i < sender->trial->ops; i++) {
        uv_sleep(1);
        tac_inject(sender->injector, &sender->stopwatch->since, uv_hrtime());
    }
    uv_sleep(10);
    clock_t before = clock();
    uv_sleep(500);
    sender->idle_cpu_ns_per_s = 2 * (uint64_t)(clock() - before) * (1000000000 / CLOCKS_PER_SEC);
    tac_injector_close(sender->injector);
}

static tac_status run_wake(Trial *trial) {
    Sender sender = {trial, .stopwatch = tac_find(trial->sim, Stopwatch, "stopwatch")};
    tac_set_pacing(trial->sim, &(tac_pacing){.scale = 1});
    tac_status status = run_with_sender(&sender, knock);
    report_delays(trial, sender.stopwatch);
    size_t used = strlen(trial->extra);
    snprintf(trial->extra + used, sizeof trial->extra - used, " idle_cpu_ns_per_s=%" PRIu64,
             sender.idle_cpu_ns_per_s);
    return status;
}

const Workload real_time_workloads[] = {
    {"inject", "M=1000000", build_inject, run_inject},
    {"lateness", "T=2000", build_stopwatch, run_lateness},
    {"wake", "T=500", build_stopwatch, run_wake},
    {0},
};
