/* Moving values between a model's struct and its FMU. */
#include "codec/value.h"
#include "fmi/model.h"
#include "model/envelope.h"
#include "model/wire.h"
#include "type/equal.h"

/* The integer that stands for a value of this kind in a call, if it is not the one that we hold. */
static const tac_type *integer_for(const tac__fmu *self, tac__fmi_kind kind) {
    if (kind == TAC__FMI_ENUMERATION)
        return self->instance->is_old ? TAC_TYPE(int) : TAC_TYPE(int64_t);
    return kind == TAC__FMI_BOOLEAN && self->instance->is_old ? TAC_TYPE(int) : NULL;
}

static bool is_bytes(tac__fmi_kind kind) {
    return kind == TAC__FMI_STRING || kind == TAC__FMI_BINARY;
}

/* Most values are one number, which is spared a call. */
static bool are_same(const tac__fmu_slot *slot, const void *a, const void *b) {
    if (slot->type->size == sizeof(uint64_t))
        return memcmp(a, b, sizeof(uint64_t)) == 0;
    return is_bytes(slot->variable->kind) ? tac__value_equal(slot->type, a, b)
                                          : memcmp(a, b, slot->type->size) == 0;
}

static void replace(const tac__fmu_slot *slot, void *to, const void *from) {
    if (is_bytes(slot->variable->kind)) {
        tac__value_retain(slot->type, from);
        tac__value_release(slot->type, to);
    }
    if (slot->type->size == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else
        memcpy(to, from, slot->type->size);
}

/* To the FMU. */

static bool has_changed(const tac__fmu *self, const tac__fmu_slot *slot) {
    return !are_same(slot, tac__fmu_part(self, slot->value), self->told + slot->value);
}

static void set(tac__fmu *self, const tac__fmu_slot *slot) {
    const tac__fmi_variable *variable = slot->variable;
    char *value = self->told + slot->value;
    replace(slot, value, tac__fmu_part(self, slot->value));
    const tac_type *integer = integer_for(self, variable->kind);
    bool is_converted = integer || is_bytes(variable->kind);
    void *raw = self->plan->raw;
    for (size_t i = 0; is_converted && i < slot->count; i++) {
        const void *element = value + i * variable->element->size;
        if (integer) {
            tac__integer_store(integer, (char *)raw + i * integer->size,
                               tac__integer_load(variable->element, element));
        } else {
            ((const char **)raw)[i] = tac_bytes_text(*(const tac_bytes *)element);
            self->plan->sizes[i] = ((const tac_bytes *)element)->size;
        }
    }
    tac__fmi_set(self->instance,
                 &(tac__fmi_values){variable->kind, &variable->reference, 1, slot->count,
                                    is_converted ? raw : value, self->plan->sizes});
}

/* The host can assign to any member, and must not be left to think that the FMU has seen it. */
static void refuse_change(tac__fmu *self, const tac__fmu_slot *slot, const char *since) {
    if (has_changed(self, slot))
        tac__fmi_fail(self->instance, "%.200s cannot be changed once the FMU has %s",
                      slot->variable->name, since);
}

static void notice_assignments(tac__fmu *self) {
    const tac__fmu_plan *plan = self->plan;
    if (TAC__LIKELY(self->assignments == *plan->assignments))
        return;
    self->assignments = *plan->assignments;
    self->stale_from = 0;
    self->stale_to = plan->inputs.count;
    for (size_t i = 0; i < plan->fixed.count; i++)
        refuse_change(self, &plan->fixed.items[i], "started");
}

void tac__fmu_store_input(tac__fmu *self, size_t index, const tac__value_info *info,
                          const void *value) {
    tac__fmu_slot *slot = &self->plan->inputs.items[index];
    void *member = tac__fmu_part(self, slot->value);
    tac__payload_release(info, member);
    tac__payload_copy(info, member, value);
    if (TAC__UNLIKELY(slot->is_resized && !self->instance->is_initialised))
        slot->is_named = true;
    self->stale_from = self->stale_to ? TAC__MIN(self->stale_from, index) : index;
    self->stale_to = TAC__MAX(self->stale_to, index + 1);
}

void tac__fmu_set_inputs(tac__fmu *self) {
    notice_assignments(self);
    const tac__fmu_slot *inputs = self->plan->inputs.items;
    for (size_t i = self->stale_from; i < self->stale_to; i++)
        if (has_changed(self, &inputs[i]))
            set(self, &inputs[i]);
    self->stale_to = 0;
}

bool tac__fmu_has_input_event(tac__fmu *self) {
    notice_assignments(self);
    const tac__fmu_slot *inputs = self->plan->inputs.items;
    for (size_t i = self->stale_from; i < self->stale_to; i++)
        if (inputs[i].variable->variability != TAC__FMI_CONTINUOUS && has_changed(self, &inputs[i]))
            return true;
    return false;
}

/* Initialising. */

static void configure(tac__fmu *self, bool is_new) {
    const tac__fmu_slots *fixed = &self->plan->fixed;
    bool is_configuring = false;
    for (const tac__fmu_slot *slot = fixed->items; slot < fixed->items + fixed->count; slot++) {
        if (slot->variable->causality != TAC__FMI_STRUCTURAL_PARAMETER)
            continue;
        if (is_new)
            refuse_change(self, slot, "been added");
        if (!slot->is_named && !has_changed(self, slot))
            continue;
        if (!is_configuring)
            tac__fmi_configure(self->instance, true);
        is_configuring = true;
        set(self, slot);
    }
    if (is_configuring)
        tac__fmi_configure(self->instance, false);
}

static void set_start_values(tac__fmu *self, bool is_new) {
    const tac__fmu_plan *plan = self->plan;
    const tac__fmu_slot *end = plan->outputs.items + (is_new ? plan->outputs.count : 0);
    for (const tac__fmu_slot *slot = plan->all.items; slot < end; slot++) {
        tac__fmi_causality causality = slot->variable->causality;
        if (!slot->value || causality == TAC__FMI_INPUT ||
            causality == TAC__FMI_STRUCTURAL_PARAMETER ||
            !(slot->is_named || has_changed(self, slot)))
            continue;
        if (tac__fmi_is_settable(slot->variable))
            set(self, slot);
        else
            tac__fmi_fail(self->instance, "%.200s has no start value to set", slot->variable->name);
    }
}

static bool is_traced(const tac__fmu *self) {
    const tac__observer *each = tac__bench_of(tac__model_of(self))->observers;
    while (each && !each->sending)
        each = each->next;
    return each;
}

/* Real FMUs have thousands of local variables, so those are fetched only if they may be seen. */
static void choose_outputs(tac__fmu *self) {
    tac__fmu_plan *plan = self->plan;
    bool wants_all = plan->is_traced = is_traced(self);
    size_t chosen = 0;
    plan->batch_count = 0;
    for (tac__fmi_kind kind = 0; kind < TAC__FMI_KIND_COUNT; kind++) {
        tac__fmu_batch batch = {{kind, plan->references + chosen, 0, 0, plan->raw, plan->sizes},
                                plan->fetched + chosen};
        for (size_t i = 0; i < plan->outputs.count; i++) {
            const tac__fmu_slot *slot = &plan->outputs.items[i];
            if (slot->variable->kind != kind ||
                !(slot->value || wants_all || tac__wire_count(tac__fmu_part(self, slot->port))))
                continue;
            plan->fetched[chosen] = slot;
            plan->references[chosen++] = slot->variable->reference;
            batch.values.reference_count++;
            batch.values.count += slot->count;
        }
        if (batch.values.count)
            plan->batches[plan->batch_count++] = batch;
    }
}

/* Only the FMU knows what an array holds once it has been resized. */
static bool adopts_value(tac__fmu *self, const tac__fmu_slot *slot) {
    const tac__fmi_variable *variable = slot->variable;
    if (!slot->is_resized || slot->is_named || variable->kind >= TAC__FMI_STRING ||
        has_changed(self, slot))
        return false;
    char *value = self->told + slot->value;
    tac__fmi_get(self->instance, &(tac__fmi_values){variable->kind, &variable->reference, 1,
                                                    slot->count, value, NULL});
    replace(slot, tac__fmu_part(self, slot->value), value);
    return true;
}

void tac__fmu_initialise(tac__fmu *self, double time, bool is_new) {
    choose_outputs(self);
    tac__fmi_instantiate(self->instance, tac_path(self));
    configure(self, is_new);
    set_start_values(self, is_new);
    tac__fmi_enter_initialisation(self->instance, time);
    const tac__fmu_plan *plan = self->plan;
    for (const tac__fmu_slot *slot = plan->all.items; slot < plan->outputs.items; slot++)
        if (!(is_new && adopts_value(self, slot)) && slot->variable->causality == TAC__FMI_INPUT)
            set(self, slot);
    tac__fmi_exit_initialisation(self->instance);
}

/* From the FMU. Each of these takes a variable's elements from `first` on, among the raw values. */

static void convert_bytes(tac__fmu *self, const tac__fmu_slot *slot, size_t first) {
    const tac__fmu_plan *plan = self->plan;
    tac_bytes *converted = plan->converted;
    for (size_t i = 0; i < slot->count; i++) {
        const char *data = ((const char **)plan->raw)[first + i];
        size_t size = !data                                     ? 0
                      : slot->variable->kind == TAC__FMI_STRING ? strlen(data)
                                                                : plan->sizes[first + i];
        converted[i] = (tac_bytes){0};
        if (tac_bytes_new(&converted[i], data, size))
            tac__fmi_fail(self->instance, "there is no memory for %.200s", slot->variable->name);
    }
}

static const void *value_of(tac__fmu *self, const tac__fmu_slot *slot, size_t first) {
    const tac__fmu_plan *plan = self->plan;
    const tac_type *element = slot->variable->element;
    const tac_type *integer = integer_for(self, slot->variable->kind);
    if (is_bytes(slot->variable->kind))
        convert_bytes(self, slot, first);
    else if (!integer)
        return (const char *)plan->raw + first * element->size;
    for (size_t i = 0; integer && i < slot->count; i++) {
        int64_t number =
            tac__integer_load(integer, (char *)plan->raw + (first + i) * integer->size);
        tac__integer_store(element, (char *)plan->converted + i * element->size,
                           element->kind == TAC_KIND_BOOL ? number != 0 : number);
    }
    return plan->converted;
}

static void send_output(tac__fmu *self, const tac__fmu_slot *slot, const void *value,
                        tac__fmu_sending sending) {
    if (slot->value) {
        void *kept = tac__fmu_part(self, slot->value);
        bool is_due =
            sending == TAC__FMU_ALL ||
            (sending == TAC__FMU_SAMPLED && slot->variable->variability == TAC__FMI_CONTINUOUS);
        if (!is_due && are_same(slot, kept, value))
            return;
        replace(slot, kept, value);
    }
    tac__output_send(tac__outbox_of(tac__model_of(self)), tac__fmu_part(self, slot->port), value);
}

void tac__fmu_send_outputs(tac__fmu *self, tac__fmu_sending sending) {
    const tac__fmu_plan *plan = self->plan;
    if (TAC__UNLIKELY(is_traced(self) != plan->is_traced))
        choose_outputs(self);
    for (const tac__fmu_batch *batch = plan->batches; batch < plan->batches + plan->batch_count;
         batch++) {
        tac__fmi_get(self->instance, &batch->values);
        for (size_t i = 0, first = 0;
             i < batch->values.reference_count && !self->instance->failure.status; i++) {
            const tac__fmu_slot *slot = batch->slots[i];
            const void *value = value_of(self, slot, first);
            send_output(self, slot, value, sending);
            if (is_bytes(batch->values.kind))
                tac__value_release(slot->type, value);
            first += slot->count;
        }
    }
}
