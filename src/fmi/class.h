/* The class of a model that is an FMU, with its hooks. */
#ifndef TACTUS_FMI_CLASS_H
#define TACTUS_FMI_CLASS_H

#include "fmi/model.h"

/* A new class for a plan that has been laid out, or NULL on no memory. */
const tac__class *tac__fmu_class_new(struct tac__bench *bench, const tac__fmu_plan *plan);

/* A struct laid out as the model, with the start values; or NULL. */
char *tac__fmu_values_new(const tac__fmu_plan *plan, tac_error *error);

/* Accepts NULL. */
void tac__fmu_values_free(const tac__fmu_plan *plan, char *values);

#endif
