#include "cli/parameters.h"

#include "base/error.h"
#include "base/memory.h"
#include "cli/feature.h"
#include "codec/parse.h"
#include "codec/suggest.h"
#include "codec/text.h"
#include "codec/utf8.h"
#include "os/libc.h"
#include "type/type.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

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

/* A file of parameters: lines of `name = value`, as people save them. */

enum { LARGEST_FILE = 1 << 20 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

/* What the quotes enclose. NULL if they are not closed, or if more than a comment follows. */
static char *without_quotes(char *value) {
    char *closing = strchr(value + 1, *value);
    if (!closing)
        return NULL;
    char next = *tac__skip_spaces(closing + 1);
    if (next != '\0' && next != '#')
        return NULL;
    *closing = '\0';
    return value + 1;
}

/* A `#` within a word does not start a comment. */
static char *without_comment(char *value) {
    char *mark = strchr(value, '#');
    while (mark && mark != value && !strchr(TAC__SPACES, mark[-1]))
        mark = strchr(mark + 1, '#');
    if (mark)
        *mark = '\0';
    return tac__trim(value);
}

/* Text that was pasted from a page may have no-break spaces. Within quotes they are kept. */
static char *with_plain_spaces(char *line) {
    char *to = line;
    const char *from = line;
    while (*from && !is_quote(*from)) {
        if (starts_with(from, NO_BREAK_SPACE)) {
            *to++ = ' ';
            from += strlen(NO_BREAK_SPACE);
        } else {
            *to++ = *from++;
        }
    }
    memmove(to, from, strlen(from) + 1);
    return line;
}

static tac_status parse_line(tac__run *run, char *line, tac_error *error) {
    line = tac__trim(with_plain_spaces(line));
    if (!*line || *line == '#')
        return TAC_OK;
    char *equals = strchr(line, '=');
    if (!equals)
        return tac__error_set(error, TAC_ERR_FORMAT, "\"%.80s\" is not name = value", line);
    *equals = '\0';
    char *value = tac__trim(equals + 1);
    value = is_quote(*value) ? without_quotes(value) : without_comment(value);
    if (!value)
        return tac__error_set(error, TAC_ERR_FORMAT, "the quotes do not enclose the whole value");
    if (!tac__utf8_is_valid(value, strlen(value)))
        return tac__error_set(error, TAC_ERR_FORMAT,
                              "its value is not UTF-8; save the file as that");
    return tac__parameter_set(run, line, tac__trimmed_length(line), value, error);
}

/* Ends `text` at its first LF, CR or CRLF, and returns what follows. */
static char *cut_line(char *text) {
    char *end = text + strcspn(text, "\r\n");
    if (!*end)
        return end;
    char *next = starts_with(end, "\r\n") ? end + 2 : end + 1;
    *end = '\0';
    return next;
}

tac_status tac__parameter_file_parse(tac__run *run, char *text, size_t size, tac_error *error) {
    if (memchr(text, '\0', size))
        return tac__error_set(error, TAC_ERR_FORMAT,
                              "it is UTF-16, or not text at all; save it as UTF-8");
    if (starts_with(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    for (size_t number = 1; *text; number++) {
        char *next = cut_line(text);
        if (parse_line(run, text, error)) {
            tac__error_within(error, "line %zu", number);
            return error->status;
        }
        text = next;
    }
    return TAC_OK;
}

static tac_status read_stream(tac__run *run, FILE *file, tac_error *error) {
    char *text = calloc(LARGEST_FILE + 1, 1);
    if (!text)
        return tac__error_no_memory(error);
    size_t size = fread(text, 1, LARGEST_FILE + 1, file);
    tac_status status;
    if (ferror(file))
        status = tac__error_set(error, TAC_ERR_IO, "%s", strerror(errno));
    else if (size > LARGEST_FILE)
        status = tac__error_set(error, TAC_ERR_LIMIT, "it is larger than the limit of 1 MiB");
    else
        status = tac__parameter_file_parse(run, text, size, error);
    free(text);
    return status;
}

tac_status tac__parameter_file_read(tac__run *run, const char *path, tac_error *error) {
    FILE *file = tac__fopen(path, false);
    if (!file)
        return tac__error_set(error, TAC_ERR_IO, "%s: %s", path, strerror(errno));
    tac_status status = read_stream(run, file, error);
    fclose(file);
    if (status)
        tac__error_within(error, "%s", path);
    return status;
}
