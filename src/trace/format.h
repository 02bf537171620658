/* How the entries of a trace become the bytes of a file. */
#ifndef TACTUS_TRACE_FORMAT_H
#define TACTUS_TRACE_FORMAT_H

#include "base/time.h"
#include "codec/number_text.h"
#include "codec/utf8.h"
#include "trace/entry.h"

/* The part of a file that is yet to be written, and what a format must remember. */
typedef struct tac__trace_text {
    tac__buffer out; /* whose status says if memory ran out */
    const tac_trace_filter *filter;
    int64_t reached; /* how far the file's time axis has come, or -1; a later leg goes on from it */
    tac__buffer scratch;
    union {
        struct {
            tac__stamp stamp;   /* of the last line */
            size_t start, size; /* of the cells in `out` that spell it */
        } csv;
        struct {
            tac_time start;              /* the first time that it keeps */
            tac__buffer *initial_values; /* by code: held back until the start */
            size_t code_count;
        } vcd;
        struct {
            tac__stamp stamp; /* these two of the last slice */
            uint32_t model;
            int64_t round_start, next; /* where slices are laid */
        } perfetto;
    };
} tac__trace_text;

typedef void tac__contents_writer(tac__buffer *out, const tac__trace_entry *entry);

typedef struct tac__trace_format {
    const char *extension;
    const char *before_unit; /* what comes before the symbol of the resolution in a file */
    const char *before_time; /* and after that, before the digits of the first time */
    int64_t last_ns;         /* the last time that it can hold, or 0 for any */
    bool shows_levels;       /* it gets observables and state from before the filter's `from` too */
    tac__label_writer *add_label;

    /* These may be NULL, and run on the host's thread. The second notes the time and the values
     * that the trace starts from, and is called again after a restore. */
    void (*begin)(tac__trace_text *text, const tac__bench *bench, tac__signals *signals);
    void (*note_start)(tac__trace_text *text, const tac__bench *bench, const tac__signals *signals);
    void (*end)(tac__trace_text *text, tac_time now);

    /* Spells an entry's value and replies, on any thread. */
    tac__contents_writer *add_contents;
    /* Gets the entries in order, on one thread at a time: see tac__write_rows(). */
    size_t (*write)(tac__trace_text *text, const tac__rows *rows);
} tac__trace_format;

extern const tac__trace_format tac__csv_format, tac__jsonl_format, tac__vcd_format,
    tac__perfetto_format, tac__perfetto_json_format;

static inline bool tac__trace_keeps_time(const tac_trace_filter *filter, tac_time time) {
    return time >= filter->from && (!filter->before || time < filter->before);
}

enum { TAC__TEXT_CHUNK = 1 << 20 }; /* the bytes that are written to the file at a time */

/* A format's `write`, with its function for one entry inlined. It stops once there is a chunk of
 * text, and returns the size of the rows that it has done. */
TAC__INLINE size_t tac__write_rows(tac__trace_text *text, const tac__rows *rows,
                                   void write(tac__trace_text *, const tac__trace_entry *)) {
    enum { READ_AHEAD = 1024 }; /* they come from the cache of another core */
    size_t done = 0;
    do {
        const tac__stamp *stamp = (const tac__stamp *)(rows->data + done);
        const tac__packed_entry *packed = (const tac__packed_entry *)(stamp + 1);
        __builtin_prefetch(rows->data + TAC__MIN(done + READ_AHEAD, rows->size));
        done += tac__row_size(packed->size);
        tac__trace_entry entry = tac__unpack_entry(rows->signals, *stamp, packed);
        write(text, &entry);
    } while (done < rows->size && text->out.size < TAC__TEXT_CHUNK);
    return done;
}

/* How `write` adds the contents, whether or not they have been spelled. */
TAC__INLINE void tac__add_contents(tac__buffer *out, const tac__trace_entry *entry,
                                   tac__contents_writer *add_contents) {
    if (entry->contents)
        tac__buffer_add(out, entry->contents, entry->contents_size);
    else
        add_contents(out, entry);
}

/* NULL if the entry has no value. */
static inline const tac_type *tac__type_of_value(const tac__trace_entry *entry) {
    return entry->kind == TAC__ANSWER ? entry->signal->reply : entry->signal->value;
}

/* Describes an entry's replies as one array. */
static inline tac_type tac__type_of_replies(const tac__trace_entry *entry) {
    const tac_type *reply = entry->signal->reply;
    return (tac_type){.kind = TAC_KIND_ARRAY,
                      .count = entry->reply_count,
                      .element = reply ? reply : TAC_TYPE(tac_nothing)};
}

/* Adds the first character of a path, and returns how many bytes that took. As in JSON, a byte that
 * is not UTF-8 becomes U+FFFD. */
static inline size_t tac__add_character(tac__buffer *out, const char *path, size_t size) {
    size_t length = tac__utf8_length(path, size);
    if (length)
        tac__buffer_add(out, path, length);
    else
        tac__buffer_add_text(out, "\xEF\xBF\xBD");
    return TAC__MAX(length, 1);
}

/* An entry as an object, for the formats that have JSON. */
void tac__json_add_contents(tac__buffer *out, const tac__trace_entry *entry);
void tac__json_add_entry(tac__buffer *out, const tac__trace_entry *entry);

#define TAC__BEFORE_JSON_UNIT "{\"time_"

#endif
