/* A random bench on the engine. */
#ifndef TESTS_RANDOM_BENCH_H
#define TESTS_RANDOM_BENCH_H

#include "random/models.h"
#include "random/story.h"

#include <tactus/library.h>

/* How the engine runs a bench. None of it may change the story. */
typedef struct {
    unsigned threads;
    bool always_share;
    bool respreads;               /* deals the islands out anew between the host's calls */
    bool halts;                   /* halts now and then in mid-run, and goes on */
    void (*gather)(tac_sim *sim); /* before the host reads the models; may be NULL */
    void (*attach)(tac_sim *sim); /* may be NULL; has the new simulation be split among ranks */
} Setup;

/* 1, 2, 3, and 7 or 8 threads, with sharing forced and not, and with and without disturbance. */
enum { SETUP_COUNT = 16 };

Setup setup_at(size_t index);

/* What `respreads` does. `unit` is the bench's usual delay. */
void respread_at_random(tac_sim *sim, tac_duration unit, uint64_t *dice);

/* All that the host remembers. It may be moved to another bench of the same plan. */
typedef struct {
    Story story;
    size_t next_call;
    tac_key keys[KEY_COUNT];
    bool has_started, has_failed, has_predicate;
    tac_time stop_at;
    uint64_t dice;
} Host;

typedef struct {
    const Plan *plan;
    Setup setup;
    tac_sim *sim;
    Node *nodes[MOST_MODELS]; /* NULL for a model of another role */
    const Mind *minds[MOST_MODELS];
    tac_connection connections[MOST_WIRES];
    TAC_FIFO(uint64_t) fifo;
    TAC_SLOT(Large) slot;
    TAC_FIFO(Parcel) callback;
    Host host;
} Bench;

/* Whether its nodes are added, and its plain wires connected, by name. */
static inline bool is_built_by_name(const Plan *plan) {
    return plan->seed % 3 == 0;
}

/* Adds the models, sinks and connections to a new simulation, and schedules nothing. The bench
 * must then stay where it is. False if it ran out of memory; it is to be freed all the same. */
bool bench_build(Bench *bench, const Plan *plan, Setup setup);

/* Makes the host's next call, and adds what came of it to the story. False if none was left. */
bool bench_call(Bench *bench);

/* What CALL_ENABLE does. */
void bench_enable(Bench *bench, Port sink, bool is_enabled);

/* Makes all the calls that are left. */
void bench_play(Bench *bench);

/* Whether the story is the textbook's. If not, it prints the seed, setup and first difference. */
bool bench_matches(const Bench *bench, const Story *textbook);

/* Frees the story too. */
void bench_free(Bench *bench);

/* In faults.c. */
void bench_add_fault(Bench *bench, const Fault *fault);

/* In wiring.c. */
tac_connection bench_connect(Bench *bench, const Wire *wire);

#endif
