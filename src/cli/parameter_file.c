#include "cli/parameter_file.h"

#include "base/error.h"
#include "cli/parameters.h"
#include "codec/text.h"
#include "os/libc.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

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
