/* Perfetto's own format: protocol buffers, whose times are whole nanoseconds. */
#include "trace/perfetto.h"

#include "calendar/calendar.h"
#include "codec/json.h"

uint64_t tac__perfetto_place(tac__trace_text *text, const tac__trace_entry *entry) {
    __typeof__(text->perfetto) *layout = &text->perfetto;
    int64_t time_ns = tac__time_to_ns(entry->stamp.time);
    if (tac__resolution.digits > TAC__NANOSECOND_DIGITS)
        return (uint64_t)time_ns;
    uint32_t model = entry->signal->model;
    /* A new pass by the host may have the stamp of the last, and start again from any model. */
    bool is_same_round = layout->next && entry->stamp.time == layout->stamp.time &&
                         entry->stamp.step == layout->stamp.step && model >= layout->model;
    if (!is_same_round)
        layout->round_start = TAC__MAX(text->reached, time_ns);
    if (!is_same_round || model != layout->model)
        layout->next = layout->round_start;
    layout->stamp = entry->stamp;
    layout->model = model;
    int64_t start = TAC__MIN(layout->next, INT64_MAX - 1);
    layout->next = start + 1;
    text->reached = TAC__MAX(text->reached, layout->next);
    return (uint64_t)start;
}

void tac__perfetto_add_title(tac__buffer *out, const tac__trace_entry *entry) {
    tac__buffer_add_text(out, tac__trace_kind_name(entry->kind));
    if (*entry->signal->name)
        tac__buffer_add_char(out, ' ');
    tac__buffer_add_text(out, entry->signal->name);
}

/* Perfetto 52 never finishes loading an event that has \" within its arguments. So quotes and
 * backslashes in strings are spelled by their codes, which means the same in JSON. */
void tac__perfetto_add_json(tac__trace_text *text) {
    tac__buffer *out = &text->out;
    const char *json = tac__buffer_text(&text->scratch);
    text->scratch.size = 0;
    if (!json) {
        out->status = TAC_ERR_MEMORY;
        return;
    }
    for (const char *escape = strchr(json, '\\'); escape; escape = strchr(json, '\\')) {
        tac__buffer_add(out, json, (size_t)(escape - json));
        if (escape[1] == '"')
            tac__buffer_add_text(out, "\\u0022");
        else if (escape[1] == '\\')
            tac__buffer_add_text(out, "\\u005c");
        else
            tac__buffer_add(out, escape, 2);
        json = escape + 2;
    }
    tac__buffer_add_text(out, json);
}

/* The few fields of perfetto_trace.proto that are used, by message. */
enum { TRACE_PACKET = 1 };
enum { PACKET_TIME = 8, PACKET_SEQUENCE = 10, PACKET_EVENT = 11, PACKET_TRACK = 60 };
enum { TRACK_UUID = 1, TRACK_THREAD = 4 };
enum { THREAD_PID = 1, THREAD_TID = 2, THREAD_NAME = 5 };
enum { EVENT_ARGUMENT = 4, EVENT_LEGACY = 6, EVENT_TYPE = 9, EVENT_TRACK = 11, EVENT_NAME = 23 };
enum { ARGUMENT_JSON = 9, ARGUMENT_NAME = 10 };
enum { LEGACY_PHASE = 2, LEGACY_ID = 6, LEGACY_BINDS_TO_ENCLOSING = 12 };
enum { SLICE_BEGIN = 1, SLICE_END = 2 };

/* Their encoding. */

enum { NUMBER = 0, MESSAGE = 2, MORE = 0x80, LONGEST_VARINT = 10, LENGTH_BYTES = 4 };

static void add_varint(tac__buffer *out, uint64_t number) {
    char *at = tac__buffer_room(out, LONGEST_VARINT);
    if (!at)
        return;
    for (; number >= MORE; number >>= 7)
        *at++ = (char)(number | MORE);
    *at++ = (char)number;
    out->size = (size_t)(at - out->data);
}

static void add_number(tac__buffer *out, unsigned field, uint64_t number) {
    add_varint(out, field << 3 | NUMBER);
    add_varint(out, number);
}

/* A message or a string. Its length is filled in afterwards, padded to four bytes as Perfetto's
 * own writer has it. Returns where its contents start. */
static size_t open_field(tac__buffer *out, unsigned field) {
    add_varint(out, field << 3 | MESSAGE);
    tac__buffer_add(out, (char[LENGTH_BYTES]){0}, LENGTH_BYTES);
    return out->size;
}

static void close_field(tac__buffer *out, size_t start) {
    size_t length = out->size - start;
    if (length >> 7 * LENGTH_BYTES)
        out->status = TAC_ERR_LIMIT;
    for (size_t i = 0; !out->status && i < LENGTH_BYTES; i++, length >>= 7)
        out->data[start - LENGTH_BYTES + i] =
            (char)(length % MORE | (i + 1 < LENGTH_BYTES ? MORE : 0));
}

static void add_string(tac__buffer *out, unsigned field, const char *string) {
    add_varint(out, field << 3 | MESSAGE);
    add_varint(out, strlen(string));
    tac__buffer_add_text(out, string);
}

/* Packets. */

/* Flows find only the tracks of threads. A string must be UTF-8, and a path need not be. */
static void add_thread(tac__buffer *out, const tac__model *model) {
    const char *path = model->path;
    size_t thread = open_field(out, TRACK_THREAD);
    add_number(out, THREAD_PID, 1);
    add_number(out, THREAD_TID, (uint64_t)model->index + 2);
    size_t name = open_field(out, THREAD_NAME);
    for (size_t at = 0, size = strlen(path); at < size;)
        at += tac__add_character(out, path + at, size - at);
    close_field(out, name);
    close_field(out, thread);
}

static void begin(tac__trace_text *text, const tac__bench *bench, tac__signals *signals) {
    tac__buffer *out = &text->out;
    for (size_t i = 0; i < bench->models.count; i++) {
        if (!signals->models[i])
            continue;
        size_t packet = open_field(out, TRACE_PACKET);
        size_t track = open_field(out, PACKET_TRACK);
        add_number(out, TRACK_UUID, i + 1);
        add_thread(out, bench->models.items[i]);
        close_field(out, track);
        close_field(out, packet);
    }
}

typedef struct {
    size_t packet, event;
} open_event;

static open_event begin_event(tac__buffer *out, const tac__trace_entry *entry, uint64_t time) {
    open_event opened = {.packet = open_field(out, TRACE_PACKET)};
    add_number(out, PACKET_TIME, time);
    add_number(out, PACKET_SEQUENCE, 1);
    opened.event = open_field(out, PACKET_EVENT);
    add_number(out, EVENT_TRACK, (uint64_t)entry->signal->model + 1);
    return opened;
}

static void end_event(tac__buffer *out, open_event opened) {
    close_field(out, opened.event);
    close_field(out, opened.packet);
}

static void begin_slice(tac__trace_text *text, const tac__trace_entry *entry, uint64_t time) {
    tac__buffer *out = &text->out;
    open_event opened = begin_event(out, entry, time);
    add_number(out, EVENT_TYPE, SLICE_BEGIN);
    size_t name = open_field(out, EVENT_NAME);
    tac__perfetto_add_title(out, entry);
    close_field(out, name);
    size_t argument = open_field(out, EVENT_ARGUMENT);
    add_string(out, ARGUMENT_NAME, "entry");
    size_t json = open_field(out, ARGUMENT_JSON);
    tac__json_add_entry(&text->scratch, entry);
    tac__perfetto_add_json(text);
    close_field(out, json);
    close_field(out, argument);
    end_event(out, opened);
}

/* The newer kind of flow passes from each slice to the next. Only this kind fans out. */
static void add_flow(tac__buffer *out, const tac__trace_entry *entry, uint64_t time, char phase,
                     uint64_t id) {
    open_event opened = begin_event(out, entry, time);
    add_string(out, EVENT_NAME, "cause");
    size_t legacy = open_field(out, EVENT_LEGACY);
    add_number(out, LEGACY_PHASE, (uint64_t)phase);
    add_number(out, LEGACY_ID, id);
    add_number(out, LEGACY_BINDS_TO_ENCLOSING, true);
    close_field(out, legacy);
    end_event(out, opened);
}

static void write_packets(tac__trace_text *text, const tac__trace_entry *entry) {
    tac__buffer *out = &text->out;
    uint64_t time = tac__perfetto_place(text, entry);
    begin_slice(text, entry, time);
    if (entry->cause > 0)
        add_flow(out, entry, time, 'f', (uint64_t)entry->cause);
    if (tac__is_delivery(entry->kind))
        add_flow(out, entry, time, 's', entry->id);
    open_event opened = begin_event(out, entry, time + 1);
    add_number(out, EVENT_TYPE, SLICE_END);
    end_event(out, opened);
}

static size_t write_rows(tac__trace_text *text, const tac__rows *rows) {
    return tac__write_rows(text, rows, write_packets);
}

const tac__trace_format tac__perfetto_format = {.extension = ".pftrace",
                                                .before_unit = TAC__BEFORE_JSON_UNIT,
                                                .before_time = ":",
                                                .last_ns = INT64_MAX,
                                                .add_label = tac__json_add_string,
                                                .begin = begin,
                                                .add_contents = tac__json_add_contents,
                                                .write = write_rows};
