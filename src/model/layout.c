#include "model/layout.h"

#include "model/bench.h"

enum { LONGEST_LIST = 48, MOST_MEMBERS = 4 * LONGEST_LIST };

/* All that a TAC_MODEL lists. The first are not saved. A type that is described at run time may
 * have more, and is not examined, since it has no struct that could hide a member. */
typedef struct {
    tac__extent items[MOST_MEMBERS];
    size_t count, unsaved_count;
} members;

tac__extent tac__extent_of_ports(const tac__port_info *info) {
    if (info->count == 0)
        return (tac__extent){info->offset, sizeof(void *), alignof(void *), info->name};
    size_t of_value = info->kind == TAC_PORT_OBSERVABLE ? info->value.alignment : 1;
    return (tac__extent){info->offset, info->count * info->stride,
                         TAC__MAX(alignof(tac__port), of_value), info->name};
}

static bool has_field_at(const tac_type *type, size_t offset) {
    for (size_t i = 0; type && i < type->count; i++)
        if (type->fields[i].offset == offset)
            return true;
    return false;
}

static void add_fields(members *all, const tac_type *type, const tac_type *but_for) {
    for (size_t i = 0; type && i < type->count; i++) {
        const tac_field *field = &type->fields[i];
        if (!has_field_at(but_for, field->offset))
            all->items[all->count++] = (tac__extent){field->offset, field->type->size,
                                                     field->type->alignment, field->name};
    }
}

static void list_members(const tac__class *class_, members *all) {
    all->count = 0;
    for (size_t i = 0; i < class_->fixed_count; i++)
        if (!has_field_at(class_->state, class_->fixed[i].offset))
            all->items[all->count++] = class_->fixed[i];
    add_fields(all, class_->parameters, class_->state);
    all->unsaved_count = all->count;
    add_fields(all, class_->state, NULL);
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        all->items[all->count++] = tac__extent_of_ports(info);
}

/* The first member that starts at `offset` or later; the struct's end counts as an empty one. */
static tac__extent next_member(const members *all, size_t size, size_t offset) {
    tac__extent end = {size, 0, 1, NULL};
    const tac__extent *next = &end;
    for (const tac__extent *each = all->items; each < all->items + all->count; each++) {
        end.alignment = TAC__MAX(end.alignment, each->alignment);
        if (each->size && each->offset >= offset && each->offset < next->offset)
            next = each;
    }
    return *next;
}

/* Lists the gaps, as far as one that is too wide for padding. Returns where that is, or SIZE_MAX.
 */
static size_t list_gaps(const members *all, size_t size, members *gaps) {
    gaps->count = 0;
    for (size_t covered = 0; covered < size;) {
        tac__extent next = next_member(all, size, covered);
        if (next.offset > tac__round_up(covered, next.alignment))
            return covered;
        if (next.offset > covered)
            gaps->items[gaps->count++] = (tac__extent){covered, next.offset - covered, 1, NULL};
        covered = next.offset + next.size;
    }
    return SIZE_MAX;
}

size_t tac__find_wide_gap(const tac__class *class_) {
    if (class_->context)
        return SIZE_MAX;
    members all;
    members gaps;
    list_members(class_, &all);
    return list_gaps(&all, class_->spec.size, &gaps);
}

/* Digests. Up to eight bytes stand for themselves, and more are hashed. */

static size_t digest_size(const tac__extent *extent) {
    return TAC__MIN(extent->size, sizeof(uint64_t));
}

/* Each step is one to one, so a change within one word always shows. */
static uint64_t digest_of(const char *self, const tac__extent *extent) {
    uint64_t digest = 0;
    for (size_t done = 0; done < extent->size; done += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, self + extent->offset + done, TAC__MIN(extent->size - done, sizeof word));
        digest *= UINT64_C(0x9E3779B97F4A7C15);
        digest = (digest ^ digest >> 32) + word;
    }
    return digest;
}

/* Hooks answer for all that is not listed, and a model with a wide gap cannot be saved at all. */
bool tac__list_unsaved(tac__class *class_) {
    if (class_->context)
        return true;
    const tac__model_spec *spec = &class_->spec;
    members all;
    members gaps;
    list_members(class_, &all);
    if (spec->save || spec->load || list_gaps(&all, spec->size, &gaps) != SIZE_MAX)
        return true;
    size_t count = all.unsaved_count + gaps.count;
    if (count == 0)
        return true;
    tac__extent *unsaved =
        tac__arena_take(&class_->bench->arena, count * sizeof *unsaved, alignof(tac__extent));
    if (!unsaved)
        return false;
    for (size_t i = 0; i < count; i++) {
        unsaved[i] = i < all.unsaved_count ? all.items[i] : gaps.items[i - all.unsaved_count];
        class_->digest_size += digest_size(&unsaved[i]);
    }
    class_->unsaved = unsaved;
    class_->unsaved_count = count;
    return true;
}

static void take_digests(tac__model *model) {
    const tac__class *class_ = model->class_;
    char *self = tac__self_of(model);
    char *kept = self + class_->spec.size;
    for (size_t i = 0; i < class_->unsaved_count; i++) {
        uint64_t digest = digest_of(self, &class_->unsaved[i]);
        memcpy(kept, &digest, digest_size(&class_->unsaved[i]));
        kept += digest_size(&class_->unsaved[i]);
    }
}

void tac__digest_unsaved(const tac__bench *bench) {
    const tac__class *needy = bench->classes;
    while (needy && !needy->unsaved)
        needy = needy->next;
    for (size_t i = 0; needy && i < bench->models.count; i++)
        take_digests(bench->models.items[i]);
}

const tac__extent *tac__find_changed(tac__model *model) {
    const tac__class *class_ = model->class_;
    const char *self = tac__self_of(model);
    const char *kept = self + class_->spec.size;
    for (size_t i = 0; i < class_->unsaved_count; i++) {
        uint64_t digest = digest_of(self, &class_->unsaved[i]);
        if (memcmp(kept, &digest, digest_size(&class_->unsaved[i])) != 0)
            return &class_->unsaved[i];
        kept += digest_size(&class_->unsaved[i]);
    }
    return NULL;
}
