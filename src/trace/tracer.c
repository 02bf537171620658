/* Numbering each delivery and send, and handing it with its cause to the open traces. */
#include <tactus/trace.h>

#include "model/checkpoint_hook.h"
#include "model/ranks.h"
#include "model/report.h"
#include "trace/file.h"
#include "trace/per_model.h"

typedef struct {
    tac__observer observer;
    tac__bench *bench;
    tac__trace_file *files;
    /* Model i of n numbers its entries i + 1, i + 1 + n and so on, which needs no other model. */
    tac__per_model next_ids;
    bool missed_causes; /* events were made while nobody noted by whom */
    tac__checkpoint_hook hook;
    tac__attachment attachment;
} tracer;

static void note(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery,
                 tac__trace_kind kind, const tac_type *type) {
    tracer *self = TAC__CONTAINER(observer, tracer, observer);
    uint64_t *next_id = tac__per_model_at(&self->next_ids, delivery->model);
    tac__trace_entry entry = {
        .stamp = tac__outbox_stamp(outbox),
        .kind = kind,
        .delivery = delivery,
        .type = type && type->kind != TAC_KIND_NOTHING ? type : NULL,
        .id = *next_id,
        .cause = outbox->cause.number,
        .cause_word = self->missed_causes ? TAC__CAUSE_UNKNOWN : TAC__CAUSE_HOST,
    };
    *next_id += self->next_ids.count;
    if (tac__is_delivery(kind))
        outbox->cause = (tac__cause){.number = entry.id};
    for (tac__trace_file *file = self->files; file; file = file->next)
        tac__trace_file_record(file, outbox, &entry);
}

static void note_delivery(tac__observer *observer, tac__outbox *outbox,
                          const tac__delivery *delivery) {
    const tac__port_info *info = delivery->port ? delivery->port->info : NULL;
    if (!info)
        note(observer, outbox, delivery, TAC__INIT, NULL);
    else if (info->kind & TAC__INPUTS)
        note(observer, outbox, delivery, TAC__RECEIVE, info->value.type);
    else
        note(observer, outbox, delivery, info->kind & TAC__REQUESTS ? TAC__REPLY : TAC__QUERY,
             info->value.type);
}

static void note_sending(tac__observer *observer, tac__outbox *outbox,
                         const tac__delivery *delivery) {
    const tac__port_info *info = delivery->port->info;
    if (info->kind == TAC_PORT_REPLIER)
        note(observer, outbox, delivery, TAC__ANSWER, info->reply.type);
    else
        note(observer, outbox, delivery, TAC__SEND, info->value.type);
}

static bool make_ids(tracer *self) {
    if (tac__per_model_fits(&self->next_ids, self->bench))
        return true;
    if (!tac__per_model_reset(&self->next_ids, self->bench))
        return false;
    for (size_t i = 0; i < self->next_ids.count; i++)
        *tac__per_model_at(&self->next_ids, self->bench->models.items[i]) = i + 1;
    return true;
}

static tac_status prepare(tac__observer *observer) {
    tracer *self = TAC__CONTAINER(observer, tracer, observer);
    tac_status status = make_ids(self) ? TAC_OK : tac__report_memory(tac__root_of(self->bench));
    for (tac__trace_file *file = self->files; file && !status; file = file->next)
        if (!file->has_begun)
            status = tac__trace_file_begin(file);
    return status;
}

/* Checkpoints. With the numbering kept, a restored run's trace goes on as the first would have. */

static const char *objection_to_restore(const tac__checkpoint_hook *hook) {
    for (const tac__trace_file *file = TAC__CONTAINER(hook, tracer, hook)->files; file;
         file = file->next)
        if (file->has_entries)
            return "a trace is under way, and cannot change its time: call tac_trace_finish() "
                   "first";
    return NULL;
}

static void keep_whole(tac__checkpoint_hook *hook, tac_archive *archive) {
    tracer *self = TAC__CONTAINER(hook, tracer, hook);
    tac__keep(archive, "missed_causes", TAC_TYPE(bool), &self->missed_causes);
}

static void keep_model(tac__checkpoint_hook *hook, tac_archive *archive, tac__model *model) {
    tracer *self = TAC__CONTAINER(hook, tracer, hook);
    if (make_ids(self))
        tac__keep(archive, "next_id", TAC_TYPE(uint64_t),
                  tac__per_model_at(&self->next_ids, model));
    else
        archive->refuse(archive, TAC_ERR_MEMORY, "out of memory");
}

static void restored(tac__checkpoint_hook *hook, bool was_saved) {
    tracer *self = TAC__CONTAINER(hook, tracer, hook);
    if (!was_saved)
        self->missed_causes = true;
    for (tac__trace_file *file = self->files; file; file = file->next)
        tac__trace_file_note_start(file);
}

/* Starting and finishing. */

/* `error` gets the first failure. */
static tac_status close_files(tracer *self, tac_error *error) {
    tac_status status = TAC_OK;
    while (self->files) {
        tac__trace_file *file = self->files;
        self->files = file->next;
        if (tac__trace_file_close(file, status ? NULL : error))
            status = TAC_ERR_IO;
    }
    return status;
}

static void free_tracer(tac__attachment *attachment) {
    tracer *self = TAC__CONTAINER(attachment, tracer, attachment);
    close_files(self, NULL);
    tac__per_model_free(&self->next_ids);
}

static tracer *tracer_of(const tac__bench *bench) {
    tac__attachment *found = tac__bench_attachment(bench, free_tracer);
    return found ? TAC__CONTAINER(found, tracer, attachment) : NULL;
}

static tac_status add_tracer(tac__bench *bench, tracer **added) {
    tracer *self = tac__arena_new(&bench->arena, tracer);
    if (!self)
        return tac__report_memory(tac__root_of(bench));
    *self = (tracer){
        .observer = {.before = note_delivery,
                     .tracks_causes = true,
                     .sending = note_sending,
                     .prepare = prepare},
        .bench = bench,
        .missed_causes = bench->stage != TAC__BUILDING,
        .hook = {.name = "trace",
                 .keep_whole = keep_whole,
                 .keep_model = keep_model,
                 .restored = restored,
                 .objection = objection_to_restore},
        .attachment.free = free_tracer,
    };
    tac_status status = tac__bench_observe(bench, &self->observer);
    if (status) {
        tac__per_model_free(&self->next_ids);
        return status;
    }
    tac__bench_attach(bench, &self->attachment);
    tac__add_checkpoint_hook(bench, &self->hook);
    *added = self;
    return TAC_OK;
}

static tac_status admit(const tac__model *root, const tracer *self, const char *name) {
    tac_status status = tac__require_host(root, "start a trace");
    if (!status && !name)
        return tac__report(root, TAC_ERR_ARGUMENT, "a trace needs the name of a file");
    for (const tac__trace_file *file = self ? self->files : NULL; file && !status;
         file = file->next)
        if (strcmp(file->name, name) == 0)
            return tac__report(root, TAC_ERR_NAME, "the trace %s is open already", name);
    return status;
}

tac_status tac_trace_start(tac_sim *sim, const char *file, const tac_trace_filter *filter) {
    tac__bench *bench = tac__bench_of(tac__model_of(sim));
    tracer *self = tracer_of(bench);
    tac__trace_file *opened = NULL;
    tac_status status = admit(tac__root_of(bench), self, file);
    if (!status)
        status =
            tac__trace_file_open(bench, file, filter ? filter : &(tac_trace_filter){0}, &opened);
    if (status)
        return status;
    if (bench->stage != TAC__BUILDING)
        status = tac__trace_file_begin(opened);
    if (!status && !self)
        status = add_tracer(bench, &self);
    if (status || !self) {
        tac__trace_file_close(opened, NULL);
        return status;
    }
    opened->next = self->files;
    self->files = opened;
    return TAC_OK;
}

/* A failed run keeps its own message, which the user needs most. */
static void add_to_failure(tac_error *failure, const char *message) {
    size_t used = strlen(failure->message);
    if (!strstr(failure->message, message))
        snprintf(failure->message + used, sizeof failure->message - used, "; and %s", message);
}

tac_status tac_trace_finish(tac_sim *sim) {
    const tac__model *root = tac__model_of(sim);
    tac__bench *bench = tac__bench_of(root);
    if (bench->stage == TAC__RUNNING)
        return tac__require_host(root, "finish a trace");
    tracer *self = tracer_of(bench);
    tac_error error = {0};
    if (!self)
        return TAC_OK;
    close_files(self, &error);
    if (tac__ranks_agree(bench, &error) == TAC_OK)
        return TAC_OK;
    if (bench->stage == TAC__FAILED)
        add_to_failure(&bench->error, error.message);
    else
        tac__report(root, error.status, "%s", error.message);
    return error.status;
}
