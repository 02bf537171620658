/* Waiting for the first of several things, which may be conditions and the ends of other tasks. */
#include "task/container.h"
#include "task/resource.h"
#include "task/store.h"

static tac_status check_choice(tac__model *model, const tac__choice *choice) {
    if (!choice->port)
        return TAC_OK;
    if (!tac__require_own(choice->port, "wait on"))
        return TAC_ERR_STATE;
    if (choice->port->model != model)
        return tac__report(model, TAC_ERR_STATE, "cannot wait: a task waits only on its own model");
    bool pours = choice->want == TAC__TO_DRAIN || choice->want == TAC__TO_FILL;
    return pours ? tac__container_check((tac__container *)choice->port, choice->amount) : TAC_OK;
}

static bool try_now(tac__task *task, const tac__choice *choice) {
    switch (choice->want) {
    case TAC__TO_GET:
        return tac__store_try_get((tac__store *)choice->port, choice->value);
    case TAC__TO_PUT:
        return tac__store_try_put((tac__store *)choice->port, choice->value);
    case TAC__TO_ACQUIRE:
        return tac__resource_try((tac__resource *)choice->port, task, choice->number);
    case TAC__TO_DRAIN:
    case TAC__TO_FILL:
        return tac__container_try((tac__container *)choice->port, choice, task->priority);
    case TAC__TO_JOIN:
        return !tac__task_find(tac__task_model(task), choice->number);
    default:
        return choice->number;
    }
}

/* After each suspension a task with a stack evaluates its choices anew, as a flat one does. */
static tac_status choose_again(tac_status suspension) {
    return suspension == TAC__SUSPENDED ? TAC__SUSPENDED : TAC__AGAIN;
}

static tac_status begin_choosing(tac__model *model, const tac__choice *choices, size_t count,
                                 tac_time timeout, bool is_flat) {
    tac__task *task = tac__require_waiter(model, is_flat);
    tac_status status = task ? TAC_OK : TAC_ERR_STATE;
    if (count > TAC_CHOICES_MAX)
        status =
            tac__report(model, TAC_ERR_LIMIT, "a task has at most %d choices", TAC_CHOICES_MAX);
    for (size_t i = 0; i < count && !status; i++)
        status = check_choice(model, &choices[i]);
    if (status)
        return tac__wait_fails(status, is_flat);
    for (size_t i = 0; i < count; i++) {
        task->chosen = (uint8_t)i;
        if (try_now(task, &choices[i]))
            return TAC_OK;
    }
    status = tac__get_in_line(model, choices, count, timeout, is_flat);
    return status ? status : choose_again(tac__stay_in_line(task));
}

/* The index of the first condition that holds, or `count`. */
static size_t first_seen(const tac__choice *choices, size_t count) {
    size_t i = 0;
    while (i < count && !(choices[i].want == TAC__TO_SEE && choices[i].number))
        i++;
    return i;
}

static tac_status go_on_choosing(tac__task *task, const tac__choice *choices, size_t count) {
    size_t seen = first_seen(choices, count);
    if (task->state == TAC__TESTING) {
        task->state = seen < count ? TAC__RETESTING : TAC__TESTED;
        return choose_again(tac__task_suspend(task));
    }
    if (task->chosen >= count) /* left by another wait, or by a damaged checkpoint */
        task->chosen = 0;
    if (task->status != TAC__AGAIN)
        return tac__collect(choices[task->chosen].value, choices[task->chosen].want == TAC__TO_GET
                                                             ? choices[task->chosen].number
                                                             : 0);
    if (seen == count && task->deadline > tac__task_model(task)->outbox->now)
        return choose_again(tac__stay_in_line(task));
    task->chosen = (uint8_t)seen;
    tac__withdraw(task);
    return seen < count ? TAC_OK : TAC_TIMED_OUT;
}

tac_status tac__select(tac__model *model, const tac__choice *choices, size_t count, size_t *chosen,
                       tac_time timeout, bool is_flat, bool is_again) {
    tac__task *task = tac__current;
    tac_status status = is_again ? go_on_choosing(task, choices, count)
                                 : begin_choosing(model, choices, count, timeout, is_flat);
    if (status == TAC_OK && chosen)
        *chosen = task->chosen;
    return status;
}
