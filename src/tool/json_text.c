#include "tool/json_text.h"

#include "codec/text.h"

#include <math.h>

enum { DEEPEST = 256 };

/* Stepping over. Each of these returns what follows its part, or NULL. */

static const char *skip_digits(const char *at) {
    if (!tac__is_digit(*at))
        return NULL;
    while (tac__is_digit(*at))
        at++;
    return at;
}

static const char *skip_number(const char *at) {
    at = skip_digits(*at == '-' ? at + 1 : at);
    if (at && *at == '.')
        at = skip_digits(at + 1);
    if (at && *at == 'e')
        at = skip_digits(at[1] == '-' || at[1] == '+' ? at + 2 : at + 1);
    return at;
}

static const char *skip_escape(const char *at) {
    if (at[1] == 'u')
        return strspn(at + 2, "0123456789abcdef") >= 4 ? at + 6 : NULL;
    return at[1] && strchr("\"\\nrt", at[1]) ? at + 2 : NULL;
}

static const char *skip_string(const char *at) {
    for (at++; at && *at != '"';) {
        if (!*at)
            return NULL;
        at = *at == '\\' ? skip_escape(at) : at + 1;
    }
    return at ? at + 1 : NULL;
}

static const char *skip_word(const char *at, const char *word) {
    return strncmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

static const char *skip_key(const char *at) {
    at = *at == '"' ? skip_string(at) : NULL;
    return at && *at == ':' ? at + 1 : NULL;
}

static const char *skip_value(const char *at, int depth);

static const char *skip_items(const char *at, char closing, int depth) {
    if (depth == DEEPEST)
        return NULL;
    if (at[1] == closing)
        return at + 2;
    do {
        at = closing == '}' ? skip_key(at + 1) : at + 1;
        at = at ? skip_value(at, depth + 1) : NULL;
    } while (at && *at == ',');
    return at && *at == closing ? at + 1 : NULL;
}

static const char *skip_value(const char *at, int depth) {
    switch (*at) {
    case '"':
        return skip_string(at);
    case '[':
        return skip_items(at, ']', depth);
    case '{':
        return skip_items(at, '}', depth);
    case 't':
        return skip_word(at, "true");
    case 'f':
        return skip_word(at, "false");
    case 'n':
        return skip_word(at, "null");
    default:
        return skip_number(at);
    }
}

const char *tac__json_skip(const char *text) {
    return skip_value(text, 1); /* as in a line of JSON Lines */
}

/* Parsing. */

bool tac__json_parse(tac__lines *lines, const char *what, const char *text, json_object **json) {
    *json = NULL;
    json_tokener *tokener = json_tokener_new_ex(DEEPEST + 1); /* a number is a level too */
    if (!tokener)
        return tac__lines_fail(lines, "out of memory");
    size_t length = strlen(text);
    *json = json_tokener_parse_ex(tokener, text, (int)length + 1);
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (end > length) /* json-c takes the terminator as part of a comment, and may claim success */
        fault = json_tokener_error_parse_eof;
    if (fault == json_tokener_success && !*tac__skip_spaces(text + end))
        return true;
    if (fault == json_tokener_error_depth)
        return tac__lines_fail(lines, "%s is nested over %d deep", what, DEEPEST);
    return tac__lines_fail(lines, "%s, '%.40s', is not JSON: %s", what, text,
                           fault ? json_tokener_error_desc(fault) : "more follows its end");
}

/* Comparing. */

static bool is_number(const json_object *json) {
    return json_object_is_type(json, json_type_int) || json_object_is_type(json, json_type_double);
}

/* A program that saves a trace again may write 3.0 for 3. The sign of a zero does count. */
static bool numbers_agree(json_object *a, json_object *b) {
    if (json_object_is_type(a, json_type_int) && json_object_is_type(b, json_type_int))
        return json_object_equal(a, b);
    double x = json_object_get_double(a);
    double y = json_object_get_double(b);
    return (x == y && !signbit(x) == !signbit(y)) || (isnan(x) && isnan(y));
}

static bool arrays_agree(json_object *a, json_object *b) {
    size_t length = json_object_array_length(a);
    bool agree = length == json_object_array_length(b);
    for (size_t i = 0; agree && i < length; i++)
        agree = tac__json_agree(json_object_array_get_idx(a, i), json_object_array_get_idx(b, i));
    return agree;
}

static bool objects_agree(json_object *a, json_object *b) {
    json_object_iter member;
    json_object *other;
    json_object_object_foreachC(a, member) {
        if (!json_object_object_get_ex(b, member.key, &other) ||
            !tac__json_agree(member.val, other))
            return false;
    }
    return json_object_object_length(a) == json_object_object_length(b);
}

bool tac__json_agree(json_object *a, json_object *b) {
    if (is_number(a) && is_number(b))
        return numbers_agree(a, b);
    if (json_object_get_type(a) != json_object_get_type(b))
        return false;
    if (json_object_is_type(a, json_type_array))
        return arrays_agree(a, b);
    return json_object_is_type(a, json_type_object) ? objects_agree(a, b) : json_object_equal(a, b);
}
