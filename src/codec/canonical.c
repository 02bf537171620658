#include "codec/canonical.h"

#include "type/walk.h"

/* Whether every byte of every value counts, in the order of the description. */
static bool is_dense(const tac_type *type);

static bool is_dense_struct(const tac_type *type) {
    size_t end = 0;
    for (const tac_field *field = type->fields; field < type->fields + type->count; field++) {
        if (field->offset != end || !is_dense(field->type))
            return false;
        end += field->type->size;
    }
    return end == type->size;
}

static bool is_dense(const tac_type *type) {
    switch (type->kind) {
    case TAC_KIND_BOOL:
    case TAC_KIND_INTEGER:
    case TAC_KIND_FLOAT:
    case TAC_KIND_ENUM:
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        return true;
    case TAC_KIND_ARRAY:
        return is_dense(type->element);
    case TAC_KIND_STRUCT:
        return is_dense_struct(type);
    default:
        return false;
    }
}

static bool plan_copy(tac__canonical *plan, size_t offset, size_t size) {
    if (plan->steps.count) {
        tac__canonical_step *last = &plan->steps.items[plan->steps.count - 1];
        if (!last->walked && last->offset + last->size == offset) {
            last->size += size;
            return true;
        }
    }
    return tac__vector_push(NULL, &plan->steps, (tac__canonical_step){offset, size, NULL});
}

static bool plan_part(tac__canonical *plan, const tac_type *type, size_t offset) {
    if (type->kind == TAC_KIND_NOTHING)
        return true;
    if (is_dense(type))
        return plan_copy(plan, offset, type->size);
    if (type->kind != TAC_KIND_STRUCT)
        return tac__vector_push(NULL, &plan->steps,
                                (tac__canonical_step){offset, type->size, type});
    for (size_t i = 0; i < type->count; i++)
        if (!plan_part(plan, type->fields[i].type, offset + type->fields[i].offset))
            return false;
    return true;
}

tac_status tac__canonical_prepare(tac__canonical *plan, const tac_type *type) {
    *plan = (tac__canonical){0};
    if (!tac__type_is_described(type))
        return TAC_ERR_TYPE;
    if (!plan_part(plan, type, 0)) {
        tac__canonical_free(plan);
        return TAC_ERR_MEMORY;
    }
    const tac__canonical_step *first = plan->steps.items;
    if (plan->steps.count == 1 && !first->walked && first->offset == 0)
        plan->dense_size = first->size;
    return TAC_OK;
}

void tac__canonical_free(tac__canonical *plan) {
    tac__vector_free(NULL, &plan->steps);
    *plan = (tac__canonical){0};
}

static void add_bytes(tac__buffer *out, const tac_bytes *bytes) {
    tac__buffer_add(out, &bytes->size, sizeof bytes->size);
    tac__buffer_add(out, bytes->data, bytes->size);
}

static void walk(tac__buffer *out, const tac_type *type, const void *value) {
    if (is_dense(type)) {
        tac__buffer_add(out, value, type->size);
    } else if (type->kind == TAC_KIND_STRING) {
        tac__buffer_add(out, value, strnlen(value, type->size));
        tac__buffer_add_char(out, '\0');
    } else if (type->kind == TAC_KIND_BYTES) {
        add_bytes(out, value);
    } else {
        tac__part part = tac__parts_of(type, value);
        if (type->kind == TAC_KIND_LIST)
            tac__buffer_add(out, &part.count, sizeof part.count);
        while (tac__next_part(&part))
            walk(out, part.type, part.value);
    }
}

void tac__canonical_add_steps(tac__buffer *out, const tac__canonical *plan, const void *value) {
    for (size_t i = 0; i < plan->steps.count; i++) {
        const tac__canonical_step *step = &plan->steps.items[i];
        if (step->walked)
            walk(out, step->walked, (const char *)value + step->offset);
        else
            tac__buffer_add(out, (const char *)value + step->offset, step->size);
    }
}
