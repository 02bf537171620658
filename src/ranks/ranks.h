/* What a feature needs to work on a bench that is split among MPI processes, called ranks. Each
 * builds all of it and runs its own islands. Their hosts make the same calls, so all ranks call
 * each function here together. The library tactus_mpi fills it in. */
#ifndef TACTUS_RANKS_RANKS_H
#define TACTUS_RANKS_RANKS_H

#include "executor/control.h"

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

typedef struct tac__ranks {
    tac__peers peers;
    unsigned rank;
    uint16_t *rank_of; /* by model; NULL until the bench is split */

    /* If any rank has an error, gives all that of the lowest such rank. */
    tac_status (*agree)(struct tac__ranks *ranks, tac_error *error);
    /* The same, and an error if they have not all the same `digest` of their `things`. */
    tac_status (*compare)(struct tac__ranks *ranks, uint64_t digest, const char *things,
                          tac_error *error);

    /* The rest are for a split bench. If the ranks are in different ones, they fail it. */
    tac_status (*relay)(struct tac__ranks *ranks, tac__relay *relay);
    /* Brings up to date the statistics, observables and fingerprints of other ranks' models. */
    tac_status (*gather_results)(struct tac__ranks *ranks);
    tac__gathered gathered;

    /* Memory in a file, for one buffer that has something of every model; or NULL if the bench is
     * too small to need that. Closing frees it. */
    tac__allocator *(*open_scratch)(struct tac__ranks *ranks);
    void (*close_scratch)(struct tac__ranks *ranks);
} tac__ranks;

/* NULL unless the bench is split, or is to be. */
static inline tac__ranks *tac__ranks_attached(const tac__bench *bench) {
    return (tac__ranks *)((const tac_sim *)bench)->peers;
}

/* NULL unless it is split. */
static inline tac__ranks *tac__ranks_of(const tac__bench *bench) {
    tac__ranks *ranks = tac__ranks_attached(bench);
    return ranks && ranks->rank_of ? ranks : NULL;
}

/* Whether this rank runs a model. It does not read the model, which may not be in memory. */
static inline bool tac__is_here(const tac__bench *bench, size_t index) {
    const tac__ranks *ranks = tac__ranks_of(bench);
    return !ranks || ranks->rank_of[index] == ranks->rank;
}

/* The first rank gets every record, and writes every file. */
static inline bool tac__is_first_rank(const tac__bench *bench) {
    const tac__ranks *ranks = tac__ranks_attached(bench);
    return !ranks || ranks->rank == 0;
}

static inline bool tac__on_any_rank(const tac__bench *bench, bool truth) {
    tac__ranks *ranks = tac__ranks_of(bench);
    return ranks ? ranks->peers.least(&ranks->peers, !truth) == 0 : truth;
}

static inline tac_status tac__ranks_agree(const tac__bench *bench, tac_error *error) {
    tac__ranks *ranks = tac__ranks_attached(bench);
    return ranks ? ranks->agree(ranks, error) : error->status;
}

static inline tac_status tac__ranks_gather(const tac__bench *bench) {
    tac__ranks *ranks = tac__ranks_of(bench);
    return ranks ? ranks->gather_results(ranks) : TAC_OK;
}

/* The host observer of a bench on ranks is not a recorder: it compares their hosts' calls. */
static inline bool tac__is_recorded(const tac__bench *bench) {
    return bench->host_observer && !tac__ranks_attached(bench);
}

#endif
