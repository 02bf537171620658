#include "statistics/periods.h"

#include "statistics/summary.h"
#include "statistics/survey.h"
#include "type/type.h"

#include <math.h>

tac__track *tac__periods_find(const tac__periods *periods, const char *path) {
    return tac__names_find(&periods->tracks_by_path, path);
}

tac__track *tac__periods_add(tac__periods *periods, const char *path) {
    tac__track *track = tac__arena_new(&periods->arena, tac__track);
    char *kept = tac__arena_take(&periods->arena, strlen(path) + 1, 1);
    if (!track || !kept || !tac__vector_push(NULL, &periods->tracks, track))
        return NULL;
    track->path = memcpy(kept, path, strlen(path) + 1);
    while (track->past.count < periods->ends.count)
        if (!tac__vector_push(NULL, &track->past, (tac__sample){0, 0}))
            return NULL;
    return tac__names_add(&periods->tracks_by_path, kept, track) ? track : NULL;
}

typedef struct {
    tac__survey survey;
    tac__periods *periods;
    tac_time now;
    size_t next; /* statistics nearly always come in the order of their tracks */
    bool lacks_memory;
} reader;

static tac__track *track_for(reader *self, const char *path) {
    tac__periods *periods = self->periods;
    if (self->next < periods->tracks.count &&
        strcmp(periods->tracks.items[self->next]->path, path) == 0)
        return periods->tracks.items[self->next++];
    tac__track *track = tac__periods_find(periods, path);
    return track ? track : tac__periods_add(periods, path);
}

static void read_statistic(tac__survey *survey, tac_statistic_kind kind, void *statistic) {
    reader *self = TAC__CONTAINER(survey, reader, survey);
    const char *path = tac__buffer_text(&survey->path);
    tac__track *track = path ? track_for(self, path) : NULL;
    if (!track) {
        self->lacks_memory = true;
        return;
    }
    track->kind = kind;
    track->latest = tac__total_of(self->now, kind, statistic);
}

static double number_in(const tac_type *type, const void *value) {
    if (type->kind == TAC_KIND_FLOAT)
        return type->size == sizeof(float) ? *(const float *)value : *(const double *)value;
    int64_t whole = tac__integer_load(type, value);
    if (tac__type_is_time(type))
        return tac_to_seconds(whole);
    return type->is_signed ? (double)whole : (double)(uint64_t)whole;
}

bool tac__periods_read(tac__periods *periods, const tac_sim *sim, tac_time now) {
    reader self = {{.visit = read_statistic}, periods, now, 0, false};
    tac__survey_all(&self.survey, sim);
    tac__buffer_free(&self.survey.path);
    for (size_t i = 0; i < periods->tracks.count; i++) {
        tac__track *track = periods->tracks.items[i];
        if (track->member)
            track->latest = (tac__total){number_in(track->type, track->member), 1};
    }
    return !self.lacks_memory;
}

/* The difference of two large sums has noise in its last digits, which would show as 1e-13 where
 * there should be 0. */
static double without_noise(double mean, double noise) {
    double scale = pow(10, floor(-log10(noise)));
    return isfinite(mean * scale) && scale > 0 ? round(mean * scale) / scale + 0.0 : mean;
}

tac__sample tac__track_at(const tac__track *track, size_t period) {
    if (period < track->past.count)
        return track->past.items[period];
    if (track->member)
        return (tac__sample){track->latest.sum, 1};
    double sum = track->latest.sum - track->start.sum;
    double weight = track->latest.weight - track->start.weight;
    if (track->kind == TAC_STATISTIC_COUNTER)
        return (tac__sample){sum, weight};
    if (weight <= 0)
        return (tac__sample){0, 0};
    double noise = 1e-13 * (fabs(track->latest.sum) + fabs(track->start.sum)) / weight;
    return (tac__sample){without_noise(sum / weight, noise), weight};
}

static void open_period(tac__periods *periods, tac_time now, tac_time due) {
    periods->began = now;
    periods->due = due;
    for (size_t i = 0; i < periods->tracks.count; i++)
        periods->tracks.items[i]->start = periods->tracks.items[i]->latest;
}

bool tac__periods_close(tac__periods *periods, tac_time now) {
    size_t period = periods->ends.count;
    for (size_t i = 0; i < periods->tracks.count; i++)
        if (!tac__vector_reserve(NULL, &periods->tracks.items[i]->past, 1))
            return false;
    if (!tac__vector_push(NULL, &periods->ends, now))
        return false;
    for (size_t i = 0; i < periods->tracks.count; i++) {
        tac__track *track = periods->tracks.items[i];
        track->past.items[period] = tac__track_at(track, period);
        track->past.count++;
    }
    open_period(periods, now, now + TAC__MIN(periods->length, TAC_TIME_MAX - now));
    return true;
}

void tac__periods_restart(tac__periods *periods, tac_time now, tac_time due) {
    periods->ends.count = 0;
    for (size_t i = 0; i < periods->tracks.count; i++) {
        tac__track *track = periods->tracks.items[i];
        bool is_counter = track->kind == TAC_STATISTIC_COUNTER;
        track->has_history = now > 0 && (is_counter ? track->latest.sum : track->latest.weight) > 0;
        track->past.count = 0;
    }
    open_period(periods, now, due);
}

void tac__periods_note_reset(tac__periods *periods) {
    for (size_t i = 0; i < periods->tracks.count; i++) {
        tac__track *track = periods->tracks.items[i];
        track->start.sum -= track->latest.sum;
        track->latest.sum = 0;
        if (track->kind != TAC_STATISTIC_COUNTER) { /* whose weight is the time */
            track->start.weight -= track->latest.weight;
            track->latest.weight = 0;
        }
    }
}

size_t tac__periods_count(const tac__periods *periods, tac_time now) {
    return periods->length ? periods->ends.count + (now > periods->began) : 0;
}

void tac__periods_free(tac__periods *periods) {
    for (size_t i = 0; i < periods->tracks.count; i++)
        tac__vector_free(NULL, &periods->tracks.items[i]->past);
    tac__names_free(&periods->tracks_by_path);
    tac__vector_free(NULL, &periods->tracks);
    tac__vector_free(NULL, &periods->ends);
    tac__arena_free(&periods->arena);
    *periods = (tac__periods){0};
}

/* Batch means. */

static tac__total total_over(const tac__track *track, size_t first, size_t end) {
    tac__total total = {0, 0};
    for (size_t period = first; period < end; period++) {
        tac__sample sample = tac__track_at(track, period);
        total.sum += sample.figure * (track->kind == TAC_STATISTIC_COUNTER ? 1 : sample.weight);
        total.weight += sample.weight;
    }
    return total;
}

typedef struct {
    double squares;    /* of how far each batch's sum is from what its weight would predict */
    double neighbours; /* the products of each such distance with the next */
    size_t empty;      /* how many batches have a sum of 0 */
} scatter;

/* Batches of one length have unequal numbers of observations, so the mean is a ratio of sums. */
static scatter scatter_of(const tac__track *track, size_t periods, size_t batches, double mean) {
    scatter found = {0};
    double previous = 0;
    for (size_t i = 0; i < batches; i++) {
        tac__total batch = total_over(track, periods * i / batches, periods * (i + 1) / batches);
        double distance = batch.sum - mean * batch.weight;
        found.squares += distance * distance;
        found.neighbours += distance * previous;
        found.empty += batch.sum == 0;
        previous = distance;
    }
    return found;
}

/* Batches of 8 or of 16 slices with these correlations understate the variance by about a tenth. */
static size_t batches_for(double correlation) {
    if (correlation <= 0.35)
        return 20;
    return correlation <= 0.6 ? 10 : 0;
}

double tac__batch_margin(const tac__track *track, size_t periods) {
    enum { FEWEST_SLICES = 40 };
    tac__total all = total_over(track, 0, periods);
    if (track->has_history || periods < FEWEST_SLICES || all.weight <= 0)
        return NAN;
    double mean = all.sum / all.weight;
    scatter slices = scatter_of(track, periods, TAC__MIN(periods, TAC__SLICES), mean);
    if (sqrt(slices.squares) <= 1e-12 * fabs(all.sum))
        return 0; /* it is constant, but for rounding */
    size_t batches = batches_for(slices.neighbours / slices.squares);
    if (!batches)
        return NAN;
    scatter found = scatter_of(track, periods, batches, mean);
    if (found.empty > batches / 2)
        return NAN; /* a few events are no guide to how far the next few would differ */
    double variance = found.squares / (double)(batches - 1);
    double margin_of_sum = tac__student_975(batches - 1) * sqrt(variance * (double)batches);
    return track->kind == TAC_STATISTIC_COUNTER ? margin_of_sum : margin_of_sum / all.weight;
}
