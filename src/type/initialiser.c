#include "type/initialiser.h"

#include "type/type.h"

#include <ctype.h>

static const char *closing_quote(const char *opening) {
    const char *at = opening + 1;
    while (*at && *at != *opening)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at : opening;
}

/* What follows the next comma that is in no brackets or quotes, or NULL. */
static const char *next_item(const char *item) {
    int depth = 0;
    for (const char *at = item; *at; at++) {
        bool separates_digits = at > item && isxdigit((unsigned char)at[-1]); /* 1'000, in C++ */
        if (*at == '"' || (*at == '\'' && !separates_digits))
            at = closing_quote(at);
        else if (strchr("([{", *at))
            depth++;
        else if (strchr(")]}", *at))
            depth--;
        else if (*at == ',' && depth == 0)
            return at + 1;
    }
    return NULL;
}

static const char *past_spaces(const char *text) {
    return text + strspn(text, " ");
}

/* The field that a designator such as `.gains` starts with, which is then skipped; or NULL. */
static const tac_field *designated_field(const tac_type *type, const char **designator) {
    if (**designator != '.' || (type->kind != TAC_KIND_STRUCT && type->kind != TAC_KIND_OPTIONAL))
        return NULL;
    const char *name = past_spaces(*designator + 1);
    size_t length = strcspn(name, " .[={");
    for (const tac_field *field = type->fields; field < type->fields + type->count; field++) {
        if (strncmp(field->name, name, length) == 0 && field->name[length] == '\0') {
            *designator = past_spaces(name + length);
            return field;
        }
    }
    return NULL;
}

void tac__initialiser_mark(const char *text, const tac_type *type, bool *is_named) {
    memset(is_named, false, type->size);
    for (const char *item = text; item; item = next_item(item)) {
        const char *designator = past_spaces(item);
        const tac_type *part = type;
        size_t offset = 0;
        for (const tac_field *field; (field = designated_field(part, &designator));
             part = field->type)
            offset += field->offset;
        if (part != type)
            memset(is_named + offset, true, part->size);
    }
}

bool tac__initialiser_has_bare_value(const char *text) {
    for (const char *item = text; item; item = next_item(item))
        if (*past_spaces(item) && *past_spaces(item) != '.')
            return true;
    return false;
}

/* Whether the value in `= 1.5, ...` is a floating number, and nothing more. */
static bool is_floating(const char *assignment) {
    const char *value = assignment + strspn(assignment, "= -(");
    size_t length = strspn(value, "0123456789.eE+-fF");
    char next = value[length + strspn(value + length, ") ")];
    const char *exponent = value + strspn(value, "0123456789");
    bool has_fraction = *exponent == '.' ||
                        (length && tolower((unsigned char)*exponent) == 'e' && exponent[1] == '-');
    return has_fraction && (next == ',' || next == '}' || next == '\0');
}

const tac_field *tac__initialiser_floating_time(const char *text, const tac_type *type) {
    for (const char *item = text; item; item = next_item(item)) {
        const char *rest = past_spaces(item);
        const tac_field *field = designated_field(type, &rest);
        if (field && tac__type_is_time(field->type) && is_floating(rest))
            return field;
    }
    return NULL;
}

bool tac__initialiser_gives_floating(const char *text, const char *designator) {
    const char *found = strstr(text, designator);
    return found && is_floating(found + strlen(designator));
}
