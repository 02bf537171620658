/* Each model has a hash of its own, which seeds that of its next delivery. No thread or process
 * then needs another's, and the whole is their sum. */
#include <tactus/trace.h>

#include "archive/archive.h"
#include "codec/canonical.h"
#include "model/envelope.h"
#include "model/hooks.h"
#include "ranks/ranks.h"
#include "trace/per_model.h"
#include "trace/signals.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define RECEIVERS (TAC__INPUTS | TAC__TASKS | TAC__REQUESTS | TAC_PORT_REPLIER)

typedef struct {
    tac__canonical value, reply;
    uint64_t name; /* a hash of it */
    bool is_ready;
} port_plan;

typedef struct {
    tac__observer observer;
    port_plan *plans; /* by the number of a port's info */
    size_t plan_count;
    tac__per_model hashes;
    tac__bench *bench;
    tac__checkpoint_hook hook;
    tac__attachment attachment;
} fingerprinter;

/* One step hashes the stamp, a value's canonical form, and zeros up to a whole word. Its seed is
 * the hash so far plus the port's name, which keeps the input of a small value to 32 bytes. */

static inline uint64_t name_of(const fingerprinter *self, const tac__port *port) {
    return self->plans[port->info->number].name + tac__index_of(port) * XXH_PRIME64_1;
}

/* For a small value with no padding. With its size known, all stays in registers. */
TAC__INLINE uint64_t hash_dense(const tac__outbox *outbox, const void *value, size_t size,
                                uint64_t seed) {
    tac__parcel parcel = tac__pack(value, size);
    uint64_t form[] = {(uint64_t)outbox->front.now, outbox->step, parcel.low, parcel.high};
    return XXH3_64bits_withSeed(form, sizeof(tac__stamp) + tac__round_up(size, sizeof *form), seed);
}

__attribute__((noinline)) static uint64_t hash_any(tac__outbox *outbox, const tac__canonical *plan,
                                                   const void *value, uint64_t seed) {
    tac__buffer *form = &outbox->scratch;
    tac__stamp stamp = tac__outbox_stamp(outbox);
    form->size = 0;
    tac__buffer_add(form, &stamp, sizeof stamp);
    tac__canonical_add(form, plan, value);
    size_t size = tac__round_up(form->size, sizeof(uint64_t));
    tac__buffer_add(form, &(uint64_t){0}, sizeof(uint64_t));
    if (!form->status)
        return XXH3_64bits_withSeed(form->data, size, seed);
    tac__report_memory(outbox->front.acting);
    return seed;
}

#define DENSE_SIZES(X) X(0) X(1) X(2) X(4) X(8) X(12) X(16)

#define HASH_IF_SIZE(size) \
    case size:             \
        return hash_dense(outbox, value, size, seed);

/* The size of a form that is just the start of its value; otherwise SIZE_MAX. */
static size_t dense_size_of(const tac__canonical *plan) {
    return plan->dense_size || plan->steps.count == 0 ? plan->dense_size : SIZE_MAX;
}

__attribute__((flatten)) static uint64_t hash_value(tac__outbox *outbox, const tac__canonical *plan,
                                                    const void *value, uint64_t seed) {
    switch (dense_size_of(plan)) {
        DENSE_SIZES(HASH_IF_SIZE)
    default:
        return hash_any(outbox, plan, value, seed);
    }
}

__attribute__((flatten)) static void observe(tac__observer *observer, tac__outbox *outbox,
                                             const tac__delivery *delivery) {
    const fingerprinter *self = TAC__CONTAINER(observer, fingerprinter, observer);
    const tac__port *port = delivery->port;
    uint64_t *hash = tac__per_model_at(&self->hashes, delivery->model);
    if (!port) {
        *hash = hash_value(outbox, &(tac__canonical){0}, &(tac_nothing){0}, *hash);
        return;
    }
    const port_plan *plan = &self->plans[port->info->number];
    uint64_t next = hash_value(outbox, &plan->value, delivery->value, *hash + name_of(self, port));
    const char *reply = delivery->replies;
    for (size_t i = 0; i < delivery->reply_count; i++, reply += port->info->reply.size)
        next = hash_value(outbox, &plan->reply, reply, next);
    *hash = next;
}

/* The same for an input, with nothing left to decide. The hash is stored last, so that the
 * handler's loads need not wait to learn where that store goes. */
TAC__INLINE void receive_dense(tac__model *model, const tac__envelope *envelope, size_t size) {
    const tac__outbox *outbox = tac__outbox_of(model);
    const fingerprinter *self = TAC__CONTAINER(outbox->observers, fingerprinter, observer);
    uint64_t *hash = tac__per_model_at(&self->hashes, model);
    uint64_t next =
        hash_dense(outbox, &envelope->payload, size, *hash + name_of(self, envelope->to));
    envelope->to->info->handler.receive(model, envelope);
    *hash = next;
}

#define DEFINE_RECEIVER(size)                                                            \
    __attribute__((flatten)) static void receive_##size(tac__model *model,               \
                                                        const tac__envelope *envelope) { \
        receive_dense(model, envelope, size);                                            \
    }
DENSE_SIZES(DEFINE_RECEIVER)

#define LIST_RECEIVER(size) [size] = receive_##size,

static tac__receiver *shortcut(tac__observer *observer, const tac__port_info *info) {
    static tac__receiver *const receivers[sizeof(tac__parcel) + 1] = {DENSE_SIZES(LIST_RECEIVER)};
    const fingerprinter *self = TAC__CONTAINER(observer, fingerprinter, observer);
    size_t size = dense_size_of(&self->plans[info->number].value);
    return info->value.is_small && size < TAC__LENGTH(receivers) ? receivers[size] : NULL;
}

/* Getting ready. */

static bool make_hashes(fingerprinter *self) {
    return tac__per_model_fits(&self->hashes, self->bench) ||
           tac__per_model_reset(&self->hashes, self->bench);
}

static tac_status plan_port(fingerprinter *self, const tac__port *port) {
    const tac__port_info *info = port->info;
    port_plan *plan = &self->plans[info->number];
    if (info->alias || plan->is_ready)
        return TAC_OK;
    tac_status status = tac__require_described(port, "fingerprint");
    if (status)
        return status;
    if (tac__canonical_prepare(&plan->value, info->value.type) ||
        tac__canonical_prepare(&plan->reply, info->reply.type))
        return tac__report_memory(port->model);
    plan->name = XXH3_64bits(info->name, strlen(info->name));
    plan->is_ready = true;
    return TAC_OK;
}

static tac_status prepare(tac__observer *observer) {
    fingerprinter *self = TAC__CONTAINER(observer, fingerprinter, observer);
    const tac__bench *bench = self->bench;
    if (self->plans)
        return TAC_OK;
    self->plans = calloc(bench->port_info_count + 1, sizeof *self->plans);
    if (!self->plans || !make_hashes(self))
        return tac__report_memory(tac__root_of(bench));
    self->plan_count = bench->port_info_count;
    tac_status status = TAC_OK;
    for (size_t i = 0; !status && i < bench->models.count; i++)
        for (tac__cursor at = tac__ports_of(bench->models.items[i], RECEIVERS);
             !status && tac__next(&at);)
            status = plan_port(self, at.port);
    return status;
}

static void keep_model(tac__checkpoint_hook *hook, tac_archive *archive, tac__model *model) {
    fingerprinter *self = TAC__CONTAINER(hook, fingerprinter, hook);
    if (make_hashes(self))
        tac__keep(archive, "hash", TAC_TYPE(uint64_t), tac__per_model_at(&self->hashes, model));
    else
        archive->refuse(archive, TAC_ERR_MEMORY, "out of memory");
}

static uint64_t *word_of(tac__observer *observer, const tac__model *model) {
    return tac__per_model_at(&TAC__CONTAINER(observer, fingerprinter, observer)->hashes, model);
}

static void free_fingerprinter(tac__attachment *attachment) {
    fingerprinter *self = TAC__CONTAINER(attachment, fingerprinter, attachment);
    for (size_t i = 0; i < self->plan_count; i++) {
        tac__canonical_free(&self->plans[i].value);
        tac__canonical_free(&self->plans[i].reply);
    }
    free(self->plans);
    tac__per_model_free(&self->hashes);
}

static const fingerprinter *fingerprinter_of(const tac__bench *bench) {
    tac__attachment *found = tac__bench_attachment(bench, free_fingerprinter);
    return found ? TAC__CONTAINER(found, fingerprinter, attachment) : NULL;
}

tac_status tac_fingerprint_start(tac_sim *sim) {
    const tac__model *root = tac__model_of(sim);
    tac__bench *bench = tac__bench_of(root);
    if (fingerprinter_of(bench))
        return TAC_OK;
    tac_status status = tac__require_building(root, "start a fingerprint");
    if (status)
        return status;
    fingerprinter *self = tac__arena_new(&bench->arena, fingerprinter);
    if (!self)
        return tac__report_memory(root);
    *self = (fingerprinter){
        .observer = {.before = observe,
                     .prepare = prepare,
                     .shortcut = shortcut,
                     .word_of = word_of},
        .bench = bench,
        .hook = {.name = "fingerprint",
                 .keep_model = keep_model,
                 .if_missing = "it was saved without a fingerprint, so none can be carried on"},
        .attachment.free = free_fingerprinter,
    };
    tac__bench_attach(bench, &self->attachment);
    tac__add_checkpoint_hook(bench, &self->hook);
    return tac__bench_observe(bench, &self->observer);
}

/* Reading. */

static uint64_t part_of(const fingerprinter *self, const tac__model *model) {
    uint64_t hash =
        model->index < self->hashes.count ? *tac__per_model_at(&self->hashes, model) : 0;
    return hash ? XXH3_64bits_withSeed(model->path, strlen(model->path), hash) : 0;
}

uint64_t(tac_model_fingerprint)(const void *model) {
    const fingerprinter *self = fingerprinter_of(tac__bench_of(tac__model_of(model)));
    return self ? part_of(self, tac__model_of(model)) : 0;
}

tac_status tac_fingerprint(const tac_sim *sim, uint64_t *fingerprint) {
    const tac__model *root = tac__model_of(sim);
    const fingerprinter *self = fingerprinter_of(tac__bench_of(root));
    tac_status status = tac__require_host(root, "read the fingerprint");
    if (!status)
        status = tac__ranks_gather(tac__bench_of(root));
    if (status)
        return status;
    if (!self)
        return tac__report(root, TAC_ERR_STATE,
                           "there is no fingerprint: call tac_fingerprint_start() while building");
    *fingerprint = 0;
    for (size_t i = 0; i < self->bench->models.count; i++)
        *fingerprint += part_of(self, self->bench->models.items[i]);
    return TAC_OK;
}
