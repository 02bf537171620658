/* Comparing values, and comparing descriptions. */
#ifndef TACTUS_TYPE_EQUAL_H
#define TACTUS_TYPE_EQUAL_H

#include <tactus/type.h>

/* Compares the described parts of two values, floats bit for bit and bytes by content. */
bool tac__value_equal(const tac_type *type, const void *a, const void *b);

/* Whether two descriptions agree field by field, in name, place and type. The types' own names do
 * not count, except in `TAC_PLAIN`, which has nothing else. NULL is the same as no other. */
bool tac__type_same(const tac_type *a, const tac_type *b);

#endif
