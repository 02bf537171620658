/* A word for each model, which the thread that runs that model changes. */
#ifndef TACTUS_TRACE_WORDS_H
#define TACTUS_TRACE_WORDS_H

#include "model/bench.h"

/* All zeros is an empty table. */
typedef struct tac__words {
    uint64_t *items;
    size_t count;
    size_t stride; /* a cache line, if threads would otherwise contend for one */
} tac__words;

static inline uint64_t *tac__word_of(const tac__words *words, const tac__model *model) {
    return &words->items[model->index * words->stride];
}

/* A restore may need the table while models can still be added. */
static inline bool tac__words_fit(const tac__words *words, const tac__bench *bench) {
    return words->count == bench->models.count;
}

static inline void tac__words_free(tac__words *words) {
    tac__block_free(NULL, words->items, words->count * words->stride * sizeof *words->items);
    *words = (tac__words){0};
}

/* Replaces the table with one of zeros that fits. False when there is no memory. */
static inline bool tac__words_make(tac__words *words, const tac__bench *bench) {
    size_t stride = bench->desk_count > 1 ? TAC__CACHE_LINE / sizeof *words->items : 1;
    size_t size = bench->models.count * stride * sizeof *words->items;
    uint64_t *items = tac__block_new(NULL, size);
    if (!items)
        return false;
    tac__words_free(words);
    *words = (tac__words){memset(items, 0, size), bench->models.count, stride};
    return true;
}

#endif
