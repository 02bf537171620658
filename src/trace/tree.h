/* The submodels of each model, for output that nests them. A model itself knows only its parent. */
#ifndef TACTUS_TRACE_TREE_H
#define TACTUS_TRACE_TREE_H

#include "model/bench.h"

/* Siblings are in order of creation. */
typedef struct tac__tree_node {
    tac__model *first_child, *next_sibling;
} tac__tree_node;

/* A node for each model, by its index, and then the root's. For free(); NULL on no memory. */
tac__tree_node *tac__tree_new(const tac__bench *bench);

static inline const tac__tree_node *tac__tree_node_of(const tac__tree_node *tree,
                                                      const tac__model *model) {
    return &tree[TAC__MIN(model->index, tac__bench_of(model)->models.count)];
}

/* The last name in a model's path. */
static inline const char *tac__own_name(const tac__model *model) {
    const char *dot = strrchr(model->path, '.');
    return dot ? dot + 1 : model->path;
}

#endif
