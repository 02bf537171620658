/* The fmi3 functions that get and set variables. */
#include "fmi/export/unit.h"
#include "fmi/seconds.h"

/* One call's variables, and the values that go with them. */
typedef struct {
    const char *function;
    tac__fmi_kind kind;
    const uint32_t *references;
    size_t count, value_count;
    void *values;
    size_t *sizes; /* of binaries */
} request;

static const tac__fmu_signal *signal_at(const tac__fmu_unit *self, uint32_t reference) {
    const tac__fmu_interface *interface = &self->bench->interface;
    return reference < interface->signals.count ? &interface->signals.items[reference] : NULL;
}

static tac__fmi_status check_request(tac__fmu_unit *self, const request *call) {
    size_t total = 0;
    for (size_t i = 0; i < call->count; i++) {
        const tac__fmu_signal *signal = signal_at(self, call->references[i]);
        tac__fmi_kind kind = signal ? signal->variable.kind : TAC__FMI_KIND_COUNT;
        if ((kind == TAC__FMI_ENUMERATION ? TAC__FMI_INT64 : kind) != call->kind)
            return tac__fmu_refuse(self, "%s: no variable of that type has the reference %u",
                                   call->function, call->references[i]);
        total += signal->count;
    }
    return total == call->value_count
               ? TAC__FMI_OK
               : tac__fmu_refuse(self, "%s: those variables have %zu values, not %zu",
                                 call->function, total, call->value_count);
}

static bool is_bytes(const request *call) {
    return call->kind == TAC__FMI_STRING || call->kind == TAC__FMI_BINARY;
}

static void *cell_of(const tac__fmu_unit *self, uint32_t reference) {
    return tac__fmu_cell(&self->bench->interface, self->bench->values, reference);
}

static bool reads_outputs(const tac__fmu_unit *self, const request *call) {
    for (size_t i = 0; i < call->count; i++)
        if (signal_at(self, call->references[i])->variable.causality == TAC__FMI_OUTPUT)
            return true;
    return false;
}

static tac__fmi_status get(tac__fmu_unit *self, request call) {
    if (!self || check_request(self, &call) ||
        (self->mode == TAC__FMU_INITIALISATION_MODE && reads_outputs(self, &call) &&
         tac__fmu_start(self)))
        return TAC__FMI_ERROR;
    *(double *)cell_of(self, TAC__FMU_TIME) =
        tac__fmi_seconds(self->origin + tac_now(self->bench->sim));
    for (size_t i = 0, first = 0; i < call.count; i++) {
        const tac__fmu_signal *signal = signal_at(self, call.references[i]);
        const void *cell = cell_of(self, call.references[i]);
        size_t size = signal->variable.element->size;
        if (!is_bytes(&call))
            memcpy((char *)call.values + first * size, cell, signal->count * size);
        for (size_t k = 0; is_bytes(&call) && k < signal->count; k++) {
            tac_bytes bytes = ((const tac_bytes *)cell)[k];
            ((const char **)call.values)[first + k] = tac_bytes_text(bytes);
            if (call.sizes)
                call.sizes[first + k] = bytes.size;
        }
        first += signal->count;
    }
    return TAC__FMI_OK;
}

/* The importer may hand back what it has just got, so the old bytes go last. */
static bool set_bytes(tac_bytes *cell, const request *call, size_t index) {
    const char *data = ((const char *const *)call->values)[index];
    tac_bytes made = {0};
    if (data && tac_bytes_new(&made, data, call->sizes ? call->sizes[index] : strlen(data)))
        return false;
    tac_bytes_release(cell);
    *cell = made;
    return true;
}

static tac__fmi_status set(tac__fmu_unit *self, request call) {
    if (!tac__fmu_allows(self, TAC__FMU_STARTING | TAC__FMU_RUNNING, call.function) ||
        check_request(self, &call))
        return TAC__FMI_ERROR;
    bool is_starting = self->mode & TAC__FMU_STARTING;
    self->is_started &= !is_starting;
    for (size_t i = 0, first = 0; i < call.count; i++) {
        const tac__fmu_signal *signal = signal_at(self, call.references[i]);
        const tac__fmi_variable *variable = &signal->variable;
        if (variable->causality != TAC__FMI_INPUT &&
            !(variable->causality == TAC__FMI_PARAMETER && is_starting))
            return tac__fmu_refuse(self, "%s cannot be set%s", variable->name,
                                   variable->causality == TAC__FMI_PARAMETER ? " any more" : "");
        void *cell = cell_of(self, call.references[i]);
        size_t size = variable->element->size;
        if (!is_bytes(&call))
            memcpy(cell, (const char *)call.values + first * size, signal->count * size);
        for (size_t k = 0; is_bytes(&call) && k < signal->count; k++)
            if (!set_bytes((tac_bytes *)cell + k, &call, first + k))
                return tac__fmu_refuse(self, "there is no memory for %s", variable->name);
        first += signal->count;
    }
    return TAC__FMI_OK;
}

#define REQUEST(KIND, sizes)                                                             \
    (request) {                                                                          \
        __func__, TAC__FMI_##KIND, references, count, value_count, (void *)values, sizes \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses, readability-non-const-parameter) */
#define ACCESSORS(unused, KIND, Name, T)                                                      \
    tac__fmi_status fmi3Get##Name(TAC__FMI3_VARIABLES, T *values, size_t value_count) {       \
        return get(instance, REQUEST(KIND, NULL));                                            \
    }                                                                                         \
    tac__fmi_status fmi3Set##Name(TAC__FMI3_VARIABLES, T const *values, size_t value_count) { \
        return set(instance, REQUEST(KIND, NULL));                                            \
    }

TAC__FMI3_PLAIN_TYPES(ACCESSORS, ~)
ACCESSORS(~, STRING, String, const char *)

tac__fmi_status fmi3GetBinary(TAC__FMI3_VARIABLES, size_t *sizes, const uint8_t **values,
                              size_t value_count) {
    return get(instance, REQUEST(BINARY, sizes));
}
/* NOLINTEND(bugprone-macro-parentheses, readability-non-const-parameter) */

tac__fmi_status fmi3SetBinary(TAC__FMI3_VARIABLES, const size_t *sizes,
                              const uint8_t *const *values, size_t value_count) {
    return set(instance, REQUEST(BINARY, (size_t *)sizes));
}
