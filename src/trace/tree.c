#include "trace/tree.h"

#include <stdlib.h>

tac__tree_node *tac__tree_new(const tac__bench *bench) {
    size_t count = bench->models.count;
    tac__tree_node *tree = calloc(count + 1, sizeof *tree);
    if (!tree)
        return NULL;
    for (size_t i = count; i-- > 0;) {
        tac__model *model = bench->models.items[i];
        const tac__model *parent = tac__paths_parent(bench, model->path);
        tac__tree_node *above = &tree[parent ? parent->index : count];
        tree[i].next_sibling = above->first_child;
        above->first_child = model;
    }
    return tree;
}
