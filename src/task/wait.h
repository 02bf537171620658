/* The one mechanism by which tasks wait: a claim in a line for each thing that they wait for. */
#ifndef TACTUS_TASK_WAIT_H
#define TACTUS_TASK_WAIT_H

#include "task/task.h"
#include "task/waitlist.h"

/* A task's, or a plain handler's on a resource, which is followed by its value. */
typedef struct tac__claim {
    tac__place place;
    tac__waitlist *list; /* that it is in, or NULL */
    tac__port *port;     /* NULL to join or to see */
    tac__task *task;
    struct tac__claim *next; /* among the task's claims, or its holdings */
    union {
        uint64_t number; /* as in tac__choice */
        double amount;
        struct tac__stored *item; /* to be put, or that has been got */
    };
    tac_time since;
    tac__numbered ticket; /* its place among those of the same priority */
    uint8_t want, choice;
} tac__claim;

static inline tac__claim *tac__claim_at(tac__place *place) {
    return (tac__claim *)place;
}

static inline void tac__claim_enlist(tac__claim *claim, tac__waitlist *list) {
    claim->list = list;
    tac__waitlist_add(list, &claim->place);
}

static inline void tac__claim_delist(tac__claim *claim) {
    assert(claim->list);
    tac__waitlist_remove(claim->list, &claim->place);
    claim->list = NULL;
}

/* Frees a task's claim. */
static inline void tac__claim_free(tac__claim *claim) {
    tac__pool_give(tac__pool_of(tac__task_model(claim->task)), claim, sizeof *claim);
}

/* Whether one who comes now, with this priority, would be the first in the line. */
static inline bool tac__would_be_first(const tac__waitlist *list, int64_t priority) {
    return !list->first || list->first->rank < priority;
}

/* Takes a task's claim out of its line, and ends the task's wait with TAC_OK. The claim is freed,
 * unless it is for an item, which the task is to collect, or for units, which it then holds. */
void tac__grant(tac__claim *claim);

/* Withdraws all that a task waits for, and has it go on with this status. */
void tac__end_wait(tac__task *task, tac_status status);

/* Frees a task's claims, gives back any item that it has not collected, and serves those behind. */
void tac__withdraw(tac__task *task);

/* Any sleep of the running task. */
tac_status tac__sleep_slowly(tac__model *model, tac_time delay, bool is_flat);

/* Has the caller wait for a choice that it could not have at once. */
tac_status tac__wait(const tac__choice *choice, tac_time timeout, bool is_flat);

/* The same, made for the two commonest choices. */
tac_status tac__wait_to_get(tac__port *store, void *value, tac_time timeout, bool is_flat);
tac_status tac__wait_to_put(tac__port *store, const void *value, tac_time timeout, bool is_flat);

/* The two halves of a wait, for any number of choices. The first returns TAC_OK if the running task
 * is now in line, and otherwise what its wait is to return. The second suspends it. */
tac_status tac__get_in_line(tac__model *model, const tac__choice *choices, size_t count,
                            tac_time timeout, bool is_flat);
tac_status tac__stay_in_line(tac__task *task);

/* Adds to the task's claims one that is in line for this, with the given priority and place, or for
 * 0 the next place. NULL on no memory, reported. */
tac__claim *tac__claim_add(tac__task *task, const tac__choice *choice, int priority,
                           uint64_t order);

/* The running task, if it may wait here. Otherwise NULL, reported. */
tac__task *tac__require_waiter(tac__model *model, bool is_flat);

/* Fails the run, for a task that a checkpoint has left at the wrong wait. */
TAC__COLD tac_status tac__refuse_wait(tac__task *task);

/* What a wait returns after a mistake has been reported. A task does not go on, since it would most
 * likely loop for ever. */
tac_status tac__wait_fails(tac_status status, bool is_flat);

#endif
