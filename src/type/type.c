#include "type/type.h"

#include "base/memory.h"
#include "type/list.h"
#include "type/walk.h"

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

static bool is_plain(const tac_type *type) {
    return type->kind == TAC_KIND_PLAIN;
}

bool tac__type_is_described(const tac_type *type) {
    return type && !tac__type_contains(type, is_plain);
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

bool tac__type_is_reference(const tac_type *type) {
    return type->kind == TAC_KIND_BYTES || type->kind == TAC_KIND_LIST;
}

/* A quick test that rules out most small types. */
static bool may_hold_references(const tac_type *type) {
    return type && type->alignment >= alignof(tac_bytes);
}

bool tac__type_holds_references(const tac_type *type) {
    return may_hold_references(type) && tac__type_contains(type, tac__type_is_reference);
}

static tac_bytes load_bytes(const void *value) {
    tac_bytes bytes;
    memcpy(&bytes, value, sizeof bytes);
    return bytes;
}

void tac__value_retain(const tac_type *type, const void *value) {
    if (!may_hold_references(type))
        return;
    if (type->kind == TAC_KIND_BYTES)
        tac_bytes_retain(load_bytes(value));
    else if (type->kind == TAC_KIND_LIST)
        tac__list_retain(tac__list_load(value));
    else
        for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
            tac__value_retain(part.type, part.value);
}

void tac__value_release(const tac_type *type, const void *value) {
    if (!may_hold_references(type))
        return;
    if (type->kind == TAC_KIND_BYTES) {
        tac_bytes bytes = load_bytes(value);
        tac_bytes_release(&bytes);
    } else if (type->kind == TAC_KIND_LIST) {
        tac__list_release(tac__list_load(value));
    } else {
        for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
            tac__value_release(part.type, part.value);
    }
}

static size_t bytes_held(const tac_type *type, const void *value, bool is_shared_out) {
    if (!may_hold_references(type))
        return 0;
    if (type->kind == TAC_KIND_BYTES) {
        tac_bytes bytes = load_bytes(value);
        return is_shared_out && bytes.data ? bytes.size / tac__bytes_references(bytes) : bytes.size;
    }
    tac__part part = tac__parts_of(type, value);
    size_t total = type->kind == TAC_KIND_LIST ? part.count * type->element->size : 0;
    while ((!tac__type_is_sequence(type) || may_hold_references(type->element)) &&
           tac__next_part(&part))
        total += bytes_held(part.type, part.value, is_shared_out);
    bool is_shared_list = is_shared_out && total && type->kind == TAC_KIND_LIST;
    return is_shared_list ? total / tac__list_references(tac__list_load(value)) : total;
}

size_t tac__value_bytes_held(const tac_type *type, const void *value) {
    return bytes_held(type, value, false);
}

size_t tac__value_share_held(const tac_type *type, const void *value) {
    return bytes_held(type, value, true);
}
