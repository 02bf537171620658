/* Questions about a type description, and access to the values that it describes. */
#ifndef TACTUS_BASE_TYPE_H
#define TACTUS_BASE_TYPE_H

#include <string.h>
#include <tactus/type.h>

/* In these five, a NULL type is an undescribed one. */
bool tac__type_holds_bytes(const tac_type *type);
/* False if any part of it is only declared with `TAC_PLAIN`. */
bool tac__type_is_described(const tac_type *type);
/* These reach only the live parts: present optionals and active variants. */
void tac__value_retain(const tac_type *type, const void *value);
void tac__value_release(const tac_type *type, const void *value);
size_t tac__value_bytes_held(const tac_type *type, const void *value);

/* Likewise, in order. `place` is where in the value the bytes were found. */
typedef void tac__bytes_visitor(tac_bytes bytes, const void *place, void *context);
void tac__value_visit_bytes(const tac_type *type, const void *value, tac__bytes_visitor *visit,
                            void *context);

/* Releases what `to` holds, and gives it the value and the references of `from`. The members of a
 * struct that its description does not list, such as a model's ports, stay as they are. */
void tac__value_move(const tac_type *type, void *to, const void *from);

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

/* Keeps the low bytes of `integer`. */
void tac__integer_store(const tac_type *type, void *value, int64_t integer);

/* The largest value of an integer or enum. If it is signed, the least is one below its negative. */
static inline uint64_t tac__integer_max(const tac_type *type) {
    return UINT64_MAX >> (64 - 8 * type->size + type->is_signed);
}

/* Stores a sign and a magnitude. False, with nothing stored, if the type cannot hold them. */
bool tac__integer_store_checked(const tac_type *type, void *value, bool negative,
                                uint64_t magnitude);

/* Refuses a number for being out of the type's range, which the message gives. */
tac_status tac__integer_refuse(const tac_type *type, tac_error *error);

static inline const void *tac__element_of(const tac_type *array, const void *value, size_t index) {
    return (const char *)value + index * array->element->size;
}

static inline const void *tac__field_of(const tac_field *field, const void *value) {
    return (const char *)value + field->offset;
}

/* The name of an enum's value, or NULL. */
const char *tac__enum_name(const tac_type *type, int64_t integer);

/* Refuses a name that an enum lacks, in a message that lists those it has. */
tac_status tac__enum_refuse(const tac_type *type, const char *name, tac_error *error);

/* The field of a union that a tag selects, or NULL if that tag carries no data. */
const tac_field *tac__union_variant(const tac_type *type, int64_t tag);

/* A variant is shown as its tag is, or by its member's name if the enum does not list that. */
const char *tac__variant_name(const tac_type *type, const tac_field *variant);

/* The field of an optional or union that holds data now, or NULL. */
const tac_field *tac__live_field(const tac_type *type, const void *value);

#endif
