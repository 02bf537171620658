#include "type/equal.h"

#include "type/type.h"

static bool field_equal(const tac_field *field, const void *a, const void *b) {
    return tac__value_equal(field->type, tac__field_of(field, a), tac__field_of(field, b));
}

static bool bytes_equal(const tac_bytes *a, const tac_bytes *b) {
    return a->size == b->size && (a->data == b->data || memcmp(a->data, b->data, a->size) == 0);
}

static bool elements_equal(const tac_type *type, const char *a, const char *b) {
    for (size_t at = 0; at < type->size; at += type->element->size)
        if (!tac__value_equal(type->element, a + at, b + at))
            return false;
    return true;
}

static bool fields_equal(const tac_type *type, const void *a, const void *b) {
    for (size_t i = 0; i < type->count; i++)
        if (!field_equal(&type->fields[i], a, b))
            return false;
    return true;
}

static bool variants_equal(const tac_type *type, const void *a, const void *b) {
    const tac_field *live = tac__live_field(type, a);
    return field_equal(&type->fields[0], a, b) && (!live || field_equal(live, a, b));
}

bool tac__value_equal(const tac_type *type, const void *a, const void *b) {
    switch (type->kind) {
    case TAC_KIND_NOTHING:
        return true;
    case TAC_KIND_STRING:
        return strncmp(a, b, type->size) == 0;
    case TAC_KIND_BYTES:
        return bytes_equal(a, b);
    case TAC_KIND_ARRAY:
        return elements_equal(type, a, b);
    case TAC_KIND_STRUCT:
        return fields_equal(type, a, b);
    case TAC_KIND_OPTIONAL:
    case TAC_KIND_UNION:
        return variants_equal(type, a, b);
    default:
        return memcmp(a, b, type->size) == 0;
    }
}
