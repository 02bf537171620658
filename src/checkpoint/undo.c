#include "checkpoint/undo.h"

#include "codec/value.h"
#include "model/keyring.h"
#include "model/layout.h"

#include <stdlib.h>

typedef struct tac__change {
    void (*settle)(struct tac__change *change, bool is_accepted);
    struct tac__change *earlier;
    const tac_type *type;
    void *place, *old;
} tac__change;

typedef struct {
    tac__change change;
    size_t *count, old_count;
} list_change;

/* `size` is that of the struct that starts with the change. */
static void *note(tac__undo *undo, tac__change change, size_t size) {
    tac__change *noted = tac__arena_take(&undo->arena, size, alignof(tac__change));
    if (!noted)
        return NULL;
    *noted = change;
    noted->earlier = undo->latest;
    undo->latest = noted;
    return noted;
}

static void settle_value(tac__change *change, bool is_accepted) {
    if (is_accepted)
        tac__value_release(change->type, change->old);
    else
        tac__value_move(change->type, change->place, change->old);
}

bool tac__undo_value(tac__undo *undo, const tac_type *type, void *place) {
    void *old = tac__arena_take(&undo->arena, type->size, type->alignment);
    if (!old ||
        !note(undo, (tac__change){settle_value, NULL, type, place, old}, sizeof(tac__change)))
        return false;
    memcpy(old, place, type->size);
    tac__value_retain(type, old);
    return true;
}

void tac__list_free(const tac_type *type, void *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        tac__value_release(type, (char *)items + i * type->size);
    free(items);
}

static void settle_list(tac__change *change, bool is_accepted) {
    const list_change *list = (list_change *)change;
    if (is_accepted) {
        tac__list_free(change->type, change->old, list->old_count);
        return;
    }
    tac__list_free(change->type, tac__list_at(change->place), *list->count);
    memcpy(change->place, (const void *)&change->old, sizeof change->old);
    *list->count = list->old_count;
}

bool tac__undo_list(tac__undo *undo, const tac__item *list) {
    tac__change change = {settle_list, NULL, list->type, list->place, tac__list_at(list->place)};
    list_change *noted = note(undo, change, sizeof *noted);
    if (!noted)
        return false;
    noted->count = list->count;
    noted->old_count = *list->count;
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
    if (!note(undo, (tac__change){settle_keys, .place = model, .old = model->keys},
              sizeof(tac__change)))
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
    swap_contents(model, change->old);
}

const void *tac__undo_contents(tac__undo *undo, tac__model *model) {
    char *old = tac__arena_zeroed(&undo->arena, model->class_->spec.size, alignof(tac__model));
    if (!old || !note(undo, (tac__change){settle_contents, .place = model, .old = old},
                      sizeof(tac__change)))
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
