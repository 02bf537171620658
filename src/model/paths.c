/* Finding a model by its path. A slot of the table has the path's hash in its high half and one
 * more than the model's index in its low half, so that probing and growing read no model. */
#include "model/bench.h"

enum { FIRST_SLOTS = 32, GROWTH = 4 };

/* The last digit of a name or an index is only added, so that models numbered in a row share a
 * cache line of the table. */
static uint32_t hash_of(const char *path, size_t length) {
    const unsigned char *bytes = (const unsigned char *)path;
    if (length > 0 && bytes[length - 1] == ']')
        length--;
    unsigned last_digit = 0;
    if (length > 0 && bytes[length - 1] >= '0' && bytes[length - 1] <= '9')
        last_digit = bytes[--length];
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001B3);
    return (uint32_t)(hash * TAC__GOLDEN_RATIO >> 32) + last_digit;
}

static bool has_path(const tac__model *model, const char *path, size_t length) {
    return strncmp(model->path, path, length) == 0 && model->path[length] == '\0';
}

static tac__model *model_in(const tac__bench *bench, uint64_t slot) {
    return slot ? bench->models.items[(uint32_t)slot - 1] : NULL;
}

/* The slot that has the path, or the empty one where it belongs. */
static uint64_t *probe(const tac__bench *bench, const char *path, size_t length, uint32_t hash) {
    for (size_t at = hash;; at++) {
        uint64_t *slot = &bench->paths[at & (bench->path_slots - 1)];
        if (!*slot || (*slot >> 32 == hash && has_path(model_in(bench, *slot), path, length)))
            return slot;
    }
}

static bool grow(tac__bench *bench) {
    size_t slots = TAC__MAX(GROWTH * bench->path_slots, FIRST_SLOTS);
    uint64_t *table = tac__block_new(NULL, slots * sizeof *table);
    if (!table)
        return false;
    memset(table, 0, slots * sizeof *table);
    for (size_t i = 0; i < bench->path_slots; i++) {
        if (!bench->paths[i])
            continue;
        size_t at = bench->paths[i] >> 32;
        while (table[at & (slots - 1)])
            at++;
        table[at & (slots - 1)] = bench->paths[i];
    }
    tac__block_free(NULL, bench->paths, bench->path_slots * sizeof *table);
    bench->paths = table;
    bench->path_slots = slots;
    return true;
}

tac_status tac__paths_add(tac__bench *bench, tac__model *model, size_t length) {
    if (2 * bench->models.count >= bench->path_slots && !grow(bench))
        return TAC_ERR_MEMORY;
    uint32_t hash = hash_of(model->path, length);
    uint64_t *slot = probe(bench, model->path, length, hash);
    if (*slot)
        return TAC_ERR_NAME;
    if (!tac__vector_push(NULL, &bench->models, model))
        return TAC_ERR_MEMORY;
    model->island = model->index = (uint32_t)bench->models.count - 1;
    *slot = (uint64_t)hash << 32 | bench->models.count;
    return TAC_OK;
}

tac__model *tac__paths_find(const tac__bench *bench, const char *path, size_t length) {
    return bench->paths ? model_in(bench, *probe(bench, path, length, hash_of(path, length)))
                        : NULL;
}

tac__model *tac__paths_parent(const tac__bench *bench, const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? tac__paths_find(bench, path, (size_t)(dot - path)) : NULL;
}
