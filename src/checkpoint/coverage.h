/* Whether descriptions and hooks cover all that a bench can hold. */
#ifndef TACTUS_CHECKPOINT_COVERAGE_H
#define TACTUS_CHECKPOINT_COVERAGE_H

#include "model/bench.h"

/* TAC_ERR_TYPE if not, with the first model or port at fault named in `error`. */
tac_status tac__check_coverage(const tac__bench *bench, tac_error *error);

/* Likewise for what models hold, leaving out the events that are pending for them. */
tac_status tac__check_state_coverage(const tac__bench *bench, tac_error *error);

/* Likewise for one description. It finds what the compiler let pass for padding. */
tac_status tac__check_type_coverage(const tac_type *type, tac_error *error);

/* The bytes that a member with ports takes in its model. */
static inline tac__extent tac__extent_of_ports(const tac__port_info *info) {
    if (info->count == 0)
        return (tac__extent){info->offset, sizeof(void *), alignof(void *)};
    size_t of_value = info->kind == TAC_PORT_OBSERVABLE ? info->value.alignment : 1;
    return (tac__extent){info->offset, info->count * info->stride,
                         TAC__MAX(alignof(tac__port), of_value)};
}

#endif
