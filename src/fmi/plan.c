/* Laying out an FMU's variables in the struct of a model. */
#include "base/error.h"
#include "fmi/model.h"
#include "type/type.h"

/* Shapes. */

typedef struct {
    tac__arena *arena;
    const tac_parameter *parameters;
    size_t parameter_count;
    size_t room; /* for values */
    tac_error *error;
} shaper;

static tac_status size_of(const shaper *self, const tac__fmi_dimension *dimension, uint64_t *size) {
    const tac__fmi_variable *source = dimension->source;
    *size = dimension->size;
    if (!source)
        return TAC_OK;
    uint64_t value = 0;
    if (tac__fmi_store_start(source, 1, &value, self->error))
        return self->error->status;
    for (size_t i = 0; i < self->parameter_count; i++) {
        const tac_value *given = &self->parameters[i].value;
        if (strcmp(self->parameters[i].name, source->name) == 0 &&
            given->store(given, source->element, &value, self->error)) {
            tac__error_within(self->error, "%.200s", source->name);
            return self->error->status;
        }
    }
    *size = (uint64_t)tac__integer_load(source->element, &value);
    return TAC_OK;
}

static tac_status shape(shaper *self, const tac__fmi_variable *variable, tac__fmu_slot *slot) {
    *slot = (tac__fmu_slot){.variable = variable, .type = variable->element, .count = 1};
    bool is_too_many = false;
    shaper unchanged = {.error = self->error};
    for (size_t i = variable->rank; i-- > 0 && !is_too_many;) {
        uint64_t size;
        uint64_t usual_size;
        if (size_of(self, &variable->dimensions[i], &size) ||
            size_of(&unchanged, &variable->dimensions[i], &usual_size))
            return self->error->status;
        slot->is_resized |= size != usual_size && variable->start_count > 1;
        is_too_many = __builtin_mul_overflow(slot->count, size, &slot->count);
        slot->type = tac__fmi_array_of(self->arena, slot->type, size);
    }
    if (is_too_many || slot->count > self->room)
        return tac__error_set(self->error, TAC_ERR_LIMIT, "with %.200s, it has over %d values",
                              variable->name, TAC_FMU_VALUES_MAX);
    self->room -= slot->count;
    return slot->type ? TAC_OK : tac__error_no_memory(self->error);
}

/* Order. A local variable with a start value has a slot among the fixed, and one among outputs. */

typedef bool selector(const tac__fmi_variable *variable);

static bool is_signal(const tac__fmi_variable *variable) {
    return variable->causality == TAC__FMI_INPUT;
}

static bool is_tunable(const tac__fmi_variable *variable) {
    return tac__fmi_is_input(variable) && !is_signal(variable);
}

static bool is_fixed(const tac__fmi_variable *variable) {
    return tac__fmi_is_settable(variable) && !tac__fmi_is_input(variable) &&
           variable->causality != TAC__FMI_OUTPUT;
}

static bool is_sent(const tac__fmi_variable *variable) {
    return variable->causality == TAC__FMI_OUTPUT || variable->causality == TAC__FMI_LOCAL ||
           variable->causality == TAC__FMI_CALCULATED_PARAMETER;
}

/* An array with no elements is left out. */
static tac_status select_slots(shaper *self, tac__fmu_plan *plan, selector *wants,
                               tac__fmu_slots *slots) {
    const tac__fmi_description *description = &plan->archive->description;
    slots->items = plan->all.items + plan->all.count;
    for (size_t i = 0; i < description->variables.count; i++) {
        const tac__fmi_variable *variable = &description->variables.items[i];
        if (!wants(variable))
            continue;
        if (shape(self, variable, &slots->items[slots->count]))
            return self->error->status;
        slots->count += slots->items[slots->count].count > 0;
    }
    plan->all.count += slots->count;
    return TAC_OK;
}

/* Places. */

static size_t place(tac__fmu_plan *plan, size_t size, size_t alignment) {
    size_t offset = tac__round_up(plan->size, alignment);
    plan->size = offset + size;
    return offset;
}

static void place_values(tac__fmu_plan *plan, tac__fmu_slots *slots) {
    slots->from = plan->size;
    for (tac__fmu_slot *slot = slots->items; slot < slots->items + slots->count; slot++)
        slot->value = place(plan, slot->type->size, slot->type->alignment);
    slots->to = plan->size;
}

/* An output is an observable, whose value follows its port. */
static void place_all(tac__fmu_plan *plan) {
    plan->size = sizeof(tac__fmu);
    for (size_t i = 0; i < plan->inputs.count; i++)
        plan->inputs.items[i].port = place(plan, sizeof(tac__port), alignof(tac__port));
    for (size_t i = 0; i < plan->outputs.count; i++) {
        tac__fmu_slot *slot = &plan->outputs.items[i];
        slot->port = place(plan, sizeof(tac__output), alignof(tac_bytes));
        if (slot->variable->causality == TAC__FMI_OUTPUT)
            slot->value = place(plan, slot->type->size, slot->type->alignment);
    }
    place_values(plan, &plan->inputs);
    place_values(plan, &plan->fixed);
    place(plan, 0, alignof(tac_bytes));
}

static void *take(tac__arena *arena, size_t count, size_t size) {
    return tac__arena_take(arena, TAC__MAX(count, 1) * size, alignof(tac_bytes));
}

static const tac_type *struct_of(const tac__fmu_plan *plan, tac__arena *arena, size_t slot_count) {
    tac_type *type = tac__arena_new(arena, tac_type);
    tac_field *fields = take(arena, slot_count, sizeof *fields);
    if (!type || !fields)
        return NULL;
    *type = (tac_type){.name = plan->archive->description.name,
                       .kind = TAC_KIND_STRUCT,
                       .size = plan->size,
                       .alignment = alignof(tac_bytes),
                       .fields = fields};
    for (const tac__fmu_slot *slot = plan->all.items; slot < plan->all.items + slot_count; slot++)
        if (slot->value && tac__fmi_is_settable(slot->variable))
            fields[type->count++] = (tac_field){slot->variable->name, slot->type, slot->value, 0};
    return type;
}

/* Handlers may not use the arena, so all the room that they can need is taken now. */
static bool take_room(tac__fmu_plan *plan, tac__arena *arena, size_t value_count) {
    plan->fetched = take(arena, plan->outputs.count, sizeof(const tac__fmu_slot *));
    plan->references = take(arena, plan->outputs.count, sizeof *plan->references);
    plan->raw = take(arena, value_count, sizeof(int64_t));
    plan->sizes = take(arena, value_count, sizeof *plan->sizes);
    plan->converted = take(arena, value_count, sizeof(tac_bytes));
    return plan->fetched && plan->references && plan->raw && plan->sizes && plan->converted;
}

tac_status tac__fmu_plan_lay_out(tac__fmu_plan *plan, tac__arena *arena,
                                 const tac_parameter *parameters, size_t count, tac_error *error) {
    shaper self = {arena, parameters, count, TAC_FMU_VALUES_MAX, error};
    size_t most_slots = 2 * plan->archive->description.variables.count;
    plan->all.items = take(arena, most_slots, sizeof(tac__fmu_slot));
    if (!plan->all.items)
        return tac__error_no_memory(error);
    tac__fmu_slots tunable = {0};
    if (select_slots(&self, plan, is_signal, &plan->inputs) ||
        select_slots(&self, plan, is_tunable, &tunable) ||
        select_slots(&self, plan, is_fixed, &plan->fixed) ||
        select_slots(&self, plan, is_sent, &plan->outputs))
        return error->status;
    plan->inputs.count += tunable.count;
    place_all(plan);
    plan->members = struct_of(plan, arena, plan->inputs.count + plan->fixed.count);
    plan->settable = struct_of(plan, arena, plan->all.count);
    bool has_room = take_room(plan, arena, TAC_FMU_VALUES_MAX - self.room);
    return has_room && plan->members && plan->settable ? TAC_OK : tac__error_no_memory(error);
}

tac_status tac__fmu_store_starts(const tac__fmu_plan *plan, char *model, tac_error *error) {
    for (size_t i = 0; i < plan->all.count; i++) {
        const tac__fmu_slot *slot = &plan->all.items[i];
        if (slot->value && tac__fmi_is_settable(slot->variable) &&
            tac__fmi_store_start(slot->variable, slot->count, model + slot->value, error))
            return error->status;
    }
    return TAC_OK;
}
