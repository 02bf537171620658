/* What an FMU's modelDescription.xml says, in FMI 2 or 3. The text is not trusted. */
#ifndef TACTUS_FMI_DESCRIPTION_H
#define TACTUS_FMI_DESCRIPTION_H

#include "fmi/variable.h"

typedef struct tac__fmi_description {
    int version; /* 2 or 3 */
    const char *name, *token;
    const char *help, *tool; /* may be NULL */
    bool has_model_exchange, has_scheduled_execution;

    const char *identifier; /* names the code for co-simulation; NULL if there is none */
    bool has_variable_step, has_event_mode, may_return_early, can_serialise;
    double step, tolerance; /* that it suggests, or zero */

    TAC__VECTOR(tac__fmi_variable) variables;
    tac__arena arena;
} tac__fmi_description;

/* `description` is all zeros, and is to be freed after a failure too. */
tac_status tac__fmi_description_read(tac__fmi_description *description, const char *text,
                                     size_t size, tac_error *error);

void tac__fmi_description_free(tac__fmi_description *description);

/* Refuses an FMU that cannot be a model, whatever its platform, and says what it has. */
tac_status tac__fmi_require_importable(const tac__fmi_description *description, tac_error *error);

#endif
