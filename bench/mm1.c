/* An M/M/1 queue: as a source model and a server model, and from the ready-made parts. */
#include "workload.h"

#include <stdlib.h>

#define ARRIVAL_RATE 0.9
#define SERVICE_RATE 1.0

/* In whole nanoseconds, as the peers draw it. */
static inline tac_when at_rate(const void *self, double rate) {
    return tac_after((tac_time)tac_exponential(self, 1e9 / rate));
}

typedef struct {
    TAC_INPUT(void) arrive;
    TAC_OUTPUT(void) out;
    uint64_t yet_to_arrive;
} Street;

TAC_INIT(Street) {
    tac_schedule(&self->arrive, at_rate(self, ARRIVAL_RATE));
}

TAC_HANDLER(Street, arrive) {
    tac_send(&self->out);
    if (--self->yet_to_arrive)
        tac_schedule(&self->arrive, at_rate(self, ARRIVAL_RATE));
}

TAC_MODEL(Street, TAC_PORTS(arrive, out));

typedef struct {
    TAC_INPUT(void) in, depart;
    tac_time *arrivals; /* a ring, whose size is a power of two */
    uint64_t size, arrived, departed;
    tac_duration total;
} Shop;

/* With the ring twice over, every customer is in the right place for the new size. */
static void grow_ring(Shop *self) {
    self->arrivals = require(reallocarray(self->arrivals, 2 * self->size, sizeof(tac_time)));
    memcpy(self->arrivals + self->size, self->arrivals, self->size * sizeof(tac_time));
    self->size *= 2;
}

TAC_BUILD(Shop) {
    self->size = 1;
    self->arrivals = allocate(self->size, sizeof(tac_time));
}

TAC_HANDLER(Shop, in) {
    if (self->arrived - self->departed == self->size)
        grow_ring(self);
    self->arrivals[self->arrived & (self->size - 1)] = tac_now(self);
    if (self->arrived++ == self->departed)
        tac_schedule(&self->depart, at_rate(self, SERVICE_RATE));
}

TAC_HANDLER(Shop, depart) {
    self->total += tac_now(self) - self->arrivals[self->departed & (self->size - 1)];
    if (++self->departed != self->arrived)
        tac_schedule(&self->depart, at_rate(self, SERVICE_RATE));
}

TAC_DROP(Shop) {
    free(self->arrivals);
}

TAC_MODEL(Shop, TAC_PORTS(in, depart));

static void add_queue(tac_sim *sim, uint64_t customers) {
    Street *source = require(tac_add(sim, Street, "source", .yet_to_arrive = customers));
    Shop *server = require(tac_add(sim, Shop, "server"));
    tac_connect(&source->out, &server->in);
}

static void build_mm1(Trial *trial) {
    trial->ops = PARAMETER(trial, 'M');
    add_queue(trial->sim, trial->ops);
}

static tac_status run_mm1(Trial *trial) {
    tac_status status = tac_run(trial->sim);
    const Shop *server = tac_find(trial->sim, Shop, "server");
    snprintf(trial->extra, sizeof trial->extra, " mean_time=%.4f",
             tac_to_seconds(server->total) / (double)server->departed);
    return status;
}

TAC_QUEUEING(Part, tac_nothing);

static void build_mm1_parts(Trial *trial) {
    trial->ops = PARAMETER(trial, 'M');
    PartSource *source = require(tac_add(trial->sim, PartSource, "source", .limit = trial->ops,
                                         .gap = TAC_DISTRIBUTION(EXPONENTIAL, 1 / ARRIVAL_RATE)));
    PartServers *server =
        require(tac_add(trial->sim, PartServers, "server",
                        .service = TAC_DISTRIBUTION(EXPONENTIAL, 1 / SERVICE_RATE)));
    PartSink *sink = require(tac_add(trial->sim, PartSink, "sink"));
    tac_connect(&source->out, &server->in);
    tac_connect(&server->out, &sink->in);
}

static tac_status run_mm1_parts(Trial *trial) {
    tac_status status = tac_run(trial->sim);
    snprintf(trial->extra, sizeof trial->extra, " mean_time=%.4f",
             tac_find(trial->sim, PartSink, "sink")->time_in_system.tally.mean);
    return status;
}

static tac_status replicate(tac_sim *sim, const tac_trial *run, void *trial) {
    (void)run;
    add_queue(sim, PARAMETER((const Trial *)trial, 'M'));
    return tac_run(sim);
}

static void count_replications(Trial *trial) {
    trial->ops = PARAMETER(trial, 'R') * PARAMETER(trial, 'M');
}

static tac_status run_replications(Trial *trial) {
    tac_plan plan = {replicate, PARAMETER(trial, 'R'), .context = trial,
                     .config.threads = tac_sim_threads(trial->sim)};
    tac_error error;
    tac_study *study = tac_study_run(&plan, &error);
    if (!study)
        return error.status;
    tac_status status = tac_study_failures(study) ? TAC_ERR_MODEL : TAC_OK;
    tac_study_free(study);
    return status;
}

const Workload mm1_workloads[] = {
    {"mm1", "M=1000000", build_mm1, run_mm1},
    {"mm1-parts", "M=1000000", build_mm1_parts, run_mm1_parts},
    {"mm1-runs", "R=100 M=100000", count_replications, run_replications},
    {0},
};
