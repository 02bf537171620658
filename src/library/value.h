/* Values whose types are found at run time. */
#ifndef TACTUS_LIBRARY_VALUE_H
#define TACTUS_LIBRARY_VALUE_H

#include "base/buffer.h"

#include <tactus/library.h>

/* A value of all zeros, or NULL. */
void *tac__value_new(const tac_type *type);

/* Releases its bytes too. Accepts NULL. */
void tac__value_free(const tac_type *type, void *value);

/* What to call a type, which may be NULL: "double", "void", "Vector[3]". */
tac_text tac__type_name(const tac_type *type);

/* As tac_time_text(), but in days, hours or minutes if it is a whole number of them. */
tac_text tac__time_as_typed(tac_time time);

/* A value as text that reads back the same; or as JSON, if it has no such form. */
void tac__setting_add_text(tac__buffer *out, const tac_type *type, const void *value);

/* Refuses two types that are not described alike, with `words` and both their names. */
tac_status tac__require_same_type(const tac_type *a, const tac_type *b, const char *words,
                                  tac_error *error);

#endif
