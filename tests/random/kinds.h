/* The kinds of seeded bench. Each runs the bench of a seed within a cmocka test, and fails that if
 * the result is not the reference's. */
#ifndef TESTS_RANDOM_KINDS_H
#define TESTS_RANDOM_KINDS_H

#include "checkpoint/saved.h"
#include "queue/dice.h"
#include "random/bench.h"

/* What the runs came to, to show that they reach what they are meant to. */
typedef struct {
    uint64_t benches, shared_rounds, shared_windows, restores;
} Tally;

/* Against a textbook simulator. */
void try_nodes(uint64_t seed, Tally *tally);
void try_restored_nodes(uint64_t seed, Tally *tally);
void try_tasks(uint64_t seed, Tally *tally);
void try_fmus(uint64_t seed, Tally *tally);

/* Against a plain run on one thread. */
void try_medley(uint64_t seed, Tally *tally);

typedef struct {
    const char *name;
    void (*try)(uint64_t seed, Tally *tally);
    unsigned weight; /* its share of a soak */
} Kind;

static const Kind kinds[] = {
    {"nodes", try_nodes, 8}, {"restored", try_restored_nodes, 3},
    {"tasks", try_tasks, 4}, {"medley", try_medley, 4},
#ifdef TOY_CODE
    {"fmus", try_fmus, 1},
#endif
};

enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

/* The file of an FMU, made in the working folder when it is first needed. From
 * TOY_THAT_RETURNS_EARLY on, they have the parameter `early_at`. */
enum { TOY_THAT_RETURNS_EARLY = 2, TOY_KINDS = 4 };
const char *toy_of_kind(size_t kind);

static inline Setup any_setup(uint64_t *dice) {
    return setup_at(roll_below(dice, SETUP_COUNT));
}

static inline tac_sim *sim_in(Setup setup, uint64_t seed) {
    return tac_sim_new(
        &(tac_config){.threads = setup.threads, .always_share = setup.always_share, .seed = seed});
}

static inline void tally_usage(Tally *tally, const tac_sim *sim) {
    tally->shared_rounds += tac_sim_usage(sim).shared_rounds;
    tally->shared_windows += tac_sim_usage(sim).shared_windows;
}

/* Frees `from`, and returns `to`, which goes on from where that was. */
static inline tac_sim *moved(tac_sim *from, tac_sim *to, Tally *tally) {
    tac_bytes checkpoint = saved(from);
    tally_usage(tally, from);
    tac_sim_free(from);
    assert_done(to, restore(to, checkpoint));
    tac_bytes_release(&checkpoint);
    tally->restores++;
    return to;
}

#endif
