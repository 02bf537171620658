#include "trace/file.h"

#include "base/error.h"
#include "calendar/calendar.h"
#include "executor/control.h"
#include "model/report.h"
#include "os/libc.h"
#include "ranks/ranks.h"

#include <stdio.h>
#include <xxhash.h>

/* Carrying on a file from an earlier leg. */

/* Of a writer that has settled. */
static tac__trace_mark mark_of(const tac__trace_writer *writer) {
    return (tac__trace_mark){writer->size, XXH3_64bits(writer->tail, sizeof writer->tail),
                             writer->text.reached};
}

static bool starts_with(FILE *file, const tac__buffer *header) {
    for (size_t i = 0; i < header->size; i++)
        if (getc(file) != (unsigned char)header->data[i])
            return false;
    return true;
}

static bool bears_out(FILE *file, tac__trace_mark mark, char tail[TAC__TAIL_SIZE]) {
    size_t size = TAC__MIN(mark.size, TAC__TAIL_SIZE);
    memset(tail, 0, TAC__TAIL_SIZE);
    return size && tac__fseek(file, mark.size - size) == 0 &&
           fread(tail + TAC__TAIL_SIZE - size, 1, size, file) == size &&
           XXH3_64bits(tail, TAC__TAIL_SIZE) == mark.tail_hash;
}

/* Of two marks that fit, one is of a trace that its filter ended sooner. */
static const tac__trace_mark *find_mark(FILE *file, const tac__trace_marks *marks) {
    const tac__trace_mark *found = NULL;
    char tail[TAC__TAIL_SIZE];
    for (size_t i = 0; i < marks->count; i++)
        if ((!found || marks->items[i].size > found->size) &&
            bears_out(file, marks->items[i], tail))
            found = &marks->items[i];
    return found;
}

/* Reads through `marker`, which does not have its own start within it. */
static bool skip_past(FILE *file, const char *marker) {
    size_t matched = 0;
    for (int byte; marker[matched] && (byte = getc(file)) != EOF;)
        matched = byte == marker[matched] ? matched + 1 : byte == marker[0];
    return !marker[matched];
}

/* TAC_TIME_MAX if the file has no entries, and TAC_TIME_INVALID if it has another resolution. */
static tac_time first_time(FILE *file, const tac__trace_format *format) {
    if (!skip_past(file, format->before_unit))
        return TAC_TIME_MAX;
    for (const char *symbol = tac__time_symbol(); *symbol; symbol++)
        if (getc(file) != *symbol)
            return TAC_TIME_INVALID;
    if (!skip_past(file, format->before_time))
        return TAC_TIME_MAX;
    int byte = getc(file);
    tac_time time = tac__is_digit((char)byte) ? 0 : TAC_TIME_MAX;
    for (; tac__is_digit((char)byte) && time < TAC_TIME_MAX / 10; byte = getc(file))
        time = 10 * time + (byte - '0');
    return time;
}

/* For a writer that has only its header, in a run that was restored at `time`. Has it go on from a
 * mark that its file bears out. False if none does, and yet the file has entries from before that
 * time, which must not be lost. */
static bool carry_on(tac__trace_writer *writer, const tac__trace_marks *marks, tac_time time) {
    tac__output_file *output = &writer->output;
    FILE *file = output->locked.is_regular ? tac__fopen(output->path, false) : NULL;
    if (!file)
        return true;
    tac_time first = first_time(file, writer->format);
    rewind(file);
    const tac__trace_mark *mark = first != TAC_TIME_INVALID && starts_with(file, &writer->text.out)
                                      ? find_mark(file, marks)
                                      : NULL;
    bool is_carried_on = mark && bears_out(file, *mark, writer->tail);
    if (is_carried_on) {
        output->kept = writer->size = mark->size;
        writer->text.reached = mark->reached;
        writer->text.out.size = 0;
    }
    fclose(file);
    return is_carried_on || first >= time;
}

/* The open file. */

#define CANNOT_WRITE "cannot write the trace %s: %s"

const tac__trace_format *tac__trace_format_for(const char *name, tac_error *error) {
    static const tac__trace_format *const formats[] = {&tac__vcd_format, &tac__csv_format,
                                                       &tac__jsonl_format, &tac__perfetto_format,
                                                       &tac__perfetto_json_format};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < TAC__LENGTH(formats); i++)
        if (tac__spells(dot, strlen(dot), formats[i]->extension))
            return formats[i];
    tac__error_set(error, TAC_ERR_ARGUMENT,
                   "the name of the trace '%s' must end in .vcd, .csv, .jsonl, .pftrace or .json",
                   name);
    return NULL;
}

/* Opening. */

static bool copy_text(tac__trace_file *file, const char **text) {
    char *copy = tac__arena_take(&file->signals.arena, strlen(*text) + 1, 1);
    if (copy)
        *text = memcpy(copy, *text, strlen(*text) + 1);
    return copy != NULL;
}

static bool copy_patterns(tac__trace_file *file, const char **patterns) {
    for (size_t i = 0; i < TAC_TRACE_PATHS_MAX && patterns[i]; i++)
        if (!copy_text(file, &patterns[i]))
            return false;
    return true;
}

static void free_file(tac__trace_file *file) {
    tac__signals_free(&file->signals);
    tac__block_free(NULL, file, sizeof *file);
}

/* Among ranks only the first has the file, but all must fail with it. */
static tac_status open_output(tac__trace_file *file) {
    tac_error error = {0};
    int code = tac__output_file_open(&file->writer.output, file->bench, file->name);
    if (code)
        tac__error_set(&error, TAC_ERR_IO, CANNOT_WRITE, file->name, tac__output_file_cause(code));
    if (!tac__ranks_agree(file->bench, &error))
        return TAC_OK;
    if (!code)
        tac__output_file_close(&file->writer.output);
    return tac__report(tac__root_of(file->bench), error.status, "%s", error.message);
}

static tac_status choose_signals(tac__trace_file *file) {
    return tac__signals_choose(&file->signals, file->bench, &file->filter,
                               file->writer.format->add_label);
}

/* Whatever can refuse the trace comes before the file is opened. */
static tac_status set_up(tac__trace_file *file) {
    if (!copy_text(file, &file->name) || !copy_patterns(file, file->filter.paths) ||
        !copy_patterns(file, file->filter.state))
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
    tac__trace_file *file = tac__block_new(NULL, sizeof *file);
    if (!file)
        return tac__report_memory(root);
    *file = (tac__trace_file){
        .filter = *filter,
        .bench = bench,
        .name = name,
        .writer = {.format = format,
                   .signals = &file->signals,
                   .core_taken_until = &tac__sim_of(root)->core_taken_until,
                   .may_use_thread = tac__sim_of(root)->config.threads > 1,
                   .text = {.filter = &file->filter, .reached = -1}},
    };
    tac_status status = set_up(file);
    if (status)
        free_file(file);
    else
        *opened = file;
    return status;
}

/* Notes the time and the values that the trace starts from. */
static void note_start(tac__trace_file *file) {
    if (file->writer.format->note_start && !tac__ranks_gather(file->bench))
        file->writer.format->note_start(&file->writer.text, file->bench, &file->signals);
}

tac_status tac__trace_file_begin(tac__trace_file *file) {
    tac__trace_writer *writer = &file->writer;
    tac_status status = file->signals.models ? TAC_OK : choose_signals(file);
    if (status)
        return status;
    if (writer->format->begin)
        writer->format->begin(&writer->text, file->bench, &file->signals);
    if (writer->text.out.status)
        return tac__report_memory(tac__root_of(file->bench));
    file->has_begun = true;
    note_start(file);
    tac__trace_writer_begin(writer);
    return TAC_OK;
}

void tac__trace_file_resume(tac__trace_file *file, const tac__trace_marks *marks, tac_time time) {
    tac__trace_writer *writer = &file->writer;
    tac__trace_writer_pause(writer);
    note_start(file);
    if (!writer->output.is_written && !carry_on(writer, marks, time))
        tac__error_set(&file->refusal, TAC_ERR_STATE,
                       "the trace %s has entries from before the restore at %s, and is not as the "
                       "checkpoint left it, or has other signals: give this leg another file",
                       file->name, tac_time_text(time).text);
    file->is_spared = tac__ranks_agree(file->bench, &file->refusal) != TAC_OK;
    file->has_entries = tac__on_any_rank(file->bench, writer->output.kept > 0);
}

/* Writing and closing. */

static tac_time last_time_of(const tac__trace_file *file) {
    int64_t last_ns = file->writer.format->last_ns;
    if (!last_ns)
        return TAC_TIME_NEVER;
    return tac__resolution.digits < TAC__NANOSECOND_DIGITS
               ? last_ns / (TAC__BILLION / tac__resolution.second)
               : tac__time_from_ns(last_ns);
}

TAC__COLD static void refuse(tac__trace_file *file, tac__stamp stamp, int code) {
    if (code)
        tac__error_set(&file->refusal, TAC_ERR_IO, CANNOT_WRITE, file->name,
                       tac__system_error(code));
    else if (!file->refusal.status)
        tac__error_set(&file->refusal, TAC_ERR_RANGE,
                       "the trace %s ends here, since Perfetto misreads the times of such a file "
                       "after %s: trace to %s instead",
                       file->name, tac_time_text(last_time_of(file)).text,
                       file->writer.format == &tac__perfetto_format ? ".csv, .jsonl or .vcd"
                                                                    : ".pftrace");
    tac__fail_at(&file->bench->host, stamp, tac__root_of(file->bench), file->refusal.status, "%s",
                 file->refusal.message);
}

static const tac__record *if_own(const tac__trace_file *file, const tac__sort_item *item) {
    return tac__packed_in(item->item)->file == file->number ? item->item : NULL;
}

void tac__trace_file_take(tac__trace_file *file, const tac__sort_item *records, size_t count) {
    tac_time last_time = file->refusal.status ? -1 : last_time_of(file);
    const tac__record *first_refused = NULL;
    const tac__record *last_taken = NULL;
    for (; count; count--) {
        const tac__record *own = if_own(file, &records[count - 1]);
        if (own && own->stamp.time <= last_time) {
            last_taken = own;
            break;
        }
        first_refused = own ? own : first_refused;
    }
    int code = tac__trace_writer_add(&file->writer, records, count, file->number);
    if (last_taken)
        file->has_entries |= last_taken->stamp.time >= file->filter.from;
    if (last_taken && code)
        refuse(file, last_taken->stamp, code);
    else if (first_refused)
        refuse(file, first_refused->stamp, 0);
}

tac__trace_mark tac__trace_file_mark(tac__trace_file *file) {
    if (file->has_begun && !file->is_spared)
        tac__trace_writer_settle(&file->writer);
    return mark_of(&file->writer);
}

tac_status tac__trace_file_close(tac__trace_file *file, tac_error *error) {
    tac__trace_writer *writer = &file->writer;
    tac__trace_file_mark(file);
    if (file->has_begun && writer->format->end && !tac__trace_writer_is_in_child(writer))
        writer->format->end(&writer->text, file->bench->host.front.now);
    tac__trace_file_mark(file);
    int code = tac__trace_writer_close(writer);
    tac_status status = TAC_OK;
    if (code)
        status =
            tac__error_set(error, TAC_ERR_IO, CANNOT_WRITE, file->name, tac__system_error(code));
    else if (file->refusal.status)
        status = tac__error_set(error, file->refusal.status, "%s", file->refusal.message);
    free_file(file);
    return status;
}
