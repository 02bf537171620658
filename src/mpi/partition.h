/* What one rank keeps for its part of a simulation: this library's side of ranks/ranks.h. */
#ifndef TACTUS_MPI_PARTITION_H
#define TACTUS_MPI_PARTITION_H

#include "executor/peers.h"
#include "model/hooks.h"
#include "mpi/compare.h"
#include "mpi/job.h"
#include "mpi/spill.h"
#include "ranks/ranks.h"

typedef struct tac__hint {
    uint32_t model;
    uint32_t rank;
} tac__hint;

typedef struct tac__partition {
    tac__ranks ranks;
    tac_mpi *mpi;
    tac_sim *sim;
    tac__spill spill, scratch;
    tac__arena model_arena;
    TAC__VECTOR(tac__hint) hints;
    TAC__VECTOR(tac__model *) own;

    tac__host_observer host_observer;
    uint64_t calls; /* a hash of all that the host has asked for since the split */

    tac__sort_list arrivals; /* the links from other ranks, by lane */
    tac__window_rule rule;
    uint64_t meeting_ns; /* the shortest so far */
    bool is_gathering;

    /* As of the latest meeting. */
    tac_time leader_next;    /* the time of rank 0's next instant */
    tac__stamp first_record; /* of those that rank 0 has yet to get */
    tac__failure failure;
    struct {
        tac_time start, limit;
        tac__load load;
        bool is_open;
    } window;

    bool has_records_on_way; /* at the front of the next bodies for rank 0 */
    tac__stamp records_limit;
    TAC__VECTOR(tac__reader *) readers;        /* by number */
    TAC__VECTOR(tac__journal) remote_journals; /* on rank 0: the others' records */
} tac__partition;

static inline tac__partition *tac__partition_of(tac__ranks *ranks) {
    return TAC__CONTAINER(ranks, tac__partition, ranks);
}

static inline tac__partition *tac__partition_with(tac__peers *peers) {
    return TAC__CONTAINER(peers, tac__partition, ranks.peers);
}

/* tac__mpi_exchange(), which also compares `calls`, and fails the simulation if the ranks are out
 * of step. */
tac_status tac__partition_exchange(tac__partition *self, tac__exchange_plan plan);

/* Fails the run on this rank. The others learn of it at the next meeting. */
void tac__partition_fail_for_memory(tac__partition *self);

/* In compare.c: keeps `calls` up to date from now on, and gives each host the others' answers. */
void tac__observe_calls(tac__partition *self);

/* In split.c. */
tac_status tac__split(tac__peers *peers);

/* In mail.c. The first empties the shards' bags into the bodies of the next exchange, and returns
 * when the earliest of that mail arrives: anywhere, and on rank 0. */
typedef struct tac__arrival_times {
    tac__stamp anywhere;
    tac_time on_first_rank;
} tac__arrival_times;

tac__arrival_times tac__mail_load(tac__partition *self);
bool tac__mail_unload(tac__partition *self); /* false when there is no memory */

/* In records.c. */
tac__stamp tac__first_unsent_record(const tac__partition *self);
void tac__release_on_ranks(tac__partition *self, tac__stamp limit, bool is_last);

/* Reads the records that came in an exchange, whose status is given. False if some were lost. */
bool tac__records_unload(tac__partition *self, tac_status exchanged);

/* In windows.c. */
void tac__run_on_ranks(tac__peers *peers, tac_time limit, tac__progress *made);

/* In gather.c. */
tac_status tac__relay_models(tac__ranks *ranks, tac__relay *relay);
tac_status tac__gather_results(tac__ranks *ranks);

/* Refuses a bench whose models' state cannot be gathered, saying what that is `for_what`. */
tac_status tac__check_gatherable(tac_sim *sim, const char *for_what, tac_error *error);

/* For the end of a run, whose results rank 0 reads alone. Later gathers then do nothing. */
tac_status tac__gather_on_first_rank(tac_sim *sim, tac__gathered wanted);

#endif
