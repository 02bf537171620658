/* The shapes that values take in CBOR, where the writer, the reader and the schema must agree. */
#ifndef TACTUS_CODEC_SHAPE_H
#define TACTUS_CODEC_SHAPE_H

#include "base/time.h"

#include <tactus/type.h>

/* A time or duration: the whole second at or before it, and the nanoseconds after that. */
typedef struct {
    int64_t secs;
    uint32_t nanos;
} tac__split_time;
TAC_STRUCT(tac__split_time, secs, nanos);

/* One that falls between two nanoseconds has the femtoseconds after that too. */
typedef struct {
    int64_t secs;
    uint32_t nanos, femtos;
} tac__fine_time;
TAC_STRUCT(tac__fine_time, secs, nanos, femtos);

/* A tuple of one is written as that member alone. */
static inline bool tac__type_is_wrapper(const tac_type *type) {
    return type->is_tuple && type->count == 1;
}

/* An optional of such a type wraps its value in an array of one, since null means absent. */
static inline bool tac__type_is_nullable(const tac_type *type) {
    if (tac__type_is_wrapper(type))
        return tac__type_is_nullable(type->fields->type);
    return type->kind == TAC_KIND_NOTHING || type->kind == TAC_KIND_OPTIONAL;
}

#endif
