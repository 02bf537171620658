#include "archive/unsaved.h"

#include "model/hooks.h"
#include "type/type.h"

/* What a class does not save. */
typedef struct tac__unsaved {
    size_t wide_gap, count;
    tac__extent extents[];
} tac__unsaved;

enum { LONGEST_LIST = 48, MOST_MEMBERS = 4 * LONGEST_LIST };

/* All that the four lists of a TAC_MODEL name. The first are not saved. */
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

static tac__extent extent_of_field(const tac_field *field) {
    return (tac__extent){field->offset, field->type->size, field->type->alignment, field->name};
}

static void add_fields(members *all, const tac_type *type, const tac_type *but_for) {
    for (size_t i = 0; type && i < type->count; i++)
        if (!has_field_at(but_for, type->fields[i].offset))
            all->items[all->count++] = extent_of_field(&type->fields[i]);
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

/* Hooks answer for all that is not listed, and for the parameters that hold bytes. */
static void list_plain_parameters(const tac__class *class_, members *all) {
    all->count = 0;
    for (size_t i = 0; class_->parameters && i < class_->parameters->count; i++) {
        const tac_field *field = &class_->parameters->fields[i];
        if (!has_field_at(class_->state, field->offset) && !tac__type_holds_references(field->type))
            all->items[all->count++] = extent_of_field(field);
    }
    all->unsaved_count = all->count;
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

/* Lists the gaps, up to one that is too wide for padding. Returns where that is, or SIZE_MAX. */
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
    return class_->unsaved ? class_->unsaved->wide_gap : SIZE_MAX;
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
        digest *= TAC__GOLDEN_RATIO;
        digest = (digest ^ digest >> 32) + word;
    }
    return digest;
}

static size_t count_unsaved(const tac__class *class_) {
    return class_->unsaved ? class_->unsaved->count : 0;
}

static void take_digests(tac__model *model) {
    const tac__class *class_ = model->class_;
    char *self = tac__self_of(model);
    char *kept = self + class_->spec.size;
    for (size_t i = 0; i < count_unsaved(class_); i++) {
        const tac__extent *extent = &class_->unsaved->extents[i];
        uint64_t digest = digest_of(self, extent);
        memcpy(kept, &digest, digest_size(extent));
        kept += digest_size(extent);
    }
}

const tac__extent *tac__find_changed(tac__model *model) {
    const tac__class *class_ = model->class_;
    const char *self = tac__self_of(model);
    const char *kept = self + class_->spec.size;
    for (size_t i = 0; i < count_unsaved(class_); i++) {
        const tac__extent *extent = &class_->unsaved->extents[i];
        uint64_t digest = digest_of(self, extent);
        if (memcmp(kept, &digest, digest_size(extent)) != 0)
            return extent;
        kept += digest_size(extent);
    }
    return NULL;
}

/* Having them taken as building ends. */

typedef struct {
    tac__attachment attachment;
    const tac__bench *bench;
} digester;

static void digest_all(tac__attachment *attachment) {
    const tac__bench *bench = TAC__CONTAINER(attachment, digester, attachment)->bench;
    for (size_t i = 0; i < bench->models.count; i++)
        take_digests(bench->models.items[i]);
}

static void leave_in_arena(tac__attachment *attachment) {
    (void)attachment;
}

static bool attach_digester(tac__bench *bench) {
    for (const tac__class *earlier = bench->classes; earlier; earlier = earlier->next)
        if (count_unsaved(earlier))
            return true;
    digester *made = tac__arena_new(&bench->arena, digester);
    if (!made)
        return false;
    *made = (digester){{.free = leave_in_arena, .on_freeze = digest_all}, bench};
    tac__bench_attach(bench, &made->attachment);
    return true;
}

/* A model with a wide gap cannot be saved at all. */
void tac__declare_unsaved(tac__class *class_) {
    if (class_->is_incomplete)
        return;
    members all;
    members gaps;
    size_t wide_gap = SIZE_MAX;
    if (class_->spec.save || class_->spec.load) {
        list_plain_parameters(class_, &all);
        gaps.count = 0;
    } else {
        list_members(class_, &all);
        wide_gap = list_gaps(&all, class_->spec.size, &gaps);
    }
    size_t count = wide_gap == SIZE_MAX ? all.unsaved_count + gaps.count : 0;
    tac__unsaved *made = tac__arena_take(
        &class_->bench->arena, sizeof *made + count * sizeof(tac__extent), alignof(tac__unsaved));
    if (!made || (count && !attach_digester(class_->bench))) {
        class_->is_incomplete = true;
        return;
    }
    *made = (tac__unsaved){wide_gap, count};
    for (size_t i = 0; i < count; i++) {
        made->extents[i] = i < all.unsaved_count ? all.items[i] : gaps.items[i - all.unsaved_count];
        class_->extra_size += digest_size(&made->extents[i]);
    }
    class_->unsaved = made;
}
