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

/* Refuses a model in which anything that is not saved has changed since building ended. The caller
 * adds its path to the message. */
tac_status tac__check_unsaved(tac__model *model, tac_error *error);

#endif
