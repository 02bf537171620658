#include "parts/arrivals.h"

#include "base/resolution.h"
#include "codec/table.h"
#include "output/uses.h"

#include <stdio.h>
#include <stdlib.h>
#include <tactus/csv.h>
#include <tactus/member.h>
#include <tactus/sim.h>

typedef struct {
    const Source *source;
    const tac_type *job;
    tac_csv *csv;
    tac_time first, previous;
    size_t bare_numbers; /* among the times */
    bool has_first_day;
    int64_t first_day; /* its midnight, in seconds as a date has them */
    char *rows;
    size_t count, capacity;
} reader;

/* Times. */

/* One that the resolution cannot hold is a time all the same, and the file is refused for that. */
static bool read_with_units(reader *self, const char *text, tac_time *time) {
    tac_error error;
    tac_status status = tac_time_parse(text, time, &error);
    if (status == TAC_ERR_RANGE)
        tac_csv_fail(self->csv, "%s", error.message);
    return status == TAC_OK || status == TAC_ERR_RANGE;
}

static bool read_seconds(reader *self, const char *text, tac_time *time) {
    double seconds;
    if (tac_parse_value(TAC_TYPE(double), text, &seconds, NULL))
        return false;
    *time = TAC_SECONDS(seconds);
    if (*time >= 0 && *time <= TAC__AMPLE_UNITS) {
        char spelled[64];
        snprintf(spelled, sizeof spelled, "%.40s s", text);
        read_with_units(self, spelled, &(tac_time){0});
    }
    self->bare_numbers++;
    return true;
}

/* The hours on a clock of 24, given what follows the time; or -1. */
static long hours_of_day(long hours, const char *rest) {
    char half[2];
    int end = 0;
    if (!*rest)
        return hours;
    if (sscanf(rest, " %1[AaPp]%*1[Mm]%n", half, &end) < 1 || !end || rest[end] || hours > 12)
        return -1;
    return hours % 12 + (strchr("Pp", *half) ? 12 : 0);
}

/* Such as 8:30, 8:30 PM or 26:30:15.5. It is given its units, and then read as any other time. */
static bool read_time_of_day(reader *self, const char *text, tac_time *time) {
    char hours[8];
    char minutes[3];
    char seconds[24] = "0";
    int end = 0;
    if (sscanf(text, "%7[0-9]:%2[0-9]%n:%23[0-9.]%n", hours, minutes, &end, seconds, &end) < 2 ||
        strlen(minutes) != 2 || *minutes > '5' || strtol(seconds, NULL, 10) >= 60)
        return false;
    long hour = hours_of_day(strtol(hours, NULL, 10), text + end);
    char spelled[64];
    snprintf(spelled, sizeof spelled, "%ldh%sm%ss", hour, minutes, seconds);
    return hour >= 0 && read_with_units(self, spelled, time);
}

static bool read_date(reader *self, const char *text, tac_time *time) {
    enum { DAY = 86400 };
    tac_date date;
    if (tac_date_parse(text, &date, NULL))
        return false;
    *time = tac_time_of(self->source, date);
    if (*time != TAC_TIME_INVALID)
        return true;
    if (!self->has_first_day)
        self->first_day = date.seconds - (date.seconds % DAY + DAY) % DAY;
    self->has_first_day = true;
    *time = TAC_SECONDS(date.seconds - self->first_day);
    if (*time >= 0 && *time < TAC_TIME_MAX - TAC_SECONDS(1))
        *time += TAC_NS(date.nanoseconds);
    return true;
}

/* 1,300 may be either kind of comma, so neither is guessed at. */
static bool has_comma_in_number(const char *text) {
    return strchr(text, ',') && !text[strspn(text, "0123456789.,")];
}

static tac_time read_time(reader *self) {
    const char *text = tac_csv_cell(self->csv, "time");
    tac_time time = 0;
    if (!read_seconds(self, text, &time) && !read_with_units(self, text, &time) &&
        !read_time_of_day(self, text, &time) && !read_date(self, text, &time))
        tac_csv_fail(self->csv, "\"%.80s\" is not a time%s", text,
                     has_comma_in_number(text)
                         ? ": save numbers with a decimal point, and no separator of thousands"
                         : ", such as 90.5, 1h30m, 13:30:15 or 2030-01-31 13:30:15");
    else if (time < self->previous)
        tac_csv_fail(self->csv, "%.80s is before %s", text,
                     self->count ? "the row above: sort the rows by time" : "the start");
    else if (time == TAC_TIME_NEVER)
        tac_csv_fail(self->csv, "%.80s is past the end of time", text);
    self->first = self->count ? self->first : time;
    self->previous = time;
    return time;
}

/* A spreadsheet may save a date as its number of days, which in this century is from 36526 to
 * 73050. As seconds, such a file would be a few minutes of arrivals, ten hours or more into the
 * run. */
static bool has_serial_dates(const reader *self) {
    return self->bare_numbers == self->count && self->first >= TAC_SECONDS(36526) &&
           self->previous <= TAC_SECONDS(73050) && self->previous - self->first <= TAC_SECONDS(400);
}

/* Rows. */

/* Other columns are passed over, but one that was plainly meant must not be. */
static const char *cell_of(reader *self, const char *column) {
    if (tac_csv_has(self->csv, column))
        return tac_csv_cell(self->csv, column);
    const char *title = self->count ? NULL : tac__csv_title_like(self->csv, column);
    if (title)
        tac_csv_fail(self->csv,
                     "name the column \"%.80s\" just %s, and write any unit of time in its cells",
                     title, column);
    return "";
}

static void read_cell(reader *self, const char *column, const tac_type *type, void *value) {
    const char *text = cell_of(self, column);
    tac_error error;
    if (!*text)
        return;
    if (type->kind == TAC_KIND_BYTES || type->alignment >= alignof(tac_bytes))
        tac_csv_fail(self->csv, "%s: bytes and lists cannot come from a file", column);
    else if (tac_parse_value(type, text, value, &error))
        tac_csv_fail(self->csv, "%s: %s", column, error.message);
}

static void read_payload(reader *self, const tac_type *type, char *payload) {
    if (type->kind != TAC_KIND_STRUCT) {
        read_cell(self, "payload", type, payload);
        return;
    }
    for (const tac_field *field = type->fields; field != type->fields + type->count; field++)
        read_cell(self, field->name, field->type, payload + field->offset);
}

static bool add_row(reader *self, const void *payload) {
    size_t size = self->job->size;
    if (self->count == self->capacity) {
        char *rows = realloc(self->rows, (2 * self->capacity + 1) * size);
        if (!rows)
            return false;
        self->rows = rows;
        self->capacity = 2 * self->capacity + 1;
    }
    char *row = memset(self->rows + self->count * size, 0, size);
    const tac_field *field = &self->job->fields[self->job->count - 1];
    Job head = {self->count + 1, read_time(self), self->source->priority};
    read_cell(self, "priority", TAC_TYPE(int64_t), &head.priority);
    memcpy(row, &head, sizeof head);
    read_payload(self, field->type, memcpy(row + field->offset, payload, field->type->size));
    self->count++;
    return true;
}

void tac__arrivals_read(Source *self, const tac_type *job, const void *payload) {
    tac__input_file_use(tac__model_of(self), self->file);
    reader file = {.source = self, .job = job, .csv = tac_csv_open(self->file, "time")};
    bool fits = true;
    while (fits && tac_csv_next(file.csv))
        fits = add_row(&file, payload);
    tac_error error = {TAC_ERR_MEMORY, "out of memory"};
    if (tac_csv_close(file.csv, fits ? &error : NULL) || !fits) {
        tac_fail(self, "%s", error.message);
    } else if (has_serial_dates(&file)) {
        tac_fail(self,
                 "%s: its times look like a spreadsheet's numbers of days. Save them as dates, "
                 "such as 2030-01-31 13:30:15, or if they are seconds write s after each",
                 self->file);
    } else {
        tac_bytes kept = tac_bytes_of(self, file.rows, file.count * job->size);
        self->tac__rows = (const char *)kept.data;
        self->tac__row_count = kept.size / job->size;
    }
    self->tac__row_size = job->size;
    free(file.rows);
}
