#include "fmi/variable.h"

#include "base/error.h"
#include "codec/parse.h"
#include "codec/text.h"
#include "type/type.h"

#include <ctype.h>
#include <stdlib.h>

#define KIND_NAME(unused, KIND, Name, T) #Name,

const char *const tac__fmi_kinds[] = {TAC__FMI3_PLAIN_TYPES(KIND_NAME, ~) "String", "Binary",
                                      "Enumeration", "Clock", NULL};
const char *const tac__fmi_causalities[] = {
    "local",       "input", "output", "parameter", "calculatedParameter", "structuralParameter",
    "independent", NULL};
const char *const tac__fmi_variabilities[] = {"constant", "fixed",      "tunable",
                                              "discrete", "continuous", NULL};

/* See tac__type_is_text_bytes(). */
static const tac_type character = {"char", TAC_KIND_INTEGER, .size = 1, .alignment = 1};
static const tac_type string = {"tac_bytes", TAC_KIND_BYTES, .size = sizeof(tac_bytes),
                                .alignment = alignof(tac_bytes), .element = &character};

const tac_type *tac__fmi_element_of(tac__fmi_kind kind) {
#define ELEMENT(unused, KIND, Name, T) \
    case TAC__FMI_##KIND:              \
        return TAC_TYPE(T);
    switch (kind) {
        TAC__FMI3_PLAIN_TYPES(ELEMENT, ~)
    case TAC__FMI_CLOCK:
        return TAC_TYPE(bool);
    case TAC__FMI_STRING:
        return &string;
    default:
        return TAC_TYPE(tac_bytes);
    }
}

const tac_type *tac__fmi_array_of(tac__arena *arena, const tac_type *element, size_t count) {
    tac_type *array = element ? tac__arena_new(arena, tac_type) : NULL;
    if (array)
        *array = (tac_type){.kind = TAC_KIND_ARRAY,
                            .size = count * element->size,
                            .alignment = element->alignment,
                            .count = count,
                            .element = element};
    return array;
}

const tac_type *tac__fmi_innermost(const tac_type *type) {
    while (type->kind == TAC_KIND_ARRAY)
        type = type->element;
    return type;
}

bool tac__fmi_is_input(const tac__fmi_variable *variable) {
    return variable->causality == TAC__FMI_INPUT ||
           (variable->causality == TAC__FMI_PARAMETER && variable->variability == TAC__FMI_TUNABLE);
}

bool tac__fmi_is_settable(const tac__fmi_variable *variable) {
    switch (variable->causality) {
    case TAC__FMI_LOCAL:
    case TAC__FMI_OUTPUT:
        return variable->start_count && variable->variability != TAC__FMI_CONSTANT;
    case TAC__FMI_CALCULATED_PARAMETER:
    case TAC__FMI_INDEPENDENT:
        return false;
    default:
        return true;
    }
}

static tac_status parse_hexadecimal(const char *text, tac_bytes *value, tac_error *error) {
    text = tac__skip_spaces(text);
    size_t size = 0;
    while (isxdigit((unsigned char)text[2 * size]) && isxdigit((unsigned char)text[2 * size + 1]))
        size++;
    if (*tac__skip_spaces(text + 2 * size))
        return tac__error_set(error, TAC_ERR_FORMAT, "\"%.80s\" is not hexadecimal bytes", text);
    uint8_t *bytes = malloc(size + 1);
    if (!bytes)
        return tac__error_no_memory(error);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    tac_status status = tac_bytes_new(value, bytes, size);
    free(bytes);
    return status ? tac__error_no_memory(error) : TAC_OK;
}

static tac_status parse_start(const tac__fmi_variable *variable, const char *text, void *element,
                              tac_error *error) {
    if (variable->kind == TAC__FMI_BINARY)
        return parse_hexadecimal(text, element, error);
    tac_type type = *variable->element;
    if (type.kind == TAC_KIND_ENUM)
        type.kind = TAC_KIND_INTEGER; /* since it is given by number */
    return tac__value_parse(&type, text, element, error);
}

tac_status tac__fmi_store_start(const tac__fmi_variable *variable, size_t count, void *elements,
                                tac_error *error) {
    const tac_type *type = variable->element;
    const char *text = variable->starts;
    for (size_t i = 0; i < TAC__MIN(count, variable->start_count); i++, text += strlen(text) + 1) {
        if (parse_start(variable, text, (char *)elements + i * type->size, error)) {
            tac__error_within(error, "the start value of %.200s", variable->name);
            return error->status;
        }
    }
    for (size_t i = 1; variable->start_count == 1 && i < count; i++)
        tac__value_retain(type, memcpy((char *)elements + i * type->size, elements, type->size));
    return TAC_OK;
}
