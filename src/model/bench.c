#include "model/bench.h"

#include "model/hooks.h"
#include "model/keyring.h"
#include "model/port_array.h"
#include "model/query.h"
#include "model/stray.h"
#include "model/wire.h"
#include "type/list.h"

bool tac__bench_init(tac__bench *bench, size_t max_pending_bytes) {
    bench->budget.limit = max_pending_bytes;
    if (!tac__shared_pool_init(&bench->shared_pool, &bench->budget))
        return false;
    tac__outbox_init(&bench->host, &bench->shared_pool);
    bench->root_class = (tac__class){.bench = bench, .spec.name = "tac_sim"};
    bench->model_arena = &bench->arena;
    tac__model *root = tac__root_of(bench);
    *root = (tac__model){.init = {&tac__init_info, root},
                         .outbox = &bench->host.front,
                         .class_ = &bench->root_class,
                         .path = "",
                         .index = TAC__UNLISTED};
    return true;
}

static const char *fault_in_request(const tac__output *output) {
    size_t count = tac__wire_count(output);
    for (size_t i = 0; i < count; i++)
        if (tac__receiver_of(tac__wire_at(output, i))->info->alias)
            return "was connected to a replier before that was exposed";
    if (!output->port.info->handler.exchange)
        return "has no TAC_REPLY or TAC_REPLIES, and is not exposed";
    if (output->port.info->kind != TAC_PORT_SINGLE_REQUEST)
        return NULL;
    if (count != 1)
        return count ? "needs exactly one replier, and has several"
                     : "needs exactly one replier, and has none";
    const tac__link *link = tac__link_in(tac__wire_at(output, 0));
    bool filters = link && link->converter && link->converter->filters;
    return filters ? "needs a reply, so its requests cannot be filtered" : NULL;
}

static const char *fault_in_port(const tac__port *port) {
    const tac__port_info *info = port->info;
    if (info->alias)
        return NULL;
    if ((info->kind & TAC__INPUTS) && !info->handler.receive)
        return "has no TAC_HANDLER, and is not exposed";
    if (info->kind == TAC_PORT_REPLIER && !info->handler.exchange && !info->handler.hold)
        return "has no TAC_ANSWER, and is not exposed";
    if (info->kind == TAC_PORT_OBSERVABLE && !tac__type_is_described(info->value.type))
        return "needs a described type, to tell a change from padding";
    return info->kind & TAC__REQUESTS ? fault_in_request((const tac__output *)port) : NULL;
}

static void check_ports(tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, TAC__ALL_KINDS); tac__next(&at);) {
        const char *fault = fault_in_port(at.port);
        if (fault) {
            tac__report(model, TAC_ERR_PORT, "%s %s", tac__path_of(at.port).text, fault);
            return;
        }
    }
}

static bool has_ports_to_check(const tac__bench *bench) {
    for (const tac__class *class_ = bench->classes; class_; class_ = class_->next)
        if (class_->has_ports_to_check)
            return true;
    return false;
}

tac_status tac__bench_check(tac__bench *bench) {
    tac__strays_check(bench);
    size_t count = has_ports_to_check(bench) ? bench->models.count : 0;
    for (size_t i = 0; i < count && !bench->error.status; i++)
        check_ports(bench->models.items[i]);
    if (!bench->error.status)
        tac__observers_prepare(bench);
    return bench->error.status;
}

tac_status tac__bench_freeze(tac__bench *bench) {
    bench->is_refused = tac__bench_check(bench) != TAC_OK;
    for (tac__attachment *each = bench->attachments; each; each = each->next)
        if (each->on_freeze)
            each->on_freeze(each);
    bench->stage = bench->is_refused ? TAC__FAILED : TAC__READY;
    return bench->error.status;
}

tac_status tac__bench_fail(tac__bench *bench, const tac_error *error) {
    if (error)
        bench->error = *error;
    bench->stage = TAC__FAILED;
    return bench->error.status;
}

tac__lock tac__lock_out_hooks(tac__bench *bench) {
    tac__lock lock = {bench->stage, bench->error, bench->host.temporaries.count};
    bench->stage = TAC__RUNNING;
    bench->error.status = TAC_OK;
    return lock;
}

void tac__unlock(tac__bench *bench, const tac__lock *lock, tac_error *error) {
    if (error && bench->error.status)
        *error = bench->error;
    tac__outbox_release_temporaries_after(&bench->host, lock->temporaries);
    bench->stage = lock->stage;
    bench->error = lock->error;
}

void tac__bench_list_reader(tac__bench *bench, tac__reader *reader) {
    reader->number = bench->readers ? bench->readers->number + 1 : 0;
    reader->earlier = bench->readers;
    bench->readers = reader;
}

static void drop_model(tac__bench *bench, tac__model *model) {
    if (model->class_->spec.drop)
        model->class_->spec.drop(tac__self_of(model));
    tac__value_clear_lists(model->class_->state, tac__self_of(model));
    for (tac__cursor at = tac__ports_of(model, TAC_PORT_OBSERVABLE); tac__next(&at);)
        tac__payload_release(&at.info->value, tac__observed_value(at.port));
    tac__discard_held_queries(&bench->host, model);
    tac__keyring_free(model, &bench->host.pool);
}

void tac__bench_drop(tac__bench *bench) {
    bench->is_refused |= bench->stage == TAC__BUILDING;
    /* Whatever a drop hook tries is refused. */
    bench->stage = TAC__FAILED;
    bench->error.status = TAC_ERR_STATE;
    tac__discard_held_events(&bench->host);
    for (tac__attachment *each = bench->attachments; each; each = each->next)
        if (each->before_drop)
            each->before_drop(each);
    for (size_t i = bench->models.count; i-- > 0;)
        drop_model(bench, bench->models.items[i]);
    for (size_t i = bench->building.refused.count; i-- > 0;)
        drop_model(bench, bench->building.refused.items[i]);
    while (bench->attachments) {
        tac__attachment *freed = bench->attachments;
        bench->attachments = freed->next;
        freed->free(freed);
    }
}

void tac__bench_free(tac__bench *bench) {
    for (size_t i = 0; i < bench->building.temporaries.count; i++)
        tac_bytes_release(&bench->building.temporaries.items[i]);
    tac__vector_free(NULL, &bench->building.temporaries);
    tac__outbox_free(&bench->host);
    tac__shared_pool_free(&bench->shared_pool);
    tac__vector_free(NULL, &bench->models);
    tac__block_free(NULL, bench->paths, bench->path_slots * sizeof *bench->paths);
    tac__vector_free(NULL, &bench->building.refused);
    tac__placeholders_free(bench);
    tac__arena_free(&bench->building.reserve);
    tac__arena_free(&bench->names);
    tac__arena_free(&bench->arena);
}

tac_status(tac_date_at)(const void *self, tac_time time, tac_date *date) {
    const tac__bench *bench = tac__bench_of(tac__model_of(self));
    return bench->has_epoch ? tac_date_add(bench->epoch, time, date) : TAC_ERR_STATE;
}

tac_time(tac_time_of)(const void *self, tac_date date) {
    const tac__bench *bench = tac__bench_of(tac__model_of(self));
    tac_time time = TAC_TIME_INVALID;
    if (bench->has_epoch)
        tac_date_since(date, bench->epoch, &time);
    return time;
}
