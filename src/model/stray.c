#include "model/stray.h"

#include "model/hooks.h"
#include "model/port_array.h"
#include "model/report.h"

/* The benches of the process, the newest first. */

typedef struct listing {
    tac__attachment attachment;
    tac__bench *bench;
    const void *thread; /* that made it, or that started it */
    struct listing *older, **link;
} listing;

static listing *newest;
static uv_mutex_t lock;
static bool has_lock;

static void make_lock(void) {
    has_lock = uv_mutex_init(&lock) == 0;
}

static bool take_lock(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, make_lock);
    if (has_lock)
        uv_mutex_lock(&lock);
    return has_lock;
}

static void unlist(tac__attachment *attachment) {
    listing *self = (listing *)attachment;
    take_lock();
    *self->link = self->older;
    if (self->older)
        self->older->link = self->link;
    uv_mutex_unlock(&lock);
}

bool tac__strays_watch(tac__bench *bench) {
    listing *self = tac__arena_new(&bench->arena, listing);
    if (!self || !take_lock())
        return false;
    *self = (listing){{.free = unlist}, bench, tac__this_thread(), newest, &newest};
    if (newest)
        newest->link = &self->older;
    newest = self;
    uv_mutex_unlock(&lock);
    tac__bench_attach(bench, &self->attachment);
    return true;
}

/* Finding where an address is. */

static size_t offset_in(const tac__model *model, const void *address) {
    return (uintptr_t)address - (uintptr_t)(model + 1);
}

static bool encloses(const tac__model *model, const void *address) {
    return offset_in(model, address) < model->class_->spec.size;
}

static tac__model *enclosing_model(const tac__bench *bench, const void *address) {
    const tac__outbox *caller = tac__bench_caller(bench);
    if (caller && encloses(caller->front.acting, address))
        return caller->front.acting;
    for (size_t i = bench->models.count; i-- > 0;)
        if (encloses(bench->models.items[i], address))
            return bench->models.items[i];
    for (size_t i = 0; i < bench->building.refused.count; i++)
        if (encloses(bench->building.refused.items[i], address))
            return bench->building.refused.items[i];
    return NULL;
}

/* The bench to report a stray address to. That is the one whose handler this thread is running.
 * Failing that, it is one that this thread made or started: the one that has the address, or else
 * the newest. NULL if there is none. */
static tac__bench *bench_for(const void *address) {
    if (!take_lock())
        return NULL;
    tac__bench *running = NULL;
    for (const listing *each = newest; each && !running; each = each->older)
        running = tac__bench_caller(each->bench) ? each->bench : NULL;
    tac__bench *own = NULL;
    for (const listing *each = newest; each && !running; each = each->older)
        if (each->thread == tac__this_thread() && (!own || enclosing_model(each->bench, address) ||
                                                   tac__is_in_port_array(each->bench, address)))
            own = each->bench;
    uv_mutex_unlock(&lock);
    return running ? running : own;
}

/* A model that was assigned to as a whole. */

void tac__report_overwritten(tac__model *model) {
    tac__report(model, TAC_ERR_PORT, TAC__OVERWRITTEN, model->path, model->class_->spec.name);
    tac__bind_ports(model); /* the rest of the round may have messages for them */
}

bool tac__is_overwritten(const tac__model *model) {
    const tac__port_info *info = model->class_->ports;
    while (info && info->count == 0)
        info = info->next;
    return info && ((const tac__port *)((const char *)(model + 1) + info->offset))->model != model;
}

void tac__check_intact(tac__model *model) {
    if (tac__is_overwritten(model))
        tac__report_overwritten(model);
}

void tac__strays_check(tac__bench *bench) {
    listing *self = (listing *)tac__bench_attachment(bench, unlist);
    if (self && self->thread != tac__this_thread() && take_lock()) {
        self->thread = tac__this_thread();
        uv_mutex_unlock(&lock);
    }
    for (size_t i = 0; i < bench->models.count; i++)
        tac__check_intact(bench->models.items[i]);
}

/* A port with no model, or outside its own. */

static bool is_listed(const tac__model *model, const tac__port *port) {
    for (const tac__port_info *info = model->class_->ports; info; info = info->next)
        if (offset_in(model, port) - info->offset < info->count * info->stride)
            return true;
    return false;
}

bool tac__report_lost_port(tac__bench *bench, const tac__port *port) {
    tac__model *model = enclosing_model(bench, port);
    if (!model)
        return tac__report_bad_index(bench, port);
    if (!is_listed(model, port))
        return false;
    tac__report_overwritten(model);
    return true;
}

tac__port *tac__unless_copied(tac__port *port) {
    static const tac__output nowhere;
    if (!port->model || !tac__is_copied(port) || !tac__caller(port->model))
        return port; /* the host's calls all check it */
    tac__report_unlisted(port);
    return (tac__port *)&nowhere.port;
}

void tac__report_unlisted(const tac__port *port) {
    if (port->model) {
        tac__report(port->model, TAC_ERR_PORT,
                    "%s is used in a copy of the model: keep the pointer that tac_add returns",
                    port->info->name);
        return;
    }
    tac__bench *bench = bench_for(port);
    if (!bench || tac__report_lost_port(bench, port))
        return;
    const tac__model *model = enclosing_model(bench, port);
    if (model)
        tac__report(model, TAC_ERR_PORT,
                    "the port at byte %zu of %s is not listed in TAC_MODEL(%s, TAC_PORTS(...))",
                    offset_in(model, port), model->class_->spec.name, model->class_->spec.name);
    else
        tac__report(tac__root_of(bench), TAC_ERR_PORT,
                    "the port is in no model: a model comes from tac_add, a port variable needs "
                    "tac_bind, and a sink needs tac_watch");
}

/* A pointer to something else, where a model was wanted. */

const void *tac__instead_of_model(const void *given) {
    tac__bench *bench = bench_for(given);
    if (!bench)
        return given;
    tac__model *model = enclosing_model(bench, given);
    if (model) {
        tac__report(
            model, TAC_ERR_ARGUMENT,
            "a call was given the member at byte %zu of %s, where it needs the model: pass self",
            offset_in(model, given), model->class_->spec.name);
        return tac__self_of(model);
    }
    tac__model *root = tac__root_of(bench);
    tac__report(
        root, TAC_ERR_ARGUMENT,
        "a call was given a pointer that is neither a model from tac_add nor the simulation");
    const tac__outbox *caller = tac__bench_caller(bench);
    return tac__self_of(caller ? caller->front.acting : root);
}
