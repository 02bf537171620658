#include "checkpoint/periods.h"

#include "checkpoint/save.h"
#include "type/equal.h"

static const tac__pending *pending_at(const tac__saver *saver, size_t index) {
    return saver->by_model.items[index].item;
}

/* NULL unless it repeats, from a time after the start. */
static const tac__event *late_periodic_at(const tac__saver *saver, size_t index) {
    const tac__event *event = tac__periodic_in(&pending_at(saver, index)->entry);
    return event && event->recurrence.origin > 0 ? event : NULL;
}

/* A length of time that is listed by its bare name is an integer. */
static bool may_be_time(const tac_type *type) {
    return type->kind == TAC_KIND_TIME || type->kind == TAC_KIND_DURATION ||
           tac__type_same(type, TAC_TYPE(int64_t));
}

static bool has_pace(const tac__recurrence *recurrence, const tac_type *type, const void *value) {
    bool has_period = recurrence->repeat != TAC_BY_RATE;
    if (may_be_time(type))
        return has_period && recurrence->period == *(const tac_time *)value;
    if (type->kind != TAC_KIND_FLOAT)
        return false;
    double number = type->size == sizeof(float) ? *(const float *)value : *(const double *)value;
    return has_period ? recurrence->period == TAC_SECONDS(number) : recurrence->hz == number;
}

bool tac__is_state(const tac__class *class_, const tac_field *member) {
    for (size_t i = 0; class_->state && i < class_->state->count; i++)
        if (class_->state->fields[i].offset == member->offset)
            return true;
    return false;
}

/* Any member that has changed is suspect, unless the period is a time that has not. */
static const char *suspect_member(const tac__recurrence *recurrence, tac__model *model,
                                  tac__model *former) {
    const tac_type *members = model->class_->members;
    const char *suspect = NULL;
    bool is_explained = false;
    for (size_t i = 0; members && i < members->count; i++) {
        const tac_field *member = &members->fields[i];
        const char *now = (const char *)tac__self_of(model) + member->offset;
        const char *then = (const char *)tac__self_of(former) + member->offset;
        if (tac__is_state(model->class_, member) || !tac__type_is_described(member->type))
            continue;
        bool is_pace = has_pace(recurrence, member->type, then);
        if (tac__value_equal(member->type, now, then))
            is_explained |= is_pace && may_be_time(member->type);
        else if (is_pace)
            return member->name;
        else if (!suspect)
            suspect = member->name;
    }
    return is_explained ? NULL : suspect;
}

/* Whether the start has scheduled it, and so shown what its period depends on. Models must come in
 * order of creation. */
static bool is_of_start(tac__saver *start, const tac__event *event) {
    const tac__port *to = event->inner.to;
    size_t count = start->by_model.count;
    while (start->next < count && pending_at(start, start->next)->model < to->model->index)
        start->next++;
    for (size_t i = start->next; i < count && pending_at(start, i)->model == to->model->index;
         i++) {
        const tac__event *early = late_periodic_at(start, i);
        if (early && early->recurrence.origin == event->recurrence.origin &&
            early->inner.to->info->offset == to->info->offset)
            return true;
    }
    return false;
}

tac__model *tac__counterpart(const tac_sim *former, const tac__model *model) {
    tac__model *other =
        model->index < former->bench.models.count ? former->bench.models.items[model->index] : NULL;
    bool is_alike = other && other->class_->declare == model->class_->declare &&
                    other->class_->spec.size == model->class_->spec.size &&
                    strcmp(other->path, model->path) == 0;
    return is_alike ? other : NULL;
}

/* Either `type` and `value` are a pace to look for, or else `member` is found. */
typedef struct {
    const tac_type *type;
    const void *value;
    const char *member;
} doubt;

static bool is_in_doubt(doubt *self, const tac__event *event, const tac_sim *former) {
    if (self->type)
        return has_pace(&event->recurrence, self->type, self->value);
    tac__model *model = event->inner.to->model;
    tac__model *other = tac__counterpart(former, model);
    self->member = other ? suspect_member(&event->recurrence, model, other) : NULL;
    return self->member != NULL;
}

static const tac__port *find(doubt *self, tac_sim *sim, tac_sim *former, tac_error *error) {
    tac__saver saver = tac__saver_for(sim, error);
    tac__saver start = tac__saver_for(former, error);
    const tac__port *found = NULL;
    size_t count = tac__saver_open(&saver) && tac__saver_open(&start) ? saver.by_model.count : 0;
    for (size_t i = 0; i < count && !found; i++) {
        const tac__event *event = late_periodic_at(&saver, i);
        if (event && is_in_doubt(self, event, former) && !is_of_start(&start, event))
            found = event->inner.to;
    }
    tac__saver_close(&start);
    tac__saver_close(&saver);
    return found;
}

const tac__port *tac__find_periodic(tac_sim *sim, tac_sim *former, const tac_type *type,
                                    const void *value, tac_error *error) {
    return find(&(doubt){type, value, NULL}, sim, former, error);
}

const tac__port *tac__find_doubtful_period(tac_sim *sim, tac_sim *former, const char **member,
                                           tac_error *error) {
    doubt found = {0};
    const tac__port *port = find(&found, sim, former, error);
    *member = found.member;
    return port;
}
