/* Reading what people type, in the same way in every locale. */
#ifndef TACTUS_BASE_TEXT_H
#define TACTUS_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

static inline bool tac__is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline int tac__lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline const char *tac__skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

static inline size_t tac__count_digits(const char *text) {
    return strspn(text, "0123456789");
}

/* Steps over a sign, if there is one, and says whether it was a minus. */
static inline bool tac__take_sign(const char **text) {
    char sign = **text;
    *text += sign == '-' || sign == '+';
    return sign == '-';
}

/* Whether `length` characters of `text` spell `word`, in any case. */
static inline bool tac__spells(const char *text, size_t length, const char *word) {
    for (size_t i = 0; i < length; i++)
        if (!word[i] || tac__lower(text[i]) != tac__lower(word[i]))
            return false;
    return !word[length];
}

/* The length of `text` without the spaces at its end. */
static inline size_t tac__trimmed_length(const char *text) {
    size_t length = strlen(text);
    while (length && strchr(" \t\r\n", text[length - 1]))
        length--;
    return length;
}

/* Cuts off the spaces at the end, and returns what follows those at the start. */
static inline char *tac__trim(char *text) {
    text += tac__skip_spaces(text) - text;
    text[tac__trimmed_length(text)] = '\0';
    return text;
}

/* Drops the zeros that end a number with a decimal point, and the point if nothing follows it. */
static inline char *tac__trim_fraction(char *end) {
    while (end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    *end = '\0';
    return end;
}

#endif
