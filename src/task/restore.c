#include "task/line.h"
#include "task/resource.h"
#include "task/saved.h"
#include "task/store.h"
#include "task/wake_up.h"

#include <stdlib.h>

static tac__bench_tasks *tasks_with(const tac__checkpoint_hook *hook) {
    return TAC__CONTAINER(hook, tac__bench_tasks, hook);
}

static void *value_at(const tac__staged *staged, size_t index) {
    return staged->values + index * tac__member_of(staged->port)->value.size;
}

void tac__staged_free(tac__staged *staged) {
    for (size_t i = 0; i < staged->value_count; i++)
        tac__payload_release(&tac__member_of(staged->port)->value, value_at(staged, i));
    free(staged->tasks);
    free(staged->claims);
    free(staged->values);
}

void tac__staged_clear(tac__bench_tasks *tasks) {
    while (tasks->staged.count)
        tac__staged_free(&tasks->staged.items[--tasks->staged.count]);
}

/* Clearing a model. */

static void clear_task(tac__task *task, void *context) {
    (void)context;
    tac__claim *lists[] = {task->claims, task->holdings};
    for (size_t i = 0; i < TAC__LENGTH(lists); i++) {
        for (tac__claim *next, *claim = lists[i]; claim; claim = next) {
            next = claim->next;
            if (claim->want == TAC__TO_PUT || (claim->want == TAC__TO_GET && !claim->list))
                tac__member_free(claim->port, claim->item, NULL);
            tac__claim_free(claim);
        }
    }
    tac__task_free(task);
}

/* Frees all but the claims of tasks. */
static void clear_line(tac__port *port, tac__waitlist *line) {
    while (line->first) {
        tac__place *place = line->first;
        tac__waitlist_remove(line, place);
        if (port->info->kind == TAC_PORT_LINE || !tac__claim_at(place)->task)
            tac__member_free(port, place, NULL);
    }
}

static void clear_waitable(tac__port *port) {
    tac__waitable *source = (tac__waitable *)port;
    unsigned kind = port->info->kind;
    clear_line(port, &source->takers);
    clear_line(port, &source->givers);
    if (kind & (TAC_PORT_STORE | TAC_PORT_MAILBOX)) {
        for (tac__stored *next, *item = source->items.oldest; item; item = next) {
            next = item->newer;
            tac__member_free(port, item, NULL);
        }
        ((tac__store *)port)->count = 0;
    } else {
        tac__index_free(&source->index, tac__pool_of(port->model));
    }
    if (kind == TAC_PORT_LINE)
        ((tac__value_line *)port)->count = 0;
    if (kind == TAC_PORT_RESOURCE)
        ((tac__resource *)port)->in_use = 0;
    *source = (tac__waitable){.port = *port};
}

void tac__model_clear(tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, TAC__TASK_MEMBERS & ~TAC__TASKS); tac__next(&at);)
        clear_waitable(at.port);
    tac__tasks_visit(model, clear_task, NULL);
    tac__model_tasks *shared = tac__model_tasks_of(model);
    if (!shared)
        return;
    const tac__class_tasks *class_ = model->class_->extension;
    tac__index_free(&shared->spawned, tac__pool_of(model));
    *shared = (tac__model_tasks){.last_id = class_->declared_count};
}

/* Reading and checking. */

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
        tac__refuse_tasks(archive, "%s %s", port ? tac__path_of(port).text : "it", fault);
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
        tac__refuse_tasks(archive,
                          "it was saved with other tasks, mailboxes, stores, resources or lines");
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

/* Building. What only a damaged checkpoint has, such as a claim by no task, is passed over. */

static void build_tasks(const tac__staged *staged) {
    const tac__class_tasks *class_ = staged->model->class_->extension;
    bool is_spawned = staged->task_count && staged->port->info->kind == TAC_PORT_TASKS;
    for (size_t i = 0; i < staged->task_count; i++) {
        const tac__saved_task *saved = &staged->tasks[i];
        bool fits = is_spawned ? saved->id > class_->declared_count
                               : saved->id == ((const tac__task_member *)staged->port)->id;
        tac__task *task =
            fits && !tac__task_find(staged->model, saved->id)
                ? tac__task_new(staged->port, saved->id, is_spawned ? value_at(staged, i) : NULL)
                : NULL;
        if (!task)
            continue;
        task->state = TAC__WAITING;
        task->status = saved->has_choices ? TAC_TIMED_OUT : TAC_OK;
        task->point = (int16_t)saved->point;
        task->deadline = saved->deadline;
        task->priority = saved->priority;
        task->was_ever_preempted = saved->was_preempted;
    }
}

/* A holding keeps its depth in `since`, which it has no other use for. */
static void sink_holding(tac__task *task, uint64_t depth) {
    tac__claim *holding = task->holdings;
    tac__claim **link = &task->holdings;
    holding->since = (tac_time)depth;
    *link = holding->next;
    while (*link && (*link)->since > holding->since)
        link = &(*link)->next;
    holding->next = *link;
    *link = holding;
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
    claim->since = saved->since;
    if (saved->role == TAC__AS_WAITER)
        return;
    task->claims = claim->next;
    tac__claim_delist(claim);
    tac__resource_hold(claim);
    sink_holding(task, saved->depth);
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
        void *value = tac__has_value(saved) ? value_at(staged, values++) : NULL;
        if (saved->role == TAC__AS_ITEM)
            build_item(staged->port, saved, value);
        else if (saved->task)
            build_task_claim(staged, saved, value);
        else
            build_handler_claim((tac__resource *)staged->port, saved, value);
    }
    build_numbers(staged);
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
    for (size_t i = 0; i < tasks->staged.count; i++)
        build_tasks(&tasks->staged.items[i]);
    for (size_t i = 0; i < tasks->staged.count; i++)
        build_claims(&tasks->staged.items[i]);
    tac__wake_ups_adopt((tac_sim *)tasks->bench);
    tac__staged_clear(tasks);
    tasks->is_restoring = false;
}

const tac__checkpoint_hook tac__tasks_hook = {
    .name = "tasks", .keep_model = keep_model, .restored = restored, .objection = objection};
