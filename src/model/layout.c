#include "model/layout.h"

#include "model/bench.h"

static void add_fields(const tac_type *type, tac__members *members) {
    for (size_t i = 0; type && i < type->count; i++) {
        const tac_field *field = &type->fields[i];
        members->items[members->count++] =
            (tac__extent){field->offset, field->type->size, field->type->alignment};
    }
}

void tac__members_of_type(const tac_type *type, tac__members *members) {
    members->count = 0;
    add_fields(type, members);
}

void tac__members_of_class(const tac__class *class_, tac__members *members) {
    members->count = 0;
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        members->items[members->count++] = tac__extent_of_ports(info);
    for (size_t i = 0; i < class_->fixed_count; i++)
        members->items[members->count++] = class_->fixed[i];
    add_fields(class_->parameters, members);
    add_fields(class_->state, members);
}

tac__extent tac__extent_of_ports(const tac__port_info *info) {
    if (info->count == 0)
        return (tac__extent){info->offset, sizeof(void *), alignof(void *)};
    size_t of_value = info->kind == TAC_PORT_OBSERVABLE ? info->value.alignment : 1;
    return (tac__extent){info->offset, info->count * info->stride,
                         TAC__MAX(alignof(tac__port), of_value)};
}

/* The first member that starts at `offset` or later; the struct's end counts as an empty one. */
static tac__extent next_member(const tac__members *members, size_t size, size_t offset) {
    tac__extent end = {size, 0, 1};
    const tac__extent *next = &end;
    for (const tac__extent *each = members->items; each < members->items + members->count; each++) {
        end.alignment = TAC__MAX(end.alignment, each->alignment);
        if (each->size && each->offset >= offset && each->offset < next->offset)
            next = each;
    }
    return *next;
}

static size_t find_wide_gap(const tac__members *members, size_t size) {
    for (size_t covered = 0; covered < size;) {
        tac__extent next = next_member(members, size, covered);
        if (next.offset > tac__round_up(covered, next.alignment))
            return covered;
        covered = next.offset + next.size;
    }
    return SIZE_MAX;
}

bool tac__find_unlisted(const tac__members *members, size_t size, tac__hook *clear_padding,
                        tac__unlisted *found) {
    *found = (tac__unlisted){find_wide_gap(members, size), .is_exact = false};
    if (!clear_padding)
        return true;
    size_t witness = tac__round_up(size, alignof(tac__witness));
    size_t room = witness + TAC__MAX(size, sizeof(tac__witness)); /* at any alignment */
    char *bytes = tac__block_new(NULL, room);
    if (!bytes)
        return false;
    clear_padding(memset(bytes, UINT8_MAX, witness + sizeof(tac__witness)));
    if (bytes[witness + 1] == 0) {
        for (size_t i = 0; i < members->count; i++)
            memset(bytes + members->items[i].offset, 0, members->items[i].size);
        size_t offset = 0;
        while (!bytes[offset]) /* at the latest, the witness's first byte ends this */
            offset++;
        *found = (tac__unlisted){offset < size ? offset : SIZE_MAX, .is_exact = true};
    }
    tac__block_free(NULL, bytes, room);
    return true;
}

/* Counts the bytes in the gaps, and stores their offsets unless `offsets` is NULL. */
static size_t list_gaps(const tac__members *members, size_t size, size_t *offsets) {
    size_t count = 0;
    for (size_t covered = 0; covered < size;) {
        tac__extent next = next_member(members, size, covered);
        for (size_t offset = covered; offset < next.offset; offset++, count++)
            if (offsets)
                offsets[count] = offset;
        covered = next.offset + next.size;
    }
    return count;
}

/* Hooks answer for all that is not listed, and a wide gap leaves nothing in doubt. */
bool tac__class_list_padding(tac__class *class_) {
    const tac__model_spec *spec = &class_->spec;
    if (spec->save || spec->load)
        return true;
    tac__members members;
    tac__members_of_class(class_, &members);
    if (find_wide_gap(&members, spec->size) != SIZE_MAX)
        return true;
    size_t count = list_gaps(&members, spec->size, NULL);
    if (count == 0)
        return true;
    tac__unlisted found; /* a stand-in is made when the heap is full, and so gets the copy */
    if (tac__find_unlisted(&members, spec->size, spec->clear_padding, &found) && found.is_exact)
        return true;
    class_->padding =
        tac__arena_take(&class_->bench->arena, count * sizeof(size_t), alignof(size_t));
    if (!class_->padding)
        return false;
    class_->padding_count = list_gaps(&members, spec->size, class_->padding);
    return true;
}

size_t tac__find_changed_padding(tac__model *model) {
    const tac__class *class_ = model->class_;
    const char *self = tac__self_of(model);
    for (size_t i = 0; i < class_->padding_count; i++)
        if (self[class_->spec.size + i] != self[class_->padding[i]])
            return class_->padding[i];
    return SIZE_MAX;
}
