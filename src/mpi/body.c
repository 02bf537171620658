#include "mpi/body.h"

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

static void load_bytes(tac_bytes bytes, const void *place, void *out) {
    (void)place;
    tac__buffer_add(out, bytes.data, bytes.size);
}

void tac__body_add_value(tac__buffer *out, const tac_type *type, const void *value, size_t size) {
    tac__buffer_add(out, value, size);
    tac__value_visit_bytes(type, value, load_bytes, out);
}

/* The value has come with the right size, and the sender's address. */
static void unload_bytes(tac_bytes theirs, const void *place, void *context) {
    tac__body *from = context;
    tac_bytes own;
    from->lacks_bytes |= tac_bytes_new(&own, from->next, theirs.size) != TAC_OK;
    from->next += theirs.size;
    memcpy((void *)place, &own, sizeof own);
}

void tac__body_take_value(tac__body *from, const tac_type *type, void *value, size_t size) {
    tac__body_take(from, value, size);
    tac__value_visit_bytes(type, value, unload_bytes, from);
}
