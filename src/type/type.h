/* Questions about a type description, and access to the values that it describes. */
#ifndef TACTUS_TYPE_TYPE_H
#define TACTUS_TYPE_TYPE_H

#include <string.h>
#include <tactus/type.h>

/* False if the type is NULL, or if any part of it is only declared with `TAC_PLAIN`. */
bool tac__type_is_described(const tac_type *type);

/* The references in a value, which are its `tac_bytes` and its lists. A NULL type holds none, and
 * neither does an absent optional or an inactive variant. */

bool tac__type_is_reference(const tac_type *type);
bool tac__type_holds_references(const tac_type *type);
void tac__value_retain(const tac_type *type, const void *value);
void tac__value_release(const tac_type *type, const void *value);

/* How many references there are to the buffer of bytes that are not empty. */
size_t tac__bytes_references(tac_bytes bytes);

/* The memory that they keep alive. */
size_t tac__value_bytes_held(const tac_type *type, const void *value);

/* The same, with each buffer divided among all that refer to it now. */
size_t tac__value_share_held(const tac_type *type, const void *value);

/* Bytes that are known to be text, as an FMU's strings are, have `char` as their element. They are
 * shown as text, and are otherwise like any tac_bytes. */
static inline bool tac__type_is_text_bytes(const tac_type *type) {
    return type->kind == TAC_KIND_BYTES && type->element;
}

/* A list is declared with its own type of element, so it is copied and not cast. */
static inline tac__list tac__list_load(const void *value) {
    tac__list list;
    memcpy(&list, value, sizeof list);
    return list;
}

/* An integer, bool, enum or time, extended to 64 bits as its signedness says. */
static inline int64_t tac__integer_load(const tac_type *type, const void *value) {
    union {
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
    } as;
    switch (type->size) {
    case 1:
        memcpy(&as, value, 1);
        return type->is_signed ? (int64_t)as.i8 : (uint8_t)as.i8;
    case 2:
        memcpy(&as, value, 2);
        return type->is_signed ? (int64_t)as.i16 : (uint16_t)as.i16;
    case 4:
        memcpy(&as, value, 4);
        return type->is_signed ? (int64_t)as.i32 : (uint32_t)as.i32;
    default:
        memcpy(&as, value, 8);
        return as.i64;
    }
}

static inline bool tac__type_is_time(const tac_type *type) {
    return type->kind == TAC_KIND_TIME || type->kind == TAC_KIND_DURATION;
}

/* Whether it is a struct, an optional or a union, whose fields have types. */
static inline bool tac__type_has_members(const tac_type *type) {
    return type->fields && type->kind != TAC_KIND_ENUM;
}

static inline const void *tac__field_of(const tac_field *field, const void *value) {
    return (const char *)value + field->offset;
}

/* The field of a union that a tag selects, or NULL if that tag carries no data. */
const tac_field *tac__union_variant(const tac_type *type, int64_t tag);

/* The field of an optional or union that holds data now, or NULL. */
const tac_field *tac__live_field(const tac_type *type, const void *value);

#endif
