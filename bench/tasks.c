/* Workloads of tasks: sleeping, handing over, and the M/M/1 queue. */
#include "workload.h"

/* Sleepers, in three forms. */

typedef struct {
    Tally tally;
    uint64_t r, left;
} Sleep;

static inline tac_time nap_of(const Sleep *sleep) {
    return (tac_time)(1 + sleep->r % 1000);
}

static inline void wake(Sleep *sleep, tac_time now) {
    tally_add(&sleep->tally, sleep->r ^ (uint64_t)now);
    sleep->r = mix(sleep->r);
    sleep->left--;
}

typedef struct {
    Sleep sleep;
    tac_task run;
} Sleeper;

TAC_TASK(Sleeper, run) {
    while (self->sleep.left) {
        tac_sleep(self, nap_of(&self->sleep));
        wake(&self->sleep, tac_now(self));
    }
}

TAC_MODEL(Sleeper, TAC_PORTS(run));

typedef struct {
    Sleep sleep;
    tac_task run;
} FlatSleeper;

TAC_FLAT_TASK(FlatSleeper, run) {
    while (self->sleep.left) {
        TAC_WAIT(tac_sleep(self, nap_of(&self->sleep)));
        wake(&self->sleep, tac_now(self));
    }
}
TAC_END;

TAC_MODEL(FlatSleeper, TAC_PORTS(run));

typedef struct {
    Sleep sleep;
    TAC_INPUT(void) due;
} PlainSleeper;

TAC_INIT(PlainSleeper) {
    tac_schedule(&self->due, tac_after(nap_of(&self->sleep)));
}

TAC_HANDLER(PlainSleeper, due) {
    wake(&self->sleep, tac_now(self));
    if (self->sleep.left)
        tac_schedule(&self->due, tac_after(nap_of(&self->sleep)));
}

TAC_MODEL(PlainSleeper, TAC_PORTS(due));

static void start_sleep(Trial *trial, Sleep *sleep, uint64_t index) {
    sleep->r = mix(index);
    sleep->left = PARAMETER(trial, 'M');
    trial->ops += sleep->left;
    enrol(trial, &sleep->tally);
}

static void build_sleepers(Trial *trial) {
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++)
        start_sleep(trial, &ADD(trial, Sleeper, "sleeper", i)->sleep, i);
}

static void build_flat_sleepers(Trial *trial) {
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++)
        start_sleep(trial, &ADD(trial, FlatSleeper, "sleeper", i)->sleep, i);
}

static void build_plain_sleepers(Trial *trial) {
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++)
        start_sleep(trial, &ADD(trial, PlainSleeper, "sleeper", i)->sleep, i);
}

/* Handing over. */

typedef struct {
    tac_task producer, consumer;
    TAC_STORE(uint64_t) store;
    uint64_t count;
    Tally tally;
} Handoff;

TAC_TASK(Handoff, producer) {
    tac_sleep(self, 1); /* what happens at time zero counts as building */
    for (uint64_t k = 0; k < self->count; k++)
        tac_put(&self->store, mix(k));
}

TAC_TASK(Handoff, consumer) {
    for (uint64_t value, k = 0; k < self->count; k++) {
        tac_get(&self->store, &value);
        self->tally.sum = mix(self->tally.sum ^ value);
    }
}

TAC_MODEL(Handoff, TAC_PORTS(producer, consumer, store));

static void build_handoff(Trial *trial) {
    Handoff *pair = ADD(trial, Handoff, "pair", 0);
    pair->store.capacity = PARAMETER(trial, 'C');
    trial->ops = pair->count = PARAMETER(trial, 'M');
    enrol(trial, &pair->tally);
}

/* The M/M/1 queue. The sum of its tally is the customers' total time in the system. */

static inline tac_time gap_of(const void *self) {
    return (tac_time)tac_exponential(self, (double)TAC_SECONDS(1) / 0.9);
}

static inline tac_time service_of(const void *self) {
    return (tac_time)tac_exponential(self, (double)TAC_SECONDS(1));
}

typedef struct {
    tac_task street, server;
    TAC_STORE(tac_time) arrivals;
    uint64_t count;
    Tally total;
} Kiosk;

TAC_TASK(Kiosk, street) {
    for (uint64_t i = 0; i < self->count; i++) {
        tac_sleep(self, gap_of(self));
        tac_put(&self->arrivals, tac_now(self));
    }
}

TAC_TASK(Kiosk, server) {
    for (tac_time arrived; tac_get(&self->arrivals, &arrived) == TAC_OK;) {
        tac_sleep(self, service_of(self));
        self->total.sum += (uint64_t)(tac_now(self) - arrived);
    }
}

TAC_MODEL(Kiosk, TAC_PORTS(street, server, arrivals));

typedef struct {
    tac_task street;
    TAC_TASKS(void) customer;
    tac_resource server;
    uint64_t count;
    Tally total;
} Counter;

TAC_TASK(Counter, street) {
    for (uint64_t i = 0; i < self->count; i++) {
        tac_sleep(self, gap_of(self));
        tac_spawn(&self->customer);
    }
}

TAC_TASK(Counter, customer) {
    tac_time arrived = tac_now(self);
    tac_acquire(&self->server);
    tac_sleep(self, service_of(self));
    tac_release(&self->server);
    self->total.sum += (uint64_t)(tac_now(self) - arrived);
}

TAC_MODEL(Counter, TAC_PORTS(street, customer, server));

static void build_mm1_task(Trial *trial) {
    Kiosk *kiosk = ADD(trial, Kiosk, "kiosk", 0);
    trial->ops = kiosk->count = PARAMETER(trial, 'M');
    enrol(trial, &kiosk->total);
}

static void build_mm1_spawn(Trial *trial) {
    Counter *counter = ADD(trial, Counter, "counter", 0);
    counter->server.capacity = 1;
    trial->ops = counter->count = PARAMETER(trial, 'M');
    enrol(trial, &counter->total);
}

static tac_status run_mm1(Trial *trial) {
    tac_status status = tac_run(trial->sim);
    snprintf(trial->extra, sizeof trial->extra, " mean_time=%.4f",
             tac_to_seconds((tac_time)trial->tallies[0]->sum) / (double)trial->ops);
    return status;
}

const Workload task_workloads[] = {
    {"sleepers", "N=1000 M=5000", build_sleepers, NULL},
    {"sleepers-flat", "N=1000 M=5000", build_flat_sleepers, NULL},
    {"sleepers-plain", "N=1000 M=5000", build_plain_sleepers, NULL},
    {"sleepers-large", "N=100000 M=50", build_sleepers, NULL},
    {"handoff", "C=1 M=2000000", build_handoff, NULL},
    {"mm1-task", "M=1000000", build_mm1_task, run_mm1},
    {"mm1-spawn", "M=1000000", build_mm1_spawn, run_mm1},
    {0},
};
