/* A table with a 64-bit word for each model, which only the thread that runs that model changes. */
#ifndef TACTUS_TRACE_PER_MODEL_H
#define TACTUS_TRACE_PER_MODEL_H

#include "model/bench.h"

/* All zeros is an empty table. */
typedef struct tac__per_model {
    uint64_t *items;
    size_t count;
    size_t stride; /* a cache line, if threads would otherwise contend for one */
} tac__per_model;

static inline uint64_t *tac__per_model_at(const tac__per_model *table, const tac__model *model) {
    return &table->items[model->index * table->stride];
}

/* A restore may need the table while models can still be added. */
static inline bool tac__per_model_fits(const tac__per_model *table, const tac__bench *bench) {
    return table->count == bench->models.count;
}

static inline void tac__per_model_free(tac__per_model *table) {
    tac__block_free(NULL, table->items, table->count * table->stride * sizeof *table->items);
    *table = (tac__per_model){0};
}

/* Replaces the table with one of zeros that fits. False when there is no memory. */
static inline bool tac__per_model_reset(tac__per_model *table, const tac__bench *bench) {
    size_t stride = bench->worker_count > 1 ? TAC__CACHE_LINE / sizeof *table->items : 1;
    size_t size = bench->models.count * stride * sizeof *table->items;
    uint64_t *items = tac__block_new(NULL, size);
    if (!items)
        return false;
    memset(items, 0, size);
    tac__per_model_free(table);
    *table = (tac__per_model){items, bench->models.count, stride};
    return true;
}

#endif
