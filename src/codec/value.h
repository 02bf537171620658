/* What the readers and writers of described values share: storing them, and naming their parts. */
#ifndef TACTUS_CODEC_VALUE_H
#define TACTUS_CODEC_VALUE_H

#include "type/type.h"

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

/* The name of an enum's value, or NULL. */
const char *tac__enum_name(const tac_type *type, int64_t integer);

/* Refuses a name that an enum lacks, in a message that lists those it has. */
tac_status tac__enum_refuse(const tac_type *type, const char *name, tac_error *error);

/* A variant is shown as its tag is, or by its member's name if the enum does not list that. */
const char *tac__variant_name(const tac_type *type, const tac_field *variant);

/* Releases what `to` holds, and gives it the value and the references of `from`. The members of a
 * struct that its description does not list, such as a model's ports, stay as they are. */
void tac__value_move(const tac_type *type, void *to, const void *from);

#endif
