/* Values whose types are found at run time. */
#ifndef TACTUS_LIBRARY_VALUE_H
#define TACTUS_LIBRARY_VALUE_H

#include <tactus/library.h>

/* A value of all zeros, or NULL. */
void *tac__value_new(const tac_type *type);

/* Releases its bytes too. Accepts NULL. */
void tac__value_free(const tac_type *type, void *value);

/* What to call a type, which may be NULL: "double", "void", "Vector[3]". */
tac_text tac__type_name(const tac_type *type);

/* Refuses two types that are not described alike, with `words` and both their names. */
tac_status tac__require_same_type(const tac_type *a, const tac_type *b, const char *words,
                                  tac_error *error);

#endif
