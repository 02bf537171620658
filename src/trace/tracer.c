/* Starting and finishing traces, and carrying them across checkpoints. */
#include "trace/tracer.h"

#include "executor/control.h"
#include "model/report.h"
#include "ranks/ranks.h"
#include "type/initialiser.h"

#include <stdio.h>

typedef tac__tracer tracer;

/* A failed run may leave records of a file that has been closed since. No other is opened then. */
static void read_records(tac__reader *reader, const tac__sort_item *records, size_t count) {
    for (tac__trace_file *file = TAC__CONTAINER(reader, tracer, reader)->files; file;
         file = file->next)
        tac__trace_file_take(file, records, count);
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

static tac_status begin(tracer *self, tac__trace_file *file) {
    tac_status status = tac__trace_file_begin(file);
    if (status || !file->filter.state[0])
        return status;
    if (!tac__state_watch_add(&self->state, self->bench, &file->signals))
        return tac__report_memory(tac__root_of(self->bench));
    self->observer.after = tac__tracer_note_changes;
    return TAC_OK;
}

static tac_status prepare(tac__observer *observer) {
    tracer *self = TAC__CONTAINER(observer, tracer, observer);
    tac_status status = make_ids(self) ? TAC_OK : tac__report_memory(tac__root_of(self->bench));
    for (tac__trace_file *file = self->files; file && !status; file = file->next)
        if (!file->has_begun)
            status = begin(self, file);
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

/* Saves or restores the mark with this index. False if the checkpoint has no more. */
static bool keep_mark(tac_archive *archive, size_t index, tac__trace_mark *mark) {
    char name[sizeof "file" + TAC__DIGITS_ROOM];
    snprintf(name, sizeof name, "file%zu", index);
    tac_type number = *TAC_TYPE(int64_t); /* a copy, which is not taken for a user's bare time */
    tac_type numbers = {
        .kind = TAC_KIND_ARRAY, .size = sizeof *mark, .count = 3, .element = &number};
    return tac__keep_local(archive, name, &numbers, mark);
}

/* The command line finishes its traces before it saves, so those count too. */
static void save_marks(tracer *self, tac_archive *archive) {
    size_t count = 0;
    for (; count < self->finished.count; count++)
        keep_mark(archive, count, &self->finished.items[count]);
    for (tac__trace_file *file = self->files; file; file = file->next) {
        tac__trace_mark mark = tac__trace_file_mark(file);
        keep_mark(archive, count++, &mark);
    }
}

static void load_marks(tracer *self, tac_archive *archive) {
    self->incoming.count = self->unlisted.count = 0;
    for (tac__trace_mark mark; keep_mark(archive, self->incoming.count, &mark);) {
        if (!tac__vector_push(NULL, &self->incoming, mark)) {
            archive->refuse(archive, TAC_ERR_MEMORY, "out of memory");
            return;
        }
    }
}

static void keep_whole(tac__checkpoint_hook *hook, tac_archive *archive) {
    tracer *self = TAC__CONTAINER(hook, tracer, hook);
    tac__keep(archive, "missed_causes", TAC_TYPE(bool), &self->missed_causes);
    if (archive->is_restoring)
        load_marks(self, archive);
    else
        save_marks(self, archive);
}

static const tac__state_watch *latest_watch(const tracer *self) {
    bool has_just_finished = !self->files && self->finished_at == self->bench->host.front.now;
    return has_just_finished ? &self->finished_state : &self->state;
}

static void keep_model(tac__checkpoint_hook *hook, tac_archive *archive, tac__model *model) {
    tracer *self = TAC__CONTAINER(hook, tracer, hook);
    if (make_ids(self))
        tac__keep(archive, "next_id", TAC_TYPE(uint64_t),
                  tac__per_model_at(&self->next_ids, model));
    else
        archive->refuse(archive, TAC_ERR_MEMORY, "out of memory");
    if (archive->is_restoring)
        tac__state_load_unlisted(&self->unlisted, archive, model);
    else
        tac__state_save_unlisted(latest_watch(self), archive, model);
}

static void forget_finished(tracer *self) {
    self->finished.count = 0;
    tac__state_watch_free(&self->finished_state, self->bench);
}

static void restored(tac__checkpoint_hook *hook, bool was_saved) {
    tracer *self = TAC__CONTAINER(hook, tracer, hook);
    tac__trace_marks spare = self->restored;
    self->restored = self->incoming;
    self->incoming = spare;
    self->restored_at = self->bench->host.front.now;
    forget_finished(self);
    if (!was_saved) {
        self->missed_causes = true;
        self->restored.count = self->unlisted.count = 0;
    }
    tac__state_watch_refresh(&self->state, self->bench, &self->unlisted);
    for (tac__trace_file *file = self->files; file; file = file->next)
        tac__trace_file_resume(file, &self->restored, self->restored_at);
}

/* Starting and finishing. */

/* `error` gets the first failure. */
static void close_files(tracer *self, tac_error *error) {
    if (!self->files)
        return;
    forget_finished(self);
    while (self->files) {
        tac__trace_file *file = self->files;
        self->files = file->next;
        /* With no mark, a later leg is refused this file. */
        (void)tac__vector_push(NULL, &self->finished, tac__trace_file_mark(file));
        tac__trace_file_close(file, error->status ? NULL : error);
    }
    self->finished_state = self->state;
    self->finished_at = self->bench->host.front.now;
    self->state = (tac__state_watch){0};
    self->observer.after = NULL;
}

static void free_tracer(tac__attachment *attachment) {
    tracer *self = TAC__CONTAINER(attachment, tracer, attachment);
    close_files(self, &(tac_error){0});
    tac__state_watch_free(&self->state, self->bench);
    tac__state_watch_free(&self->finished_state, self->bench);
    tac__per_model_free(&self->next_ids);
    tac__vector_free(NULL, &self->finished);
    tac__vector_free(NULL, &self->restored);
    tac__vector_free(NULL, &self->incoming);
    tac__vector_free(NULL, &self->unlisted);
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
        .observer = {.before = tac__tracer_note_delivery,
                     .tracks_causes = true,
                     .sending = tac__tracer_note_sending,
                     .prepare = prepare,
                     .shortcut = tac__tracer_shortcut},
        .bench = bench,
        .reader.read_many = read_records,
        .restored_at = tac__sim_of(tac__root_of(bench))->restores ? bench->host.front.now : -1,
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
    tac__bench_list_reader(bench, &self->reader);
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
    if (!status && self && self->files && self->files->number == UINT16_MAX)
        return tac__report(root, TAC_ERR_LIMIT, "too many traces are open");
    return status;
}

static tac_status report_refusal(const tac__trace_file *file) {
    return tac__report(tac__root_of(file->bench), file->refusal.status, "%s",
                       file->refusal.message);
}

static tac_status begin_in_mid_run(tracer *self, tac__trace_file *file) {
    tac_status status = begin(self, file);
    if (status || self->restored_at < 0)
        return status;
    tac__trace_file_resume(file, &self->restored, self->restored_at);
    return file->is_spared ? report_refusal(file) : TAC_OK;
}

tac_status tac__trace_check_resumed(tac_sim *sim) {
    const tracer *self = tracer_of(tac__bench_of(tac__model_of(sim)));
    for (const tac__trace_file *file = self ? self->files : NULL; file; file = file->next)
        if (file->is_spared)
            return report_refusal(file);
    return TAC_OK;
}

tac_status(tac_trace_start)(tac_sim *sim, const char *file, const tac_trace_filter *filter) {
    tac__bench *bench = tac__bench_of(tac__model_of(sim));
    tracer *self = tracer_of(bench);
    tac__trace_file *opened = NULL;
    tac_status status = admit(tac__root_of(bench), self, file);
    if (!status)
        status =
            tac__trace_file_open(bench, file, filter ? filter : &(tac_trace_filter){0}, &opened);
    if (status)
        return status;
    if (!self)
        status = add_tracer(bench, &self);
    if (self && bench->stage != TAC__BUILDING)
        status = begin_in_mid_run(self, opened);
    if (status || !self) {
        opened->is_spared = true;
        tac__trace_file_close(opened, NULL);
        return status;
    }
    opened->reader = &self->reader;
    opened->number = self->files ? self->files->number + 1 : 0;
    opened->next = self->files;
    self->files = opened;
    return TAC_OK;
}

/* C would silently cut `.from = 1.5` to one unit. */
tac_status tac__trace_start_as_written(tac_sim *sim, const char *file,
                                       const tac_trace_filter *filter, const char *text) {
    if (tac__initialiser_gives_floating(text, ".from") ||
        tac__initialiser_gives_floating(text, ".before"))
        return tac__report(tac__model_of(sim), TAC_ERR_ARGUMENT,
                           "the trace's filter is given a floating number: " TAC__NOT_A_TIME);
    return (tac_trace_start)(sim, file, filter);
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

void tac__trace_salvage(tac_sim *sim) {
    tracer *self = tracer_of(&sim->bench);
    if (self)
        close_files(self, &(tac_error){0});
}
