/* Reading what people type, in the same way in every locale. */
#ifndef TACTUS_CODEC_TEXT_H
#define TACTUS_CODEC_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* All that strtod() skips, so that it finds no word behind a space that is unknown here. */
#define TAC__SPACES " \t\r\n\f\v"

static inline bool tac__is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool tac__is_control(char c) {
    return (unsigned char)c < ' ' || c == '\x7F';
}

static inline int tac__lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline const char *tac__skip_spaces(const char *text) {
    return text + strspn(text, TAC__SPACES);
}

static inline size_t tac__count_digits(const char *text) {
    return strspn(text, "0123456789");
}

/* Steps over a sign, if there is one, and says whether it was a minus. */
static inline bool tac__take_sign(const char **text) {
    char sign = **text;
    if (sign == '-' || sign == '+')
        ++*text;
    return sign == '-';
}

/* Whether `length` characters of `text` spell `word`, in any case. */
static inline bool tac__spells(const char *text, size_t length, const char *word) {
    for (size_t i = 0; i < length; i++)
        if (!word[i] || tac__lower(text[i]) != tac__lower(word[i]))
            return false;
    return !word[length];
}

/* How many of `length` characters are left without the spaces at their end. */
static inline size_t tac__without_end_spaces(const char *text, size_t length) {
    while (length && strchr(TAC__SPACES, text[length - 1]))
        length--;
    return length;
}

static inline size_t tac__trimmed_length(const char *text) {
    return tac__without_end_spaces(text, strlen(text));
}

/* Whether all of `text`, but for spaces around it, spells `word` in any case. */
static inline bool tac__is_word(const char *text, const char *word) {
    text = tac__skip_spaces(text);
    return tac__spells(text, tac__trimmed_length(text), word);
}

/* Cuts off the spaces at the end, and returns what follows those at the start. */
static inline char *tac__trim(char *text) {
    text += strspn(text, TAC__SPACES);
    text[tac__trimmed_length(text)] = '\0';
    return text;
}

#endif
