#include "inspect/settled.h"

#include "model/hooks.h"
#include "model/report.h"

typedef struct {
    const tac__class *class_;
    size_t offset, size; /* from the model's header */
} member_of_class;

typedef struct {
    tac__attachment attachment;
    TAC__VECTOR(member_of_class) members;
} settled;

static void free_settled(tac__attachment *attachment) {
    tac__vector_free(NULL, &((settled *)attachment)->members);
}

static settled *settled_of(const tac__model *model) {
    return (settled *)tac__bench_attachment(tac__bench_of(model), free_settled);
}

static size_t offset_in(const tac__model *model, const void *place) {
    return (size_t)((const char *)place - (const char *)model);
}

bool tac__is_settled(const tac__model *model, const void *place) {
    const settled *self = settled_of(model);
    for (size_t i = 0; self && i < self->members.count; i++) {
        const member_of_class *each = &self->members.items[i];
        if (each->class_ == model->class_ && offset_in(model, place) - each->offset < each->size)
            return true;
    }
    return false;
}

void tac__settle(const tac__model *model, const void *member, size_t size) {
    if (tac__is_settled(model, member))
        return;
    tac__bench *bench = tac__bench_of(model);
    settled *self = settled_of(model);
    if (!self && (self = tac__arena_new(&bench->arena, settled))) {
        *self = (settled){.attachment.free = free_settled};
        tac__bench_attach(bench, &self->attachment);
    }
    member_of_class added = {model->class_, offset_in(model, member), size};
    if (!self || !tac__vector_push(NULL, &self->members, added))
        tac__report_memory(model);
}
