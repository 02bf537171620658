#include "mpi/hasher.h"

#include "type/type.h"

#include <xxhash.h>

void tac__hasher_free(tac__hasher *hasher) {
    tac__canonical_free(&hasher->plan);
    tac__buffer_free(&hasher->form);
}

void tac__mix(uint64_t *hash, const void *data, size_t size) {
    *hash = XXH3_64bits_withSeed(data, size, *hash);
}

void tac__mix_value(uint64_t *hash, tac__hasher *hasher, const tac_type *type, const void *value) {
    if (type != hasher->type) {
        tac__canonical_free(&hasher->plan);
        hasher->plan = (tac__canonical){0};
        hasher->type = type;
        if (tac__type_is_described(type) && tac__canonical_prepare(&hasher->plan, type))
            hasher->form.status = TAC_ERR_MEMORY;
    }
    hasher->form.size = 0;
    tac__canonical_add(&hasher->form, &hasher->plan, value);
    tac__mix(hash, hasher->form.data, hasher->form.size);
}
