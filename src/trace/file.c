#include "trace/file.h"

#include "base/error.h"
#include "model/ranks.h"
#include "model/report.h"

#include <errno.h>

/* In bytes: how many records are merged at a time, and how much text is written. */
enum { BATCH = 8 << 10, CHUNK = 512 << 10 };

#define CANNOT_WRITE "cannot write the trace %s: %s"

static void flush(tac__trace_file *file) {
    if (file->out.status && !file->output.error)
        file->output.error = ENOMEM;
    if (tac__output_file_is_held(&file->output))
        return;
    tac__output_file_write(&file->output, file->out.data, file->out.size);
    file->out.size = 0;
}

void tac__trace_file_drain(tac__trace_file *file) {
    if (file->out.size >= CHUNK || !file->output.is_written || file->out.status)
        flush(file);
}

void tac__trace_file_note_start(tac__trace_file *file) {
    if (file->format->note_start && !tac__ranks_gather(file->bench))
        file->format->note_start(file);
}

static void read_record(tac__reader *reader, const tac__record *record) {
    tac__trace_file *file = TAC__CONTAINER(reader, tac__trace_file, reader);
    if (file->format->write)
        file->format->write(file, record);
    else
        tac__buffer_add(&file->out, record->data, record->size);
    if (record->stamp.time >= file->filter.from)
        file->has_entries = true;
    tac__trace_file_drain(file);
    if (file->output.error)
        tac__fail_at(&file->bench->host, record->stamp, tac__root_of(file->bench), TAC_ERR_IO,
                     CANNOT_WRITE, file->name, tac__system_error(file->output.error));
}

static bool wants_time(const tac__trace_file *file, const tac__port *port, tac_time time) {
    if (time < file->filter.from)
        return file->format->follows_observables && port->info->kind == TAC_PORT_OBSERVABLE;
    return tac__trace_keeps_time(&file->filter, time);
}

void tac__trace_file_record(tac__trace_file *file, tac__outbox *outbox, tac__trace_entry *entry) {
    const tac__delivery *delivery = entry->delivery;
    const tac__port *port = delivery->port ? delivery->port : &delivery->model->init;
    if (!wants_time(file, port, entry->stamp.time))
        return;
    entry->signal = tac__signal_for(&file->signals, port);
    if (!entry->signal)
        return;
    tac__buffer *text = &outbox->scratch;
    text->size = 0;
    file->format->compose(text, file, entry);
    if (!text->size && !text->status)
        return;
    tac__record *record =
        text->status ? NULL : tac__outbox_record_lazily(outbox, &file->reader, text->size);
    if (record)
        memcpy(record->data, text->data, text->size);
    else
        tac__report_memory(delivery->model);
    if (tac__journal_size(&outbox->journal) >= BATCH)
        tac__outbox_alert(outbox);
}

/* Opening and closing. */

const tac__trace_format *tac__trace_format_for(const char *name, tac_error *error) {
    static const tac__trace_format *const formats[] = {&tac__vcd_format, &tac__perfetto_format,
                                                       &tac__csv_format, &tac__jsonl_format};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < TAC__LENGTH(formats); i++)
        if (tac__spells(dot, strlen(dot), formats[i]->extension))
            return formats[i];
    tac__error_set(error, TAC_ERR_ARGUMENT,
                   "the name of the trace '%s' must end in .vcd, .json, .csv or .jsonl", name);
    return NULL;
}

static const char *copy_text(tac__arena *arena, const char *text) {
    char *copy = tac__arena_take(arena, strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static bool copy_texts(tac__trace_file *file) {
    const char **paths = file->filter.paths;
    for (size_t i = 0; i < TAC_TRACE_PATHS_MAX && paths[i]; i++) {
        paths[i] = copy_text(&file->signals.arena, paths[i]);
        if (!paths[i])
            return false;
    }
    file->name = copy_text(&file->signals.arena, file->name);
    return file->name != NULL;
}

static void free_contents(tac__trace_file *file) {
    tac__buffer_free(&file->out);
    tac__arena_free(&file->signals.arena);
}

/* Reports an errno. Among ranks only the first has the file, but all must fail with it. */
static tac_status check_writing(const tac__trace_file *file, int code) {
    tac_error error = {0};
    if (code)
        tac__error_set(&error, TAC_ERR_IO, CANNOT_WRITE, file->name, tac__system_error(code));
    if (!tac__ranks_agree(file->bench, &error))
        return TAC_OK;
    return tac__report(tac__root_of(file->bench), error.status, "%s", error.message);
}

static tac_status open_output(tac__trace_file *file) {
    int code = tac__output_file_open(&file->output, file->bench, file->name);
    tac_status status = check_writing(file, code);
    if (status && !code)
        tac__output_file_close(&file->output);
    if (!status)
        tac__bench_list_reader(file->bench, &file->reader);
    return status;
}

static tac_status choose_signals(tac__trace_file *file) {
    return tac__signals_choose(&file->signals, file->bench, &file->filter, file->format->add_label);
}

/* Whatever can refuse the trace comes before the file is opened. */
static tac_status set_up(tac__trace_file *file) {
    if (!copy_texts(file))
        return tac__report_memory(tac__root_of(file->bench));
    tac_status status = file->bench->stage == TAC__BUILDING ? TAC_OK : choose_signals(file);
    return status ? status : open_output(file);
}

tac_status tac__trace_file_open(tac__bench *bench, const char *name, const tac_trace_filter *filter,
                                tac__trace_file **opened) {
    const tac__model *root = tac__root_of(bench);
    tac_error error;
    const tac__trace_format *format = tac__trace_format_for(name, &error);
    if (!format)
        return tac__report(root, error.status, "%s", error.message);
    if (filter->from < 0 || (filter->before && filter->before <= filter->from))
        return tac__report(root, TAC_ERR_RANGE,
                           "the trace %s must begin at 0 s or later, and end after it begins",
                           name);
    /* It outlasts its closing: a failed run leaves unread records, which point to its reader. */
    tac__trace_file *file = tac__arena_new(&bench->arena, tac__trace_file);
    if (!file)
        return tac__report_memory(root);
    *file = (tac__trace_file){.format = format,
                              .filter = *filter,
                              .bench = bench,
                              .name = name,
                              .reader.read = read_record};
    tac_status status = set_up(file);
    if (status)
        free_contents(file);
    else
        *opened = file;
    return status;
}

tac_status tac__trace_file_begin(tac__trace_file *file) {
    const tac__trace_format *format = file->format;
    tac_status status = file->signals.models ? TAC_OK : choose_signals(file);
    if (status)
        return status;
    if (format->begin)
        format->begin(file);
    flush(file);
    status = check_writing(file, file->output.error);
    if (status)
        return status;
    file->has_begun = true;
    tac__trace_file_note_start(file);
    return TAC_OK;
}

tac_status tac__trace_file_close(tac__trace_file *file, tac_error *error) {
    if (file->has_begun && file->format->end)
        file->format->end(file);
    if (file->has_begun)
        flush(file);
    int code = tac__output_file_close(&file->output);
    if (code)
        tac__error_set(error, TAC_ERR_IO, CANNOT_WRITE, file->name, tac__system_error(code));
    free_contents(file);
    return code ? TAC_ERR_IO : TAC_OK;
}
