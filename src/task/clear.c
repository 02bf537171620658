/* Emptying a model of its tasks and of all that they wait for, to free or to restore it. */
#include "task/line.h"
#include "task/resource.h"
#include "task/saved.h"
#include "task/store.h"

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
        for (tac__stored *next, *box = source->items.spare; box; box = next) {
            next = box->newer;
            tac__pool_give(tac__pool_of(port->model), box, tac__member_of(port)->size);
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
