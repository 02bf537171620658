/* Which bytes of a model's struct its declaration accounts for.
 *
 * Only gcc tells padding from a member, and not in every struct. Otherwise a small member that is
 * listed nowhere can pass for padding. So each model then has, after its struct, a copy of those
 * bytes as they were when it was added, and a checkpoint refuses a model in which they have
 * changed.
 */
#ifndef TACTUS_MODEL_LAYOUT_H
#define TACTUS_MODEL_LAYOUT_H

#include "model/class.h"

enum { TAC__LONGEST_LIST = 48 };

/* The members that a description lists, or the lists of a TAC_MODEL. */
typedef struct tac__members {
    tac__extent items[4 * TAC__LONGEST_LIST];
    size_t count;
} tac__members;

void tac__members_of_type(const tac_type *type, tac__members *members);
void tac__members_of_class(const tac__class *class_, tac__members *members);

/* The bytes that a member with ports takes in its model. */
tac__extent tac__extent_of_ports(const tac__port_info *info);

typedef struct tac__unlisted {
    size_t offset; /* of the first member that is not listed, or SIZE_MAX if none was found */
    bool is_exact; /* otherwise only a gap that is too wide for padding is found */
} tac__unlisted;

/* `clear_padding` may be NULL. False on no memory. */
bool tac__find_unlisted(const tac__members *members, size_t size, tac__hook *clear_padding,
                        tac__unlisted *found);

/* Fills in a new class's `padding`, if its models need that copy. False on no memory. */
bool tac__class_list_padding(tac__class *class_);

static inline void tac__copy_padding(tac__model *model) {
    const tac__class *class_ = model->class_;
    char *self = tac__self_of(model);
    for (size_t i = 0; i < class_->padding_count; i++)
        self[class_->spec.size + i] = self[class_->padding[i]];
}

/* The offset of the first byte that differs from its copy, or SIZE_MAX. */
size_t tac__find_changed_padding(tac__model *model);

#endif
