/* The Trace Event Format, as Perfetto reads it. */
#include "trace/perfetto.h"

#include "codec/json.h"

static void open_event(tac__buffer *out, const char *type, size_t model) {
    tac__buffer_add_text(out, ",\n{\"ph\":\"");
    tac__buffer_add_text(out, type);
    tac__buffer_add_text(out, "\",\"pid\":1,\"tid\":");
    tac__text_add_unsigned(out, model + 1);
}

static void close_event(tac__buffer *out, uint64_t nanoseconds) {
    tac__buffer_add_text(out, ",\"ts\":");
    tac__text_add_unsigned(out, nanoseconds / 1000);
    tac__buffer_add_char(out, '.');
    for (unsigned place = 100; place; place /= 10)
        tac__buffer_add_char(out, (char)('0' + nanoseconds / place % 10));
    tac__buffer_add_char(out, '}');
}

static void name_track(tac__trace_text *text, const tac__model *model) {
    open_event(&text->out, "M", model->index);
    tac__buffer_add_text(&text->out, ",\"name\":\"thread_name\",\"args\":{\"name\":");
    tac__json_add_text(&text->scratch, model->path);
    tac__perfetto_add_json(text);
    tac__buffer_add_text(&text->out, "}}");
}

static void begin(tac__trace_text *text, const tac__bench *bench, tac__signals *signals) {
    tac__buffer_add_text(
        &text->out,
        "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"bench\"}}");
    for (size_t i = 0; i < bench->models.count; i++)
        if (signals->models[i])
            name_track(text, bench->models.items[i]);
}

static void add_slice(tac__trace_text *text, const tac__trace_entry *entry, uint64_t time) {
    tac__buffer *out = &text->out;
    open_event(out, "X", entry->signal->model);
    tac__buffer_add_text(out, ",\"dur\":0.001,\"name\":\"");
    tac__perfetto_add_title(out, entry);
    tac__buffer_add_text(out, "\",\"args\":");
    tac__json_add_entry(&text->scratch, entry);
    tac__perfetto_add_json(text);
    close_event(out, time);
}

static void add_flow(tac__buffer *out, const tac__trace_entry *entry, uint64_t time,
                     const char *type, uint64_t id) {
    open_event(out, type, entry->signal->model);
    tac__buffer_add_text(out, ",\"bp\":\"e\",\"cat\":\"cause\",\"name\":\"cause\",\"id\":");
    tac__text_add_unsigned(out, id);
    close_event(out, time);
}

static void write_events(tac__trace_text *text, const tac__trace_entry *entry) {
    uint64_t time = tac__perfetto_place(text, entry);
    add_slice(text, entry, time);
    if (entry->cause > 0)
        add_flow(&text->out, entry, time, "f", (uint64_t)entry->cause);
    if (tac__is_delivery(entry->kind))
        add_flow(&text->out, entry, time, "s", entry->id);
}

static size_t write_rows(tac__trace_text *text, const tac__rows *rows) {
    return tac__write_rows(text, rows, write_events);
}

static void end(tac__trace_text *text, tac_time now) {
    (void)now;
    tac__buffer_add_text(&text->out, "\n]}\n");
}

/* Perfetto reads microseconds into a double, which tells nanoseconds apart up to 2^43: 101 days. */
const tac__trace_format tac__perfetto_json_format = {.extension = ".json",
                                                     .before_unit = TAC__BEFORE_JSON_UNIT,
                                                     .before_time = ":",
                                                     .last_ns = INT64_C(8640000000000000),
                                                     .add_label = tac__json_add_string,
                                                     .begin = begin,
                                                     .end = end,
                                                     .add_contents = tac__json_add_contents,
                                                     .write = write_rows};
