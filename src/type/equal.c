#include "type/equal.h"

#include "type/walk.h"

static bool bytes_equal(const tac_bytes *a, const tac_bytes *b) {
    return a->size == b->size && (a->data == b->data || memcmp(a->data, b->data, a->size) == 0);
}

/* The usual sizes need no call. */
static bool bits_equal(const void *a, const void *b, size_t size) {
    if (size == sizeof(uint64_t))
        return memcmp(a, b, sizeof(uint64_t)) == 0;
    return size == sizeof(uint32_t) ? memcmp(a, b, sizeof(uint32_t)) == 0 : memcmp(a, b, size) == 0;
}

/* A tag comes before its variant, so two variants are compared only if they are of one type. */
static bool parts_equal(const tac_type *type, const void *a, const void *b) {
    tac__part one = tac__parts_of(type, a);
    tac__part other = tac__parts_of(type, b);
    if (one.count != other.count)
        return false;
    while (tac__next_part(&one) && tac__next_part(&other))
        if (!tac__value_equal(one.type, one.value, other.value))
            return false;
    return true;
}

bool tac__value_equal(const tac_type *type, const void *a, const void *b) {
    switch (type->kind) {
    case TAC_KIND_NOTHING:
        return true;
    case TAC_KIND_STRING:
        return strncmp(a, b, type->size) == 0;
    case TAC_KIND_BYTES:
        return bytes_equal(a, b);
    default:
        return tac__type_has_parts(type) ? parts_equal(type, a, b) : bits_equal(a, b, type->size);
    }
}

/* An enum's values have no type. */
static bool field_same(const tac_field *a, const tac_field *b) {
    return strcmp(a->name, b->name) == 0 && a->offset == b->offset && a->value == b->value &&
           (!a->type || tac__type_same(a->type, b->type));
}

bool tac__type_same(const tac_type *a, const tac_type *b) {
    if (!a || !b || a == b)
        return a && b;
    if (a->kind != b->kind || a->size != b->size || a->count != b->count ||
        a->is_signed != b->is_signed)
        return false;
    if (a->kind == TAC_KIND_PLAIN)
        return a->alignment == b->alignment && strcmp(a->name, b->name) == 0;
    if (tac__type_is_sequence(a))
        return tac__type_same(a->element, b->element);
    for (size_t i = 0; a->fields && i < a->count; i++)
        if (!field_same(&a->fields[i], &b->fields[i]))
            return false;
    return true;
}
