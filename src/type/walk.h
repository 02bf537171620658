/* The one walk over a description: it yields the parts of a value, one level down.
 *
 *     for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
 *         visit(part.type, part.value);
 *
 * The parts are the elements of an array or list, and the fields of a struct. An optional or a
 * union has its flag or tag, and then the field that holds data, if one does.
 *
 * tac__possible_parts() yields what any value might have: every field, and one element for all.
 */
#ifndef TACTUS_TYPE_WALK_H
#define TACTUS_TYPE_WALK_H

#include "base/buffer.h"
#include "type/type.h"

typedef struct tac__part {
    const tac_type *type;
    void *value;            /* as writable as the whole is; NULL among the possible parts */
    const tac_field *field; /* NULL for an element */
    size_t index;           /* counts the parts */

    const tac_type *whole;
    char *start;
    size_t count; /* of parts */
    bool has_value;
} tac__part;

/* Whether only one field, after the first, holds data at a time. */
static inline bool tac__type_is_choice(const tac_type *type) {
    return type->kind == TAC_KIND_OPTIONAL || type->kind == TAC_KIND_UNION;
}

static inline bool tac__type_is_sequence(const tac_type *type) {
    return type->kind == TAC_KIND_ARRAY || type->kind == TAC_KIND_LIST;
}

static inline bool tac__type_has_parts(const tac_type *type) {
    return tac__type_is_sequence(type) || tac__type_has_members(type);
}

static inline tac__part tac__possible_parts(const tac_type *type) {
    size_t count = tac__type_has_members(type) ? type->count : tac__type_is_sequence(type);
    return (tac__part){.index = SIZE_MAX, .whole = type, .count = count};
}

__attribute__((nonnull)) static inline tac__part tac__parts_of(const tac_type *type,
                                                               const void *value) {
    tac__part part = {.index = SIZE_MAX, .whole = type, .start = (char *)value, .has_value = true};
    if (type->kind == TAC_KIND_LIST) {
        tac__list list = tac__list_load(value);
        part.start = list.items;
        part.count = list.count;
    } else if (tac__type_is_choice(type)) {
        part.count = tac__live_field(type, value) ? 2 : 1;
    } else if (tac__type_has_parts(type)) {
        part.count = type->count;
    }
    return part;
}

static inline bool tac__next_part(tac__part *part) {
    const tac_type *whole = part->whole;
    if (++part->index >= part->count)
        return false;
    size_t offset;
    if (tac__type_is_sequence(whole)) {
        part->type = whole->element;
        offset = part->index * whole->element->size;
    } else {
        bool is_data = part->has_value && part->index == 1 && tac__type_is_choice(whole);
        part->field = is_data ? tac__live_field(whole, part->start) : &whole->fields[part->index];
        part->type = part->field->type;
        offset = part->field->offset;
    }
    if (part->has_value)
        part->value = part->start + offset;
    return true;
}

/* Whether `test` holds for the type, or for any type within it. */
bool tac__type_contains(const tac_type *type, bool (*test)(const tac_type *type));

/* A search of a value for the parts, at any depth, whose type is wanted. It does not look within
 * those. Put it first in a struct of your own, to give `found` more. */
typedef struct tac__search {
    bool (*wants)(const tac_type *type);
    void (*found)(struct tac__search *search, const tac_type *type, void *value);
    tac__buffer *path; /* if not NULL, has such as `.wheels[2].speed` added during `found` */
} tac__search;

void tac__value_search(tac__search *search, const tac_type *type, const void *value);

#endif
