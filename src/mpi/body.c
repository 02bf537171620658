#include "mpi/body.h"

#include "type/list.h"
#include "type/walk.h"

size_t tac__section_begin(tac__buffer *out) {
    tac__buffer_add(out, &(size_t){0}, sizeof(size_t));
    return out->size;
}

void tac__section_end(tac__buffer *out, size_t begun) {
    size_t size = out->size - begun;
    if (!out->status)
        memcpy(out->data + begun - sizeof size, &size, sizeof size);
}

tac__body tac__section_take(tac__body *from) {
    size_t size;
    tac__body_take(from, &size, sizeof size);
    from->next += size;
    return (tac__body){.next = from->next - size, .end = from->next};
}

typedef struct {
    tac__search search;
    tac__buffer *out;
    tac__body *from;
} transfer;

static void add_contents(tac__search *search, const tac_type *type, void *value) {
    tac__buffer *out = ((transfer *)search)->out;
    const tac_bytes *bytes = value;
    if (type->kind == TAC_KIND_BYTES)
        tac__buffer_add(out, bytes->data, bytes->size);
    for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
        tac__body_add_value(out, part.type, part.value, part.type->size);
}

void tac__body_add_value(tac__buffer *out, const tac_type *type, const void *value, size_t size) {
    tac__buffer_add(out, value, size);
    transfer adding = {{.wants = tac__type_is_reference, .found = add_contents}, .out = out};
    if (tac__type_holds_references(type))
        tac__value_search(&adding.search, type, value);
}

static void take_bytes(tac__body *from, tac_bytes *bytes) {
    size_t size = bytes->size;
    from->lacks_bytes |= tac_bytes_new(bytes, from->next, size) != TAC_OK;
    from->next += size;
}

static void take_list(tac__body *from, const tac_type *type, void *value) {
    size_t count = tac__list_load(value).count;
    tac__list own = {0};
    if (count && !tac__list_open(&own, type->element, 0, count))
        from->lacks_bytes = true;
    memcpy(value, &own, sizeof own);
    for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
        tac__body_take_value(from, part.type, part.value, part.type->size);
}

/* A reference has come with the right size or count, and the sender's address. */
static void take_contents(tac__search *search, const tac_type *type, void *value) {
    tac__body *from = ((transfer *)search)->from;
    if (from->lacks_bytes)
        memset(value, 0, type->size);
    else if (type->kind == TAC_KIND_BYTES)
        take_bytes(from, value);
    else
        take_list(from, type, value);
}

void tac__body_take_value(tac__body *from, const tac_type *type, void *value, size_t size) {
    tac__body_take(from, value, size);
    transfer taking = {{.wants = tac__type_is_reference, .found = take_contents}, .from = from};
    if (tac__type_holds_references(type))
        tac__value_search(&taking.search, type, value);
}
