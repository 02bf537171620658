/* Runs a bench in two legal orders, and compares what its models do. The two simulations take
 * turns, a slice of time each, so that memory stays bounded. Up to their first difference every
 * model has had the same inputs in both, so the author of that difference is at fault. */
#include <tactus/check.h>

#include "base/error.h"
#include "codec/json.h"
#include "executor/control.h"
#include "inspect/history.h"
#include "type/equal.h"
#include "type/type.h"

enum { SHORTEST_SLICE = 1 << 16 }; /* in actions */

typedef struct {
    tac_sim *sim;
    tac__history *history;
    tac_status status; /* of its latest slice */
} side;

typedef struct {
    side first, second;
    tac_verdict *verdict;
} comparison;

static tac_status report_difference(const comparison *self, uint32_t index, tac_time time,
                                    const char *one, const char *other) {
    tac__model *model = self->first.sim->bench.models.items[index];
    self->verdict->culprit = tac__self_of(model);
    return tac__error_set(&self->verdict->error, TAC_ERR_MODEL,
                          "at %s: %s differs between two legal orders, so it may use a global, an "
                          "address or a wall clock. In one it %.300s; in the other it %.300s",
                          tac_time_text(time).text, model->path, one, other);
}

/* Actions. */

static const char *text_of(const tac__history *history, size_t action) {
    return history->text.data + history->actions.items[action].text_at;
}

static bool precedes(const tac__action *a, const tac__action *b) {
    return tac__turn_precedes(a->stamp, a->model, b->stamp, b->model);
}

static bool are_same(const tac__history *one, size_t i, const tac__history *other, size_t k) {
    const tac__action *a = &one->actions.items[i];
    const tac__action *b = &other->actions.items[k];
    return !precedes(a, b) && !precedes(b, a) && a->author == b->author &&
           strcmp(text_of(one, i), text_of(other, k)) == 0;
}

/* How often action `i` of `one` occurs in `among`, from index `i` to the end of its model's round.
 */
static size_t count_same(const tac__history *one, size_t i, const tac__history *among) {
    size_t count = 0;
    for (size_t k = i;
         k < among->actions.count && !precedes(&one->actions.items[i], &among->actions.items[k]);
         k++)
        if (are_same(one, i, among, k))
            count++;
    return count;
}

/* Whether `has` has its action `i` more often than `lacks` does. */
static bool is_extra(const tac__history *has, size_t i, const tac__history *lacks) {
    if (i == has->actions.count ||
        (i < lacks->actions.count && precedes(&lacks->actions.items[i], &has->actions.items[i])))
        return false;
    return count_same(has, i, has) > count_same(has, i, lacks);
}

static bool is_from_another_model(const tac__action *action) {
    return action->author != action->model;
}

/* Whether action `i` of `one` is the one to blame. If both histories have an extra action, a
 * message from another model is the cause, and what its receiver then did is only the effect. */
static bool holds_the_cause(const tac__history *one, size_t i, const tac__history *other) {
    if (!is_extra(one, i, other))
        return false;
    return !is_extra(other, i, one) || is_from_another_model(&one->actions.items[i]) ||
           !is_from_another_model(&other->actions.items[i]);
}

static tac_status blame_author(const comparison *self, size_t i) {
    bool is_firsts = holds_the_cause(self->first.history, i, self->second.history);
    const tac__history *one = is_firsts ? self->first.history : self->second.history;
    const tac__history *other = is_firsts ? self->second.history : self->first.history;
    const tac__action *action = &one->actions.items[i];
    if (!is_firsts && !is_extra(one, i, other))
        return report_difference(
            self, action->model, action->stamp.time, "got its messages in one sequence",
            "got the same in another, so a model upstream changed the order of its sends");
    const tac__action *instead = i < other->actions.count ? &other->actions.items[i] : NULL;
    bool has_instead = instead && instead->author == action->author && is_extra(other, i, one);
    return report_difference(self, action->author, action->stamp.time, text_of(one, i),
                             has_instead ? text_of(other, i) : "did not");
}

/* Failures. */

static bool is_caused_by_a_model(const tac__failure *failure) {
    tac_status status = failure->error.status;
    return status && failure->model != TAC__UNLISTED && status != TAC_ERR_MEMORY &&
           status != TAC_ERR_LIMIT && status != TAC_ERR_LOOP;
}

static tac_status pass_on_failure(const comparison *self, const side *failed) {
    return tac__error_set(&self->verdict->error, failed->status, "%s", tac_sim_error(failed->sim));
}

/* At least one has failed. */
static tac_status compare_failures(const comparison *self) {
    const side *one = &self->first;
    const side *other = &self->second;
    if (one->status == other->status &&
        strcmp(tac_sim_error(one->sim), tac_sim_error(other->sim)) == 0)
        return pass_on_failure(self, one);
    if (one->status >= 0 ||
        (other->status < 0 &&
         tac__failure_precedes(tac__sim_failure(other->sim), tac__sim_failure(one->sim))))
        one = other;
    const tac__failure *failure = tac__sim_failure(one->sim);
    if (!is_caused_by_a_model(failure))
        return pass_on_failure(self, one);
    char text[TAC_MESSAGE_SIZE + 16];
    snprintf(text, sizeof text, "failed (%s)", tac_sim_error(one->sim));
    return report_difference(self, failure->model, tac_now(one->sim), text, "did not");
}

/* State. */

/* NULL for a member that is not described in full. */
static const char *member_text(tac__history *history, size_t model, const tac_field *field) {
    tac__buffer *text = &history->text;
    if (!tac__type_is_described(field->type))
        return NULL;
    text->size = 0;
    tac__buffer_add_text(text, "has ");
    tac__buffer_add_text(text, field->name);
    tac__buffer_add_text(text, " = ");
    tac__json_add_value(text, field->type,
                        tac__field_of(field, tac__self_of(history->bench->models.items[model])));
    return tac__buffer_text(text);
}

static tac_status compare_states(const comparison *self) {
    const tac__bench *bench = &self->first.sim->bench;
    for (uint32_t model = 0; model < bench->models.count; model++) {
        const tac_type *state = bench->models.items[model]->class_->state;
        for (size_t i = 0; state && i < state->count; i++) {
            const char *one = member_text(self->first.history, model, &state->fields[i]);
            const char *other = member_text(self->second.history, model, &state->fields[i]);
            if (one && other && strcmp(one, other) != 0)
                return report_difference(self, model, tac_now(self->first.sim), one, other);
        }
    }
    return TAC_OK;
}

/* Slices. */

/* Whether the other has an action `i`, which one did not make although it got that far. */
static bool lacks_action(const side *one, size_t i, const tac__history *other) {
    if (i == other->actions.count)
        return false;
    const tac__failure *failure = tac__sim_failure(one->sim);
    return one->status >= 0 || (is_caused_by_a_model(failure) &&
                                !tac__is_before(failure->stamp, other->actions.items[i].stamp));
}

static tac_status compare_slice(const comparison *self) {
    const tac__history *one = self->first.history;
    const tac__history *other = self->second.history;
    if (one->text.status || other->text.status)
        return tac__error_no_memory(&self->verdict->error);
    size_t shared = TAC__MIN(one->actions.count, other->actions.count);
    for (size_t i = 0; i < shared; i++, self->verdict->compared++)
        if (!are_same(one, i, other, i))
            return blame_author(self, i);
    if (self->second.status == TAC_HALTED)
        return TAC_OK;
    if (lacks_action(&self->first, shared, other) || lacks_action(&self->second, shared, one))
        return blame_author(self, shared);
    bool has_failed = self->first.status < 0 || self->second.status < 0;
    return has_failed ? compare_failures(self) : compare_states(self);
}

static bool is_due(tac_sim *sim, tac_time deadline) {
    tac_time next;
    return tac_next_time(sim, &next) && next <= deadline;
}

static void forget(tac__history *history) {
    history->actions.count = 0;
    history->text.size = 0;
}

static void run_slice(side *first, side *second, tac_time deadline) {
    size_t size = SHORTEST_SLICE + first->sim->bench.models.count;
    forget(first->history);
    forget(second->history);
    while (!first->status && first->history->actions.count < size)
        first->status = is_due(first->sim, deadline) ? tac_step(first->sim) : TAC_IDLE;
    second->status = tac_run_until(second->sim, tac_now(first->sim));
    if (first->status == TAC_IDLE && second->status == TAC_DEADLINE &&
        is_due(second->sim, deadline))
        second->status = tac_step(second->sim);
}

static tac_status run_both(comparison *self, tac_time deadline) {
    self->first.status = tac_start(self->first.sim);
    self->second.status = tac__sim_start_reversed(self->second.sim);
    tac_status status = compare_slice(self);
    while (!status && !self->first.status && self->second.status != TAC_HALTED) {
        run_slice(&self->first, &self->second, deadline);
        status = compare_slice(self);
    }
    if (status)
        return status;
    if (self->second.status == TAC_HALTED)
        return TAC_HALTED;
    bool goes_on = self->first.status == TAC_IDLE && deadline != TAC_TIME_MAX;
    return goes_on ? tac_run_until(self->first.sim, deadline) : self->first.status;
}

/* Beginning. */

/* A type with globals is declared anew by each private copy of its library. */
static bool is_same_class(const tac__class *one, const tac__class *other) {
    return one->declare == other->declare ||
           (strcmp(one->spec.name, other->spec.name) == 0 && one->spec.size == other->spec.size &&
            (one->state == other->state || tac__type_same(one->state, other->state)));
}

static bool have_same_models(const tac__bench *one, const tac__bench *other) {
    if (one->models.count != other->models.count)
        return false;
    for (size_t i = 0; i < one->models.count; i++)
        if (!is_same_class(one->models.items[i]->class_, other->models.items[i]->class_) ||
            strcmp(one->models.items[i]->path, other->models.items[i]->path) != 0)
            return false;
    return true;
}

static const char *fault_in_arguments(const tac_sim *first, const tac_sim *second,
                                      tac_time deadline) {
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

static tac_status start_history(const comparison *self, side *one) {
    one->history = tac__history_new(one->sim);
    one->status = one->history ? TAC_OK : tac_sim_status(one->sim);
    return one->history ? TAC_OK : pass_on_failure(self, one);
}

tac_status(tac_check)(tac_sim *first, tac_sim *second, tac_time deadline, tac_verdict *verdict) {
    *verdict = (tac_verdict){0};
    const char *fault = fault_in_arguments(first, second, deadline);
    if (fault)
        return tac__error_set(&verdict->error, TAC_ERR_ARGUMENT, "cannot check: %s", fault);
    comparison self = {{.sim = first}, {.sim = second}, verdict};
    if (start_history(&self, &self.first) || start_history(&self, &self.second))
        return verdict->error.status;
    return run_both(&self, deadline);
}
