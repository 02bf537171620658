#include "codec/leaves.h"

#include "codec/number_text.h"
#include "codec/value.h"
#include "type/walk.h"

static bool is_leaf(const tac_type *type) {
    return type->kind != TAC_KIND_ARRAY && type->kind != TAC_KIND_NOTHING &&
           !tac__type_has_members(type);
}

static bool is_flag(const tac__part *part) {
    return part->whole->kind == TAC_KIND_OPTIONAL && part->index == 0;
}

size_t tac__leaves_count(const tac_type *type) {
    if (is_leaf(type))
        return 1;
    size_t count = 0;
    for (tac__part part = tac__possible_parts(type); tac__next_part(&part);)
        count += is_flag(&part) ? 0 : tac__leaves_count(part.type);
    return type->kind == TAC_KIND_ARRAY ? type->count * count : count;
}

typedef struct {
    tac__arena *arena;
    tac__buffer name;
    tac__leaf *next;
} lister;

/* `whole` is a leaf in the making, whose name so far is in the lister. */
static bool list(lister *self, tac__leaf whole);

static bool list_leaf(lister *self, tac__leaf part) {
    const char *name = tac__buffer_text(&self->name);
    char *kept = tac__arena_take(self->arena, self->name.size + 1, 1);
    if (!name || !kept)
        return false;
    part.name = memcpy(kept, name, self->name.size + 1);
    *self->next++ = part;
    return true;
}

static bool list_elements(lister *self, tac__leaf whole, const tac_type *element) {
    size_t name_size = self->name.size;
    for (size_t i = 0; i < whole.type->count; i++) {
        self->name.size = name_size;
        tac__buffer_add_char(&self->name, '[');
        tac__text_add_unsigned(&self->name, i);
        tac__buffer_add_char(&self->name, ']');
        if (!list(self, (tac__leaf){NULL, element, whole.offset + i * element->size, whole.guard}))
            return false;
    }
    return true;
}

static void extend_name(lister *self, const char *segment) {
    if (self->name.size)
        tac__buffer_add_char(&self->name, '.');
    tac__buffer_add_text(&self->name, segment);
}

static bool list_field(lister *self, tac__leaf whole, const tac__part *part) {
    tac__leaf leaf = {NULL, part->type, whole.offset + part->field->offset, whole.guard};
    if (whole.type->kind == TAC_KIND_STRUCT) {
        extend_name(self, part->field->name);
    } else if (part->index > 0) {
        tac__guard *guard = tac__arena_new(self->arena, tac__guard);
        if (!guard)
            return false;
        *guard = (tac__guard){whole.guard, whole.type, whole.offset, part->field};
        leaf.guard = guard;
        if (whole.type->kind == TAC_KIND_UNION)
            extend_name(self, tac__variant_name(whole.type, part->field));
    }
    return list(self, leaf);
}

static bool list(lister *self, tac__leaf whole) {
    if (is_leaf(whole.type))
        return list_leaf(self, whole);
    size_t name_size = self->name.size;
    for (tac__part part = tac__possible_parts(whole.type); tac__next_part(&part);) {
        if (is_flag(&part))
            continue;
        if (!(part.field ? list_field(self, whole, &part) : list_elements(self, whole, part.type)))
            return false;
        self->name.size = name_size;
    }
    return true;
}

tac_status tac__leaves_list(tac__arena *arena, const tac_type *type, const char *prefix,
                            tac__leaves *leaves) {
    if (!tac__type_is_described(type))
        return TAC_ERR_TYPE;
    size_t count = tac__leaves_count(type);
    tac__leaf *items = tac__arena_take(arena, count * sizeof *items, alignof(tac__leaf));
    lister self = {.arena = arena, .next = items};
    tac__buffer_add_text(&self.name, prefix);
    bool listed = items && list(&self, (tac__leaf){.type = type});
    tac__buffer_free(&self.name);
    if (!listed)
        return TAC_ERR_MEMORY;
    *leaves = (tac__leaves){items, count};
    return TAC_OK;
}

static bool holds(const tac__guard *guard, const char *value) {
    return !guard || (holds(guard->outer, value) &&
                      tac__live_field(guard->type, value + guard->offset) == guard->field);
}

const void *tac__leaf_find(const tac__leaf *leaf, const void *value) {
    return holds(leaf->guard, value) ? (const char *)value + leaf->offset : NULL;
}
