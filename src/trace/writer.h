/* Turning entries into text, and writing that to a file.
 *
 * That is most of what a trace costs. So the host only collects entries in batches, and a thread of
 * the writer's own does the rest, if the simulation may use more than one and a batch ever fills.
 */
#ifndef TACTUS_TRACE_WRITER_H
#define TACTUS_TRACE_WRITER_H

#include "output/file.h"
#include "trace/format.h"

enum { TAC__BATCHES = 4, TAC__TAIL_SIZE = 1024 };

/* The caller fills in the first four, opens `output`, and zeroes the rest. */
typedef struct tac__trace_writer {
    const tac__trace_format *format;
    const tac__signals *signals;
    _Atomic uint64_t *core_taken_until; /* the simulation's */
    bool may_use_thread;

    /* For the host. */
    alignas(TAC__CACHE_LINE) tac__buffer filling;
    size_t due_size; /* at which that batch is handed over; 0 until the older file is replaced */
    unsigned handed_over;
    bool has_thread;
    bool is_behind; /* the thread is, so the host spells the values, which shares the work */
    unsigned forks;
    int hosts_core;
    uv_thread_t thread;

    /* Between the two. */
    alignas(TAC__CACHE_LINE) uv_sem_t filled;
    uv_sem_t emptied;
    tac__buffer batches[TAC__BATCHES];
    atomic_int error; /* the errno of the first failure */

    /* For the thread, or for the host after tac__trace_writer_settle(). */
    alignas(TAC__CACHE_LINE) tac__trace_text text;
    tac__output_file output;
    uint64_t since_ns, busy_ns; /* the thread has worked so long since then */
    uint64_t size;              /* of the file */
    char tail[TAC__TAIL_SIZE];  /* its last bytes, after zeros if it is shorter */
} tac__trace_writer;

/* As the first entries are about to come. */
void tac__trace_writer_begin(tac__trace_writer *writer);

/* Adds those of the records, of packed entries, that are for this file. Returns the errno of any
 * failure so far. */
int tac__trace_writer_add(tac__trace_writer *writer, const tac__sort_item *records, size_t count,
                          uint32_t file);

/* Writes all entries so far and any other text, unless the file is held. */
void tac__trace_writer_settle(tac__trace_writer *writer);

/* Leaves the text to the host, and forgets the entries that were not handed over. */
void tac__trace_writer_pause(tac__trace_writer *writer);

/* A forked child has none of its parent's threads, and leaves the file to the parent. */
bool tac__trace_writer_is_in_child(const tac__trace_writer *writer);

/* Closes the file, with what has been written, and returns the errno of any failure. */
int tac__trace_writer_close(tac__trace_writer *writer);

#endif
