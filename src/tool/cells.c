#include "tool/cells.h"

#include "codec/text.h"

static char *skip_padding(char *text, char separator) {
    return text + strspn(text, separator == '\t' ? " " : " \t");
}

/* Returns what follows the closing quote, or NULL. The contents move back over the opening one. */
static char *unquote(char *cell) {
    char *to = cell;
    for (char *from = cell + 1; *from; from++) {
        if (*from == '"') {
            from++;
            if (*from != '"') {
                *to = '\0';
                return from;
            }
        }
        *to++ = *from;
    }
    return NULL;
}

char *tac__cell_cut(char **line, char separator) {
    char *cell = skip_padding(*line, separator);
    char *end = *cell == '"' ? unquote(cell) : strchrnul(cell, separator);
    if (!end)
        return NULL;
    end = skip_padding(end, separator);
    if (*end && *end != separator)
        return NULL;
    *line = *end ? end + 1 : NULL;
    *end = '\0';
    return tac__trim(cell);
}
