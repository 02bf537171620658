/* The hook for checkpoints, and the reading and checking of its records. */
#include "task/saved.h"
#include "task/wake_up.h"

#include <stdlib.h>

static tac__bench_tasks *tasks_with(const tac__checkpoint_hook *hook) {
    return TAC__CONTAINER(hook, tac__bench_tasks, hook);
}

void tac__staged_free(tac__staged *staged) {
    for (size_t i = 0; i < staged->value_count; i++)
        tac__payload_release(&tac__member_of(staged->port)->value, tac__staged_value(staged, i));
    free(staged->tasks);
    free(staged->claims);
    free(staged->values);
}

void tac__staged_clear(tac__bench_tasks *tasks) {
    while (tasks->staged.count)
        tac__staged_free(&tasks->staged.items[--tasks->staged.count]);
}

static unsigned kinds_for(const tac__saved_claim *claim) {
    static const unsigned of_waiters[] = {
        [TAC__TO_GET] = TAC_PORT_STORE | TAC_PORT_MAILBOX,
        [TAC__TO_PUT] = TAC_PORT_STORE,
        [TAC__TO_ACQUIRE] = TAC_PORT_RESOURCE,
        [TAC__TO_DRAIN] = TAC_PORT_CONTAINER,
        [TAC__TO_FILL] = TAC_PORT_CONTAINER,
    };
    if (claim->role == TAC__AS_ITEM)
        return claim->task ? 0 : TAC_PORT_STORE | TAC_PORT_MAILBOX | TAC_PORT_LINE;
    if (claim->role != TAC__AS_WAITER || !claim->task)
        return claim->want == TAC__TO_ACQUIRE ? TAC_PORT_RESOURCE : 0;
    return claim->want < TAC__LENGTH(of_waiters) ? of_waiters[claim->want] : 0;
}

static bool claim_fits(const tac__port *port, const tac__saved_claim *claim) {
    if (!port)
        return claim->role == TAC__AS_WAITER && claim->task &&
               (claim->want == TAC__TO_JOIN || claim->want == TAC__TO_SEE);
    bool is_handlers = claim->role != TAC__AS_ITEM && !claim->task;
    return (kinds_for(claim) & port->info->kind) && claim->since >= 0 &&
           (!is_handlers || tac__member_of(port)->handler.exchange);
}

static const char *fault_in_tasks(const tac__staged *staged) {
    tac__member *kind = staged->port ? tac__member_of(staged->port) : NULL;
    if (!kind || !kind->spec.flat_body)
        return "was saved with flat tasks, and has no such body here";
    if (staged->signature != tac__signature_of(kind))
        return "was saved by a body whose waits have since changed";
    for (size_t i = 0; i < staged->task_count; i++)
        if (!tac__text_of_wait(kind, staged->tasks[i].point) || staged->tasks[i].deadline < 0)
            return "has a task that is at no wait";
    return NULL;
}

static const char *fault_in(const tac__staged *staged) {
    bool is_spawned = staged->port && staged->port->info->kind == TAC_PORT_TASKS;
    size_t values = is_spawned ? staged->task_count : 0;
    for (size_t i = 0; i < staged->claim_count; i++) {
        if (!claim_fits(staged->port, &staged->claims[i]))
            return "was saved as another kind of member";
        values += tac__has_value(&staged->claims[i]);
    }
    const char *fault = staged->task_count ? fault_in_tasks(staged) : NULL;
    if (!fault && (values != staged->value_count || (!is_spawned && staged->task_count > 1)))
        return "was saved as another kind of member, or with values of another type";
    return fault;
}

static bool is_empty(const tac__staged *staged) {
    return !staged->task_count && !staged->claim_count && !staged->last_number && !staged->last_id;
}

static void read_lists(tac__bench_tasks *tasks, tac__model *model, tac__port *port,
                       tac_archive *archive) {
    tac__staged staged = {.model = model, .port = port};
    tac__staged_keep(&staged, archive);
    const char *fault = fault_in(&staged);
    if (fault)
        tac_refuse(archive, "%s %s", port ? tac__path_of(port).text : "it", fault);
    else if (!is_empty(&staged) && tac__vector_push(NULL, &tasks->staged, staged))
        return;
    else if (!is_empty(&staged))
        archive->refuse(archive, TAC_ERR_MEMORY, tac_status_meaning(TAC_ERR_MEMORY));
    tac__staged_free(&staged);
}

/* The names of the members tell a restore if one has been added, removed or renamed, since no task
 * would start for it, or its contents would be lost. */
static void keep_members(const tac__model *model, tac_archive *archive) {
    uint64_t own = tac__signature_of_members(model->class_);
    uint64_t saved = archive->is_restoring ? 0 : own;
    if (archive->is_restoring || own)
        tac__keep_local(archive, "members", TAC_TYPE(uint64_t), &saved);
    bool has_tasks = model->class_->kinds & TAC_PORT_TASK;
    if (saved != own && (saved || has_tasks))
        tac_refuse(archive, "it was saved with other tasks, mailboxes, stores, resources or lines");
}

static void keep_model(tac__checkpoint_hook *hook, tac_archive *archive, tac__model *model) {
    keep_members(model, archive);
    if (!model->class_->extension)
        return;
    if (!archive->is_restoring) {
        tac__save_tasks(model, archive);
        return;
    }
    read_lists(tasks_with(hook), model, NULL, archive);
    for (tac__cursor at = tac__ports_of(model, TAC__TASK_MEMBERS); tac__next(&at);)
        read_lists(tasks_with(hook), model, at.port, archive);
}

static void *copy_of(const void *data, size_t size) {
    void *copy = malloc(size);
    return copy ? memcpy(copy, data, size) : NULL;
}

bool tac__stage_line_item(tac__port *line, tac_ticket ticket, int64_t priority, const void *value) {
    tac__bench_tasks *tasks = ((tac__class_tasks *)line->model->class_->extension)->of_bench;
    if (!tasks->is_restoring || tasks->bench->stage != TAC__RUNNING || tac__caller(line->model))
        return false;
    const tac__value_info *info = &tac__member_of(line)->value;
    const tac__saved_claim item = {TAC__AS_ITEM, .priority = priority, .ticket = ticket};
    tac__staged staged = {line->model,
                          line,
                          .claims = copy_of(&item, sizeof item),
                          .values = copy_of(value, info->size),
                          .claim_count = 1,
                          .value_count = 1};
    if (staged.claims && staged.values && tac__vector_push(NULL, &tasks->staged, staged)) {
        tac__payload_retain(info, value);
        return true;
    }
    free(staged.claims);
    free(staged.values);
    tac__report_memory(line->model);
    return true;
}

static void find_stack(tac__task *task, void *found) {
    if (task->stack && !*(tac__task **)found)
        *(tac__task **)found = task;
}

/* Each restore begins with this. */
static const char *objection(const tac__checkpoint_hook *hook) {
    tac__bench_tasks *tasks = tasks_with(hook);
    tac__staged_clear(tasks);
    tasks->is_restoring = true;
    tac__task *found = NULL;
    for (size_t i = 0; i < tasks->bench->models.count && !found; i++)
        tac__tasks_visit(tasks->bench->models.items[i], find_stack, (void *)&found);
    if (!found)
        return NULL;
    snprintf(tasks->objection, sizeof tasks->objection, "the task %s has a stack, and is alive",
             tac__task_name(found).text);
    return tasks->objection;
}

static void restored(tac__checkpoint_hook *hook, bool was_saved) {
    (void)was_saved;
    tac__bench_tasks *tasks = tasks_with(hook);
    const tac__bench *bench = tasks->bench;
    for (size_t i = 0; i < bench->models.count; i++) {
        tac__model *model = bench->models.items[i];
        if (model->class_->extension) {
            tac__model_clear(model);
            tac__name_declared_tasks(model);
        }
    }
    tac__staged_build(tasks);
    tac__wake_ups_adopt((tac_sim *)tasks->bench);
    tac__staged_clear(tasks);
    tasks->is_restoring = false;
}

const tac__checkpoint_hook tac__tasks_hook = {.name = "tasks",
                                              .keep_model = keep_model,
                                              .restored = restored,
                                              .is_of_models = true,
                                              .objection = objection};
