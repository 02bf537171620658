/* Queries that a task waits for. The ticket of one is its task's id, with a bit that no other has.
 */
#include "task/wait.h"

#define IS_CALL (UINT64_C(1) << 63)

static tac_status collect_replies(tac__task *task, void *reply, size_t *count) {
    const tac__model_tasks *shared = tac__model_tasks_of(tac__task_model(task));
    const tac__exchange *exchange = shared ? shared->replies : NULL;
    if (!exchange)
        return tac__refuse_wait(task);
    if (count) {
        memcpy(reply, (const void *)&exchange->replies, sizeof exchange->replies);
        *count = exchange->count;
    } else {
        tac__payload_copy(&exchange->port->info->reply, reply, exchange->replies);
    }
    return TAC_OK;
}

tac_status tac__collect_replies(void *reply, size_t *count) {
    return collect_replies(tac__current, reply, count);
}

tac_status tac__call_repliers(tac__port *port, const void *request, void *reply, size_t *count,
                              bool is_flat) {
    tac__task *task =
        tac__require_own(port, "call on") ? tac__require_waiter(port->model, is_flat) : NULL;
    if (!task || !tac__model_tasks_make(port->model))
        return tac__wait_fails(TAC_ERR_STATE, is_flat);
    if (task->news & TAC__IS_KILLED)
        return tac__task_suspend(task);
    tac__ask(port, request, IS_CALL | task->id.number);
    task->state = TAC__CALLING;
    task->status = TAC_OK;
    tac_status status = tac__task_suspend(task);
    return status ? status : collect_replies(task, reply, count);
}

/* The handler of replies is already in the right round, so the task goes on within it. */
bool tac__call_returns(tac__model *model, const tac__exchange *exchange) {
    tac__outbox *outbox = tac__outbox_of(model);
    if (!(outbox->ticket & IS_CALL))
        return false;
    tac__task *task = tac__task_find(model, outbox->ticket & ~IS_CALL);
    outbox->ticket = 0;
    if (task) {
        tac__model_tasks_of(model)->replies = exchange;
        tac__task_run(task);
        tac__model_tasks_of(model)->replies = NULL;
    }
    return true;
}
