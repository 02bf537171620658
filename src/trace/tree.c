#include "trace/tree.h"

#include <stdlib.h>
#include <tactus/inspect.h>

tac__tree_node *tac__tree_new(const tac__bench *bench) {
    size_t count = bench->models.count;
    tac__tree_node *tree = calloc(count + 1, sizeof *tree);
    if (!tree)
        return NULL;
    for (size_t i = count; i-- > 0;) {
        tac__model *model = bench->models.items[i];
        const void *parent = tac_model_parent(tac__self_of(model));
        tac__tree_node *above = &tree[parent ? tac__model_of(parent)->index : count];
        tree[i].next_sibling = above->first_child;
        above->first_child = model;
    }
    return tree;
}
