#include "mpi/hash.h"

#include "type/walk.h"

#include <xxhash.h>

void tac__mix(uint64_t *hash, const void *data, size_t size) {
    *hash = XXH3_64bits_withSeed(data, size, *hash);
}

void tac__mix_value(uint64_t *hash, const tac_type *type, const void *value) {
    if (!type || type->kind == TAC_KIND_PLAIN || type->kind == TAC_KIND_NOTHING)
        return;
    if (tac__type_has_parts(type)) {
        tac__part part = tac__parts_of(type, value);
        tac__mix_numbers(hash, part.count);
        while (tac__next_part(&part))
            tac__mix_value(hash, part.type, part.value);
    } else if (type->kind == TAC_KIND_BYTES) {
        tac_bytes bytes;
        memcpy(&bytes, value, sizeof bytes);
        tac__mix(hash, bytes.data, bytes.size);
    } else {
        tac__mix(hash, value,
                 type->kind == TAC_KIND_STRING ? strnlen(value, type->size) : type->size);
    }
}
