/* One trace that is being written, and what a format does for it.
 *
 * An entry becomes text on the thread of its handler. A record thus holds nothing but that text,
 * and the host only puts records in order and writes them.
 */
#ifndef TACTUS_TRACE_FILE_H
#define TACTUS_TRACE_FILE_H

#include "codec/number_text.h"
#include "model/observer.h"
#include "output/file.h"
#include "trace/schema.h"
#include "trace/signals.h"

typedef struct tac__trace_entry {
    tac__stamp stamp;
    tac__trace_kind kind;
    const tac__delivery *delivery; /* whose value, in an answer, is the reply */
    const tac_type *type;          /* of that value; NULL if it is nothing */
    const tac__signal *signal;
    uint64_t id;
    uint64_t cause;         /* an id, or 0 */
    const char *cause_word; /* what is written for a cause of 0 */
} tac__trace_entry;

typedef struct tac__trace_file {
    const struct tac__trace_format *format;
    tac_trace_filter filter;
    tac__signals signals;
    struct tac__vcd_port *vcd_ports; /* by the number of a port's info */
    struct tac__trace_file *next;
    tac__bench *bench;
    const char *name;
    bool has_begun;

    /* The rest changes during a run, and is for the host's thread. */
    alignas(TAC__CACHE_LINE) tac__reader reader;
    tac__buffer out;
    tac__output_file output;
    bool has_entries;
    union {
        struct {
            tac__stamp stamp; /* of the last line */
            char stamp_cells[3 * TAC__DIGITS_ROOM];
            size_t stamp_size;
        } csv;
        struct {
            tac_time start, time; /* the first that it keeps; the last that was written, or -1 */
            tac__buffer
                *initial_values; /* by code: observables' values, held back until the start */
            size_t code_count;
        } vcd;
        struct {
            tac__stamp stamp; /* of the last slice */
            uint32_t model;
            uint64_t round_start, next, end; /* where slices are laid, in nanoseconds */
        } perfetto;
    };
} tac__trace_file;

/* `begin`, `write` and `end` add to the file's `out`, whose status says if memory ran out.
 * All but `compose` may be NULL; with no `write`, a record's text is written as it is. */
typedef struct tac__trace_format {
    const char *extension;
    bool follows_observables; /* it gets their sends from before the filter's `from` too */
    tac__label_writer *add_label;
    void (*begin)(tac__trace_file *file);
    void (*note_start)(tac__trace_file *file); /* notes the state that it starts from */
    void (*compose)(tac__buffer *out, const tac__trace_file *file, const tac__trace_entry *entry);
    void (*write)(tac__trace_file *file, const tac__record *record);
    void (*end)(tac__trace_file *file);
} tac__trace_format;

extern const tac__trace_format tac__csv_format, tac__jsonl_format, tac__perfetto_format,
    tac__vcd_format;

static inline bool tac__trace_keeps_time(const tac_trace_filter *filter, tac_time time) {
    return time >= filter->from && (!filter->before || time < filter->before);
}

/* The format of a file's extension, or NULL with the cause in `error`. */
const tac__trace_format *tac__trace_format_for(const char *name, tac_error *error);

/* These two report any fault. The second needs a frozen bench. */
tac_status tac__trace_file_open(tac__bench *bench, const char *name, const tac_trace_filter *filter,
                                tac__trace_file **opened);
tac_status tac__trace_file_begin(tac__trace_file *file);

/* Notes the time and the values that the trace starts from; again after a restore. */
void tac__trace_file_note_start(tac__trace_file *file);

/* Makes a record of the entry, if the filter keeps it. On the thread of the acting model. */
void tac__trace_file_record(tac__trace_file *file, tac__outbox *outbox, tac__trace_entry *entry);

/* Writes `out` to the file once it is large. */
void tac__trace_file_drain(tac__trace_file *file);

/* Completes and closes the file. If any of it was lost, says so in `error`, which may be NULL. */
tac_status tac__trace_file_close(tac__trace_file *file, tac_error *error);

/* Describes a delivery's replies as one array. */
static inline tac_type tac__type_of_replies(const tac__delivery *delivery) {
    return (tac_type){.kind = TAC_KIND_ARRAY,
                      .count = delivery->reply_count,
                      .element = delivery->port->info->reply.type};
}

/* An entry as an object, for the formats that are JSON. */
void tac__json_add_entry(tac__buffer *out, const tac__trace_entry *entry);

#endif
