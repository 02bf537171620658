#include "type/walk.h"

#include <stdio.h>

bool tac__type_contains(const tac_type *type, bool (*test)(const tac_type *type)) {
    if (test(type))
        return true;
    for (tac__part part = tac__possible_parts(type); tac__next_part(&part);)
        if (tac__type_contains(part.type, test))
            return true;
    return false;
}

static void add_step(tac__buffer *path, const tac__part *part) {
    char index[sizeof "[18446744073709551615]"];
    if (part->field) {
        tac__buffer_add_char(path, '.');
        tac__buffer_add_text(path, part->field->name);
    } else {
        snprintf(index, sizeof index, "[%zu]", part->index);
        tac__buffer_add_text(path, index);
    }
}

static void search_part(tac__search *search, const tac__part *part) {
    size_t path_size = search->path ? search->path->size : 0;
    if (search->path)
        add_step(search->path, part);
    tac__value_search(search, part->type, part->value);
    if (search->path)
        search->path->size = path_size;
}

void tac__value_search(tac__search *search, const tac_type *type, const void *value) {
    if (search->wants(type))
        search->found(search, type, (void *)value);
    else if (tac__type_contains(type, search->wants))
        for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
            search_part(search, &part);
}
