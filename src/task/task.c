/* The life of a task: starting, finding, interrupting and ending it. */
#include "task/resource.h"
#include "task/wait.h"
#include "task/wake_up.h"

#include <inttypes.h>
#include <stdlib.h>

static_assert(sizeof(tac__task_member) == sizeof(tac_task), "TAC__TASK_WORDS is wrong");

static const tac__class_tasks *class_tasks_of(const tac__model *model) {
    const tac__class_tasks *class_ = model->class_->extension;
    return class_ && class_->first ? class_ : NULL;
}

tac__model_tasks *tac__model_tasks_of(tac__model *model) {
    const tac__class_tasks *class_ = class_tasks_of(model);
    return class_ ? *tac__shared_in(model, class_->first->extension) : NULL;
}

tac__model_tasks *tac__model_tasks_make(tac__model *model) {
    const tac__class_tasks *class_ = model->class_->extension;
    tac__model_tasks **shared = tac__shared_in(model, class_->first->extension);
    if (*shared)
        return *shared;
    *shared = tac__pool_take(tac__pool_of(model), sizeof **shared);
    if (*shared)
        **shared = (tac__model_tasks){.last_id = class_->declared_count};
    else
        tac__report_memory(model);
    return *shared;
}

tac__task *tac__task_find(tac__model *model, tac_task_id id) {
    const tac__class_tasks *class_ = class_tasks_of(model);
    if (class_ && id - 1 < class_->declared_count) {
        tac__task *task =
            &((tac__task_member *)tac__port_in(model, class_->declared[id - 1]))->task;
        return task->state == TAC__ENDED ? NULL : task;
    }
    const tac__model_tasks *shared = tac__model_tasks_of(model);
    tac__numbered *found = shared ? tac__index_find(&shared->spawned, id) : NULL;
    return found ? TAC__CONTAINER(found, tac__task, id) : NULL;
}

/* Starting. */

void tac__name_declared_tasks(tac__model *model) {
    const tac__class_tasks *class_ = model->class_->extension;
    for (size_t i = 0; i < class_->declared_count; i++)
        ((tac__task_member *)tac__port_in(model, class_->declared[i]))->id = i + 1;
}

static tac__task *spawned_new(tac__port *member, const void *argument, const tac__task *initial) {
    tac__model_tasks *shared = tac__model_tasks_make(member->model);
    tac__task *task = shared ? tac__member_new(member, argument) : NULL;
    if (!task)
        return NULL;
    *task = *initial;
    if (tac__index_add(&shared->spawned, tac__pool_of(member->model), &task->id))
        return task;
    tac__member_free(member, task, NULL);
    tac__report_memory(member->model);
    return NULL;
}

tac__task *tac__task_new(tac__port *member, tac_task_id id, const void *argument) {
    const tac__task initial = {.address.port = *member, .state = TAC__WOKEN, .id.number = id};
    if (member->info->kind == TAC_PORT_TASKS)
        return spawned_new(member, argument, &initial);
    tac__task_member *declared = (tac__task_member *)member;
    declared->task = initial;
    return &declared->task;
}

tac_task_id tac__spawn(tac__port *member, const void *argument) {
    if (!tac__require_own(member, "spawn"))
        return 0;
    tac__model_tasks *shared = tac__model_tasks_make(member->model);
    tac__task *task = shared ? tac__task_new(member, ++shared->last_id, argument) : NULL;
    if (!task)
        return 0;
    tac__wake_up_now(task);
    return task->id.number;
}

/* Ending. */

void tac__task_free(tac__task *task) {
    tac__model *model = tac__task_model(task);
    const tac__member *kind = tac__task_kind(task);
    task->state = TAC__ENDED;
    if (task->stack) {
        tac__fiber_close(&task->stack->fiber);
        tac__stacks_give(&class_tasks_of(model)->of_bench->stacks, task->stack);
        task->stack = NULL;
    }
    if (kind->info->kind == TAC_PORT_TASK)
        return;
    tac__index_remove(&(*tac__shared_in(model, kind))->spawned, &task->id);
    tac__payload_release(&kind->value, tac__task_argument(task));
    if (!tac__address_is_revoked(task))
        tac__pool_give(tac__pool_of(model), task, kind->size);
}

void tac__task_clean_up(tac__task *task) {
    tac__task_body *cleanup = *tac__task_kind(task)->spec.cleanup;
    task->state = TAC__CLEANING;
    if (!cleanup)
        return;
    tac__task *outer = tac__current;
    tac__current = task;
    cleanup(tac__self_of(tac__task_model(task)), tac__task_argument(task));
    tac__current = outer;
}

void tac__task_end(tac__task *task) {
    task->state = TAC__CLEANING;
    if (task->wake_up)
        tac__wake_up_cancel(task);
    if (task->claims)
        tac__withdraw(task);
    tac__task_clean_up(task);
    while (task->holdings)
        tac__resource_give_back(task->holdings);
    while (task->joiners.first)
        tac__grant(tac__claim_at(task->joiners.first));
    tac__task_free(task);
}

/* The calls that are about a task. */

static tac__task *find_for_handler(const void *self, tac_task_id id, const char *action) {
    tac__model *model = tac__model_of(self);
    if (tac__is_acting(model))
        return tac__task_find(model, id);
    tac__report(model, TAC_ERR_STATE, "cannot %s a task of %s: only that model's handlers may",
                action, model->path);
    return NULL;
}

bool(tac_is_alive)(const void *self, tac_task_id task) {
    return find_for_handler(self, task, "look at") != NULL;
}

bool(tac_kill)(const void *self, tac_task_id task) {
    tac__task *victim = find_for_handler(self, task, "kill");
    if (!victim || victim->state == TAC__CLEANING)
        return false;
    if (victim->state == TAC__ACTIVE || victim->state == TAC__TESTING)
        victim->news |= TAC__IS_KILLED;
    else
        tac__task_end(victim);
    return true;
}

void tac__task_tell(tac__task *task, uint8_t news) {
    task->news |= news;
    if (task->state == TAC__WAITING || task->state == TAC__RETESTING)
        tac__end_wait(task, TAC_INTERRUPTED);
}

bool(tac_interrupt)(const void *self, tac_task_id task, int reason) {
    tac__task *target = find_for_handler(self, task, "interrupt");
    if (!target || target->state == TAC__CLEANING || (target->news & TAC__IS_INTERRUPTED))
        return false;
    target->reason = reason;
    tac__task_tell(target, TAC__IS_INTERRUPTED);
    return true;
}

tac__task *tac__require_task(tac__model *model, const char *function) {
    tac__task *task = tac__task_in(model);
    if (!task)
        tac__report(model, TAC_ERR_STATE, "%s is for a task of %s", function, model->path);
    return task;
}

tac_task_id(tac_this_task)(const void *self) {
    const tac__task *task = tac__task_in(tac__model_of(self));
    return task ? task->id.number : 0;
}

int(tac_interrupt_reason)(const void *self) {
    const tac__task *task = tac__require_task(tac__model_of(self), "tac_interrupt_reason");
    return task ? task->reason : 0;
}

tac_time(tac_time_left)(const void *self) {
    const tac__task *task = tac__require_task(tac__model_of(self), "tac_time_left");
    if (task && task->deadline == TAC_FOREVER)
        return TAC_FOREVER;
    return task ? TAC__MAX(task->deadline - tac_now(self), 0) : 0;
}

void(tac_set_priority)(const void *self, int priority) {
    tac__task *task = tac__require_task(tac__model_of(self), "tac_set_priority");
    if (task)
        task->priority = priority;
}

tac__port_path tac__task_name(const tac__task *task) {
    const tac__port *member = tac__task_member_port(task);
    tac__port_path name = tac__path_of(member);
    size_t length = strlen(name.text);
    if (member->info->kind == TAC_PORT_TASKS)
        snprintf(name.text + length, sizeof name.text - length, " #%" PRIu64, task->id.number);
    return name;
}

/* Visiting. */

static int compare_ids(const void *a, const void *b) {
    tac_task_id one = *(const tac_task_id *)a;
    tac_task_id other = *(const tac_task_id *)b;
    return (one > other) - (one < other);
}

static void visit_if_alive(tac__model *model, tac_task_id id, tac__task_visitor *visit,
                           void *context) {
    tac__task *task = tac__task_find(model, id);
    if (task)
        visit(task, context);
}

bool tac__tasks_visit(tac__model *model, tac__task_visitor *visit, void *context) {
    const tac__class_tasks *class_ = class_tasks_of(model);
    for (tac_task_id id = 1; class_ && id <= class_->declared_count; id++)
        visit_if_alive(model, id, visit, context);
    const tac__model_tasks *shared = tac__model_tasks_of(model);
    if (!shared || !shared->spawned.count)
        return true;

    tac_task_id *ids = malloc(shared->spawned.count * sizeof *ids);
    size_t count = 0;
    for (size_t i = 0; i < shared->spawned.capacity; i++) {
        for (tac__numbered *next, *id = shared->spawned.buckets[i]; id; id = next) {
            next = id->next;
            if (ids)
                ids[count++] = id->number;
            else
                visit(TAC__CONTAINER(id, tac__task, id), context);
        }
    }
    if (!ids)
        return false;
    qsort(ids, count, sizeof *ids, compare_ids);
    for (size_t i = 0; i < count; i++)
        visit_if_alive(model, ids[i], visit, context);
    free(ids);
    return true;
}
