/* A task: its record, its turns and its wake-ups. */
#ifndef TACTUS_TASK_TASK_H
#define TACTUS_TASK_TASK_H

#include "task/index.h"
#include "task/members.h"

#include <tactus/task.h>

typedef enum tac__task_state {
    TAC__ENDED, /* or not yet started */
    TAC__WOKEN, /* its turn is on its way */
    TAC__ACTIVE,
    TAC__WAITING,
    TAC__CALLING,   /* waits for replies, which nothing but killing ends */
    TAC__TESTING,   /* runs only to test its conditions */
    TAC__TESTED,    /* none held */
    TAC__RETESTING, /* one held, so its turn is on its way; but it still waits */
    TAC__CLEANING,
} tac__task_state;

/* No state has these bits, so that one comparison can test for a state and for no news. */
enum {
    TAC__IS_INTERRUPTED = 1 << 4,
    TAC__IS_PREEMPTED = 1 << 5,
    TAC__IS_KILLED = 1 << 6,
};

/* A spawned one is followed by its argument. What a sleep needs comes first. */
typedef TAC__VIEW tac__task {
    /* A copy of its member's port, to which its wake-ups are addressed: see wake_up.h. */
    tac__hop address;
    tac__port *wake_up; /* where the pending one is addressed, or NULL */
    tac_time deadline;  /* of its latest wait */
    int16_t point;      /* the wait that a flat one is at */
    int8_t status;      /* what its wait is to return */
    uint8_t state;
    uint8_t news; /* what it has yet to see of the three above */
    uint8_t chosen;
    bool was_ever_preempted;
    tac__numbered id;
    tac__stack *stack;

    struct tac__claim *claims;   /* what it waits for; once it is woken, the item that it got */
    struct tac__claim *holdings; /* the latest first */
    tac__waitlist joiners;
    int priority, reason;
}
tac__task;

/* A tac_task. A TAC_TASKS has only the first two members. */
typedef TAC__VIEW {
    tac__task_port core;
    size_t stack_size;
    tac_task_id id;
    tac__task task;
}
tac__task_member;

/* What all tasks of one model share. It is made when it is first needed. */
typedef struct tac__model_tasks {
    tac__waitlist watchers; /* of conditions */
    tac__index spawned;
    uint64_t last_id, last_order;
    const tac__exchange *replies; /* for the task that is going on after a call */
} tac__model_tasks;

/* Reached with no call, in a shared library too. Its definition must repeat this. */
#define TAC__FAST_TLS __attribute__((tls_model("initial-exec")))

/* The task whose turn it is on this thread. A function reads it only before it switches stacks. */
extern _Thread_local tac__task *tac__current TAC__FAST_TLS;

static inline tac__model *tac__task_model(const tac__task *task) {
    return task->address.port.model;
}

static inline tac__member *tac__task_kind(const tac__task *task) {
    return tac__member_of(&task->address.port);
}

static inline tac__port *tac__task_member_port(const tac__task *task) {
    return tac__port_in(tac__task_model(task), tac__task_kind(task)->info);
}

static inline void *tac__task_argument(tac__task *task) {
    return (char *)task + tac__task_kind(task)->value_offset;
}

/* The running task, if it is this model's. */
static inline tac__task *tac__task_in(const tac__model *model) {
    tac__task *task = tac__current;
    return task && tac__task_model(task) == model ? task : NULL;
}

/* `member` is that of any port of a model that has tasks. */
static inline tac__model_tasks **tac__shared_in(tac__model *model, const tac__member *member) {
    return (tac__model_tasks **)(void *)((char *)tac__self_of(model) + member->shared_offset);
}

/* NULL if it has not been made. */
tac__model_tasks *tac__model_tasks_of(tac__model *model);

/* Makes it if need be. NULL on no memory, reported. */
tac__model_tasks *tac__model_tasks_make(tac__model *model);

/* A task that is alive, or NULL. */
tac__task *tac__task_find(tac__model *model, tac_task_id id);

/* Sets the `id` of each tac_task. */
void tac__name_declared_tasks(tac__model *model);

/* A record with this id that has no wake-up yet, or NULL, reported. */
tac__task *tac__task_new(tac__port *member, tac_task_id id, const void *argument);

/* Frees what is left of a task that has ended, waits for nothing and holds nothing. */
void tac__task_free(tac__task *task);

/* Ends a task that is not running: runs its cleanup, gives back what it has, and frees it. */
void tac__task_end(tac__task *task);

/* The part of that which is also done when the simulation is freed. */
void tac__task_clean_up(tac__task *task);

/* Gives a task news, which ends its wait or else its next. */
void tac__task_tell(tac__task *task, uint8_t news);

/* The running task, which must be this model's; or NULL, reported. */
tac__task *tac__require_task(tac__model *model, const char *function);

typedef void tac__task_visitor(tac__task *task, void *context);

/* Calls `visit`, which may free it, with each task of the model, in the order of their ids. With no
 * memory for that it takes them in any order, and returns false. */
bool tac__tasks_visit(tac__model *model, tac__task_visitor *visit, void *context);

/* Such as "bank.customer #12", or for a tac_task only its path. */
tac__port_path tac__task_name(const tac__task *task);

/* Turns, in turn.c. */

/* The `receive` of a task's member. */
tac__receiver tac__task_resume_on_stack, tac__task_resume_with_exceptions, tac__task_resume_flat;

/* Gives a task a turn, and ends it if it does not wait. */
void tac__task_run(tac__task *task);

void tac__test_conditions(tac__model_tasks *shared);

static inline bool tac__has_watchers(tac__model *model, const tac__member *member) {
    const tac__model_tasks *shared = *tac__shared_in(model, member);
    return shared && TAC__UNLIKELY(shared->watchers.first);
}

/* Follows whatever may have changed the model. */
static inline void tac__after_turn(tac__model *model, const tac__member *member) {
    if (tac__has_watchers(model, member))
        tac__test_conditions(*tac__shared_in(model, member));
}

/* Hands the task its news, and returns the status for that. */
tac_status tac__task_take_news(tac__task *task);

/* Ends the running task's turn. One with a stack returns from this at its next. */
static inline tac_status tac__task_suspend(tac__task *task) {
    return task->stack ? (tac_status)tac__fiber_leave(&task->stack->fiber) : TAC__SUSPENDED;
}

/* Handles the replies to a tac_call(), if that is what they are. */
bool tac__call_returns(tac__model *model, const tac__exchange *exchange);

#endif
