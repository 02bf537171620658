#include "cli/parameters.h"

#include "base/error.h"
#include "base/memory.h"
#include "cli/feature.h"
#include "codec/parse.h"
#include "codec/suggest.h"
#include "codec/text.h"
#include "type/type.h"

#include <stdio.h>

/* Case does not count, and a hyphen or a space stands for an underscore. */
static bool matches_loosely(const char *typed, size_t length, const char *name) {
    for (size_t i = 0; i < length; i++) {
        int plain = typed[i] == '-' || typed[i] == ' ' ? '_' : tac__lower(typed[i]);
        if (!name[i] || plain != tac__lower(name[i]))
            return false;
    }
    return !name[length];
}

const tac_field *tac__parameter_find(const tac__command *command, const char *name, size_t length) {
    const tac__settings *parameters = &command->spec.parameters;
    const tac_field *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < tac__settings_count(parameters); i++) {
        const tac_field *field = &parameters->type->fields[i];
        if (!matches_loosely(name, length, field->name))
            continue;
        if (strncmp(name, field->name, length) == 0)
            return field;
        found = field;
        matches++;
    }
    return matches == 1 ? found : NULL;
}

static const char *find_standard_option(const char *name, size_t length) {
    for (size_t i = 0; i < tac__feature_count; i++)
        for (const tac__option *option = tac__features[i]->options; option->name; option++)
            if (tac__spells(name, length, option->name))
                return option->name;
    return NULL;
}

static tac_status refuse_name(const tac__settings *parameters, const char *name, size_t length,
                              tac_error *error) {
    const char *option = find_standard_option(name, length);
    if (option)
        return tac__error_set(error, TAC_ERR_NAME, "%s is not a parameter, but an option: --%s",
                              option, option);
    tac__suggestion nearest = tac__suggestion_for(name, length);
    for (size_t i = 0; i < tac__settings_count(parameters); i++)
        tac__suggestion_offer(&nearest, parameters->type->fields[i].name);
    int shown = (int)TAC__MIN(length, 80);
    if (nearest.name)
        return tac__error_set(error, TAC_ERR_NAME, "unknown parameter \"%.*s\"; did you mean %s?",
                              shown, name, nearest.name);
    return tac__error_set(error, TAC_ERR_NAME, "unknown parameter \"%.*s\"; %s", shown, name,
                          parameters->type ? "--help lists them" : "this program has none");
}

tac_status tac__parameter_set(tac__run *run, const char *name, size_t length, const char *value,
                              tac_error *error) {
    const tac_field *field = tac__parameter_find(run->command, name, length);
    if (!field && memchr(name, '.', length)) {
        tac__assignments_add(&run->assignments, name, length, value);
        return run->assignments.status ? tac__error_no_memory(error) : TAC_OK;
    }
    if (!field)
        return refuse_name(&run->command->spec.parameters, name, length, error);
    tac_error why;
    if (tac_parse_value(field->type, value, (char *)run->self + field->offset, &why))
        return tac__error_set(error, why.status, "%s: %s", field->name, why.message);
    run->given_parameters |= UINT64_C(1) << (field - run->command->spec.parameters.type->fields);
    return TAC_OK;
}
