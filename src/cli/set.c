/* --set and --set-file. */
#include "base/text.h"
#include "cli/feature.h"
#include "cli/parameters.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_FILE = 1 << 20 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

typedef struct {
    tac__texts assignments, files;
} set_options;

/* Cuts off the quotes around a value, and a comment after it. NULL if the quotes are amiss. */
static char *bare_value(char *value) {
    if (*value == '"' || *value == '\'') {
        char *end = strchr(value + 1, *value);
        if (!end || !strchr("#", *tac__skip_spaces(end + 1)))
            return NULL;
        *end = '\0';
        return value + 1;
    }
    for (char *at = value; *at; at++)
        if (*at == '#' && (at == value || at[-1] == ' ' || at[-1] == '\t')) {
            *at = '\0';
            break;
        }
    return tac__trim(value);
}

/* Text that was pasted from a page may have no-break spaces. Within quotes they are kept. */
static char *with_plain_spaces(char *line) {
    char *to = line;
    const char *from = line;
    while (*from && *from != '"' && *from != '\'') {
        bool is_no_break = strncmp(from, NO_BREAK_SPACE, 2) == 0;
        *to++ = (char)(is_no_break ? ' ' : *from);
        from += is_no_break ? 2 : 1;
    }
    memmove(to, from, strlen(from) + 1);
    return line;
}

static tac_status read_line(tac__run *run, char *line, tac_error *error) {
    if (!*line || *line == '#')
        return TAC_OK;
    char *equals = strchr(line, '=');
    if (!equals)
        return tac__error_set(error, TAC_ERR_FORMAT, "\"%.80s\" is not name = value", line);
    *equals = '\0';
    char *value = bare_value(tac__trim(equals + 1));
    if (!value)
        return tac__error_set(error, TAC_ERR_FORMAT, "the quotes do not enclose the whole value");
    return tac__parameter_set(run, line, tac__trimmed_length(line), value, error);
}

tac_status tac__parameters_read(tac__run *run, char *text, size_t size, tac_error *error) {
    if (memchr(text, '\0', size))
        return tac__error_set(error, TAC_ERR_FORMAT,
                              "it is UTF-16, or not text at all; save it as UTF-8");
    if (strncmp(text, BYTE_ORDER_MARK, 3) == 0)
        text += 3;
    for (size_t number = 1; *text; number++) {
        char *line = text;
        char *end = line + strcspn(line, "\r\n");
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        tac_error why;
        if (read_line(run, tac__trim(with_plain_spaces(line)), &why))
            return tac__error_set(error, why.status, "line %zu: %s", number, why.message);
    }
    return TAC_OK;
}

static tac_status read_stream(tac__run *run, FILE *file, tac_error *error) {
    char *text = calloc(LARGEST_FILE + 1, 1);
    if (!text)
        return tac__error_set(error, TAC_ERR_MEMORY, "out of memory");
    size_t size = fread(text, 1, LARGEST_FILE + 1, file);
    tac_status status;
    if (ferror(file))
        status = tac__error_set(error, TAC_ERR_IO, "%s", strerror(errno));
    else if (size > LARGEST_FILE)
        status = tac__error_set(error, TAC_ERR_LIMIT, "it is larger than the limit of 1 MiB");
    else
        status = tac__parameters_read(run, text, size, error);
    free(text);
    return status;
}

static tac_status read_file(tac__run *run, const char *path) {
    tac_error why;
    FILE *file = fopen(path, "rb");
    if (!file)
        return tac__error_set(&run->error, TAC_ERR_IO, "%s: %s", path, strerror(errno));
    tac_status status = read_stream(run, file, &why);
    fclose(file);
    return status ? tac__error_set(&run->error, status, "%s: %s", path, why.message) : TAC_OK;
}

static tac_status assign(tac__run *run, const char *assignment) {
    const char *name = tac__skip_spaces(assignment);
    const char *equals = strchr(name, '=');
    if (!equals)
        return tac__error_set(&run->error, TAC_ERR_FORMAT, "--set: \"%.80s\" is not name=value",
                              assignment);
    size_t length = (size_t)(equals - name);
    while (length && name[length - 1] == ' ')
        length--;
    return tac__parameter_set(run, name, length, equals + 1, &run->error);
}

static tac_status set_parameters(tac__run *plan, void *own) {
    const set_options *given = own;
    tac_status status = TAC_OK;
    for (size_t i = 0; !status && i < given->files.count; i++)
        status = read_file(plan, given->files.items[i]);
    for (size_t i = 0; !status && i < given->assignments.count; i++)
        status = assign(plan, given->assignments.items[i]);
    return status;
}

static const tac__option options[] = {
    {"set", "NAME=VALUE", "Set a parameter, over any file", offsetof(set_options, assignments),
     .repeats = true},
    {"set-file", "FILE", "Set parameters from lines of name = value", offsetof(set_options, files),
     .repeats = true, .file = TAC__READS_FILE},
    {0},
};

const tac__feature tac__set_feature = {"Running", options, sizeof(set_options),
                                       .validate = set_parameters};
