/* Adding models and benches whose types are found at run time. */
#ifndef TACTUS_LIBRARY_ADD_H
#define TACTUS_LIBRARY_ADD_H

#include "library/registry.h"

/* The bench's class for a type, or NULL on no memory. */
tac__class *tac__class_of_offering(tac__bench *bench, tac__offering entry);

/* A model's struct with its defaults, for tac__value_free() with the class's `members`; or NULL. */
void *tac__initial_new(const tac__class *class_);

/* Gives the members of a program's struct their defaults. */
void tac__settings_reset(const tac__settings *settings, void *self);

/* The same for all of it, which starts as zeros. */
void tac__program_reset(const tac__program_spec *spec, void *self);

#endif
