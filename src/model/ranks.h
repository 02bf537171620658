/* The seam through which a bench is split among several processes, called ranks. Each builds all
 * of it and runs its own islands. Their hosts make the same calls, so all ranks call each hook here
 * together. */
#ifndef TACTUS_MODEL_RANKS_H
#define TACTUS_MODEL_RANKS_H

#include "model/bench.h"

/* The `shard` of a link to another rank is this, plus that rank. */
enum { TAC__OTHER_RANK = 512 };

/* Has each model's rank write something about it, and the others read that in order of creation. */
typedef struct tac__relay {
    void (*write)(struct tac__relay *relay, tac__model *model, tac__buffer *out);
    void (*read)(struct tac__relay *relay, tac__model *model, const char *data, size_t size);
    bool is_for_first_rank; /* which alone reads */
} tac__relay;

/* How much of the other ranks' models is up to date. Each includes the one before. */
typedef enum tac__gathered {
    TAC__GATHERED_NOTHING,
    TAC__GATHERED_RESULTS,
    TAC__GATHERED_STATES
} tac__gathered;

struct tac__progress;

typedef struct tac__ranks {
    unsigned rank;
    uint16_t *rank_of; /* by model; NULL until the bench is split */

    /* Deals out a bench that has just been frozen, or fails it on all ranks if it has on one. */
    tac_status (*split)(struct tac__ranks *ranks);

    /* If any rank has an error, gives all that of the lowest such rank. */
    tac_status (*agree)(struct tac__ranks *ranks, tac_error *error);
    /* The same, and an error if they have not all the same `digest` of their `things`. */
    tac_status (*compare)(struct tac__ranks *ranks, uint64_t digest, const char *things,
                          tac_error *error);

    /* The rest are for a split bench. If the ranks are in different ones, they fail it. */
    int64_t (*least)(struct tac__ranks *ranks, int64_t value);
    /* Overwrites `value` with the one that the model's rank has. `type` may be NULL. */
    void (*share)(struct tac__ranks *ranks, const tac__model *model, const tac_type *type,
                  void *value, size_t size);
    tac_status (*relay)(struct tac__ranks *ranks, tac__relay *relay);
    /* Brings up to date the statistics, observables and fingerprints of other ranks' models. */
    tac_status (*gather_results)(struct tac__ranks *ranks);
    tac__gathered gathered;
    bool is_in_predicate; /* which, unlike a callback or a hook, every rank runs at once */

    /* Memory in a file, for one buffer that has something of every model; or NULL if the bench is
     * too small to need that. Closing frees it. */
    tac__allocator *(*open_scratch)(struct tac__ranks *ranks);
    void (*close_scratch)(struct tac__ranks *ranks);

    /* The three stages of a window: see executor/run.c. */
    void (*meet)(struct tac__ranks *ranks, struct tac__progress *made);
    void (*release)(struct tac__ranks *ranks, tac__stamp limit, bool is_last);
    void (*run)(struct tac__ranks *ranks, tac_time start, tac_time limit);

    void (*free)(struct tac__ranks *ranks); /* last of all, since it has the models' memory */
} tac__ranks;

/* The ranks, once the bench is split; otherwise NULL. */
static inline tac__ranks *tac__ranks_of(const tac__bench *bench) {
    return TAC__UNLIKELY(bench->ranks) && bench->ranks->rank_of ? bench->ranks : NULL;
}

/* Whether this rank runs a model. It does not read the model, which may not be in memory. */
static inline bool tac__is_here(const tac__bench *bench, size_t index) {
    const tac__ranks *ranks = tac__ranks_of(bench);
    return !ranks || ranks->rank_of[index] == ranks->rank;
}

/* The first rank gets every record, and writes every file. */
static inline bool tac__is_first_rank(const tac__bench *bench) {
    return !bench->ranks || bench->ranks->rank == 0;
}

static inline int64_t tac__least_of_ranks(const tac__bench *bench, int64_t value) {
    tac__ranks *ranks = tac__ranks_of(bench);
    return ranks ? ranks->least(ranks, value) : value;
}

static inline bool tac__on_any_rank(const tac__bench *bench, bool truth) {
    return tac__least_of_ranks(bench, !truth) == 0;
}

static inline tac_status tac__ranks_agree(const tac__bench *bench, tac_error *error) {
    return bench->ranks ? bench->ranks->agree(bench->ranks, error) : error->status;
}

static inline tac_status tac__ranks_gather(const tac__bench *bench) {
    tac__ranks *ranks = tac__ranks_of(bench);
    return ranks ? ranks->gather_results(ranks) : TAC_OK;
}

static inline void tac__mark_predicate(const tac__bench *bench, bool is_in_it) {
    if (bench->ranks)
        bench->ranks->is_in_predicate = is_in_it;
}

/* What came of the host's call on a model is known only on that model's rank. */
static inline void tac__share_result(const tac__model *model, const tac_type *type, void *result,
                                     size_t size) {
    const tac__bench *bench = tac__bench_of(model);
    tac__ranks *ranks = model->outbox->acting ? NULL : tac__ranks_of(bench);
    if (ranks && (bench->stage == TAC__READY || ranks->is_in_predicate) &&
        model->index != TAC__UNLISTED)
        ranks->share(ranks, model, type, result, size);
}

#endif
