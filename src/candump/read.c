#include "candump/read.h"

#include "base/error.h"
#include "base/memory.h"
#include "codec/lines.h"
#include "codec/text.h"
#include "os/libc.h"

#include <errno.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

enum { ERROR_FRAME = 0x20000000, SWITCHES_RATE = 1, CHANNEL_SIZE = 64 };

typedef struct {
    int64_t seconds; /* apart, since all of a date may not fit in a tac_time */
    tac_duration fraction;
} stamp;

typedef struct {
    tac__lines lines;
    char *at;        /* in the current line */
    bool is_printed; /* it is as candump prints it, and not as it logs it */
    bool chooses;
    char channel[CHANNEL_SIZE];
    stamp first;
    TAC__VECTOR(tac_candump_entry) entries;
} reader;

/* Pieces of a line. */

static bool skip(reader *self, char wanted) {
    bool is_there = *self->at == wanted;
    self->at += is_there;
    return is_there;
}

static void skip_spaces(reader *self) {
    self->at += strspn(self->at, TAC__SPACES);
}

static char *take_word(reader *self) {
    skip_spaces(self);
    char *word = self->at;
    self->at += strcspn(word, TAC__SPACES);
    if (*self->at)
        *self->at++ = '\0';
    return word;
}

static int hex_value(char digit) {
    int letter = digit | 0x20;
    return digit >= '0' && digit <= '9'     ? digit - '0'
           : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10
                                            : -1;
}

static uint64_t take_number(reader *self, size_t digits, unsigned base) {
    uint64_t number = 0;
    while (digits--)
        number = number * base + (unsigned)hex_value(*self->at++);
    return number;
}

static bool take_byte(reader *self, uint8_t *byte) {
    if (hex_value(self->at[0]) < 0 || hex_value(self->at[1]) < 0)
        return false;
    *byte = (uint8_t)take_number(self, 2, 16);
    return true;
}

static bool read_stamp(reader *self, stamp *time) {
    size_t digits = skip(self, '(') ? strspn(self->at, DIGITS) : 0;
    if (digits > 0 && digits <= 18) {
        *time = (stamp){(int64_t)take_number(self, digits, 10), 0};
        double fraction = 0;
        double unit = 1;
        for (digits = skip(self, '.') ? strspn(self->at, DIGITS) : 0; digits; digits--)
            fraction += (double)take_number(self, 1, 10) * (unit /= 10);
        time->fraction = TAC_SECONDS(fraction);
        if (skip(self, ')'))
            return true;
    }
    return tac__lines_fail(&self->lines,
                           "a line starts with its time in seconds, as in \"(1.250000) "
                           "can0 123#11AA\": capture with candump -l or -ta");
}

/* Frames. */

/* What follows the identifier in `123#11AA`, `123#R2` or `123##111AA`. */
static bool read_logged(reader *self, tac_can_frame *frame) {
    if (skip(self, '#')) {
        if (hex_value(*self->at) < 0)
            return tac__lines_fail(&self->lines, "a digit of flags must follow ##");
        frame->is_fd = true;
        frame->switches_rate = take_number(self, 1, 16) & SWITCHES_RATE;
    }
    frame->is_remote = skip(self, 'R') || skip(self, 'r');
    if (frame->is_remote && hex_value(*self->at) >= 0)
        frame->size = (uint8_t)take_number(self, 1, 16);
    while (!frame->is_remote && frame->size < sizeof frame->data &&
           take_byte(self, &frame->data[frame->size])) {
        frame->size++;
        skip(self, '.');
    }
    if (frame->size == 8 && self->at[0] == '_' && hex_value(self->at[1]) > 8)
        self->at += 2; /* a length code that also means 8 */
    const char *rest = tac__trim(self->at);
    bool has_direction = rest != self->at && (tac__is_word(rest, "R") || tac__is_word(rest, "T"));
    return !*rest || has_direction ||
           tac__lines_fail(&self->lines,
                           "the data is up to 64 pairs of hexadecimal digits, with "
                           "no spaces, and cannot go on with \"%.20s\"",
                           rest);
}

/* What follows it in `123 [2] 11 AA`. The size of an FD frame has two digits. */
static bool read_printed(reader *self, tac_can_frame *frame) {
    skip_spaces(self);
    size_t digits = skip(self, '[') ? strspn(self->at, DIGITS) : 0;
    if (digits < 1 || digits > 2 || self->at[digits] != ']')
        return tac__lines_fail(&self->lines, "# and the data, or a size such as [8], must follow "
                                             "the identifier");
    frame->is_fd = digits == 2;
    frame->size = (uint8_t)take_number(self, digits, 10);
    skip(self, ']');
    frame->is_remote = tac__is_word(tac__trim(self->at), "remote request");
    for (size_t i = 0; !frame->is_remote && i < frame->size && i < sizeof frame->data; i++) {
        skip_spaces(self);
        if (!take_byte(self, &frame->data[i]) || hex_value(*self->at) >= 0)
            return tac__lines_fail(&self->lines,
                                   "%u bytes must follow, each as two hexadecimal "
                                   "digits",
                                   frame->size);
    }
    skip_spaces(self);
    return !*self->at || *self->at == '\'' || frame->is_remote || (frame->id & ERROR_FRAME) ||
           tac__lines_fail(&self->lines, "more follows its %u bytes", frame->size);
}

static bool read_frame(reader *self, tac_can_frame *frame) {
    bool has_flags = false;
    skip_spaces(self);
    if (tac__spells(self->at, strcspn(self->at, TAC__SPACES), "RX") ||
        tac__spells(self->at, strcspn(self->at, TAC__SPACES), "TX")) { /* from candump -x */
        take_word(self);
        has_flags = tac__is_word(take_word(self), "B");
        take_word(self);
        skip_spaces(self);
    }
    size_t digits = strspn(self->at, HEX_DIGITS);
    if (digits < 1 || digits > 8)
        return tac__lines_fail(&self->lines, "an identifier of 3 or 8 hexadecimal digits must "
                                             "follow the time and the interface");
    *frame = (tac_can_frame){(uint32_t)take_number(self, digits, 16), .is_extended = digits > 3,
                             .switches_rate = has_flags};
    self->is_printed = !skip(self, '#');
    return self->is_printed ? read_printed(self, frame) : read_logged(self, frame);
}

/* The log. */

static bool is_chosen(reader *self, const char *channel) {
    if (!*self->channel)
        snprintf(self->channel, sizeof self->channel, "%s", channel);
    if (tac__is_word(channel, self->channel))
        return true;
    if (!self->chooses)
        tac__lines_fail(&self->lines, "the log has both %s and %.63s: choose a channel",
                        self->channel, channel);
    return false;
}

/* Printed times that fall may be the gaps of candump -td, so they get no benefit of the doubt. */
static bool place_in_time(reader *self, stamp time, tac_time *since_first) {
    if (!self->entries.count)
        self->first = time;
    tac_time latest = self->entries.count ? self->entries.items[self->entries.count - 1].time : 0;
    int64_t seconds = time.seconds - self->first.seconds;
    if (seconds >= TAC_TIME_MAX / TAC_SECONDS(1) - 1)
        return tac__lines_fail(&self->lines, "the time is too far from the first");
    *since_first =
        TAC_SECONDS(TAC__MAX(seconds, (int64_t)-2)) + time.fraction - self->first.fraction;
    if (*since_first <= latest - (self->is_printed ? 1 : TAC_SECONDS(1)))
        return tac__lines_fail(&self->lines, "the time falls: sort the log, and if it is from "
                                             "candump -td, capture with -l or -ta");
    *since_first = TAC__MAX(*since_first, latest);
    return true;
}

static void read_line(reader *self) {
    stamp time = {0};
    tac_candump_entry entry = {0};
    self->at = tac__trim(self->lines.text);
    if (!*self->at || *self->at == '#' || !read_stamp(self, &time))
        return;
    const char *channel = take_word(self);
    if (!read_frame(self, &entry.frame) || (entry.frame.id & ERROR_FRAME) ||
        !is_chosen(self, channel))
        return;
    const char *objection = tac_can_objection(&entry.frame);
    if (objection)
        tac__lines_fail(&self->lines, "%s", objection);
    else if (place_in_time(self, time, &entry.time) &&
             !tac__vector_push(NULL, &self->entries, entry))
        tac__error_no_memory(self->lines.error);
}

tac_status tac__candump_read(FILE *stream, const char *name, const char *channel,
                             tac_candump_entry **entries, size_t *count, tac_error *error) {
    reader self = {.lines = {.stream = stream, .name = name, .error = error}, .chooses = *channel};
    snprintf(self.channel, sizeof self.channel, "%s", channel);
    while (tac__lines_next(&self.lines))
        read_line(&self);
    tac__lines_free(&self.lines);
    if (!error->status && self.chooses && !self.entries.count)
        tac__error_set(error, TAC_ERR_NAME, "%s has no frames of %s", name, self.channel);
    if (error->status)
        tac__vector_free(NULL, &self.entries);
    *entries = error->status ? NULL : self.entries.items;
    *count = error->status ? 0 : self.entries.count;
    return error->status;
}

tac_status tac_candump_read(const char *path, const char *channel, tac_candump_entry **entries,
                            size_t *count, tac_error *error) {
    *entries = NULL;
    *count = 0;
    FILE *stream = tac__fopen(path, false);
    if (!stream)
        return tac__error_set(error, TAC_ERR_IO, "cannot read %s: %s", path,
                              tac__system_error(errno));
    tac_error cause = {0};
    if (tac__candump_read(stream, path, channel ? channel : "", entries, count, &cause) && error)
        *error = cause;
    fclose(stream);
    return cause.status;
}
