/* Building from the records of a checkpoint. What only a damaged one has, such as a claim by no
 * task, is passed over. */
#include "task/line.h"
#include "task/resource.h"
#include "task/saved.h"
#include "task/store.h"

static void build_tasks(const tac__staged *staged) {
    const tac__class_tasks *class_ = staged->model->class_->extension;
    bool is_spawned = staged->task_count && staged->port->info->kind == TAC_PORT_TASKS;
    for (size_t i = 0; i < staged->task_count; i++) {
        const tac__saved_task *saved = &staged->tasks[i];
        bool fits = is_spawned ? saved->id > class_->declared_count
                               : saved->id == ((const tac__task_member *)staged->port)->id;
        tac__task *task = fits && !tac__task_find(staged->model, saved->id)
                              ? tac__task_new(staged->port, saved->id,
                                              is_spawned ? tac__staged_value(staged, i) : NULL)
                              : NULL;
        if (!task)
            continue;
        task->state = TAC__WAITING;
        task->status = saved->has_choices ? TAC_TIMED_OUT : TAC_OK;
        task->point = (int16_t)saved->point;
        task->deadline = saved->deadline;
        task->priority = saved->priority;
        task->reason = saved->reason;
        task->was_ever_preempted = saved->was_preempted;
    }
}

/* A holding keeps its depth in `since`, which it has no other use for. */
static int64_t depth_of(const tac__claim *claim) {
    return claim->want == TAC__TO_ACQUIRE && tac__is_held(claim) ? claim->since : claim->choice;
}

/* Moves the first of a task's claims or holdings to its place among them. They are withdrawn or
 * given back in that order, which decides who is served first. */
static void sink_first(tac__claim **link) {
    tac__claim *claim = *link;
    *link = claim->next;
    while (*link && depth_of(*link) > depth_of(claim))
        link = &(*link)->next;
    claim->next = *link;
    *link = claim;
}

static void build_task_claim(const tac__staged *staged, const tac__saved_claim *saved,
                             void *value) {
    tac__task *task = tac__task_find(staged->model, saved->task);
    if (!task || (saved->want == TAC__TO_JOIN && !tac__task_find(staged->model, saved->number)))
        return;
    const tac__choice choice = {saved->want, staged->port, value, saved->number, saved->amount};
    tac__claim *claim = tac__claim_add(task, &choice, (int)saved->priority, saved->ticket);
    if (!claim)
        return;
    claim->choice = saved->choice;
    claim->since = saved->role == TAC__AS_WAITER ? saved->since : (tac_time)saved->depth;
    if (saved->role == TAC__AS_WAITER) {
        task->status = TAC_TIMED_OUT;
        sink_first(&task->claims);
        return;
    }
    task->claims = claim->next;
    tac__claim_delist(claim);
    tac__resource_hold(claim);
    sink_first(&task->holdings);
}

static void build_handler_claim(tac__resource *resource, const tac__saved_claim *saved,
                                const void *value) {
    tac__claim *claim = tac__resource_claim_new(resource, saved->ticket, saved->priority, value);
    if (!claim)
        return;
    claim->since = saved->since;
    if (saved->role == TAC__AS_WAITER)
        tac__claim_enlist(claim, &resource->core.takers);
    else
        tac__resource_hold(claim);
}

static void build_item(tac__port *port, const tac__saved_claim *saved, const void *value) {
    if (port->info->kind == TAC_PORT_LINE) {
        tac__line_insert((tac__value_line *)port, saved->ticket, saved->priority, value);
        return;
    }
    tac__stored *item = tac__member_new(port, value);
    if (item)
        tac__store_append((tac__store *)port, item);
}

static void build_numbers(const tac__staged *staged) {
    const tac__class_tasks *class_ = staged->model->class_->extension;
    if (staged->port && !(staged->port->info->kind & TAC__TASKS) && staged->last_number)
        ((tac__waitable *)staged->port)->last_number = staged->last_number;
    tac__model_tasks *shared =
        !staged->port && class_->first ? tac__model_tasks_make(staged->model) : NULL;
    if (shared) {
        shared->last_order = staged->last_number;
        shared->last_id = staged->last_id + class_->declared_count;
    }
}

static void build_claims(const tac__staged *staged) {
    for (size_t i = 0, values = 0; i < staged->claim_count; i++) {
        const tac__saved_claim *saved = &staged->claims[i];
        void *value = tac__has_value(saved) ? tac__staged_value(staged, values++) : NULL;
        if (saved->role == TAC__AS_ITEM)
            build_item(staged->port, saved, value);
        else if (saved->task)
            build_task_claim(staged, saved, value);
        else
            build_handler_claim((tac__resource *)staged->port, saved, value);
    }
    build_numbers(staged);
}

void tac__staged_build(const tac__bench_tasks *tasks) {
    for (size_t i = 0; i < tasks->staged.count; i++)
        build_tasks(&tasks->staged.items[i]);
    for (size_t i = 0; i < tasks->staged.count; i++)
        build_claims(&tasks->staged.items[i]);
}
