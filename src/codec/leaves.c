#include "codec/leaves.h"

#include "codec/number_text.h"
#include "codec/value.h"

/* An optional's first field is its flag, which is not a leaf. */
static size_t first_part(const tac_type *type) {
    return type->kind == TAC_KIND_OPTIONAL ? 1 : 0;
}

size_t tac__leaves_count(const tac_type *type) {
    if (type->kind == TAC_KIND_ARRAY)
        return type->count * tac__leaves_count(type->element);
    if (!tac__type_has_members(type))
        return type->kind == TAC_KIND_NOTHING ? 0 : 1;
    size_t count = 0;
    for (size_t i = first_part(type); i < type->count; i++)
        count += tac__leaves_count(type->fields[i].type);
    return count;
}

typedef struct {
    tac__arena *arena;
    tac__buffer name;
    tac__leaf *next;
} lister;

/* `part` is a leaf in the making, whose name so far is in the lister. */
static bool list(lister *self, tac__leaf part);

static bool list_leaf(lister *self, tac__leaf part) {
    const char *name = tac__buffer_text(&self->name);
    char *kept = tac__arena_take(self->arena, self->name.size + 1, 1);
    if (!name || !kept)
        return false;
    part.name = memcpy(kept, name, self->name.size + 1);
    *self->next++ = part;
    return true;
}

static bool list_element(lister *self, tac__leaf part, size_t index) {
    tac__buffer_add_char(&self->name, '[');
    tac__text_add_unsigned(&self->name, index);
    tac__buffer_add_char(&self->name, ']');
    part.type = part.type->element;
    part.offset += index * part.type->size;
    return list(self, part);
}

static void extend_name(lister *self, const char *segment) {
    if (self->name.size)
        tac__buffer_add_char(&self->name, '.');
    tac__buffer_add_text(&self->name, segment);
}

static bool list_field(lister *self, tac__leaf part, size_t index) {
    const tac_field *field = &part.type->fields[index];
    if (part.type->kind == TAC_KIND_STRUCT) {
        extend_name(self, field->name);
    } else if (index > 0) {
        tac__guard *guard = tac__arena_new(self->arena, tac__guard);
        if (!guard)
            return false;
        *guard = (tac__guard){part.guard, part.type, part.offset, field};
        part.guard = guard;
        if (part.type->kind == TAC_KIND_UNION)
            extend_name(self, tac__variant_name(part.type, field));
    }
    part.type = field->type;
    part.offset += field->offset;
    return list(self, part);
}

static bool list(lister *self, tac__leaf part) {
    bool is_array = part.type->kind == TAC_KIND_ARRAY;
    if (!is_array && !tac__type_has_members(part.type))
        return part.type->kind == TAC_KIND_NOTHING || list_leaf(self, part);
    size_t name_size = self->name.size;
    for (size_t i = first_part(part.type); i < part.type->count; i++) {
        if (!(is_array ? list_element(self, part, i) : list_field(self, part, i)))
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
