/* Fitting out a class that has tasks or things to wait for, and the simulation that has the class.
 * No other class or simulation is touched, so those pay nothing. */
#include "task/container.h"
#include "task/line.h"
#include "task/resource.h"
#include "task/saved.h"
#include "task/store.h"
#include "task/wake_up.h"

/* The simulation. */

static void clean_up(tac__task *task, void *context) {
    (void)context;
    tac__task_clean_up(task);
}

static void end_tasks(tac__attachment *attachment) {
    const tac__bench *bench = ((tac__bench_tasks *)attachment)->bench;
    for (size_t i = bench->models.count; i-- > 0;) {
        tac__model *model = bench->models.items[i];
        if (model->class_->extension) {
            tac__tasks_visit(model, clean_up, NULL);
            tac__model_clear(model);
        }
    }
}

static void free_bench_tasks(tac__attachment *attachment) {
    tac__bench_tasks *self = (tac__bench_tasks *)attachment;
    tac__staged_clear(self);
    tac__vector_free(NULL, &self->staged);
    tac__stacks_free(&self->stacks);
}

static tac__bench_tasks *bench_tasks_for(tac__bench *bench) {
    tac__bench_tasks *self = (tac__bench_tasks *)tac__bench_attachment(bench, free_bench_tasks);
    if (self)
        return self;
    self = tac__arena_new(&bench->arena, tac__bench_tasks);
    if (!self || !tac__stacks_init(&self->stacks))
        return NULL;
    self->attachment = (tac__attachment){.free = free_bench_tasks, .before_drop = end_tasks};
    self->hook = tac__tasks_hook;
    self->bench = bench;
    tac__bench_attach(bench, &self->attachment);
    tac__add_checkpoint_hook(bench, &self->hook);
    return self;
}

/* What runs in place of the user's handlers, so that conditions are tested after each. */

static void receive(tac__model *model, const tac__envelope *envelope) {
    const tac__member *member = tac__member_of(envelope->to);
    member->handler.receive(model, envelope);
    tac__after_turn(model, member);
}

static void answer(tac__model *model, tac__exchange *exchange) {
    const tac__member *member = tac__member_of(exchange->port);
    (member->handler.hold ? member->handler.hold : member->handler.exchange)(model, exchange);
    tac__after_turn(model, member);
}

static void take_replies(tac__model *model, tac__exchange *exchange) {
    const tac__member *member = tac__member_of(exchange->port);
    if (tac__call_returns(model, exchange))
        tac__after_turn(model, member);
    else if (member->handler.exchange)
        answer(model, exchange);
    else
        tac__report(model, TAC_ERR_PORT, "%s has no TAC_REPLY or TAC_REPLIES, which tac_ask needs",
                    tac__path_of(exchange->port).text);
}

enum { COUNTED = TAC_PORT_STORE | TAC_PORT_MAILBOX | TAC_PORT_RESOURCE };

/* A count that building has set would stand for items or holders that are not there. */
static void check_empty(tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, COUNTED); tac__next(&at);) {
        bool is_resource = at.info->kind == TAC_PORT_RESOURCE;
        if (is_resource ? ((tac__resource *)at.port)->in_use : ((tac__store *)at.port)->count)
            tac__report(model, TAC_ERR_STATE, "%s starts empty, so its %s cannot be set",
                        tac__path_of(at.port).text, is_resource ? "in_use" : "count");
    }
}

static void start(void *self) {
    tac__model *model = tac__model_of(self);
    const tac__class_tasks *class_ = model->class_->extension;
    check_empty(model);
    for (tac__cursor at = tac__ports_of(model, TAC_PORT_CONTAINER); tac__next(&at);)
        tac__container_start((tac__container *)at.port);
    tac__name_declared_tasks(model);
    for (size_t i = 0; i < class_->declared_count; i++)
        tac__wake_up_now(tac__task_new(tac__port_in(model, class_->declared[i]), i + 1, NULL));
    if (class_->init)
        class_->init(self);
}

/* Ports. */

static size_t header_size(unsigned kind) {
    if (kind & TAC__TASKS)
        return sizeof(tac__task);
    if (kind == TAC_PORT_RESOURCE)
        return sizeof(tac__claim);
    return kind == TAC_PORT_LINE ? sizeof(tac__line_item) : sizeof(tac__stored);
}

static size_t waiting_offset(unsigned kind) {
    if (kind == TAC_PORT_STORE)
        return offsetof(tac__store, waiting);
    if (kind == TAC_PORT_CONTAINER)
        return offsetof(tac__container, waiting);
    return kind == TAC_PORT_RESOURCE ? offsetof(tac__resource, waiting) : 0;
}

static const char *fault_in(const tac__port_info *info) {
    if ((info->kind & TAC__TASKS) && !info->handler.exchange)
        return "has no TAC_TASK or TAC_FLAT_TASK";
    return info->kind == TAC_PORT_MAILBOX && info->handler.receive
               ? "is a mailbox, and so has no TAC_HANDLER"
               : NULL;
}

static void take_over_member(tac__port_info *info, tac__member *member) {
    static const tac__layout id = {sizeof(tac_task_id), alignof(tac_task_id), TAC_TYPE(uint64_t)};
    static const tac__layout nothing = {1, 1, TAC_TYPE(tac_nothing)};
    member->value_offset = tac__round_up(header_size(info->kind), info->value.alignment);
    member->size = TAC__MAX(member->value_offset + info->value.size, sizeof(tac__spare));
    member->waiting_offset = waiting_offset(info->kind);
    info->handler = (tac__handler){0};
    if (info->kind & TAC__TASKS) {
        member->handler.exchange(NULL, &(tac__exchange){.replies = &member->spec});
        member->revoked = tac__revoked_info(member);
        info->value = tac__value_info_of(&id);
        info->receive = info->handler.receive = member->spec.flat_body ? tac__task_resume_flat
                                                : member->spec.find_exceptions
                                                    ? tac__task_resume_with_exceptions
                                                    : tac__task_resume_on_stack;
    } else if (info->kind == TAC_PORT_MAILBOX) {
        info->receive = info->handler.receive = member->handler.receive = tac__mailbox_receive;
    } else {
        info->value = tac__value_info_of(&nothing);
    }
}

static void wrap_handler(tac__port_info *info) {
    info->handler.receive_burst = NULL; /* it would call the user's handler alone */
    if ((info->kind & TAC__INPUTS) && info->handler.receive)
        info->receive = info->handler.receive = receive;
    else if (info->kind & TAC__REQUESTS)
        info->handler.exchange = take_replies;
    else if (info->kind == TAC_PORT_REPLIER && info->handler.hold)
        info->handler.hold = answer;
    else if (info->kind == TAC_PORT_REPLIER && info->handler.exchange)
        info->handler.exchange = answer;
}

static bool fit_port(tac__class *class_, tac__port_info *info) {
    tac__class_tasks *tasks = class_->extension;
    tac__member *member = tac__arena_new(&class_->bench->arena, tac__member);
    if (!member)
        return false;
    *member = (tac__member){.value = info->value, .handler = info->handler, .info = info};
    info->extension = member;
    if (info->kind == TAC_PORT_TASK)
        tasks->declared[tasks->declared_count++] = info;
    if (fault_in(info))
        tac__report(tac__root_of(class_->bench), TAC_ERR_PORT, "%s.%s %s", class_->spec.name,
                    info->name, fault_in(info));
    else if (info->kind & TAC__TASK_MEMBERS)
        take_over_member(info, member);
    if (tasks->first) {
        member->shared_offset = tasks->first->offset + offsetof(tac__task_port, shared);
        wrap_handler(info);
    }
    return true;
}

static bool fit_class(tac__class *class_) {
    tac__arena *arena = &class_->bench->arena;
    tac__class_tasks *tasks = class_->extension = tac__arena_new(arena, tac__class_tasks);
    if (!tasks)
        return false;
    size_t count = 0;
    for (const tac__port_info *info = class_->ports; info; info = info->next, count++)
        if (!tasks->first && (info->kind & TAC__TASKS))
            tasks->first = info;
    tasks->declared = tac__arena_take(arena, count * sizeof(tac__port_info *), alignof(void *));
    tasks->of_bench = bench_tasks_for(class_->bench);
    if (!tasks->declared || !tasks->of_bench)
        return false;
    for (tac__port_info *info = class_->ports; info; info = info->next)
        if (!fit_port(class_, info))
            return false;
    if (tasks->declared_count)
        tasks->of_bench->hook.if_missing = "it was saved with no tasks, so none here would start";
    if (class_->kinds & (TAC_PORT_TASK | TAC_PORT_CONTAINER | COUNTED)) {
        tasks->init = class_->spec.init;
        class_->spec.init = start;
    }
    return tac__add_statistics_to_state(class_);
}

void tac__declare_task_port(tac__class *class_, const tac__port_spec *spec) {
    tac__declare_port(class_, spec);
    class_->finish = fit_class;
}
