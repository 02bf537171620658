/* The two simulations take turns, a slice of time each, so that memory stays bounded. Up to their
 * first difference every model has had the same inputs in both, so its author is at fault. */
#include <tactus/check.h>

#include "base/error.h"
#include "base/type.h"
#include "codec/json.h"
#include "executor/reverse.h"
#include "executor/shard.h"
#include "trace/witness.h"

enum { LEAST_SLICE = 1 << 16 }; /* in acts */

typedef struct {
    tac_sim *sim;
    tac__witness *witness;
    tac_status status; /* of its latest slice */
} side;

typedef struct {
    side first, second;
    tac_verdict *verdict;
} trial;

static tac_status accuse(const trial *self, uint32_t index, tac_time time, const char *one,
                         const char *other) {
    tac__model *model = self->first.sim->bench.models.items[index];
    self->verdict->culprit = tac__self_of(model);
    return tac__error_set(&self->verdict->error, TAC_ERR_MODEL,
                          "at %s: %s differs between two legal orders, so it may use a global, an "
                          "address or a wall clock. In one it %.300s; in the other it %.300s",
                          tac_time_text(time).text, model->path, one, other);
}

/* Acts. */

static const char *words_of(const tac__witness *witness, size_t act) {
    return witness->words.data + witness->acts.items[act].text;
}

static bool precedes(const tac__act *a, const tac__act *b) {
    return tac__is_before(a->stamp, b->stamp) ||
           (!tac__is_before(b->stamp, a->stamp) && a->model < b->model);
}

static bool are_alike(const tac__witness *one, size_t i, const tac__witness *other, size_t k) {
    const tac__act *a = &one->acts.items[i];
    const tac__act *b = &other->acts.items[k];
    return !precedes(a, b) && !precedes(b, a) && a->author == b->author &&
           strcmp(words_of(one, i), words_of(other, k)) == 0;
}

/* How many like act `i` of `one` there are in `among`, from there to the end of that turn. */
static size_t count_alike(const tac__witness *one, size_t i, const tac__witness *among) {
    size_t count = 0;
    for (size_t k = i;
         k < among->acts.count && !precedes(&one->acts.items[i], &among->acts.items[k]); k++)
        count += are_alike(one, i, among, k);
    return count;
}

static bool is_extra(const tac__witness *has, size_t i, const tac__witness *lacks) {
    if (i == has->acts.count ||
        (i < lacks->acts.count && precedes(&lacks->acts.items[i], &has->acts.items[i])))
        return false;
    return count_alike(has, i, has) > count_alike(has, i, lacks);
}

/* If both have an extra act, a message from another model explains what its receiver then did. */
static bool explains_it(const tac__witness *one, size_t i, const tac__witness *other) {
    return is_extra(one, i, other) &&
           (one->acts.items[i].author != one->acts.items[i].model || !is_extra(other, i, one) ||
            other->acts.items[i].author == other->acts.items[i].model);
}

static tac_status accuse_author(const trial *self, size_t i) {
    bool is_firsts = explains_it(self->first.witness, i, self->second.witness);
    const tac__witness *one = is_firsts ? self->first.witness : self->second.witness;
    const tac__witness *other = is_firsts ? self->second.witness : self->first.witness;
    const tac__act *act = &one->acts.items[i];
    if (!is_firsts && !is_extra(one, i, other))
        return accuse(
            self, act->model, act->stamp.time, "got its messages in one sequence",
            "got the same in another, so a model upstream changed the order of its sends");
    const tac__act *instead = i < other->acts.count ? &other->acts.items[i] : NULL;
    bool has_instead = instead && instead->author == act->author && is_extra(other, i, one);
    return accuse(self, act->author, act->stamp.time, words_of(one, i),
                  has_instead ? words_of(other, i) : "did not");
}

/* Failures. */

static const tac__failure *failure_of(const tac_sim *sim) {
    const tac__failure *first = &sim->bench.host.failure;
    for (unsigned i = 0; i < sim->spread.count; i++)
        if (tac__failure_precedes(&sim->spread.shards[i]->outbox.failure, first))
            first = &sim->spread.shards[i]->outbox.failure;
    return first;
}

static bool is_a_models_doing(const tac__failure *failure) {
    tac_status status = failure->error.status;
    return status && failure->model != TAC__UNLISTED && status != TAC_ERR_MEMORY &&
           status != TAC_ERR_LIMIT && status != TAC_ERR_LOOP;
}

static tac_status pass_on_failure(const trial *self, const side *failed) {
    return tac__error_set(&self->verdict->error, failed->status, "%s", tac_sim_error(failed->sim));
}

/* At least one has failed. */
static tac_status compare_failures(const trial *self) {
    const side *one = &self->first;
    const side *other = &self->second;
    if (one->status == other->status &&
        strcmp(tac_sim_error(one->sim), tac_sim_error(other->sim)) == 0)
        return pass_on_failure(self, one);
    if (one->status >= 0 ||
        (other->status < 0 && tac__failure_precedes(failure_of(other->sim), failure_of(one->sim))))
        one = other;
    const tac__failure *failure = failure_of(one->sim);
    if (!is_a_models_doing(failure))
        return pass_on_failure(self, one);
    char words[TAC_MESSAGE_SIZE + 16];
    snprintf(words, sizeof words, "failed (%s)", tac_sim_error(one->sim));
    return accuse(self, failure->model, tac_now(one->sim), words, "did not");
}

/* State. */

/* NULL for a member that is not described in full. */
static const char *member_text(tac__witness *witness, size_t model, const tac_field *field) {
    tac__buffer *words = &witness->words;
    if (!tac__type_is_described(field->type))
        return NULL;
    words->size = 0;
    tac__buffer_add_text(words, "has ");
    tac__buffer_add_text(words, field->name);
    tac__buffer_add_text(words, " = ");
    tac__json_add_value(words, field->type,
                        tac__field_of(field, tac__self_of(witness->bench->models.items[model])));
    return tac__buffer_text(words);
}

static tac_status compare_states(const trial *self) {
    const tac__bench *bench = &self->first.sim->bench;
    for (uint32_t model = 0; model < bench->models.count; model++) {
        const tac_type *state = bench->models.items[model]->class_->state;
        for (size_t i = 0; state && i < state->count; i++) {
            const char *one = member_text(self->first.witness, model, &state->fields[i]);
            const char *other = member_text(self->second.witness, model, &state->fields[i]);
            if (one && other && strcmp(one, other) != 0)
                return accuse(self, model, tac_now(self->first.sim), one, other);
        }
    }
    return TAC_OK;
}

/* Slices. */

/* Whether the other has an act `i`, which one did not make although it got that far. */
static bool lacks_act(const side *one, size_t i, const tac__witness *other) {
    if (i == other->acts.count)
        return false;
    const tac__failure *failure = failure_of(one->sim);
    return one->status >= 0 || (is_a_models_doing(failure) &&
                                !tac__is_before(failure->stamp, other->acts.items[i].stamp));
}

static tac_status compare_slice(const trial *self) {
    const tac__witness *one = self->first.witness;
    const tac__witness *other = self->second.witness;
    if (one->words.status || other->words.status)
        return tac__error_set(&self->verdict->error, TAC_ERR_MEMORY, "out of memory");
    size_t shared = TAC__MIN(one->acts.count, other->acts.count);
    for (size_t i = 0; i < shared; i++, self->verdict->compared++)
        if (!are_alike(one, i, other, i))
            return accuse_author(self, i);
    if (self->second.status == TAC_HALTED)
        return TAC_OK;
    if (lacks_act(&self->first, shared, other) || lacks_act(&self->second, shared, one))
        return accuse_author(self, shared);
    bool has_failed = self->first.status < 0 || self->second.status < 0;
    return has_failed ? compare_failures(self) : compare_states(self);
}

static bool is_due(tac_sim *sim, tac_time deadline) {
    tac_time next;
    return tac_next_time(sim, &next) && next <= deadline;
}

static void forget(tac__witness *witness) {
    witness->acts.count = witness->words.size = 0;
}

static void run_slice(side *first, side *second, tac_time deadline) {
    size_t size = LEAST_SLICE + first->sim->bench.models.count;
    forget(first->witness);
    forget(second->witness);
    while (!first->status && first->witness->acts.count < size)
        first->status = is_due(first->sim, deadline) ? tac_step(first->sim) : TAC_IDLE;
    second->status = tac_run_until(second->sim, tac_now(first->sim));
    if (first->status == TAC_IDLE && second->status == TAC_DEADLINE &&
        is_due(second->sim, deadline))
        second->status = tac_step(second->sim);
}

static tac_status run_both(trial *self, tac_time deadline) {
    self->first.status = tac_start(self->first.sim);
    self->second.status = tac__sim_start_reversed(self->second.sim);
    tac_status status = compare_slice(self);
    while (!status && !self->first.status && self->second.status != TAC_HALTED) {
        run_slice(&self->first, &self->second, deadline);
        status = compare_slice(self);
    }
    if (status || self->second.status == TAC_HALTED)
        return status ? status : TAC_HALTED;
    bool goes_on = self->first.status == TAC_IDLE && deadline != TAC_TIME_MAX;
    return goes_on ? tac_run_until(self->first.sim, deadline) : self->first.status;
}

/* Beginning. */

static bool have_same_models(const tac__bench *one, const tac__bench *other) {
    if (one->models.count != other->models.count)
        return false;
    for (size_t i = 0; i < one->models.count; i++)
        if (one->models.items[i]->class_->declare != other->models.items[i]->class_->declare ||
            strcmp(one->models.items[i]->path, other->models.items[i]->path) != 0)
            return false;
    return true;
}

static const char *fault_in(const tac_sim *first, const tac_sim *second, tac_time deadline) {
    if (first == second || !have_same_models(&first->bench, &second->bench))
        return "it needs two simulations with the same models";
    if (tac_sim_threads(first) > 1 || tac_sim_threads(second) > 1)
        return "each simulation must have one thread";
    if (tac_now(first) != tac_now(second) || deadline < tac_now(first))
        return "both must be at the same time, and not past the deadline";
    for (const tac__observer *each = first->bench.observers; each; each = each->next)
        if (each->tracks_causes)
            return "the simulation is being traced, or has been checked";
    return NULL;
}

static tac_status swear_in(const trial *self, side *one) {
    one->witness = tac__witness_new(one->sim);
    one->status = one->witness ? TAC_OK : tac_sim_status(one->sim);
    return one->witness ? TAC_OK : pass_on_failure(self, one);
}

tac_status(tac_check)(tac_sim *first, tac_sim *second, tac_time deadline, tac_verdict *verdict) {
    *verdict = (tac_verdict){0};
    const char *fault = fault_in(first, second, deadline);
    if (fault)
        return tac__error_set(&verdict->error, TAC_ERR_ARGUMENT, "cannot check: %s", fault);
    trial self = {{.sim = first}, {.sim = second}, verdict};
    if (swear_in(&self, &self.first) || swear_in(&self, &self.second))
        return verdict->error.status;
    return run_both(&self, deadline);
}
