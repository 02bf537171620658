/* The one walk over a description: it yields the parts of a value, one level down.
 *
 *     for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
 *         visit(part.type, part.value);
 *
 * The parts are the elements of an array or list, and the fields of a struct. An optional or a
 * union has its flag or tag, and then the field that holds data, if one does.
 *
 * With no value it yields what a value might have: every field, and one element for all.
 */
#ifndef TACTUS_TYPE_WALK_H
#define TACTUS_TYPE_WALK_H

#include "base/buffer.h"
#include "type/type.h"

typedef struct tac__part {
    const tac_type *type;
    void *value;            /* as writable as the whole is; NULL in a walk with no value */
    const tac_field *field; /* NULL for an element */
    size_t index;           /* counts the parts */

    const tac_type *whole;
    char *start;
    size_t count; /* of parts */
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

static inline tac__part tac__parts_of(const tac_type *type, const void *value) {
    tac__part part = {.whole = type, .start = (char *)value, .index = SIZE_MAX};
    if (!tac__type_has_parts(type))
        return part;
    part.count = type->count;
    if (!value) {
        part.count = tac__type_is_sequence(type) ? 1 : type->count;
    } else if (type->kind == TAC_KIND_LIST) {
        tac__list list = tac__list_load(value);
        part.start = list.items;
        part.count = list.count;
    } else if (tac__type_is_choice(type)) {
        part.count = tac__live_field(type, value) ? 2 : 1;
    }
    return part;
}

static inline bool tac__next_part(tac__part *part) {
    const tac_type *whole = part->whole;
    if (++part->index >= part->count)
        return false;
    bool is_live_field = part->start && part->index == 1 && tac__type_is_choice(whole);
    if (!tac__type_is_sequence(whole))
        part->field =
            is_live_field ? tac__live_field(whole, part->start) : &whole->fields[part->index];
    part->type = part->field ? part->field->type : whole->element;
    size_t offset = part->field ? part->field->offset : part->index * part->type->size;
    part->value = part->start ? part->start + offset : NULL;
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
