/* The bytes of a model's struct that a checkpoint does not save: its fixed members and parameters,
 * and the gaps, where a small member that is listed nowhere can pass for padding.
 *
 * When building ends, each model gets a digest of them, after its struct. A checkpoint refuses a
 * model in which they have changed since, because a restore would not bring that change back.
 */
#ifndef TACTUS_ARCHIVE_UNSAVED_H
#define TACTUS_ARCHIVE_UNSAVED_H

#include "model/class.h"

/* The bytes that a member with ports takes in its model. */
tac__extent tac__extent_of_ports(const tac__port_info *info);

/* Where the first gap is that is too wide for padding, and so has a member; or SIZE_MAX. */
size_t tac__find_wide_gap(const tac__class *class_);

/* The first of a model's unsaved extents that has changed, or NULL. A gap has no name. */
const tac__extent *tac__find_changed(tac__model *model);

#endif
