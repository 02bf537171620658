#include "task/line.h"
#include "task/resource.h"
#include "task/saved.h"
#include "task/store.h"

TAC_STRUCT(tac__saved_task, id, point, has_choices, (deadline, tac_time), priority, was_preempted,
           reason);
TAC_STRUCT(tac__saved_claim, role, task, want, choice, priority, ticket, number, amount,
           (since, tac_time), depth);

/* Both ways. */

/* Such as "berth[2].claims", or for the model's own lines "claims". */
static tac__port_path name_of(const tac__port *port, const char *part) {
    tac__port_path name;
    if (!port)
        snprintf(name.text, sizeof name.text, "%s", part);
    else if (port->info->is_array)
        snprintf(name.text, sizeof name.text, "%s[%zu].%s", port->info->name, tac__index_of(port),
                 part);
    else
        snprintf(name.text, sizeof name.text, "%s.%s", port->info->name, part);
    return name;
}

/* What is empty or zero is left out. */
static void keep_list(const tac__staged *staged, tac_archive *archive, const char *part,
                      const tac_type *type, void *items, size_t *count) {
    if (archive->is_restoring || *count)
        archive->keep(archive, &(tac__item){.name = name_of(staged->port, part).text,
                                            .type = type,
                                            .place = items,
                                            .count = count});
}

static void keep_number(const tac__staged *staged, tac_archive *archive, const char *part,
                        uint64_t *number) {
    if (archive->is_restoring || *number)
        tac__keep_local(archive, name_of(staged->port, part).text, TAC_TYPE(uint64_t), number);
}

void tac__staged_keep(tac__staged *staged, tac_archive *archive) {
    const tac__member *member = staged->port ? tac__member_of(staged->port) : NULL;
    keep_number(staged, archive, "last_ticket", &staged->last_number);
    keep_number(staged, archive, "last_id", &staged->last_id);
    keep_number(staged, archive, "signature", &staged->signature);
    keep_list(staged, archive, "tasks", TAC_TYPE(tac__saved_task), (void *)&staged->tasks,
              &staged->task_count);
    keep_list(staged, archive, "claims", TAC_TYPE(tac__saved_claim), (void *)&staged->claims,
              &staged->claim_count);
    if (member && tac__type_is_described(member->value.type))
        keep_list(staged, archive, "values", member->value.type, (void *)&staged->values,
                  &staged->value_count);
    else if (staged->value_count)
        tac_refuse(archive, "%s holds a type that is not described",
                   tac__path_of(staged->port).text);
}

/* FNV-1a. A file keeps it, so it never changes. */
static uint64_t hash_text(uint64_t hash, const char *text) {
    do
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001B3);
    while (*text++);
    return hash;
}

const char *tac__text_of_wait(const tac__member *kind, int point) {
    const char *text = NULL;
    if (point > 0 && point <= TAC__LAST_POINT)
        kind->spec.flat_body(NULL, NULL, -point, TAC_OK, &text);
    return text;
}

uint64_t tac__signature_of(tac__member *kind) {
    if (kind->signature)
        return kind->signature;
    uint64_t hash = 0;
    for (int point = 1; point <= TAC__LAST_POINT; point++) {
        const char *text = tac__text_of_wait(kind, point);
        if (text)
            hash = hash_text(hash + (uint64_t)point, text);
    }
    return kind->signature = hash | 1;
}

/* The order matters only among those that start with the model, whose ids it gives. */
uint64_t tac__signature_of_members(const tac__class *class_) {
    uint64_t sum = 0;
    uint64_t id = 0;
    for (const tac__port_info *info = class_->ports; class_->extension && info; info = info->next)
        if (info->kind & TAC__TASK_MEMBERS)
            sum += hash_text(info->kind == TAC_PORT_TASK ? ++id : info->count << 8, info->name);
    return sum;
}

/* Saving. The values are borrowed, so they are not retained. */

typedef struct {
    tac__port *port;
    tac_archive *archive;
    tac__buffer tasks, claims, values;
} lists;

static void add_value(lists *self, void *made) {
    assert(self->port);
    tac__buffer_add(&self->values, tac__member_value(self->port, made),
                    tac__member_of(self->port)->value.size);
}

static void add_item(lists *self, void *item, int64_t priority, tac_ticket ticket) {
    const tac__saved_claim saved = {TAC__AS_ITEM, .priority = priority, .ticket = ticket};
    tac__buffer_add(&self->claims, &saved, sizeof saved);
    add_value(self, item);
}

static uint64_t depth_of(const tac__claim *holding) {
    uint64_t depth = 0;
    while ((holding = holding->next))
        depth++;
    return depth;
}

static void add_claim(lists *self, tac__claim *claim, tac__role role) {
    bool pours = claim->want == TAC__TO_DRAIN || claim->want == TAC__TO_FILL;
    bool has_number = claim->want == TAC__TO_ACQUIRE || claim->want == TAC__TO_JOIN;
    const tac__saved_claim saved = {
        .role = (uint8_t)role,
        .task = claim->task ? claim->task->id.number : 0,
        .want = claim->want,
        .choice = role == TAC__AS_WAITER ? claim->choice : 0,
        .priority = tac__claim_priority(claim),
        .ticket = claim->ticket.number,
        .number = has_number ? claim->number : 0,
        .amount = pours ? claim->amount : 0,
        .since = role == TAC__AS_WAITER ? claim->since : 0,
        .depth = role == TAC__AS_HOLDER && claim->task ? depth_of(claim) : 0,
    };
    tac__buffer_add(&self->claims, &saved, sizeof saved);
    if (tac__has_value(&saved))
        add_value(self, claim->task ? (void *)claim->item : claim);
}

static void add_line(lists *self, tac__waitlist *line, tac__role role) {
    tac__waitlist_sort(line);
    for (tac__place *place = line->first; place; place = place->child) {
        if (role == TAC__AS_ITEM)
            add_item(self, place, place->rank, place->order);
        else
            add_claim(self, tac__claim_at(place), role);
    }
}

static void add_waitable(lists *self) {
    tac__waitable *source = (tac__waitable *)self->port;
    unsigned kind = self->port->info->kind;
    if (kind & (TAC_PORT_STORE | TAC_PORT_MAILBOX))
        for (tac__stored *item = source->items.oldest; item; item = item->newer)
            add_item(self, item, 0, 0);
    add_line(self, &source->takers, kind == TAC_PORT_LINE ? TAC__AS_ITEM : TAC__AS_WAITER);
    add_line(self, &source->givers, kind == TAC_PORT_RESOURCE ? TAC__AS_HOLDER : TAC__AS_WAITER);
}

static void add_task(tac__task *task, void *context) {
    lists *self = context;
    if (!self->port) {
        add_line(self, &task->joiners, TAC__AS_WAITER);
        return;
    }
    if (tac__task_member_port(task) != self->port)
        return;
    if (!tac__task_kind(task)->spec.flat_body)
        tac_refuse(self->archive, "the task %s has a stack: only a TAC_FLAT_TASK can be saved",
                   tac__task_name(task).text);
    const tac__saved_task saved = {task->id.number, task->point,    task->claims != NULL,
                                   task->deadline,  task->priority, task->was_ever_preempted,
                                   task->reason};
    tac__buffer_add(&self->tasks, &saved, sizeof saved);
    if (self->port->info->kind == TAC_PORT_TASKS)
        add_value(self, task);
}

static void save_lists(tac__model *model, tac__port *port, tac_archive *archive) {
    lists self = {port, archive, {0}, {0}, {0}};
    tac__staged staged = {.model = model, .port = port};
    tac__model_tasks *shared = tac__model_tasks_of(model);
    bool had_memory = true;
    if (port && !(port->info->kind & TAC__TASKS)) {
        staged.last_number = ((const tac__waitable *)port)->last_number;
        add_waitable(&self);
    } else {
        had_memory = tac__tasks_visit(model, add_task, &self);
    }
    if (!port && shared) {
        const tac__class_tasks *class_ = model->class_->extension;
        staged.last_number = shared->last_order;
        staged.last_id = shared->last_id - class_->declared_count;
        add_line(&self, &shared->watchers, TAC__AS_WAITER);
    }
    if (port && self.tasks.size && tac__member_of(port)->spec.flat_body)
        staged.signature = tac__signature_of(tac__member_of(port));

    staged.tasks = (void *)self.tasks.data;
    staged.task_count = self.tasks.size / sizeof *staged.tasks;
    staged.claims = (void *)self.claims.data;
    staged.claim_count = self.claims.size / sizeof *staged.claims;
    staged.values = self.values.data;
    staged.value_count = port ? self.values.size / tac__member_of(port)->value.size : 0;
    if (had_memory && !self.tasks.status && !self.claims.status && !self.values.status)
        tac__staged_keep(&staged, archive);
    else
        archive->refuse(archive, TAC_ERR_MEMORY, tac_status_meaning(TAC_ERR_MEMORY));
    tac__buffer_free(&self.tasks);
    tac__buffer_free(&self.claims);
    tac__buffer_free(&self.values);
}

void tac__save_tasks(tac__model *model, tac_archive *archive) {
    save_lists(model, NULL, archive);
    for (tac__cursor at = tac__ports_of(model, TAC__TASK_MEMBERS); tac__next(&at);)
        save_lists(model, at.port, archive);
}
