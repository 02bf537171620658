/* Resources. The claims of holders are in the line of givers, with rank and order inverted, so that
 * the first there is the next to be pre-empted. Those of plain handlers are also in the index. */
#ifndef TACTUS_TASK_RESOURCE_H
#define TACTUS_TASK_RESOURCE_H

#include "task/wait.h"

#include <tactus/resource.h>

typedef TAC__VIEW {
    tac__waitable core;
    TAC__RESOURCE_MEMBERS
}
tac__resource;

static inline bool tac__is_held(const tac__claim *claim) {
    return claim->list == &((const tac__waitable *)claim->port)->givers;
}

static inline int64_t tac__claim_priority(const tac__claim *claim) {
    return claim->want == TAC__TO_ACQUIRE && tac__is_held(claim) ? ~claim->place.rank
                                                                 : claim->place.rank;
}

/* Gives the task the units if it need not wait for them. */
bool tac__resource_try(tac__resource *resource, tac__task *task, uint64_t units);

/* Makes a claim that is in no line a holding, of its task if it has one. */
void tac__resource_hold(tac__claim *claim);

/* The same, with the statistics of a grant. */
void tac__resource_hand_over(tac__claim *claim);

/* Frees a task's holding, and serves those who wait. */
void tac__resource_give_back(tac__claim *claim);

/* Follows a withdrawal from its line. */
void tac__resource_left(tac__resource *resource);

/* A handler's claim that is in the index, and in no line; or NULL, reported. */
tac__claim *tac__resource_claim_new(tac__resource *resource, tac_ticket ticket, int64_t priority,
                                    const void *value);

#endif
