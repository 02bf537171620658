#include "study/sweep.h"

#include "base/error.h"
#include "codec/decimal.h"
#include "codec/parse.h"
#include "codec/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <tactus/study.h>

typedef struct {
    tac__arena *arena;
    TAC__VECTOR(const char *) values;
    tac_error *error;
} listing;

static char *copy_of(tac__arena *arena, const char *text) {
    char *copy = tac__arena_take(arena, strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static tac_status add_value(listing *self, const char *value) {
    const char *kept = copy_of(self->arena, value);
    bool fits = kept && tac__vector_push(NULL, &self->values, kept);
    return fits ? TAC_OK : tac__error_no_memory(self->error);
}

/* Ranges. Their numbers are whole counts of the last decimal place, so that 0.1 adds up exactly. */

enum { FIRST, LAST, STEP, PARTS, MOST_PLACES = 18 };

typedef struct {
    int64_t parts[PARTS];
    int places;
    bool is_of_times;
} range;

/* A leading zero is the mark of a time of day, as in 08:30. */
static bool take_number(const char *text, bool *is_negative, tac__decimal *number) {
    text = tac__skip_spaces(text);
    *is_negative = tac__take_sign(&text);
    if (text[0] == '0' && tac__is_digit(text[1]))
        return false;
    return tac__decimal_take(&text, number) && !*tac__skip_spaces(text);
}

static bool read_numbers(char *const texts[PARTS], range *read) {
    tac__decimal numbers[PARTS];
    bool is_negative[PARTS];
    for (size_t i = 0; i < PARTS; i++) {
        if (!take_number(texts[i] ? texts[i] : "1", &is_negative[i], &numbers[i]))
            return false;
        ptrdiff_t places = TAC__MIN(numbers[i].fraction - numbers[i].exponent, MOST_PLACES + 1);
        read->places = (int)TAC__MAX(read->places, places);
    }
    for (size_t i = 0; i < PARTS; i++) {
        tac__uint128 scaled;
        if (!tac__decimal_scale(&numbers[i], 1, read->places, &scaled) || scaled > INT64_MAX)
            read->places = MOST_PLACES + 1;
        else
            read->parts[i] = is_negative[i] ? -(int64_t)scaled : (int64_t)scaled;
    }
    return true;
}

static bool read_times(char *const texts[PARTS], range *read) {
    *read = (range){.is_of_times = true};
    for (size_t i = 0; i < PARTS; i++)
        if (texts[i] && tac_time_parse(texts[i], &read->parts[i], NULL))
            return false;
    return true;
}

/* Anything else with a colon in it, such as an address, is a plain value. */
static bool is_range(const char *value, range *read) {
    char copy[200];
    if (!strchr(value, ':') || strlen(value) >= sizeof copy)
        return false;
    char *rest = memcpy(copy, value, strlen(value) + 1);
    char *texts[PARTS];
    for (size_t i = 0; i < PARTS; i++)
        texts[i] = strsep(&rest, ":");
    return !rest && (read_numbers(texts, read) || read_times(texts, read));
}

static tac_text text_in_range(const range *within, int64_t value) {
    if (within->is_of_times)
        return tac_time_text(value);
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    int places = within->places;
    for (; places > 0 && magnitude % 10 == 0; places--)
        magnitude /= 10;
    char digits[24];
    int length =
        snprintf(digits, sizeof digits, "%0*" PRIu64, TAC__MIN(places, MOST_PLACES) + 1, magnitude);
    tac_text text;
    snprintf(text.text, sizeof text.text, "%s%.*s%s%s", value < 0 ? "-" : "", length - places,
             digits, places ? "." : "", digits + length - places);
    return text;
}

static const char *objection_to(const range *given) {
    const int64_t *parts = given->parts;
    if (given->places > MOST_PLACES)
        return "has too many digits";
    if (parts[STEP] <= 0)
        return "needs a step above 0, as in 0.5:0.9:0.1 or 10s:1min:10s";
    uint64_t width = (uint64_t)parts[LAST] - (uint64_t)parts[FIRST];
    if (parts[LAST] < parts[FIRST] || width % (uint64_t)parts[STEP])
        return "does not rise to its end in whole steps: write first:last or first:last:step";
    return width / (uint64_t)parts[STEP] >= TAC_RUNS_MAX ? "has over a million values" : NULL;
}

/* Takes the quotes from what would be a range without them. */
static bool unquote_range(char *value) {
    size_t length = strlen(value);
    if (length < 2 || value[0] != '"' || value[length - 1] != '"')
        return false;
    value[length - 1] = '\0';
    if (is_range(value + 1, &(range){0}))
        return true;
    value[length - 1] = '"';
    return false;
}

static tac_status add_values(listing *self, char *value) {
    range given = {0};
    if (unquote_range(value))
        return add_value(self, value + 1);
    if (!is_range(value, &given))
        return add_value(self, value);
    const char *cause = objection_to(&given);
    if (cause)
        return tac__error_set(self->error, TAC_ERR_RANGE, "the range %s %s", value, cause);
    for (int64_t next = given.parts[FIRST];; next += given.parts[STEP]) {
        tac_status status = add_value(self, text_in_range(&given, next).text);
        if (status || next == given.parts[LAST])
            return status;
    }
}

/* Lists. */

/* As strsep() at commas, but not those within brackets, as in normal(10, 3). */
static char *cut_value(char **rest) {
    char *value = *rest;
    char *at = value;
    for (size_t depth = 0; *at && (*at != ',' || depth); at++) {
        if (strchr("([{", *at))
            depth++;
        else if (depth && strchr(")]}", *at))
            depth--;
    }
    *rest = *at ? at + 1 : NULL;
    *at = '\0';
    return tac__trim(value);
}

static tac_status list_values(listing *self, const char *text, const char **name) {
    char *rest = copy_of(self->arena, text);
    if (!rest)
        return tac__error_no_memory(self->error);
    *name = tac__trim(strsep(&rest, "="));
    tac_status status = TAC_OK;
    do {
        char *value = rest && **name ? cut_value(&rest) : NULL;
        if (!value || !*value)
            return tac__error_set(self->error, TAC_ERR_FORMAT,
                                  "the sweep \"%.80s\" is not name=a,b,c with no part empty", text);
        status = add_values(self, value);
    } while (rest && !status && self->values.count <= TAC_RUNS_MAX);
    return status;
}

tac_status tac__sweep_read(tac__arena *arena, const char *text, tac__sweep *sweep,
                           tac_error *error) {
    listing self = {.arena = arena, .error = error};
    tac_status status = list_values(&self, text, &sweep->name);
    if (!status && self.values.items) {
        size_t size = self.values.count * sizeof(char *);
        sweep->count = self.values.count;
        sweep->values = tac__arena_take(arena, size, alignof(char *));
        if (sweep->values)
            memcpy((void *)sweep->values, (const void *)self.values.items, size);
        else
            status = tac__error_no_memory(error);
    }
    tac__vector_free(NULL, &self.values);
    return status;
}

static bool mean_the_same(const char *a, const char *b) {
    double numbers[2];
    tac_time times[2];
    if (!tac__value_parse(TAC_TYPE(double), a, &numbers[0], NULL) &&
        !tac__value_parse(TAC_TYPE(double), b, &numbers[1], NULL))
        return numbers[0] == numbers[1];
    if (!tac_time_parse(a, &times[0], NULL) && !tac_time_parse(b, &times[1], NULL))
        return times[0] == times[1];
    return tac__is_word(a, b);
}

size_t tac__sweep_find(const tac__sweep *sweep, const char *value) {
    for (size_t i = 0; i < sweep->count; i++)
        if (strcmp(sweep->values[i], value) == 0)
            return i;
    size_t index = 0;
    while (index < sweep->count && !mean_the_same(sweep->values[index], value))
        index++;
    return index;
}
