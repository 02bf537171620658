/* The variables of an FMU, whether we read its description or write it. */
#ifndef TACTUS_FMI_VARIABLE_H
#define TACTUS_FMI_VARIABLE_H

#include "base/arena.h"
#include "fmi/standard.h"

#include <tactus/type.h>

#define TAC__FMI_KIND(unused, KIND, Name, T) TAC__FMI_##KIND,

typedef enum tac__fmi_kind {
    TAC__FMI3_PLAIN_TYPES(TAC__FMI_KIND, ~) TAC__FMI_STRING,
    TAC__FMI_BINARY,
    TAC__FMI_ENUMERATION,
    TAC__FMI_CLOCK,
    TAC__FMI_KIND_COUNT
} tac__fmi_kind;

typedef enum tac__fmi_causality {
    TAC__FMI_LOCAL,
    TAC__FMI_INPUT,
    TAC__FMI_OUTPUT,
    TAC__FMI_PARAMETER,
    TAC__FMI_CALCULATED_PARAMETER,
    TAC__FMI_STRUCTURAL_PARAMETER,
    TAC__FMI_INDEPENDENT,
} tac__fmi_causality;

typedef enum tac__fmi_variability {
    TAC__FMI_CONSTANT,
    TAC__FMI_FIXED,
    TAC__FMI_TUNABLE,
    TAC__FMI_DISCRETE,
    TAC__FMI_CONTINUOUS,
} tac__fmi_variability;

/* The standard's words for those three. Each list ends with NULL. */
extern const char *const tac__fmi_kinds[], *const tac__fmi_causalities[],
                                               *const tac__fmi_variabilities[];

enum { TAC__FMI_RANK_MAX = 16 };

typedef struct tac__fmi_dimension {
    uint64_t size; /* or until `source` is found, its value reference */
    bool has_source;
    const struct tac__fmi_variable *source; /* whose value is the size */
} tac__fmi_dimension;

typedef struct tac__fmi_variable {
    const char *name, *help, *unit; /* the last two may be NULL */
    uint32_t reference;
    tac__fmi_kind kind;
    tac__fmi_causality causality;
    tac__fmi_variability variability;
    const tac_type *element; /* how we hold one value; a string is a tac_bytes */
    tac__fmi_dimension *dimensions;
    size_t rank;
    const char *starts; /* the text of each start value, with a zero after it */
    size_t start_count;
} tac__fmi_variable;

/* How we hold a value of any kind but an enumeration. */
const tac_type *tac__fmi_element_of(tac__fmi_kind kind);

/* An array of `count` elements, or NULL if `element` is or on no memory. */
const tac_type *tac__fmi_array_of(tac__arena *arena, const tac_type *element, size_t count);

/* What an array of any rank is made of; or the type itself. */
const tac_type *tac__fmi_innermost(const tac_type *type);

/* Whether it may be given a start value, and whether a new value later. */
bool tac__fmi_is_settable(const tac__fmi_variable *variable);
bool tac__fmi_is_input(const tac__fmi_variable *variable);

/* Stores the start value in `count` elements, which are zeros. A single value is for all. */
tac_status tac__fmi_store_start(const tac__fmi_variable *variable, size_t count, void *elements,
                                tac_error *error);

#endif
