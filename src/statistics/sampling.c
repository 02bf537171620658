#include "statistics/sampling.h"

#include "archive/archive.h"
#include "inspect/lookup.h"
#include "model/hooks.h"
#include "model/report.h"
#include "ranks/ranks.h"
#include "statistics/periods.h"
#include "type/type.h"

#include <tactus/series.h>

typedef struct {
    tac__attachment attachment;
    tac__sampler sampler;
    tac__checkpoint_hook checkpoint_hook;
    const tac_sim *sim;
    tac__sampling periods;
    tac_status status; /* why sampling has had to stop */
} sampling;

static void free_sampling(tac__attachment *attachment) {
    sampling *self = TAC__CONTAINER(attachment, sampling, attachment);
    tac__periods_free(&self->periods.series);
    tac__periods_free(&self->periods.slices);
}

static sampling *sampling_of(const tac_sim *sim) {
    tac__sampler *sampler = tac__bench_of(tac__model_of(sim))->sampler;
    return sampler ? TAC__CONTAINER(sampler, sampling, sampler) : NULL;
}

static tac_time due_of(const tac__periods *periods) {
    return periods->length ? periods->due : TAC_TIME_MAX;
}

static void find_next_due(sampling *self) {
    tac_time due = TAC__MIN(due_of(&self->periods.series), due_of(&self->periods.slices));
    self->sampler.due = self->status ? TAC_TIME_MAX : due;
}

/* Every rank gathers, even one that has had to stop, or they would fall out of step. */
static void read_at(sampling *self, tac__periods *periods, tac_time time) {
    if (!periods->length)
        return;
    tac_status status = tac__ranks_gather(tac__bench_of(tac__model_of(self->sim)));
    if (!self->status && !status && !tac__periods_read(periods, self->sim, time))
        status = TAC_ERR_MEMORY;
    self->status = self->status ? self->status : status;
}

static void close_if_due(sampling *self, tac__periods *periods, tac_time time) {
    if (due_of(periods) != time)
        return;
    read_at(self, periods, time);
    if ((periods->ends.count + 2) * TAC__MAX(periods->tracks.count, 1) > TAC_SERIES_MAX)
        self->status = TAC_ERR_LIMIT;
    else if (!self->status && !tac__periods_close(periods, time))
        self->status = TAC_ERR_MEMORY;
}

static void sample(tac__sampler *sampler) {
    sampling *self = TAC__CONTAINER(sampler, sampling, sampler);
    close_if_due(self, &self->periods.series, sampler->due);
    close_if_due(self, &self->periods.slices, sampler->due);
    find_next_due(self);
}

/* The periods of a series end at round times, so that those of a restored run line up. */
static void restart(sampling *self, tac__periods *periods) {
    tac_time now = tac_now(self->sim);
    if (!periods->length)
        return;
    tac_time began = periods == &self->periods.series ? now - now % periods->length : now;
    read_at(self, periods, now);
    tac__periods_restart(periods, now, began + TAC__MIN(periods->length, TAC_TIME_MAX - began));
    find_next_due(self);
}

static void start_afresh(tac__checkpoint_hook *hook, bool was_saved) {
    (void)was_saved;
    sampling *self = TAC__CONTAINER(hook, sampling, checkpoint_hook);
    self->status = TAC_OK;
    restart(self, &self->periods.series);
    restart(self, &self->periods.slices);
}

static sampling *sampling_for(tac_sim *sim) {
    tac__bench *bench = tac__bench_of(tac__model_of(sim));
    if (bench->sampler)
        return sampling_of(sim);
    sampling *self = tac__arena_new(&bench->arena, sampling);
    if (!self)
        return NULL;
    *self = (sampling){.attachment.free = free_sampling,
                       .sampler = {TAC_TIME_MAX, sample},
                       .checkpoint_hook = {.name = "series", .restored = start_afresh},
                       .sim = sim};
    tac__bench_attach(bench, &self->attachment);
    tac__add_checkpoint_hook(bench, &self->checkpoint_hook);
    bench->sampler = &self->sampler;
    return self;
}

static tac_status start(tac_sim *sim, bool is_series, tac_duration length) {
    const tac__model *root = tac__model_of(sim);
    const char *action = is_series ? "start a series" : "start batch means";
    tac_status status = tac__require_host(root, action);
    if (status)
        return status;
    if (length <= 0)
        return tac__report(root, TAC_ERR_RANGE, "cannot %s: the time must be above 0", action);
    sampling *self = sampling_for(sim);
    if (!self)
        return tac__report_memory(root);
    tac__periods *periods = is_series ? &self->periods.series : &self->periods.slices;
    tac__periods_free(periods);
    periods->length = is_series ? length : (length - 1) / TAC__SLICES + 1;
    self->status = TAC_OK;
    restart(self, periods);
    return self->status ? tac__report_memory(root) : TAC_OK;
}

tac_status(tac_series_start)(tac_sim *sim, tac_duration every) {
    return start(sim, true, every);
}

tac_status(tac_batch_means_start)(tac_sim *sim, tac_duration length) {
    return start(sim, false, length);
}

static bool is_number(const tac_type *type) {
    return type->kind == TAC_KIND_BOOL || type->kind == TAC_KIND_INTEGER ||
           type->kind == TAC_KIND_FLOAT || type->kind == TAC_KIND_ENUM || tac__type_is_time(type);
}

static tac_status refuse_column(tac_sim *sim, const char *path, tac_status status,
                                const char *cause) {
    return tac__report(tac__model_of(sim), status, "cannot add %.200s to the series: %s", path,
                       cause);
}

tac_status tac_series_add(tac_sim *sim, const char *path) {
    const tac__model *root = tac__model_of(sim);
    tac_status status = tac__require_host(root, "add to a series");
    if (status)
        return status;
    sampling *self = sampling_of(sim);
    if (!self || !self->periods.series.length)
        return refuse_column(sim, path, TAC_ERR_STATE, "none has been started");
    if (tac__periods_find(&self->periods.series, path))
        return TAC_OK;
    if (tac__ranks_attached(tac__bench_of(root)))
        return refuse_column(sim, path, TAC_ERR_STATE, "only statistics are gathered from ranks");
    tac__member member;
    tac_error error;
    if (tac__member_lookup(sim, path, &member, &error))
        return refuse_column(sim, path, error.status, error.message);
    if (!is_number(member.type))
        return refuse_column(sim, path, TAC_ERR_TYPE, "it is not a number, bool, enum or time");
    tac__track *track = tac__periods_add(&self->periods.series, path);
    if (!track)
        return tac__report_memory(root);
    track->type = member.type;
    track->member = member.place;
    return TAC_OK;
}

const tac__sampling *tac__sampling_read(const tac_sim *sim) {
    static const tac__sampling none;
    sampling *self = sampling_of(sim);
    if (!self)
        return &none;
    read_at(self, &self->periods.series, tac_now(sim));
    read_at(self, &self->periods.slices, tac_now(sim));
    if (self->status == TAC_ERR_LIMIT)
        tac__report(tac__model_of(sim), TAC_ERR_LIMIT,
                    "a series has at most %d values: give it longer periods", TAC_SERIES_MAX);
    else if (self->status)
        tac__report_memory(tac__model_of(sim));
    return self->status ? NULL : &self->periods;
}

void tac__sampling_note_reset(const tac_sim *sim) {
    sampling *self = sampling_of(sim);
    if (!self)
        return;
    tac__periods_note_reset(&self->periods.series);
    restart(self, &self->periods.slices);
}
