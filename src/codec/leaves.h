/* A type flattened into named scalars, strings, bytes and lists, for formats with no nesting. */
#ifndef TACTUS_CODEC_LEAVES_H
#define TACTUS_CODEC_LEAVES_H

#include "base/arena.h"

#include <tactus/type.h>

/* Inside an optional or a union, a leaf exists only while its field is the live one. */
typedef struct tac__guard {
    const struct tac__guard *outer;
    const tac_type *type;
    size_t offset;
    const tac_field *field;
} tac__guard;

/* An optional has the leaves of its value. A union has its tag, under the union's own name, and
 * each variant's leaves under that variant's name. `tac_nothing` has none. */
typedef struct tac__leaf {
    const char *name; /* such as `prefix.commands[0].GoTo.x` */
    const tac_type *type;
    size_t offset; /* from the start of the whole value */
    const tac__guard *guard;
} tac__leaf;

typedef struct tac__leaves {
    const tac__leaf *items;
    size_t count;
} tac__leaves;

/* How many leaves a type has, in a time that does not depend on the lengths of its arrays. */
size_t tac__leaves_count(const tac_type *type);

/* Lists them in `arena`. `prefix` may be empty. `TAC_ERR_TYPE` unless it is described in full. */
tac_status tac__leaves_list(tac__arena *arena, const tac_type *type, const char *prefix,
                            tac__leaves *leaves);

/* Where a leaf is within the whole `value`, or NULL while it does not exist. */
const void *tac__leaf_find(const tac__leaf *leaf, const void *value);

#endif
