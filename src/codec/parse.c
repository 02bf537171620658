#include "codec/parse.h"

#include "base/error.h"
#include "base/memory.h"
#include "codec/decimal.h"
#include "codec/distribution_text.h"
#include "codec/text.h"
#include "codec/value.h"
#include "os/libc.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <tactus/time_text.h>

static tac_status refuse(tac_error *error, const char *text, const char *expected) {
    return tac__error_set(error, TAC_ERR_FORMAT, "\"%.80s\" is not %s", text, expected);
}

static tac_status parse_bool(const char *text, bool *value, tac_error *error) {
    static const struct {
        const char *word;
        bool meaning;
    } words[] = {{"true", true},   {"yes", true}, {"on", true},   {"1", true},
                 {"false", false}, {"no", false}, {"off", false}, {"0", false}};
    for (size_t i = 0; i < TAC__LENGTH(words); i++)
        if (tac__is_word(text, words[i].word)) {
            *value = words[i].meaning;
            return TAC_OK;
        }
    return refuse(error, text, "true or false");
}

static tac_status take_magnitude(const char **text, uint64_t *magnitude) {
    if (tac__spells(*text, 2, "0x")) {
        char *end;
        errno = 0;
        *magnitude = strtoull(*text, &end, 16);
        *text = end;
        return errno == ERANGE ? TAC_ERR_RANGE : TAC_OK;
    }
    tac__decimal number;
    if (!tac__decimal_take(text, &number) || !tac__decimal_is_whole(&number))
        return TAC_ERR_FORMAT;
    tac__uint128 scaled;
    if (!tac__decimal_scale(&number, 1, 0, &scaled) || scaled > UINT64_MAX)
        return TAC_ERR_RANGE;
    *magnitude = (uint64_t)scaled;
    return TAC_OK;
}

static tac_status parse_integer(const tac_type *type, const char *text, void *value,
                                tac_error *error) {
    const char *rest = tac__skip_spaces(text);
    bool negative = tac__take_sign(&rest);
    uint64_t magnitude;
    tac_status status = take_magnitude(&rest, &magnitude);
    if (status == TAC_ERR_FORMAT || *tac__skip_spaces(rest))
        return refuse(error, text, "an integer");
    if (status != TAC_OK || !tac__integer_store_checked(type, value, negative, magnitude))
        return tac__integer_refuse(type, error);
    return TAC_OK;
}

static tac_status parse_float(const tac_type *type, const char *text, void *value,
                              tac_error *error) {
    bool is_single = type->size == sizeof(float);
    char *end;
    errno = 0;
    double number = tac__strtod(text, &end, is_single);
    bool is_out_of_range = errno == ERANGE && (isinf(number) || number == 0);
    if (end == text && errno == ENOMEM)
        return tac__error_no_memory(error);
    if (end == text || *tac__skip_spaces(end))
        return refuse(error, text, "a number, such as 2.5 or 1e-3");
    if (is_out_of_range)
        return tac__error_set(error, TAC_ERR_RANGE, "\"%.80s\" does not fit in a %s", text,
                              type->name);
    if (is_single)
        *(float *)value = (float)number;
    else
        *(double *)value = number;
    return TAC_OK;
}

/* Case is ignored unless that makes the name ambiguous. */
static const tac_field *find_enumerator(const tac_type *type, const char *text) {
    const tac_field *found = NULL;
    size_t matches = 0;
    for (const tac_field *field = type->fields; field < type->fields + type->count; field++) {
        if (!tac__is_word(text, field->name))
            continue;
        bool has_same_case = strstr(text, field->name) != NULL;
        if (has_same_case)
            return field;
        found = field;
        matches++;
    }
    return matches == 1 ? found : NULL;
}

static tac_status parse_enum(const tac_type *type, const char *text, void *value,
                             tac_error *error) {
    const tac_field *enumerator = find_enumerator(type, text);
    if (!enumerator)
        return tac__enum_refuse(type, text, error);
    tac__integer_store(type, value, enumerator->value);
    return TAC_OK;
}

static tac_status parse_string(const tac_type *type, const char *text, char *value,
                               tac_error *error) {
    if (strlen(text) >= type->size)
        return tac__error_set(error, TAC_ERR_RANGE, "\"%.80s\" is longer than %zu bytes", text,
                              type->size - 1);
    strncpy(value, text, type->size);
    return TAC_OK;
}

static tac_status parse_bytes(const char *text, tac_bytes *value, tac_error *error) {
    tac_bytes made;
    if (tac_bytes_new(&made, text, strlen(text)) != TAC_OK)
        return tac__error_no_memory(error);
    tac_bytes_release(value);
    *value = made;
    return TAC_OK;
}

static tac_status parse_optional(const tac_type *type, const char *text, void *value,
                                 tac_error *error) {
    const tac_field *flag = &type->fields[0];
    const tac_field *inner = &type->fields[1];
    char *parsed = calloc(1, type->size);
    if (!parsed)
        return tac__error_no_memory(error);
    tac_status status = TAC_OK;
    if (!tac__is_word(text, "none")) {
        tac__integer_store(flag->type, parsed + flag->offset, true);
        status = tac__value_parse(inner->type, text, parsed + inner->offset, error);
    }
    if (status == TAC_OK)
        tac__value_move(type, value, parsed);
    free(parsed);
    return status;
}

tac_status tac__value_parse(const tac_type *type, const char *text, void *value, tac_error *error) {
    if (type == TAC_TYPE(tac_distribution))
        return tac__distribution_parse(text, value, error);
    switch (type ? type->kind : TAC_KIND_PLAIN) {
    case TAC_KIND_BOOL:
        return parse_bool(text, value, error);
    case TAC_KIND_INTEGER:
        return parse_integer(type, text, value, error);
    case TAC_KIND_FLOAT:
        return parse_float(type, text, value, error);
    case TAC_KIND_ENUM:
        return parse_enum(type, text, value, error);
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        return tac_time_parse(text, value, error);
    case TAC_KIND_STRING:
        return parse_string(type, text, value, error);
    case TAC_KIND_BYTES:
        return parse_bytes(text, value, error);
    case TAC_KIND_OPTIONAL:
        return parse_optional(type, text, value, error);
    default:
        return tac__error_set(error, TAC_ERR_TYPE,
                              "only a number, bool, enum, time or string can be given as text");
    }
}
