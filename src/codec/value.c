#include "codec/value.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

void tac__integer_store(const tac_type *type, void *value, int64_t integer) {
    if (type->size == 1)
        memcpy(value, &(uint8_t){(uint8_t)integer}, 1);
    else if (type->size == 2)
        memcpy(value, &(uint16_t){(uint16_t)integer}, 2);
    else if (type->size == 4)
        memcpy(value, &(uint32_t){(uint32_t)integer}, 4);
    else
        memcpy(value, &integer, 8);
}

bool tac__integer_store_checked(const tac_type *type, void *value, bool negative,
                                uint64_t magnitude) {
    uint64_t most = tac__integer_max(type);
    uint64_t most_negative = type->is_signed ? most + 1 : 0;
    if (magnitude > (negative ? most_negative : most))
        return false;
    tac__integer_store(type, value, (int64_t)(negative ? -magnitude : magnitude));
    return true;
}

tac_status tac__integer_refuse(const tac_type *type, tac_error *error) {
    uint64_t most = tac__integer_max(type);
    return tac__error_set(error, TAC_ERR_RANGE, "expected an integer from %" PRId64 " to %" PRIu64,
                          type->is_signed ? -(int64_t)most - 1 : 0, most);
}

const char *tac__enum_name(const tac_type *type, int64_t integer) {
    for (size_t i = 0; i < type->count; i++)
        if (type->fields[i].value == integer)
            return type->fields[i].name;
    return NULL;
}

tac_status tac__enum_refuse(const tac_type *type, const char *name, tac_error *error) {
    char names[TAC_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0, used = 0; i < type->count && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                                 type->fields[i].name);
    return tac__error_set(error, TAC_ERR_NAME, "\"%.80s\" is not one of %s", name, names);
}

const char *tac__variant_name(const tac_type *type, const tac_field *variant) {
    const char *name = tac__enum_name(type->fields->type, variant->value);
    return name ? name : variant->name;
}

void tac__value_move(const tac_type *type, void *to, const void *from) {
    tac__value_release(type, to);
    if (type->kind != TAC_KIND_STRUCT) {
        memcpy(to, from, type->size);
        return;
    }
    for (const tac_field *field = type->fields; field < type->fields + type->count; field++)
        memcpy((char *)to + field->offset, tac__field_of(field, from), field->type->size);
}
