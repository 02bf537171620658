#include "checkpoint/checkpoint.h"

#include "base/error.h"
#include "checkpoint/coverage.h"
#include "checkpoint/format.h"
#include "checkpoint/restore.h"
#include "checkpoint/save.h"
#include "executor/control.h"
#include "fault/faulty_link.h"
#include "model/bench.h"
#include "model/hooks.h"
#include "output/uses.h"
#include "ranks/ranks.h"

#include <xxhash.h>

/* One call by the host. */
typedef struct {
    tac_sim *sim;
    const char *verb;
    const char *path; /* NULL for memory */
    tac_error error;
    tac_restore_options options;
} request;

/* What the simulation refuses by itself has been reported, and leaves `error` alone. */
static tac_status admit(request *self) {
    tac__bench *bench = &self->sim->bench;
    tac_status status = tac__require_host(tac__root_of(bench), self->verb);
    if (!status && bench->stage == TAC__BUILDING)
        status = bench->error.status;
    return status ? status : tac__check_coverage(bench, &self->error);
}

/* Unlike a mistake in building, a refusal does not stand in the way of the first step. */
static tac_status conclude(const request *self, tac_status status) {
    tac__bench *bench = &self->sim->bench;
    if (!self->error.status)
        return status;
    tac__report(tac__root_of(bench), self->error.status, "cannot %s %s: %s", self->verb,
                self->path ? self->path : "a checkpoint", self->error.message);
    if (bench->stage == TAC__BUILDING)
        bench->error.status = TAC_OK;
    return self->error.status;
}

static tac_status from_system(request *self, int code) {
    if (!code)
        return TAC_OK;
    return tac__error_set(&self->error, code == UV_ENOMEM ? TAC_ERR_MEMORY : TAC_ERR_IO, "%s",
                          code == UV_EFTYPE ? "it is not a regular file" : uv_strerror(code));
}

static tac_status require(request *self, const void *argument, const char *name) {
    return argument ? TAC_OK : tac__error_set(&self->error, TAC_ERR_ARGUMENT, "%s is NULL", name);
}

/* A bench that is split among ranks may have a checkpoint that is too large for any one of them. */
static tac__buffer buffer_for_file(const request *self) {
    tac__ranks *ranks = tac__ranks_attached(&self->sim->bench);
    return (tac__buffer){.allocator = ranks ? ranks->open_scratch(ranks) : NULL};
}

static void check_buffer(request *self, const tac__buffer *buffer) {
    if (buffer->allocator && buffer->allocator->error.status)
        self->error = buffer->allocator->error;
    else if (buffer->status && !self->error.status)
        from_system(self, UV_ENOMEM);
}

static void free_buffer(const request *self, tac__buffer *buffer) {
    tac__ranks *ranks = tac__ranks_attached(&self->sim->bench);
    if (buffer->allocator)
        ranks->close_scratch(ranks);
    tac__buffer_free(buffer);
}

/* Saving. */

/* Each rank writes the entries of its own models. */
typedef struct {
    tac__relay relay;
    tac__saver *saver;
    tac__buffer *out;
} entry_relay;

static void write_entry(tac__relay *relay, tac__model *model, tac__buffer *out) {
    tac__saver *saver = TAC__CONTAINER(relay, entry_relay, relay)->saver;
    if (!saver->error->status)
        tac__save_model(saver, model, out);
}

static void add_entry(tac__relay *relay, tac__model *model, const char *data, size_t size) {
    (void)model;
    tac__buffer_add(TAC__CONTAINER(relay, entry_relay, relay)->out, data, size);
}

static void write_body(tac__saver *saver, tac__buffer *out, bool is_for_file) {
    const tac__bench *bench = &saver->sim->bench;
    bool is_well = tac__saver_open(saver) && tac__save_head(saver, out);
    entry_relay entries = {{write_entry, add_entry, is_for_file}, saver, out};
    if (tac__ranks_attached(bench) &&
        tac__ranks_attached(bench)->relay(tac__ranks_attached(bench), &entries.relay))
        out->status = TAC_ERR_MEMORY;
    for (size_t i = 0; is_well && !tac__ranks_attached(bench) && i < bench->models.count; i++)
        is_well = tac__save_model(saver, bench->models.items[i], out);
    tac__saver_close(saver);
}

static tac_status write_whole(request *self, tac__saver saver, tac__buffer *out) {
    tac__lock lock = tac__lock_out_hooks(&self->sim->bench);
    tac__frame_begin(out);
    write_body(&saver, out, self->path != NULL);
    tac__unlock(&self->sim->bench, &lock, &self->error);
    if (!self->error.status)
        tac__frame_end(out);
    check_buffer(self, out);
    return tac__ranks_agree(&self->sim->bench, &self->error);
}

static tac_status encode(request *self, tac__buffer *out) {
    tac_status status = tac_start(self->sim);
    if (status < 0 || (status = tac__sim_collect(self->sim)) < 0)
        return status;
    return write_whole(self, tac__saver_for(self->sim, &self->error), out);
}

static void write_file(request *self, const tac__buffer *contents) {
    if (tac__file_use_clashes(&self->sim->bench, self->path, true))
        tac__error_set(&self->error, TAC_ERR_IO,
                       "the bench also uses that file, which would be overwritten");
    else
        from_system(self, tac__file_replace(self->path, contents->data, contents->size));
}

tac_status tac_save(tac_sim *sim, const char *path) {
    request self = {sim, "save", path, {0}, {0}};
    tac_status status = admit(&self);
    if (status || require(&self, path, "the path"))
        return conclude(&self, status);
    tac__buffer out = buffer_for_file(&self);
    status = encode(&self, &out);
    if (!status) {
        if (tac__is_first_rank(&sim->bench))
            write_file(&self, &out);
        tac__ranks_agree(&sim->bench, &self.error);
    }
    free_buffer(&self, &out);
    return conclude(&self, status);
}

tac_status tac_save_bytes(tac_sim *sim, tac_bytes *checkpoint) {
    request self = {sim, "save", NULL, {0}, {0}};
    tac__buffer out = {0};
    *checkpoint = (tac_bytes){0};
    tac_status status = admit(&self);
    if (!status)
        status = encode(&self, &out);
    if (!status && tac_bytes_new(checkpoint, out.data, out.size))
        from_system(&self, UV_ENOMEM);
    tac__buffer_free(&out);
    return conclude(&self, status);
}

tac_status tac__save_outlook(tac_sim *sim, tac__outlook outlook, tac_time time, tac__buffer *out) {
    request self = {sim, "save", NULL, {0}, {0}};
    tac__saver saver = tac__saver_for(sim, &self.error);
    saver.outlook = outlook;
    saver.outlook_from = &time;
    tac_status status = outlook == TAC__AS_BUILT ? TAC_OK : tac_start(sim);
    return conclude(&self, status < 0 ? status : write_whole(&self, saver, out));
}

tac_status tac_check_savable(tac_sim *sim, const char *path) {
    request self = {sim, "save", path, {0}, {0}};
    tac_status status = admit(&self);
    if (!status && path && tac__is_first_rank(&sim->bench))
        from_system(&self, tac__file_try(path));
    if (!status)
        tac__ranks_agree(&sim->bench, &self.error);
    return conclude(&self, status);
}

/* Restoring. */

static void read_body(tac__restorer *restorer) {
    const tac__bench *bench = &restorer->sim->bench;
    bool is_well = !restorer->error->status && tac__restorer_open(restorer);
    for (size_t i = 0; is_well && i < bench->models.count; i++)
        is_well = !tac__is_here(bench, i) || tac__restore_model(restorer, bench->models.items[i]);
    if (is_well)
        tac__restore_queue(restorer);
}

/* Each rank has read a copy of its own, which on another machine may be missing or stale. */
static tac_status check_copies(request *self, const void *data, size_t size) {
    tac__ranks *ranks = tac__ranks_attached(&self->sim->bench);
    if (!ranks)
        return self->error.status;
    return ranks->compare(ranks, XXH3_64bits(data, size), "checkpoints", &self->error);
}

static void add_fault(tac__restorer *restorer, tac__span text) {
    tac_status status = tac__add_fault(restorer->sim, text.data, text.size, restorer->error);
    if (status && status != TAC_ERR_MEMORY &&
        tac__change_of_model(&restorer->changes, "%s; it is dropped", restorer->error->message))
        restorer->error->status = TAC_OK;
}

/* A simulation whose faults are not the first of those that were saved has been given others. */
static void add_saved_faults(tac__restorer *restorer) {
    tac__fault_list given = tac__faults_of(&restorer->sim->bench);
    tac__cbor_reader *saved = &restorer->head.faults;
    size_t count = 0;
    tac__span text;
    tac__cbor_get_array(saved, &count);
    for (size_t i = 0; i < count && !restorer->error->status; i++) {
        if (!tac__cbor_get_span(saved, &text) ||
            (i < given.count && !tac__span_is(text, given.items[i])))
            return;
        if (i >= given.count)
            add_fault(restorer, text);
    }
}

static void list_changes(const request *self, const tac__buffer *lines) {
    FILE *file = self->options.changes;
    if (file && lines->size)
        fwrite(lines->data, 1, lines->size, file);
}

static tac_status restore_from_head(request *self, tac__restorer *restorer) {
    tac__bench *bench = &self->sim->bench;
    /* A rank restores only its own models, so it must know them, and there is no way back. */
    bool splits = tac__ranks_attached(bench) && bench->stage == TAC__BUILDING;
    if (splits && tac__sim_freeze(self->sim))
        return bench->error.status;
    tac__lock lock = tac__lock_out_hooks(bench);
    read_body(restorer);
    tac__unlock(bench, &lock, &self->error);
    if (!self->error.status &&
        (restorer->changes.of_models.status || restorer->changes.of_types.status))
        from_system(self, UV_ENOMEM);
    tac_status status = tac__ranks_agree(bench, &self->error);
    if (tac__ranks_attached(bench))
        tac__ranks_attached(bench)->gathered = TAC__GATHERED_NOTHING;
    if (status && splits)
        tac__bench_fail(bench, NULL);
    if (!status && bench->stage == TAC__BUILDING)
        status = tac__sim_freeze(self->sim);
    tac__restorer_close(restorer, status == TAC_OK);
    return status;
}

static tac_status decode(request *self, const void *data, size_t size) {
    tac__bench *bench = &self->sim->bench;
    if (check_copies(self, data, size))
        return self->error.status;
    if (tac__is_recorded(bench))
        return tac__error_set(&self->error, TAC_ERR_STATE, "a recording is under way");
    tac__restorer restorer = {.sim = self->sim,
                              .error = &self->error,
                              .changes.are_allowed = self->options.allows_changes,
                              .is_unstarted = bench->stage == TAC__BUILDING};
    size_t own_faults = tac__faults_of(bench).count;
    bool has_head = tac__head_read(&restorer.head, data, size, &self->error);
    if (has_head && !self->options.omits_faults)
        add_saved_faults(&restorer);
    tac_status status = restore_from_head(self, &restorer);
    if (status && has_head)
        tac__blame_resolution(&self->error, restorer.head.digits);
    if (status) {
        tac__faults_take_back(bench, own_faults);
    } else {
        list_changes(self, &restorer.changes.of_models);
        list_changes(self, &restorer.changes.of_types);
    }
    tac__changes_free(&restorer.changes);
    if (!status && restorer.has_new_models && restorer.is_unstarted)
        status = tac__sim_run_through(self->sim, tac_now(self->sim));
    return status;
}

tac_status tac_restore_with(tac_sim *sim, const char *path, const tac_restore_options *options) {
    request self = {sim, "restore", path, {0}, options ? *options : (tac_restore_options){0}};
    tac_status status = admit(&self);
    if (status || require(&self, path, "the path"))
        return conclude(&self, status);
    tac__buffer in = buffer_for_file(&self);
    from_system(&self, tac__checkpoint_read(path, &in));
    check_buffer(&self, &in);
    status = decode(&self, in.data, in.size);
    free_buffer(&self, &in);
    return conclude(&self, status);
}

tac_status tac__restore_contents(tac_sim *sim, const char *path, const void *data, size_t size,
                                 const tac_restore_options *options) {
    request self = {sim, "restore", path, {0}, options ? *options : (tac_restore_options){0}};
    tac_status status = admit(&self);
    if (!status && (size == 0 || !require(&self, data, "the data")))
        status = decode(&self, data, size);
    return conclude(&self, status);
}

tac_status tac_restore(tac_sim *sim, const char *path) {
    return tac_restore_with(sim, path, NULL);
}

tac_status tac_restore_bytes_with(tac_sim *sim, const void *data, size_t size,
                                  const tac_restore_options *options) {
    return tac__restore_contents(sim, NULL, data, size, options);
}

tac_status tac_restore_bytes(tac_sim *sim, const void *data, size_t size) {
    return tac_restore_bytes_with(sim, data, size, NULL);
}
