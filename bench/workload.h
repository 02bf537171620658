/* What a workload is given, and what it leaves for the report. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <tactus/tactus.h>

/* A model's contribution to the checksum. */
typedef struct {
    uint64_t sum;
    bool is_ordered;
} Tally;
TAC_STRUCT(Tally, sum, is_ordered);

/* One run of one workload. */
typedef struct {
    uint64_t parameters['Z' - 'A' + 1];
    tac_config config;
    bool is_ordered, has_fingerprint;
    const char *trace_file;
    struct tac_mpi *mpi; /* NULL without --mpi */
    unsigned ranks;
    bool is_silent; /* another rank does the printing */

    tac_sim *sim;
    const Tally **tallies;
    size_t tally_count, tally_capacity;

    uint64_t ops, run_ns, build_ns, checksum, peak_bytes;
    char extra[128]; /* further pairs for the report, each after a space */
} Trial;

#define PARAMETER(trial, letter) ((trial)->parameters[(letter) - 'A'])

typedef struct {
    const char *name;
    const char *defaults; /* such as "N=1000 T=5000"; these are all its parameters */
    /* Adds models and first events to `sim`, and sets `ops`. NULL if it needs no simulation. */
    void (*build)(Trial *trial);
    /* Runs it, if that takes more than tac_run(). It may set `run_ns` and `checksum` itself. */
    tac_status (*run)(Trial *trial);
} Workload;

/* Each list ends with an entry that has no name. */
extern const Workload message_workloads[], phold_workloads[], mm1_workloads[], queue_workloads[],
    shape_workloads[], real_time_workloads[], checkpoint_workloads[], task_workloads[],
    noc_workloads[], system_workloads[], machine_workloads[], crunch_workloads[];

/* Makes a tally the next in the checksum. */
void enrol(Trial *trial, Tally *tally);

/* These two exit when there is no memory. */
void *allocate(size_t count, size_t size);
void *require(void *pointer);

/* tac_add(), for a model that is one of many. */
#define ADD(trial, Model, name, index) \
    ((Model *)require(tac_add((trial)->sim, Model, TAC_INDEXED(name, index))))

/* One step of SplitMix64. */
static inline uint64_t mix(uint64_t x) {
    x += 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

static inline uint64_t mix_times(uint64_t x, uint64_t times) {
    for (uint64_t i = 0; i < times; i++)
        x = mix(x);
    return x;
}

static inline void tally_add(Tally *tally, uint64_t x) {
    tally->sum = __builtin_expect(tally->is_ordered, 0) ? mix(tally->sum ^ x) : tally->sum + x;
}

#endif
