/* Finding ports and members by paths that people type. A failure says what there is instead. */
#ifndef TACTUS_INSPECT_LOOKUP_H
#define TACTUS_INSPECT_LOOKUP_H

#include "model/class.h"

#include <tactus/inspect.h>

/* The port that the one at `path` stands for. */
tac_status tac__port_lookup(const tac_sim *sim, const char *path, tac__port **port,
                            tac_error *error);

/* A part of a described value. */
typedef struct tac__subvalue {
    const tac_type *type;
    size_t offset;
} tac__subvalue;

/* The part at a path such as "cells[2].volts", through structs and arrays. `type` is NULL for a
 * struct with no members. `noun` is what to call those, such as "parameter". */
tac_status tac__subvalue_lookup(const tac_type *type, const char *path, const char *noun,
                                tac__subvalue *part, tac_error *error);

typedef struct tac__member {
    tac__model *model;
    const tac_type *type;
    void *place;
} tac__member;

/* A part of a model's described members or of an observable's value, such as
 * "sat.battery.cells[2].volts". The path of a model alone gives all of those members. */
tac_status tac__member_lookup(const tac_sim *sim, const char *path, tac__member *member,
                              tac_error *error);

#endif
