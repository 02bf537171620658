#include "trace/writer.h"

#include "os/thread.h"

#include <errno.h>

/* In bytes: how many rows are handed over at a time. */
enum { BATCH = 256 << 10 };
enum { FIRST_CLAIM_NS = 4000000, CLAIM_NS = 20000000, MEMORY_NS = 1000000000 };

static void keep_tail(tac__trace_writer *writer, const char *data, size_t size) {
    size_t added = TAC__MIN(size, TAC__TAIL_SIZE);
    memmove(writer->tail, writer->tail + added, TAC__TAIL_SIZE - added);
    if (added)
        memcpy(writer->tail + TAC__TAIL_SIZE - added, data + size - added, added);
    writer->size += size;
}

static void flush(tac__trace_writer *writer) {
    tac__buffer *out = &writer->text.out;
    if (out->status && !writer->output.error)
        writer->output.error = ENOMEM;
    if (tac__output_file_write(&writer->output, out->data, out->size))
        atomic_store(&writer->error, writer->output.error);
    keep_tail(writer, out->data, out->size);
    out->size = 0;
}

static void write_batch(tac__trace_writer *writer, tac__buffer *batch) {
    if (batch->status)
        writer->text.out.status = batch->status;
    for (size_t done = 0; done < batch->size;) {
        tac__rows rows = {writer->signals, batch->data + done, batch->size - done};
        done += writer->format->write(&writer->text, &rows);
        if (writer->text.out.size >= TAC__TEXT_CHUNK)
            flush(writer);
    }
    if (writer->text.out.status)
        flush(writer);
    batch->size = 0;
}

/* The thread. */

/* Once it works a third of the time, a core does more good here than for handlers. */
static void note_work(tac__trace_writer *writer, uint64_t start_ns) {
    uint64_t now = uv_hrtime();
    writer->busy_ns += now - start_ns;
    if (3 * writer->busy_ns > now - writer->since_ns)
        atomic_store_explicit(writer->core_taken_until, now + CLAIM_NS, memory_order_relaxed);
    if (writer->busy_ns > MEMORY_NS) {
        writer->busy_ns /= 2;
        writer->since_ns += (now - writer->since_ns) / 2;
    }
}

/* An empty batch ends it. */
static void write_batches(void *argument) {
    tac__trace_writer *writer = argument;
    for (unsigned taken = 0;; taken++) {
        uv_sem_wait(&writer->filled);
        tac__buffer *batch = &writer->batches[taken % TAC__BATCHES];
        if (!batch->size && !batch->status)
            return;
        uint64_t start_ns = uv_hrtime();
        write_batch(writer, batch);
        note_work(writer, start_ns);
        uv_sem_post(&writer->emptied);
    }
}

static bool start_thread(tac__trace_writer *writer) {
    writer->forks = tac__fork_count();
    writer->hosts_core = -1;
    if (uv_sem_init(&writer->filled, 0) != 0)
        return false;
    if (uv_sem_init(&writer->emptied, TAC__BATCHES) == 0) {
        if (tac__thread_start(&writer->thread, write_batches, writer) == 0)
            return true;
        uv_sem_destroy(&writer->emptied);
    }
    uv_sem_destroy(&writer->filled);
    return false;
}

bool tac__trace_writer_is_in_child(const tac__trace_writer *writer) {
    return writer->has_thread && writer->forks != tac__fork_count();
}

static void pass_to_thread(tac__trace_writer *writer) {
    tac__threads_avoid_this_core(&writer->thread, 1, &writer->hosts_core);
    writer->is_behind = uv_sem_trywait(&writer->emptied) != 0;
    if (writer->is_behind)
        uv_sem_wait(&writer->emptied);
    tac__buffer *place = &writer->batches[writer->handed_over++ % TAC__BATCHES];
    /* The other core has read that memory. Taking it back in one copy is far quicker than line by
     * line, as exchanging the buffers would. */
    tac__buffer_add(place, writer->filling.data, writer->filling.size);
    if (writer->filling.status)
        place->status = writer->filling.status;
    writer->filling.size = 0;
    uv_sem_post(&writer->filled);
}

static void wait_for_thread(tac__trace_writer *writer) {
    for (int i = 0; i < TAC__BATCHES; i++)
        uv_sem_wait(&writer->emptied);
    for (int i = 0; i < TAC__BATCHES; i++)
        uv_sem_post(&writer->emptied);
}

static void stop_thread(tac__trace_writer *writer) {
    wait_for_thread(writer);
    writer->batches[writer->handed_over % TAC__BATCHES].status = TAC_OK;
    uv_sem_post(&writer->filled);
    uv_thread_join(&writer->thread);
    uv_sem_destroy(&writer->filled);
    uv_sem_destroy(&writer->emptied);
}

/* The host's side. */

/* Most traces need the core, and islands that were spread would take a while to give it up. */
void tac__trace_writer_begin(tac__trace_writer *writer) {
    writer->since_ns = uv_hrtime();
    atomic_store_explicit(writer->core_taken_until, writer->since_ns + FIRST_CLAIM_NS,
                          memory_order_relaxed);
}

/* Whether the file may be written. Once it has been, it is too late to hold it. */
static bool may_write(tac__trace_writer *writer) {
    if (!tac__trace_writer_is_in_child(writer))
        return writer->due_size || !tac__output_file_is_held(&writer->output);
    writer->filling.size = 0;
    return false;
}

void tac__trace_writer_pause(tac__trace_writer *writer) {
    if (writer->has_thread && !tac__trace_writer_is_in_child(writer))
        wait_for_thread(writer);
    writer->filling.size = 0;
}

void tac__trace_writer_settle(tac__trace_writer *writer) {
    if (!may_write(writer))
        return;
    if (writer->has_thread)
        wait_for_thread(writer);
    write_batch(writer, &writer->filling);
    flush(writer);
    writer->due_size = BATCH;
}

static int hand_over(tac__trace_writer *writer) {
    if (!writer->due_size) {
        tac__trace_writer_settle(writer);
    } else if (may_write(writer)) {
        if (writer->may_use_thread && !writer->has_thread)
            writer->has_thread = writer->may_use_thread = start_thread(writer);
        if (writer->has_thread)
            pass_to_thread(writer);
        else
            write_batch(writer, &writer->filling);
    }
    return atomic_load(&writer->error);
}

/* Adds the row of a record, with its contents as text. */
static void add_spelled(tac__trace_writer *writer, const tac__record *record) {
    tac__buffer *batch = &writer->filling;
    size_t start = batch->size;
    if (!tac__buffer_room(batch, tac__row_size(0)))
        return;
    batch->size += tac__row_size(0);
    tac__trace_entry entry =
        tac__unpack_entry(writer->signals, record->stamp, tac__packed_in(record));
    writer->format->add_contents(batch, &entry);
    size_t size = batch->size - start - tac__row_size(0);
    if (size > UINT32_MAX)
        batch->status = TAC_ERR_MEMORY;
    tac__buffer_room(batch, sizeof(uint64_t)); /* for the padding */
    batch->size = start + (batch->status ? 0 : tac__row_size(size));
    if (batch->status)
        return;
    tac__packed_entry *packed = (tac__packed_entry *)(batch->data + start + sizeof record->stamp);
    memcpy(batch->data + start, &record->stamp, sizeof record->stamp);
    *packed = *tac__packed_in(record);
    packed->size = (uint32_t)size;
    packed->is_spelled = true;
}

/* A record is padded to whole pieces, so it is copied with no odd end. */
enum { PIECE = alignof(tac__record) };

static size_t put_row(char *row, const tac__record *record) {
    size_t size = record->size;
    memcpy(row, &record->stamp, sizeof record->stamp);
    char *data = row + sizeof record->stamp;
    memcpy(data, record->data, 2 * PIECE);
    for (size_t at = 2 * PIECE; at < size; at += PIECE)
        memcpy(data + at, record->data + at, PIECE);
    ((tac__packed_entry *)data)->size = (uint32_t)(size - sizeof(tac__packed_entry));
    return sizeof record->stamp + tac__padded(size);
}

static void add_rows(tac__trace_writer *writer, const tac__sort_item *records, size_t count,
                     uint32_t file) {
    tac__buffer *batch = &writer->filling;
    size_t most_copied = writer->is_behind ? sizeof(tac__packed_entry) : SIZE_MAX;
    for (const tac__sort_item *each = records; each != records + count; each++) {
        const tac__record *record = each->item;
        const tac__packed_entry *packed = tac__packed_in(record);
        if (packed->file != file)
            continue;
        if (record->size > most_copied && !packed->is_spelled) {
            add_spelled(writer, record);
            continue;
        }
        char *row = tac__buffer_room(batch, sizeof record->stamp + record->size + PIECE);
        if (row)
            batch->size += put_row(row, record);
    }
}

int tac__trace_writer_add(tac__trace_writer *writer, const tac__sort_item *records, size_t count,
                          uint32_t file) {
    enum { AT_ONCE = 256 }; /* so that a large round does not make a large batch */
    int code = 0;
    for (size_t done = 0; done < count && !code; done += AT_ONCE) {
        add_rows(writer, records + done, TAC__MIN(count - done, AT_ONCE), file);
        if (writer->filling.status)
            return ENOMEM;
        if (writer->filling.size && writer->filling.size >= writer->due_size)
            code = hand_over(writer);
    }
    return code;
}

int tac__trace_writer_close(tac__trace_writer *writer) {
    if (tac__trace_writer_is_in_child(writer))
        return 0; /* the thread may have been changing any of this */
    if (writer->has_thread)
        stop_thread(writer);
    for (size_t i = 0; i < TAC__BATCHES; i++)
        tac__buffer_free(&writer->batches[i]);
    tac__buffer_free(&writer->filling);
    tac__buffer_free(&writer->text.out);
    tac__buffer_free(&writer->text.scratch);
    return tac__output_file_close(&writer->output);
}
