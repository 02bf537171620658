#include "checkpoint/undo.h"

#include "archive/unsaved.h"
#include "codec/value.h"
#include "model/keyring.h"
#include "type/list.h"

typedef struct tac__change {
    void (*settle)(struct tac__change *change, bool is_accepted);
    struct tac__change *earlier;
    const tac_type *type;
    void *place, *old;
} tac__change;

static bool note(tac__undo *undo, tac__change change) {
    tac__change *noted = tac__arena_take(&undo->arena, sizeof *noted, alignof(tac__change));
    if (!noted)
        return false;
    *noted = change;
    noted->earlier = undo->latest;
    undo->latest = noted;
    return true;
}

static void settle_value(tac__change *change, bool is_accepted) {
    if (is_accepted)
        tac__value_release(change->type, change->old);
    else
        tac__value_move(change->type, change->place, change->old);
}

bool tac__undo_value(tac__undo *undo, const tac_type *type, void *place) {
    void *old = tac__arena_take(&undo->arena, type->size, type->alignment);
    if (!old || !note(undo, (tac__change){settle_value, NULL, type, place, old}))
        return false;
    memcpy(old, place, type->size);
    tac__value_retain(type, old);
    return true;
}

static void settle_keys(tac__change *change, bool is_accepted) {
    tac__model *model = change->place;
    tac__keyring *kept = is_accepted ? model->keys : change->old;
    if (is_accepted)
        model->keys = change->old;
    tac__keyring_free(model, &tac__bench_of(model)->host.pool);
    model->keys = kept;
}

bool tac__undo_keys(tac__undo *undo, tac__model *model) {
    if (!note(undo, (tac__change){settle_keys, .place = model, .old = model->keys}))
        return false;
    model->keys = NULL;
    return true;
}

static void swap_bytes(char *a, char *b, tac__extent extent) {
    for (size_t i = extent.offset; i < extent.offset + extent.size; i++) {
        char byte = a[i];
        a[i] = b[i];
        b[i] = byte;
    }
}

/* All but the ports, which are swapped back. */
static void swap_contents(tac__model *model, void *other) {
    char *self = tac__self_of(model);
    swap_bytes(self, other, (tac__extent){.size = model->class_->spec.size});
    for (const tac__port_info *info = model->class_->ports; info; info = info->next)
        swap_bytes(self, other, tac__extent_of_ports(info));
}

/* The contents that are not kept are put in the model while its drop hook frees them. */
static void settle_contents(tac__change *change, bool is_accepted) {
    tac__model *model = change->place;
    if (is_accepted)
        swap_contents(model, change->old);
    if (model->class_->spec.drop)
        model->class_->spec.drop(tac__self_of(model));
    tac__value_clear_lists(model->class_->state, tac__self_of(model));
    if (is_accepted)
        swap_contents(model, change->old);
    else /* the ports too, since some of the state may lie within them */
        memcpy(tac__self_of(model), change->old, model->class_->spec.size);
}

const void *tac__undo_contents(tac__undo *undo, tac__model *model) {
    char *old = tac__arena_zeroed(&undo->arena, model->class_->spec.size, alignof(tac__model));
    if (!old || !note(undo, (tac__change){settle_contents, .place = model, .old = old}))
        return NULL;
    swap_contents(model, old);
    for (const tac__port_info *info = model->class_->ports; info; info = info->next)
        memcpy(old + info->offset, (char *)tac__self_of(model) + info->offset,
               tac__extent_of_ports(info).size);
    return old;
}

void tac__undo_settle(tac__undo *undo, bool is_accepted) {
    for (tac__change *change = undo->latest; change; change = change->earlier)
        change->settle(change, is_accepted);
    tac__arena_free(&undo->arena);
    *undo = (tac__undo){0};
}
