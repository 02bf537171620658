#include "base/type.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>

#define BUILTIN(T, sort) \
    .name = #T, .kind = TAC_KIND_##sort, .size = sizeof(T), .alignment = alignof(T)
#define NUMBER(unused, place, T, sort) [place] = {BUILTIN(T, sort), .is_signed = TAC__IS_SIGNED(T)},

static const tac_field key_fields[] = {
    {.name = "model", .type = TAC_TYPE(uint64_t), .offset = offsetof(tac_key, model)},
    {.name = "serial", .type = TAC_TYPE(uint64_t), .offset = offsetof(tac_key, serial)},
};

const tac_type tac__builtins[TAC__BUILTIN_COUNT] = {
    [TAC__BUILTIN(tac_bytes)] = {BUILTIN(tac_bytes, BYTES)},
    [TAC__BUILTIN(tac_key)] = {BUILTIN(tac_key, STRUCT), .count = 2, .fields = key_fields},
    [TAC__BUILTIN(tac_nothing)] = {BUILTIN(tac_nothing, NOTHING)},
    TAC__NUMBERS(NUMBER, ~)};
const tac_type tac__type_tac_time = {BUILTIN(tac_time, TIME), .is_signed = true};
const tac_type tac__type_tac_duration = {BUILTIN(tac_duration, DURATION), .is_signed = true};

static bool contains(const tac_type *type, tac_kind kind) {
    if (type->kind == TAC_KIND_ARRAY)
        return contains(type->element, kind);
    if (type->fields && type->kind != TAC_KIND_ENUM)
        for (size_t i = 0; i < type->count; i++)
            if (contains(type->fields[i].type, kind))
                return true;
    return type->kind == kind;
}

static bool may_hold_bytes(const tac_type *type) {
    return type && type->alignment >= alignof(tac_bytes);
}

bool tac__type_holds_bytes(const tac_type *type) {
    return may_hold_bytes(type) && contains(type, TAC_KIND_BYTES);
}

bool tac__type_is_described(const tac_type *type) {
    return type && !contains(type, TAC_KIND_PLAIN);
}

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

static const tac_field *field_with_value(const tac_type *type, size_t first, int64_t value) {
    for (size_t i = first; i < type->count; i++)
        if (type->fields[i].value == value)
            return &type->fields[i];
    return NULL;
}

const char *tac__enum_name(const tac_type *type, int64_t integer) {
    const tac_field *enumerator = field_with_value(type, 0, integer);
    return enumerator ? enumerator->name : NULL;
}

tac_status tac__enum_refuse(const tac_type *type, const char *name, tac_error *error) {
    char names[TAC_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0, used = 0; i < type->count && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                                 type->fields[i].name);
    return tac__error_set(error, TAC_ERR_NAME, "\"%.80s\" is not one of %s", name, names);
}

const tac_field *tac__union_variant(const tac_type *type, int64_t tag) {
    return field_with_value(type, 1, tag);
}

const char *tac__variant_name(const tac_type *type, const tac_field *variant) {
    const char *name = tac__enum_name(type->fields->type, variant->value);
    return name ? name : variant->name;
}

const tac_field *tac__live_field(const tac_type *type, const void *value) {
    int64_t selector = tac__integer_load(type->fields->type, tac__field_of(type->fields, value));
    if (type->kind == TAC_KIND_UNION)
        return tac__union_variant(type, selector);
    return selector ? &type->fields[1] : NULL;
}

void tac__value_visit_bytes(const tac_type *type, const void *value, tac__bytes_visitor *visit,
                            void *context) {
    if (!may_hold_bytes(type))
        return;
    if (type->kind == TAC_KIND_BYTES) {
        tac_bytes bytes;
        memcpy(&bytes, value, sizeof bytes);
        visit(bytes, value, context);
    } else if (type->kind == TAC_KIND_ARRAY) {
        for (size_t i = 0; i < type->count; i++)
            tac__value_visit_bytes(type->element, tac__element_of(type, value, i), visit, context);
    } else if (type->kind == TAC_KIND_STRUCT) {
        for (const tac_field *field = type->fields; field < type->fields + type->count; field++)
            tac__value_visit_bytes(field->type, tac__field_of(field, value), visit, context);
    } else if (type->kind == TAC_KIND_OPTIONAL || type->kind == TAC_KIND_UNION) {
        const tac_field *live = tac__live_field(type, value);
        if (live)
            tac__value_visit_bytes(live->type, tac__field_of(live, value), visit, context);
    }
}

static void add_size(tac_bytes bytes, const void *place, void *total) {
    (void)place;
    *(size_t *)total += bytes.size;
}

static void retain_or_release(tac_bytes bytes, const void *place, void *retains) {
    (void)place;
    if (*(bool *)retains)
        tac_bytes_retain(bytes);
    else
        tac_bytes_release(&bytes);
}

size_t tac__value_bytes_held(const tac_type *type, const void *value) {
    size_t total = 0;
    tac__value_visit_bytes(type, value, add_size, &total);
    return total;
}

void tac__value_retain(const tac_type *type, const void *value) {
    tac__value_visit_bytes(type, value, retain_or_release, &(bool){true});
}

void tac__value_release(const tac_type *type, const void *value) {
    tac__value_visit_bytes(type, value, retain_or_release, &(bool){false});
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
