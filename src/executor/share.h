/* Sharing a costly round among threads. */
#ifndef TACTUS_EXECUTOR_SHARE_H
#define TACTUS_EXECUTOR_SHARE_H

#include "executor/shard.h"
#include "mailbox/mailboxes.h"

/* What is known of rounds that start with the same handler, and are of about the same size. */
typedef struct tac__round_shape {
    uintptr_t tag;
    int64_t rest;      /* messages to run inline before it is timed again */
    double inline_ns;  /* for one message, when last timed */
    uint64_t least_ns; /* what a message must cost to be worth sharing */
    bool is_shared;
    unsigned strikes;     /* losses in a row */
    unsigned failures;    /* times in a row that sharing was given up */
    uint64_t wins;        /* shared rounds that paid */
    uint64_t next_check;  /* the count of wins at which it is timed inline again */
    unsigned timings_due; /* rounds to run inline first, of which the last has warm caches */
} tac__round_shape;

enum { TAC__ROUND_SHAPES = 64 };

typedef struct tac__sharing {
    tac__round_shape shapes[TAC__ROUND_SHAPES];
    tac__mailboxes mailboxes;
    TAC__VECTOR(const struct tac__effect *) effects; /* by message */
    struct tac__worker_part *parts[];                /* by worker; NULL until it first helps */
} tac__sharing;

typedef struct tac__timing {
    uint64_t wall_ns, busy_ns;
} tac__timing;

/* In cost.c: runs a round, sharing as much of it as pays. */
void tac__deliver_or_share(tac__shard *shard, const tac__envelope *round, size_t count);

/* In cost.c: tells it what the shard's messages have lately cost each. */
void tac__sharing_note_pace(tac__shard *shard, uint64_t ns_per_message);

/* Runs messages on all idle threads, with exactly the effects of running them inline. */
tac__timing tac__deliver_shared(tac__shard *shard, const tac__envelope *first, size_t count);

/* The shard's `sharing`, which is made if need be; or NULL. */
tac__sharing *tac__sharing_of(tac__shard *shard);

void tac__sharing_free(tac__shard *shard);

#endif
