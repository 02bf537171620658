#include "task/wait.h"

#include "task/container.h"
#include "task/resource.h"
#include "task/store.h"
#include "task/wake_up.h"

/* Mistakes. */

static bool can_suspend(const tac__task *task, bool is_flat) {
    return task && task->state == TAC__ACTIVE && (is_flat || task->stack);
}

tac__task *tac__require_waiter(tac__model *model, bool is_flat) {
    tac__task *task = tac__task_in(model);
    if (TAC__LIKELY(can_suspend(task, is_flat)))
        return task;
    const char *reason = "a flat task waits only in its own body, once in each TAC_WAIT";
    if (!task)
        reason = tac__current ? "a task waits only on its own model"
                              : "only a task can; a handler may give a timeout of 0";
    else if (task->state == TAC__CLEANING)
        reason = "the task has ended";
    tac__report(model, TAC_ERR_STATE, "cannot wait: %s", reason);
    return NULL;
}

tac_status tac__wait_fails(tac_status status, bool is_flat) {
    tac__task *task = tac__current;
    if (!can_suspend(task, is_flat))
        return status;
    task->state = TAC__CALLING;
    return tac__task_suspend(task);
}

TAC__COLD static tac_status refuse_time(tac__model *model, tac_time delay, bool is_flat) {
    tac_status status = delay == TAC_TIME_INVALID ? TAC_ERR_RANGE : TAC_ERR_PAST;
    tac__report(model, status, "cannot wait: the time is %s",
                status == TAC_ERR_RANGE ? "NaN or out of range" : "in the past");
    return tac__wait_fails(status, is_flat);
}

/* Claims. */

static inline void count_waiter(tac__port *port, double change) {
    size_t offset = port ? tac__member_of(port)->waiting_offset : 0;
    if (offset)
        tac_level_add(tac__self_of(port->model), (tac_level *)(void *)((char *)port + offset),
                      change);
}

/* The line for a choice, and what numbers the places in it. NULL on no memory. */
static inline tac__waitlist *line_for(tac__model *model, const tac__choice *choice,
                                      uint64_t **last_order) {
    tac__waitable *source = (tac__waitable *)choice->port;
    if (source) {
        *last_order = &source->last_number;
        bool gives = choice->want == TAC__TO_PUT || choice->want == TAC__TO_FILL;
        return gives ? &source->givers : &source->takers;
    }
    tac__model_tasks *shared = tac__model_tasks_make(model);
    if (!shared)
        return NULL;
    *last_order = &shared->last_order;
    return choice->want == TAC__TO_SEE ? &shared->watchers
                                       : &tac__task_find(model, choice->number)->joiners;
}

TAC__INLINE tac__claim *claim_add(tac__task *task, const tac__choice *choice, int priority,
                                  uint64_t order) {
    tac__model *model = tac__task_model(task);
    uint64_t *last_order;
    tac__waitlist *list = line_for(model, choice, &last_order);
    tac__claim *claim = list ? tac__pool_take(tac__pool_of(model), sizeof *claim) : NULL;
    if (!claim) {
        tac__report_memory(model);
        return NULL;
    }
    claim->task = task;
    claim->number = choice->number;
    if (choice->want == TAC__TO_DRAIN || choice->want == TAC__TO_FILL)
        claim->amount = choice->amount;
    if (choice->want == TAC__TO_PUT) {
        claim->item = tac__store_item_new((tac__store *)choice->port, choice->value);
        if (!claim->item) {
            tac__claim_free(claim);
            return NULL;
        }
    }
    claim->place.rank = priority;
    claim->place.order = claim->ticket.number = order ? order : ++*last_order;
    claim->port = choice->port;
    claim->since = model->outbox->now;
    claim->want = (uint8_t)choice->want;
    claim->choice = 0;
    claim->next = task->claims;
    task->claims = claim;
    tac__claim_enlist(claim, list);
    return claim;
}

tac__claim *tac__claim_add(tac__task *task, const tac__choice *choice, int priority,
                           uint64_t order) {
    return claim_add(task, choice, priority, order);
}

/* All leave their lines before anyone is served, so that none of them can be granted meanwhile. */
static void withdraw(const tac__model *model, tac__claim *claims) {
    for (tac__claim *claim = claims; claim; claim = claim->next) {
        if (claim->list) {
            tac__waitlist_remove(claim->list, &claim->place);
            count_waiter(claim->port, -1);
        }
    }
    for (tac__claim *next, *claim = claims; claim; claim = next) {
        const tac__claim gone = *claim;
        next = claim->next;
        tac__pool_give(tac__pool_of(model), claim, sizeof *claim);
        if (gone.want == TAC__TO_PUT)
            tac__member_free(gone.port, gone.item, NULL);
        else if (gone.want == TAC__TO_GET && !gone.list)
            tac__store_give_back((tac__store *)gone.port, gone.item);
        else if (gone.want == TAC__TO_ACQUIRE)
            tac__resource_left((tac__resource *)gone.port);
        else if (gone.want == TAC__TO_DRAIN || gone.want == TAC__TO_FILL)
            tac__container_serve((tac__container *)gone.port);
    }
}

void tac__withdraw(tac__task *task) {
    tac__claim *claims = task->claims;
    task->claims = NULL;
    withdraw(tac__task_model(task), claims);
}

static inline void wake(tac__task *task, tac_status status) {
    task->state = TAC__WOKEN;
    task->status = (int8_t)status;
    if (task->wake_up)
        tac__wake_up_cancel(task);
    tac__wake_up_now(task);
}

void tac__end_wait(tac__task *task, tac_status status) {
    wake(task, status);
    tac__withdraw(task);
}

void tac__grant(tac__claim *claim) {
    tac__task *task = claim->task;
    tac__claim_delist(claim);
    count_waiter(claim->port, -1);
    tac__claim *losers = task->claims;
    if (losers == claim) {
        losers = claim->next;
    } else {
        tac__claim *before = losers;
        while (before->next != claim)
            before = before->next;
        before->next = claim->next;
    }
    task->claims = claim->next = NULL;
    task->chosen = claim->choice;
    if (claim->want == TAC__TO_GET)
        task->claims = claim;
    else if (claim->want == TAC__TO_ACQUIRE)
        tac__resource_hand_over(claim);
    else
        tac__claim_free(claim);
    wake(task, TAC_OK);
    if (losers)
        withdraw(tac__task_model(task), losers);
}

/* Waiting. */

/* A task that has been killed stays active, and so is ended. */
static tac_status hear_news(tac__task *task) {
    return task->news & TAC__IS_KILLED ? tac__task_suspend(task) : tac__task_take_news(task);
}

__attribute__((noinline)) tac_status tac__sleep_slowly(tac__model *model, tac_time delay,
                                                       bool is_flat) {
    tac__task *task = tac__require_waiter(model, is_flat);
    if (!task)
        return tac__wait_fails(TAC_ERR_STATE, is_flat);
    if (delay < 0)
        return refuse_time(model, delay, is_flat);
    task->deadline = tac__deadline_after(model, delay);
    if (task->news)
        return hear_news(task);
    task->state = TAC__WAITING;
    task->status = TAC_OK;
    if (delay == 0)
        tac__wake_up_now(task);
    else
        tac__start_waiting(task, TAC_OK);
    return tac__task_suspend(task);
}

tac_status tac__sleep_on_stack(tac__model *model, tac_time delay) {
    tac__task *task = tac__task_in(model);
    if (TAC__UNLIKELY(!can_suspend(task, false) || !tac__is_plain_sleep(model, task, delay)))
        return tac__sleep_slowly(model, delay, false);
    tac__start_plain_sleep(model, task, delay);
    return (tac_status)tac__fiber_leave(&task->stack->fiber);
}

TAC__INLINE tac_status get_in_line(tac__model *model, const tac__choice *choices, size_t count,
                                   tac_time timeout, bool is_flat) {
    if (timeout <= 0)
        return timeout ? refuse_time(model, timeout, is_flat) : TAC_TIMED_OUT;
    tac__task *task = tac__task_in(model);
    if (TAC__UNLIKELY(!can_suspend(task, is_flat)) && !tac__require_waiter(model, is_flat))
        return tac__wait_fails(TAC_ERR_STATE, is_flat);
    task->deadline = tac__deadline_after(model, timeout);
    if (TAC__UNLIKELY(task->news))
        return hear_news(task);
    for (size_t i = 0; i < count; i++) {
        tac__claim *claim = claim_add(task, &choices[i], task->priority, 0);
        if (!claim)
            return tac__wait_fails(TAC_ERR_MEMORY, is_flat);
        claim->choice = (uint8_t)i;
        count_waiter(claim->port, 1);
    }
    return TAC_OK;
}

tac_status tac__get_in_line(tac__model *model, const tac__choice *choices, size_t count,
                            tac_time timeout, bool is_flat) {
    return get_in_line(model, choices, count, timeout, is_flat);
}

tac_status tac__stay_in_line(tac__task *task) {
    tac__start_waiting(task, TAC_TIMED_OUT);
    return tac__task_suspend(task);
}

static int collect(void *woken, void *value) {
    tac__task *task = woken;
    tac__claim *claim = task->claims;
    if (claim && !claim->list) { /* only a damaged checkpoint leaves it in line */
        task->claims = NULL;
        tac__store_hand_out((tac__store *)claim->port, claim->item, value);
        tac__claim_free(claim);
    }
    return task->status;
}

tac_status tac__refuse_wait(tac__task *task) {
    tac__report(tac__task_model(task), TAC_ERR_FORMAT,
                "the checkpoint is damaged: %s waited for something else than its body does",
                tac__task_name(task).text);
    return TAC_ERR_FORMAT;
}

/* A restore cannot tell which store a wait in a flat body is for. */
tac_status tac__collect(void *value, uint64_t shape) {
    tac__task *task = tac__current;
    const tac__claim *claim = task->claims;
    const tac__value_info *got = claim && !claim->list ? &tac__member_of(claim->port)->value : NULL;
    if (TAC__LIKELY(!got || TAC__SHAPE(got->size, got->alignment) == shape))
        return (tac_status)collect(task, value);
    collect(task, NULL);
    return tac__refuse_wait(task);
}

TAC__INLINE tac_status wait_for(const tac__choice *choice, tac_time timeout, bool is_flat) {
    tac__task *task = tac__current;
    tac_status status = get_in_line(choice->port->model, choice, 1, timeout, is_flat);
    if (status)
        return status;
    tac__start_waiting(task, TAC_TIMED_OUT);
    if (is_flat)
        return TAC__SUSPENDED;
    tac__fiber *fiber = &task->stack->fiber;
    return (tac_status)(choice->want == TAC__TO_GET
                            ? tac__fiber_leave_then(fiber, collect, task, choice->value)
                            : tac__fiber_leave(fiber));
}

tac_status tac__wait(const tac__choice *choice, tac_time timeout, bool is_flat) {
    return wait_for(choice, timeout, is_flat);
}

tac_status tac__wait_to_get(tac__port *store, void *value, tac_time timeout, bool is_flat) {
    return wait_for(&(tac__choice){TAC__TO_GET, store, .value = value}, timeout, is_flat);
}

tac_status tac__wait_to_put(tac__port *store, const void *value, tac_time timeout, bool is_flat) {
    return wait_for(&(tac__choice){TAC__TO_PUT, store, .value = (void *)value}, timeout, is_flat);
}
