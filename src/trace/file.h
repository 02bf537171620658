/* One trace that is open: what it keeps, and the records that it makes of that. */
#ifndef TACTUS_TRACE_FILE_H
#define TACTUS_TRACE_FILE_H

#include "trace/writer.h"

/* A run that is saved and restored has several legs, and they may all name one trace. A checkpoint
 * marks where each trace ended, so that the next leg can know its file and carry it on. */

typedef struct tac__trace_mark {
    uint64_t size;      /* of the file, before whatever completes it */
    uint64_t tail_hash; /* of the writer's `tail` */
    int64_t reached;    /* as in tac__trace_text */
} tac__trace_mark;

typedef TAC__VECTOR(tac__trace_mark) tac__trace_marks;

typedef struct tac__trace_file {
    struct tac__trace_file *next;
    tac__reader *reader; /* the tracer's, which outlasts it */
    uint16_t number;
    bool has_begun;
    tac__signals signals;
    tac_trace_filter filter;
    tac__bench *bench;
    const char *name;
    tac__trace_writer writer;

    /* For the host's thread. */
    alignas(TAC__CACHE_LINE) bool has_entries;
    bool is_spared;    /* it was refused, and writes nothing */
    tac_error refusal; /* why it takes no more entries */
} tac__trace_file;

/* The format of a file's extension, or NULL with the cause in `error`. */
const tac__trace_format *tac__trace_format_for(const char *name, tac_error *error);

/* These two report any fault. The second needs a frozen bench. */
tac_status tac__trace_file_open(tac__bench *bench, const char *name, const tac_trace_filter *filter,
                                tac__trace_file **opened);
tac_status tac__trace_file_begin(tac__trace_file *file);

/* For a file with no entries, after a restore at `time`, to carry on from a mark. A refusal is
 * left in the file. */
void tac__trace_file_resume(tac__trace_file *file, const tac__trace_marks *marks, tac_time time);

/* Whether the filter keeps a signal at this time. A level is an observable, or state. */
static inline bool tac__trace_file_wants(const tac__trace_file *file, tac_time time,
                                         bool is_level) {
    if (TAC__UNLIKELY(time < file->filter.from))
        return is_level && file->writer.format->shows_levels;
    return tac__trace_keeps_time(&file->filter, time);
}

/* Takes its own among the tracer's records, in the merged order. A fault fails the run. */
void tac__trace_file_take(tac__trace_file *file, const tac__sort_item *records, size_t count);

/* Writes all that it has, and says where that ends. */
tac__trace_mark tac__trace_file_mark(tac__trace_file *file);

/* Completes, closes and frees it. If any of it was lost, says so in `error`, which may be NULL. */
tac_status tac__trace_file_close(tac__trace_file *file, tac_error *error);

#endif
