/* The variables of a bench that is an FMU, and their way to and from its own types. */
#ifndef TACTUS_FMI_EXPORT_INTERFACE_H
#define TACTUS_FMI_EXPORT_INTERFACE_H

#include "base/buffer.h"
#include "codec/leaves.h"
#include "fmi/variable.h"

#include <tactus/library.h>

/* A variable, whose reference is its index. It is a scalar within a value, or an array of them. */
typedef struct tac__fmu_signal {
    tac__fmi_variable variable;
    tac__leaf leaf; /* where that is */
    size_t count;   /* of elements */
} tac__fmu_signal;

/* A parameter, or one direction of an endpoint. */
typedef struct tac__fmu_channel {
    tac__fmi_causality causality;
    const char *name;
    const tac_type *type;
    tac__port *port;   /* NULL for a parameter */
    size_t first, end; /* its signals; an endpoint's counter of messages is at `end` */
} tac__fmu_channel;

/* It refers to the simulation that it was listed from. All zeros is an empty one. */
typedef struct tac__fmu_interface {
    TAC__VECTOR(tac__fmu_signal) signals;
    TAC__VECTOR(tac__fmu_channel) channels;
    tac_type values; /* a struct with a field for each signal */
    char *starts;    /* such a struct */
    size_t seed;     /* which signal that is */
    tac_text token;  /* differs if the variables do */
    tac__arena arena;
} tac__fmu_interface;

enum { TAC__FMU_TIME }; /* the first signal */

/* Lists the parameters of `bench`, and the endpoints of the simulation that it has built. */
tac_status tac__fmu_interface_list(tac__fmu_interface *self, const tac__export *bench,
                                   const tac_sim *sim, tac_error *error);

void tac__fmu_interface_free(tac__fmu_interface *self);

/* Where a signal is among `values`. */
static inline void *tac__fmu_cell(const tac__fmu_interface *self, const char *values,
                                  size_t signal) {
    return (char *)values + self->values.fields[signal].offset;
}

/* In convert.c. */

/* Gives a channel's signals the parts of its value. Those that are absent keep what they have. */
tac_status tac__fmu_flatten(const tac__fmu_interface *self, const tac__fmu_channel *channel,
                            const void *value, char *values);

/* The other way, into a value of zeros. */
tac_status tac__fmu_compose(const tac__fmu_interface *self, const tac__fmu_channel *channel,
                            const char *values, void *value, tac_error *error);

#endif
