/* The Trace Event Format, as Perfetto reads it: a thread for each model, a slice for each entry,
 * and a flow from each slice to all that it caused.
 *
 * A flow finds its slices by track and time alone. So the slices of one instant are laid out a
 * nanosecond apart, round after round, and each has its true time among its arguments.
 */
#include "trace/file.h"

#include "codec/json.h"
#include "codec/number_text.h"

static void open_event(tac__buffer *out, const char *type, const tac__model *model) {
    tac__buffer_add_text(out, "{\"ph\":\"");
    tac__buffer_add_text(out, type);
    tac__buffer_add_text(out, "\",\"pid\":1,\"tid\":");
    tac__text_add_unsigned(out, (uint64_t)model->index + 1);
}

/* Perfetto 52 never finishes loading an event that has \" within its arguments. So quotes and
 * backslashes in strings are spelled by their codes, which means the same in JSON. */
static void add_respelled(tac__buffer *out, const char *json, size_t size) {
    const char *end = json + size;
    const char *escape = memchr(json, '\\', size);
    while (escape) {
        tac__buffer_add(out, json, (size_t)(escape - json));
        if (escape[1] == '"')
            tac__buffer_add_text(out, "\\u0022");
        else if (escape[1] == '\\')
            tac__buffer_add_text(out, "\\u005c");
        else
            tac__buffer_add(out, escape, 2);
        json = escape + 2;
        escape = memchr(json, '\\', (size_t)(end - json));
    }
    tac__buffer_add(out, json, (size_t)(end - json));
}

static void name_track(tac__buffer *out, const tac__model *model) {
    tac__buffer name = {0};
    tac__json_add_text(&name, model->path);
    tac__buffer_add_text(out, ",\n");
    open_event(out, "M", model);
    tac__buffer_add_text(out, ",\"name\":\"thread_name\",\"args\":{\"name\":");
    if (name.status)
        out->status = name.status;
    else
        add_respelled(out, name.data, name.size);
    tac__buffer_add_text(out, "}}");
    tac__buffer_free(&name);
}

static void begin(tac__trace_file *file) {
    tac__buffer_add_text(
        &file->out,
        "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"bench\"}}");
    for (size_t i = 0; i < file->bench->models.count; i++) {
        if (file->signals.models[i])
            name_track(&file->out, file->bench->models.items[i]);
        tac__trace_file_drain(file);
    }
}

static void add_slice(tac__buffer *out, const tac__trace_entry *entry) {
    const tac__port *port = entry->delivery->port;
    open_event(out, "X", entry->delivery->model);
    tac__buffer_add_text(out, ",\"dur\":0.001,\"name\":\"");
    tac__buffer_add_text(out, tac__trace_kind_name(entry->kind));
    if (port) {
        tac__buffer_add_char(out, ' ');
        tac__add_port_name(out, port); /* a C name, which needs no escapes */
    }
    tac__buffer_add_text(out, "\",\"args\":");
    tac__json_add_entry(out, entry);
    tac__buffer_add_char(out, '\n');
}

static void add_flow(tac__buffer *out, const char *type, const tac__model *model, uint64_t id) {
    open_event(out, type, model);
    tac__buffer_add_text(out, ",\"bp\":\"e\",\"cat\":\"cause\",\"name\":\"cause\",\"id\":");
    tac__text_add_unsigned(out, id);
    tac__buffer_add_char(out, '\n');
}

/* A line for each event, which lacks its time and its closing brace. */
static void compose(tac__buffer *out, const tac__trace_file *file, const tac__trace_entry *entry) {
    (void)file;
    add_slice(out, entry);
    if (entry->cause)
        add_flow(out, "f", entry->delivery->model, entry->cause);
    if (tac__is_delivery(entry->kind))
        add_flow(out, "s", entry->delivery->model, entry->id);
}

static uint64_t place_slice(tac__trace_file *file, const tac__record *record) {
    __typeof__(file->perfetto) *layout = &file->perfetto;
    /* A new pass by the host may have the stamp of the last, and start again from any model. */
    bool is_same_round = record->stamp.time == layout->stamp.time &&
                         record->stamp.step == layout->stamp.step && record->model >= layout->model;
    if (!is_same_round)
        layout->round_start = TAC__MAX(layout->end, (uint64_t)record->stamp.time);
    if (!is_same_round || record->model != layout->model)
        layout->next = layout->round_start;
    layout->stamp = record->stamp;
    layout->model = record->model;
    layout->end = TAC__MAX(layout->end, layout->next + 1);
    return layout->next++;
}

static void add_microseconds(tac__buffer *out, uint64_t nanoseconds) {
    tac__text_add_unsigned(out, nanoseconds / 1000);
    tac__buffer_add_char(out, '.');
    for (unsigned place = 100; place; place /= 10)
        tac__buffer_add_char(out, (char)('0' + nanoseconds / place % 10));
}

static void write_events(tac__trace_file *file, const tac__record *record) {
    tac__buffer *out = &file->out;
    uint64_t time = place_slice(file, record);
    const unsigned char *end = record->data + record->size;
    for (const unsigned char *line = record->data; line < end;) {
        const unsigned char *newline = memchr(line, '\n', (size_t)(end - line));
        tac__buffer_add_text(out, ",\n");
        add_respelled(out, (const char *)line, (size_t)(newline - line));
        tac__buffer_add_text(out, ",\"ts\":");
        add_microseconds(out, time);
        tac__buffer_add_char(out, '}');
        line = newline + 1;
    }
}

static void end(tac__trace_file *file) {
    tac__buffer_add_text(&file->out, "\n]}\n");
}

const tac__trace_format tac__perfetto_format = {.extension = ".json",
                                                .add_label = tac__json_add_string,
                                                .begin = begin,
                                                .compose = compose,
                                                .write = write_events,
                                                .end = end};
