/* Bringing the models of other ranks up to date: their results, or else all of their state. Nothing
 * between those two would do, since half of a model's state may contradict the other half. */
#include "checkpoint/gather.h"
#include "base/error.h"
#include "checkpoint/coverage.h"
#include "model/hooks.h"
#include "model/wire.h"
#include "mpi/partition.h"
#include "statistics/survey.h"
#include "task/line.h"
#include "type/walk.h"

/* Passing something of every model from its rank to the others, a batch at a time. */

enum { BATCH_MODELS = 4096 };

static void write_batch(const tac__bench *bench, tac__relay *relay, size_t first, size_t end,
                        tac__buffer *out) {
    for (size_t i = first; i < end; i++) {
        if (!tac__is_here(bench, i))
            continue;
        size_t begun = tac__section_begin(out);
        relay->write(relay, bench->models.items[i], out);
        tac__section_end(out, begun);
    }
}

static void read_batch(const tac__partition *self, tac__relay *relay, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        tac__body entry = tac__section_take(&self->mpi->in[self->ranks.rank_of[i]]);
        relay->read(relay, self->sim->bench.models.items[i], entry.next,
                    (size_t)(entry.end - entry.next));
    }
}

tac_status tac__relay_models(tac__ranks *ranks, tac__relay *relay) {
    tac__partition *self = tac__partition_of(ranks);
    const tac__bench *bench = &self->sim->bench;
    tac__buffer *out = &self->mpi->out[0];
    tac__exchange_plan plan = {TAC__RELAYING, .to_all = relay->is_for_first_rank ? NULL : out};
    tac_status status = TAC_OK;
    for (size_t first = 0; first < bench->models.count; first += BATCH_MODELS) {
        size_t end = TAC__MIN(first + BATCH_MODELS, bench->models.count);
        write_batch(bench, relay, first, end, out);
        tac_status outcome = tac__partition_exchange(self, plan);
        status = status ? status : outcome;
        if (!status && (plan.to_all || ranks->rank == 0))
            read_batch(self, relay, first, end);
    }
    return status;
}

/* Gathering. */

/* One walk serves to write and to read. */
typedef struct result_relay {
    tac__relay relay;
    void (*carry_model)(struct result_relay *self, tac__model *model);
    tac__buffer *out; /* NULL while reading */
    tac__body from;
    tac__survey survey;
    uint64_t saved;             /* a hash of the kinds of statistic that a model's hook saves */
    const tac__model *outgrown; /* a model that has others on its own rank */
} result_relay;

static void carry(result_relay *self, const tac_type *type, void *value) {
    if (self->out) {
        tac__body_add_value(self->out, type, value, type->size);
        return;
    }
    tac__value_release(type, value);
    tac__body_take_value(&self->from, type, value, type->size);
}

/* A list, union or optional goes whole, since which parts it has may have changed. */
static void carry_statistics(result_relay *self, const tac_type *type, char *value) {
    if (!tac__holds_statistics(type))
        return;
    if (type->kind == TAC_KIND_ARRAY || (type->kind == TAC_KIND_STRUCT && !tac__is_statistic(type)))
        for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
            carry_statistics(self, part.type, part.value);
    else
        carry(self, type, value);
}

static void hash_saved(tac__survey *survey, tac_statistic_kind kind, void *statistic) {
    (void)statistic;
    result_relay *self = TAC__CONTAINER(survey, result_relay, survey);
    self->saved = self->saved * 5 + kind + 1;
}

static void carry_saved(tac__survey *survey, tac_statistic_kind kind, void *statistic) {
    carry(TAC__CONTAINER(survey, result_relay, survey), tac__statistic_type(kind), statistic);
}

/* Other ranks have a model as it was built, so statistics that it has made since have no place. */
static void carry_saved_statistics(result_relay *self, tac__model *model) {
    self->saved = 0;
    self->survey.visit = hash_saved;
    tac__survey_saved(&self->survey, model);
    uint64_t owners = self->saved;
    carry(self, TAC_TYPE(uint64_t), &owners);
    self->survey.visit = carry_saved;
    if (owners != self->saved)
        self->outgrown = model;
    else if (owners)
        tac__survey_saved(&self->survey, model);
}

static void carry_results(result_relay *self, tac__model *model) {
    if (model->class_->state)
        carry_statistics(self, model->class_->state, tac__self_of(model));
    for (tac__cursor at = tac__ports_of(model, TAC_PORT_OBSERVABLE); tac__next(&at);)
        if (at.info->value.type)
            carry(self, at.info->value.type, tac__observed_value(at.port));
    for (tac__observer *each = tac__bench_of(model)->observers; each; each = each->next)
        if (each->word_of)
            carry(self, TAC_TYPE(uint64_t), each->word_of(each, model));
    if (model->class_->spec.save)
        carry_saved_statistics(self, model);
}

/* The host can read these, though they are saved with the values and not as state. */
static void carry_line_counts(result_relay *self, tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, TAC_PORT_LINE); tac__next(&at);)
        carry(self, TAC_TYPE(size_t), &((tac__value_line *)at.port)->count);
}

static void write_results(tac__relay *relay, tac__model *model, tac__buffer *out) {
    result_relay *self = TAC__CONTAINER(relay, result_relay, relay);
    self->out = out;
    self->carry_model(self, model);
}

static void read_results(tac__relay *relay, tac__model *model, const char *data, size_t size) {
    result_relay *self = TAC__CONTAINER(relay, result_relay, relay);
    self->out = NULL;
    self->from = (tac__body){data, data + size, self->from.lacks_bytes};
    if (!tac__is_here(tac__bench_of(model), model->index))
        self->carry_model(self, model);
}

static tac_status relay_results(tac__ranks *ranks, void carry_model(result_relay *, tac__model *),
                                bool is_for_first_rank, tac_error *error) {
    result_relay self = {.relay = {write_results, read_results, is_for_first_rank}, carry_model};
    if (tac__relay_models(ranks, &self.relay) || self.from.lacks_bytes)
        tac__error_no_memory(error);
    else if (self.outgrown)
        tac__error_set(error, TAC_ERR_STATE,
                       "%s saves other statistics than it was built with: keep them in TAC_STATE",
                       self.outgrown->path);
    tac__buffer_free(&self.survey.path);
    return ranks->agree(ranks, error);
}

static tac_status gather(tac_sim *sim, tac__gathered wanted, bool is_for_first_rank) {
    tac__ranks *ranks = tac__ranks_of(&sim->bench);
    if (!ranks || ranks->gathered >= wanted || tac__partition_of(ranks)->mpi->size == 1)
        return TAC_OK;
    tac_error error = {0};
    if (ranks->gathered < TAC__GATHERED_RESULTS)
        relay_results(ranks, carry_results, is_for_first_rank, &error);
    tac__partition_of(ranks)->is_gathering = true; /* while the models' hooks run */
    if (!error.status && wanted == TAC__GATHERED_STATES)
        tac__gather_states(sim, is_for_first_rank, &error);
    tac__partition_of(ranks)->is_gathering = false;
    if (!error.status && wanted == TAC__GATHERED_STATES)
        relay_results(ranks, carry_line_counts, is_for_first_rank, &error);
    if (error.status)
        return tac__report(tac__model_of(sim), error.status, "cannot gather the models: %s",
                           error.message);
    ranks->gathered = wanted;
    return TAC_OK;
}

tac_status tac__gather_results(tac__ranks *ranks) {
    return gather(tac__partition_of(ranks)->sim, TAC__GATHERED_RESULTS, false);
}

tac_status tac__gather_on_first_rank(tac_sim *sim, tac__gathered wanted) {
    return gather(sim, wanted, true);
}

tac_status tac__check_gatherable(tac_sim *sim, const char *for_what, tac_error *error) {
    tac__ranks *ranks = tac__ranks_attached(&sim->bench);
    if (!ranks || tac__partition_of(ranks)->mpi->size == 1 ||
        !tac__check_state_coverage(&sim->bench, error))
        return TAC_OK;
    tac__error_within(error, "cannot gather the models%s", for_what);
    return error->status;
}

tac_status tac_mpi_gather(tac_sim *sim) {
    const tac__model *root = tac__model_of(sim);
    tac__ranks *ranks = tac__ranks_attached(&sim->bench);
    bool is_in_predicate =
        tac__sim_is_in_predicate(sim) && ranks && !tac__partition_of(ranks)->is_gathering;
    if (tac__caller(root) || (ranks && sim->bench.stage == TAC__RUNNING && !is_in_predicate))
        return tac__require_host(root, "gather the models");
    tac_error error = {0};
    if (tac__check_gatherable(sim, "", &error))
        return tac__report(root, error.status, "%s", error.message);
    return gather(sim, TAC__GATHERED_STATES, false);
}
