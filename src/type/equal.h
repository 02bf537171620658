#ifndef TACTUS_TYPE_EQUAL_H
#define TACTUS_TYPE_EQUAL_H

#include <tactus/type.h>

/* Compares the described parts of two values, floats bit for bit and bytes by content. */
bool tac__value_equal(const tac_type *type, const void *a, const void *b);

#endif
