/* Between a bench's own values and the variables that stand for their parts. */
#include "base/error.h"
#include "codec/json.h"
#include "codec/parse.h"
#include "codec/value.h"
#include "fmi/export/interface.h"
#include "fmi/seconds.h"

static tac_status replace_bytes(tac_bytes *cell, const void *data, size_t size) {
    tac_bytes_release(cell);
    return tac_bytes_new(cell, data, size);
}

static tac_status flatten_list(const tac_type *type, const void *part, tac_bytes *cell) {
    tac__buffer text = {0};
    tac__json_add_value(&text, type, part);
    tac_status status = text.status ? text.status : replace_bytes(cell, text.data, text.size);
    tac__buffer_free(&text);
    return status;
}

static tac_status flatten(const tac_type *type, const void *part, void *cell) {
    switch (type->kind) {
    case TAC_KIND_ENUM:
        *(int64_t *)cell = tac__integer_load(type, part);
        return TAC_OK;
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        *(double *)cell = tac__fmi_seconds(tac__integer_load(type, part));
        return TAC_OK;
    case TAC_KIND_STRING:
        return replace_bytes(cell, part, strnlen(part, type->size));
    case TAC_KIND_LIST:
        return flatten_list(type, part, cell);
    default:
        tac__value_retain(type, part);
        tac__value_move(type, cell, part);
        return TAC_OK;
    }
}

tac_status tac__fmu_flatten(const tac__fmu_interface *self, const tac__fmu_channel *channel,
                            const void *value, char *values) {
    tac_status status = TAC_OK;
    for (size_t i = channel->first; i < channel->end; i++) {
        const tac__fmu_signal *signal = &self->signals.items[i];
        const tac_type *scalar = tac__fmi_innermost(signal->leaf.type);
        const char *part = tac__leaf_find(&signal->leaf, value);
        char *cell = tac__fmu_cell(self, values, i);
        for (size_t k = 0; part && !status && k < signal->count; k++)
            status =
                flatten(scalar, part + k * scalar->size, cell + k * signal->variable.element->size);
    }
    return status;
}

static tac_status compose(const tac_type *type, const void *cell, void *part, tac_error *error) {
    switch (type->kind) {
    case TAC_KIND_ENUM:
        if (!tac__enum_name(type, *(const int64_t *)cell))
            return tac__error_set(error, TAC_ERR_RANGE, "%lld is not a %s",
                                  (long long)*(const int64_t *)cell, type->name);
        tac__integer_store(type, part, *(const int64_t *)cell);
        return TAC_OK;
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        tac__integer_store(type, part, tac__fmi_time(*(const double *)cell));
        return tac__integer_load(type, part) == TAC_TIME_INVALID
                   ? tac__error_set(error, TAC_ERR_RANGE, "%g is not a time", *(const double *)cell)
                   : TAC_OK;
    case TAC_KIND_STRING:
        return tac__value_parse(type, tac_bytes_text(*(const tac_bytes *)cell), part, error);
    default:
        tac__value_retain(type, memcpy(part, cell, type->size));
        return TAC_OK;
    }
}

/* A flag or a tag comes before what it guards, so it is in place when that is looked for. */
tac_status tac__fmu_compose(const tac__fmu_interface *self, const tac__fmu_channel *channel,
                            const char *values, void *value, tac_error *error) {
    for (size_t i = channel->first; i < channel->end; i++) {
        const tac__fmu_signal *signal = &self->signals.items[i];
        const tac_type *scalar = tac__fmi_innermost(signal->leaf.type);
        char *part = (char *)tac__leaf_find(&signal->leaf, value);
        const char *cell = tac__fmu_cell(self, values, i);
        for (size_t k = 0; part && k < signal->count; k++) {
            if (compose(scalar, cell + k * signal->variable.element->size, part + k * scalar->size,
                        error)) {
                tac__error_within(error, "%s", signal->variable.name);
                return error->status;
            }
        }
    }
    return TAC_OK;
}
