#include "type/type.h"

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
    if (tac__type_has_members(type))
        for (size_t i = 0; i < type->count; i++)
            if (contains(type->fields[i].type, kind))
                return true;
    return type->kind == kind;
}

/* A quick test that rules out most small types. */
static bool may_hold_bytes(const tac_type *type) {
    return type && type->alignment >= alignof(tac_bytes);
}

bool tac__type_holds_bytes(const tac_type *type) {
    return may_hold_bytes(type) && contains(type, TAC_KIND_BYTES);
}

bool tac__type_is_described(const tac_type *type) {
    return type && !contains(type, TAC_KIND_PLAIN);
}

const tac_field *tac__union_variant(const tac_type *type, int64_t tag) {
    for (size_t i = 1; i < type->count; i++)
        if (type->fields[i].value == tag)
            return &type->fields[i];
    return NULL;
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

static void retain(tac_bytes bytes, const void *place, void *context) {
    (void)place;
    (void)context;
    tac_bytes_retain(bytes);
}

static void release(tac_bytes bytes, const void *place, void *context) {
    (void)place;
    (void)context;
    tac_bytes_release(&bytes);
}

size_t tac__value_bytes_held(const tac_type *type, const void *value) {
    size_t total = 0;
    tac__value_visit_bytes(type, value, add_size, &total);
    return total;
}

void tac__value_retain(const tac_type *type, const void *value) {
    tac__value_visit_bytes(type, value, retain, NULL);
}

void tac__value_release(const tac_type *type, const void *value) {
    tac__value_visit_bytes(type, value, release, NULL);
}
