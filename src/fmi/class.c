#include "fmi/class.h"

#include "archive/archive.h"
#include "base/error.h"
#include "library/value.h"
#include "model/bench.h"
#include "type/type.h"

char *tac__fmu_values_new(const tac__fmu_plan *plan, tac_error *error) {
    char *values = tac__value_new(plan->settable);
    if (values ? tac__fmu_store_starts(plan, values, error) : tac__error_no_memory(error)) {
        tac__fmu_values_free(plan, values);
        return NULL;
    }
    return values;
}

void tac__fmu_values_free(const tac__fmu_plan *plan, char *values) {
    tac__value_free(plan->settable, values);
}

/* A model that was refused has no plan, and nothing else. */
static void drop(void *model) {
    tac__fmu *self = model;
    if (!self->plan)
        return;
    tac__fmi_free(self->instance);
    tac__fmu_values_free(self->plan, self->told);
    tac__value_release(self->plan->members, self);
}

/* Checkpoints. The members and outputs are saved as any model's are. */

TAC_STRUCT(tac__fmu_progress, (point, tac_time), (grid, tac_time), seconds, next_event, stalls,
           is_off_grid, has_inputs, has_event, will_react, ends);

/* An FMU's state may hold addresses, so two that are alike need not have the same bytes. */
static void save(const void *model, tac_archive *archive) {
    const tac__fmu *self = model;
    tac__fmi_instance *instance = self->instance;
    bool has_state = self->progress.grid && !archive->is_for_looking;
    tac_bytes state = has_state ? tac__fmi_save(instance) : (tac_bytes){0};
    tac_bytes token = tac_bytes_printf(self, "%s", self->plan->archive->description.token);
    if (instance->failure.status)
        tac_refuse(archive, "%s", instance->failure.message);
    tac_save_value(archive, "(token)", tac_bytes, &token);
    tac_save_value(archive, "(step)", tac_duration, &self->plan->step);
    tac_save_value(archive, "(progress)", tac__fmu_progress, &self->progress);
    tac__archive_item(archive, false, "(told)", self->plan->members, self->told, NULL);
    tac_save_value(archive, "(state)", tac_bytes, &state);
    tac_bytes_release(&state);
    if (!self->progress.ends)
        tac__fmi_pass_on_log(instance, NULL);
}

/* An FMU takes a state on trust, so it must be its own. */
static bool is_same_fmu(const tac__fmu_plan *plan, tac_archive *archive) {
    tac_bytes token = {0};
    tac_duration step = 0;
    bool is_read = tac_load_value(archive, "(token)", tac_bytes, &token) &&
                   tac_load_value(archive, "(step)", tac_duration, &step);
    bool is_same = strcmp(tac_bytes_text(token), plan->archive->description.token) == 0;
    if (is_read && !is_same)
        tac_refuse(archive, "it was saved with another FMU, whose token is %.200s",
                   tac_bytes_text(token));
    else if (is_read && step != plan->step)
        tac_refuse(archive, "it was saved with a step of %s", tac_time_text(step).text);
    tac_bytes_release(&token);
    return is_read && is_same && step == plan->step;
}

static void swap_inputs(tac__fmu *self, char *other) {
    char *own = (char *)self;
    for (size_t i = self->plan->inputs.from; i < self->plan->inputs.to; i++) {
        char byte = own[i];
        own[i] = other[i];
        other[i] = byte;
    }
}

/* A state need not hold the FMU's mode, parameters or inputs. So it is first brought to step mode,
 * with the values that it had been told. */
static void revive(tac__fmu *self, tac_bytes state, tac_error *error) {
    char *told = self->told;
    swap_inputs(self, told);
    self->told = tac__fmu_values_new(self->plan, error);
    if (self->told)
        tac__fmu_initialise(self, 0, false);
    tac__fmu_values_free(self->plan, self->told);
    self->told = told;
    swap_inputs(self, told);
    if (error->status)
        return;
    bool ends = false;
    if (self->instance->uses_events) {
        tac__fmi_settle(self->instance, &ends);
        tac__fmi_enter_step_mode(self->instance);
    }
    tac__fmi_restore(self->instance, state);
    *error = self->instance->failure;
    tac__fmi_pass_on_log(self->instance, NULL);
}

/* The state goes into a new instance, so that a refusal leaves the old one as it was. */
static void load(void *model, const void *built, tac_archive *archive) {
    tac__fmu *self = model;
    tac__fmu_plan *plan = self->plan = ((const tac__fmu *)built)->plan;
    self->assignments = 0;
    tac_error error = {0};
    tac_bytes state = {0};
    if (is_same_fmu(plan, archive) && (self->told = tac__fmu_values_new(plan, &error)) &&
        tac__archive_item(archive, true, "(told)", plan->members, self->told, NULL) &&
        tac_load_value(archive, "(progress)", tac__fmu_progress, &self->progress) &&
        tac_load_value(archive, "(state)", tac_bytes, &state) &&
        (self->instance = tac__fmi_load(plan->archive, &error)) && self->progress.grid)
        revive(self, state, &error);
    if (error.status)
        tac_refuse(archive, "%s", error.message);
    tac_bytes_release(&state);
}

/* Declaring. */

static void declare_port(tac__class *class_, const char *name, unsigned kind, size_t offset,
                         const tac_type *type, tac__receiver *receive) {
    size_t size = kind & TAC__OUTPUTS ? sizeof(tac__output) : sizeof(tac__port);
    const tac_type *none = TAC_TYPE(tac_nothing);
    tac__declare_port(
        class_, &(tac__port_spec){.name = name,
                                  .kind = kind,
                                  .offset = offset,
                                  .stride = size + (kind == TAC_PORT_OBSERVABLE ? type->size : 0),
                                  .count = 1,
                                  .value = {type->size, type->alignment, type},
                                  .reply = {none->size, none->alignment, none},
                                  .handler = &(tac__handler){.receive = receive}});
}

/* Each declaration walks the list of ports, which may be very long, so it is shown only the end. */
static void declare_variables(tac__class *class_, const tac__fmu_slots *all) {
    tac__port_info *first = class_->ports;
    for (const tac__fmu_slot *slot = all->items; slot < all->items + all->count; slot++) {
        if (!slot->port)
            continue;
        while (class_->ports->next)
            class_->ports = class_->ports->next;
        bool is_input = tac__fmi_is_input(slot->variable);
        unsigned kind = is_input      ? TAC_PORT_INPUT
                        : slot->value ? TAC_PORT_OBSERVABLE
                                      : TAC_PORT_OUTPUT;
        declare_port(class_, slot->variable->name, kind, slot->port, slot->type,
                     is_input ? tac__fmu_on_input : NULL);
    }
    class_->ports = first;
}

static void declare(tac__class *class_) {
    const tac__fmu_plan *plan = class_->context;
    const tac__fmi_description *description = &plan->archive->description;
    tac__declare_model(class_, &(tac__model_spec){.name = description->name,
                                                  .size = plan->size,
                                                  .init = tac__fmu_on_init,
                                                  .drop = drop,
                                                  .save = save,
                                                  .load = load});
    class_->state = plan->members->count ? plan->members : NULL;
    if (!description->can_serialise)
        class_->why_unsavable = "is an FMU that cannot serialise its state";
    declare_port(class_, "(due)", TAC_PORT_INPUT, offsetof(tac__fmu, due), tac__fmu_due_type,
                 tac__fmu_on_due);
    declare_port(class_, "(ahead)", TAC_PORT_INPUT, offsetof(tac__fmu, ahead),
                 TAC_TYPE(tac_nothing), tac__fmu_on_ahead);
    declare_port(class_, "(stop)", TAC_PORT_STOPPER, offsetof(tac__fmu, stopper),
                 TAC_TYPE(tac_nothing), NULL);
    if (!class_->is_incomplete)
        declare_variables(class_, &plan->all);
}

const tac__class *tac__fmu_class_new(tac__bench *bench, const tac__fmu_plan *plan) {
    return tac__class_for(bench, declare, plan);
}
