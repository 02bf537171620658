/* Most state that depends on a parameter is history, such as a sum, and rightly stays. A member is
 * a latch if all of these hold.
 *
 * 1. It first changes at the same instant with the old values as with the new, but differently.
 * 2. What the old values made of it then is still in the checkpoint.
 * 3. Given that old value, the run with the new ones does not work it out again. */
#include "checkpoint/latches.h"

#include "base/error.h"
#include "checkpoint/periods.h"
#include "codec/value.h"
#include "executor/control.h"
#include "ranks/ranks.h"
#include "type/equal.h"
#include "type/type.h"

/* A restore must not take as long as the run that it spares, so each stage has this many instants:
 * fewer for a larger bench. */
enum { MOST_INSTANTS = 10000, FEWEST_INSTANTS = 10, MOST_MODEL_INSTANTS = 1000000 };

typedef struct {
    const tac__model *model;
    const tac_field *field;
    char *saved, *before, *after;
    char *first; /* a copy, from the start */
    bool has_changed;
} suspect;

typedef struct {
    TAC__VECTOR(suspect) suspects;
    tac__arena copies;
    size_t instants;
} search;

static bool are_equal(const suspect *member, const void *a, const void *b) {
    return tac__value_equal(member->field->type, a, b);
}

static void dismiss(search *self, size_t index) {
    suspect *member = &self->suspects.items[index];
    tac__value_release(member->field->type, member->first);
    *member = self->suspects.items[--self->suspects.count];
}

/* What differs at the start, or is saved as it started, is not for this search. */
static bool consider(search *self, suspect member) {
    const tac_type *type = member.field->type;
    if (are_equal(&member, member.saved, member.before) ||
        !are_equal(&member, member.before, member.after))
        return true;
    member.first = tac__arena_take(&self->copies, type->size, type->alignment);
    if (!member.first || !tac__vector_push(NULL, &self->suspects, member))
        return false;
    tac__value_retain(type, memcpy(member.first, member.before, type->size));
    return true;
}

static char *place_in(tac__model *model, const tac_field *field) {
    return (char *)tac__self_of(model) + field->offset;
}

static bool list_suspects(search *self, tac_sim *restored, tac_sim *before, tac_sim *after) {
    for (size_t i = 0; i < restored->bench.models.count; i++) {
        tac__model *model = restored->bench.models.items[i];
        tac__model *with_old = tac__counterpart(before, model);
        tac__model *with_new = tac__counterpart(after, model);
        const tac_type *state = model->class_->state;
        if (!state || !with_old || !with_new || !tac__is_here(&restored->bench, i))
            continue;
        for (const tac_field *field = state->fields; field < state->fields + state->count; field++)
            if (!consider(self,
                          (suspect){model, field, place_in(model, field), place_in(with_old, field),
                                    .after = place_in(with_new, field)}))
                return false;
    }
    return true;
}

static bool has_changed_by_the_values(const suspect *member) {
    return are_equal(member, member->before, member->saved) &&
           !are_equal(member, member->after, member->saved) &&
           !are_equal(member, member->after, member->first);
}

/* Returns how many have yet to change. */
static size_t sift(search *self) {
    size_t unchanged = 0;
    for (size_t i = self->suspects.count; i-- > 0;) {
        suspect *member = &self->suspects.items[i];
        if (member->has_changed)
            continue;
        if (are_equal(member, member->before, member->first) &&
            are_equal(member, member->after, member->first))
            unchanged++;
        else if (has_changed_by_the_values(member))
            member->has_changed = true;
        else
            dismiss(self, i);
    }
    return unchanged;
}

static void watch_first_changes(search *self, tac_sim *before, tac_sim *after, tac_time until) {
    tac_time next;
    for (size_t i = 0; i < self->instants; i++)
        if (!tac_next_time(before, &next) || next > until || tac_run_until(before, next) < 0 ||
            tac_run_until(after, next) < 0 || !sift(self))
            break;
    for (size_t i = self->suspects.count; i-- > 0;)
        if (!self->suspects.items[i].has_changed)
            dismiss(self, i);
}

static void watch_for_repairs(search *self, tac_sim *after) {
    for (size_t i = 0; i < self->suspects.count; i++) {
        suspect *member = &self->suspects.items[i];
        tac__value_retain(member->field->type, member->saved);
        tac__value_move(member->field->type, member->after, member->saved);
    }
    tac_time next;
    for (size_t i = 0; i < self->instants && self->suspects.count; i++) {
        if (!tac_next_time(after, &next) || tac_run_until(after, next) < 0)
            break;
        for (size_t k = self->suspects.count; k-- > 0;) {
            const suspect *member = &self->suspects.items[k];
            if (!are_equal(member, member->after, member->saved))
                dismiss(self, k);
        }
    }
}

bool tac__find_latch(tac_sim *restored, tac_sim *before, tac_sim *after, tac_error *where,
                     tac_error *error) {
    size_t affordable = MOST_MODEL_INSTANTS / (restored->bench.models.count + 1);
    search self = {.instants = TAC__MAX(TAC__MIN(affordable, MOST_INSTANTS), FEWEST_INSTANTS)};
    if (!list_suspects(&self, restored, before, after)) {
        tac__error_no_memory(error);
    } else if (self.suspects.count) {
        watch_first_changes(&self, before, after, tac_now(restored));
        watch_for_repairs(&self, after);
    }
    bool is_found = !error->status && self.suspects.count;
    if (is_found)
        tac__error_set(where, TAC_OK, "%s.%s", self.suspects.items->model->path,
                       self.suspects.items->field->name);
    while (self.suspects.count)
        dismiss(&self, 0);
    tac__vector_free(NULL, &self.suspects);
    tac__arena_free(&self.copies);
    return is_found;
}
