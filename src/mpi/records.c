/* Logs, sink values and traces. A record stays in its journal until every rank has passed it, so
 * a rank that is far ahead is held up as a shard is, and rank 0 never has more than it can read.
 * It then goes to rank 0 with the next window's mail, and so needs no exchange of its own. */
#include "mpi/body.h"
#include "mpi/partition.h"

typedef struct {
    tac__stamp stamp;
    uint64_t reader;
    uint32_t model, size;
} label;

static const tac_type *type_for(const tac__reader *reader) {
    return reader->value_info ? reader->value_info->type : NULL;
}

static tac__journal *journal_of(const tac__partition *self, unsigned shard) {
    return &tac__sim_outbox(self->sim, shard)->journal;
}

tac__stamp tac__first_unsent_record(const tac__partition *self) {
    tac__stamp first = TAC__NEVER;
    for (unsigned i = 0; self->ranks.rank != 0 && tac__sim_outbox(self->sim, i); i++) {
        const tac__record *record = tac__journal_peek(journal_of(self, i));
        if (record && tac__is_before(record->stamp, first))
            first = record->stamp;
    }
    return first;
}

static void load_journal(tac__journal *journal, tac__stamp limit, tac__buffer *out) {
    const tac__record *record;
    while ((record = tac__journal_peek(journal)) && tac__is_before(record->stamp, limit)) {
        tac__reader *reader = record->reader;
        tac__buffer_add(out, &(label){record->stamp, reader->number, record->model, record->size},
                        sizeof(label));
        tac__body_add_value(out, type_for(reader), record->data, record->size);
        if (reader->discard)
            reader->discard(reader, record);
        journal->read += tac__record_size(record->size);
    }
}

static bool list_readers(tac__partition *self) {
    tac__reader *newest = self->sim->bench.readers;
    size_t known = self->readers.count;
    if (!tac__vector_reserve(NULL, &self->readers, newest->number + 1 - known))
        return false;
    for (tac__reader *each = newest; each && each->number >= known; each = each->earlier)
        self->readers.items[each->number] = each;
    self->readers.count = newest->number + 1;
    return true;
}

/* A rank sends the journals of its shards end to end. Each is in the order of its stamps, so an
 * earlier stamp starts the next. */
static bool unload_journals(tac__partition *self, tac__body from) {
    for (tac__stamp latest = TAC__NEVER; from.next != from.end && !from.lacks_bytes;) {
        label head;
        tac__body_take(&from, &head, sizeof head);
        if (tac__is_before(head.stamp, latest) &&
            !tac__vector_push(NULL, &self->remote_journals, (tac__journal){0}))
            return false;
        tac__record *record = tac__journal_add(
            &self->remote_journals.items[self->remote_journals.count - 1], NULL, head.size);
        if (!record)
            return false;
        record->stamp = latest = head.stamp;
        record->reader = self->readers.items[head.reader];
        record->model = head.model;
        tac__body_take_value(&from, type_for(record->reader), record->data, head.size);
    }
    return !from.lacks_bytes;
}

static bool read_all_journals(tac__partition *self, tac__stamp limit) {
    bool fits = list_readers(self);
    for (unsigned i = 1; i < self->mpi->size; i++) {
        tac__body section = tac__section_take(&self->mpi->in[i]);
        fits = fits && unload_journals(self, section);
    }
    if (fits)
        tac__sim_release(self->sim, limit, self->remote_journals.items,
                         self->remote_journals.count);
    while (self->remote_journals.count)
        tac__journal_free(&self->remote_journals.items[--self->remote_journals.count], NULL);
    return fits;
}

static void load_records(tac__partition *self, tac__stamp limit) {
    tac__buffer *out = &self->mpi->out[0];
    size_t begun = tac__section_begin(out);
    for (unsigned i = 0; tac__sim_outbox(self->sim, i); i++) {
        load_journal(journal_of(self, i), limit, out);
        tac__journal_reclaim(journal_of(self, i));
    }
    tac__section_end(out, begun);
}

bool tac__records_unload(tac__partition *self, tac_status exchanged) {
    bool is_due = self->has_records_on_way && self->ranks.rank == 0;
    self->has_records_on_way = false;
    return !exchanged && (!is_due || read_all_journals(self, self->records_limit));
}

/* The last records do not wait for the meeting that ends the run: reading them may fail, and that
 * meeting must be able to tell of it. */
static void send_last_records(tac__partition *self) {
    tac__exchange_plan plan = {TAC__RELEASING, .calls = self->calls};
    if (!tac__records_unload(self, tac__mpi_exchange(self->mpi, plan)))
        tac__partition_fail_for_memory(self);
}

void tac__release_on_ranks(tac__partition *self, tac__stamp limit, bool is_last) {
    const tac__ranks *ranks = &self->ranks;
    /* One host may have asked for a step and another for a run. */
    tac__mix_numbers(&self->calls, (uint64_t)limit.time, limit.step);
    self->has_records_on_way = tac__is_before(self->first_record, limit);
    self->records_limit = limit;
    /* The host may read any model, and so may a reader, as the log does for a path. */
    if (is_last || (self->has_records_on_way && ranks->rank == 0))
        tac__spill_resume(&self->spill);
    else
        tac__spill_pause(&self->spill);
    if (self->has_records_on_way && ranks->rank != 0)
        load_records(self, limit);
    if (!self->has_records_on_way && ranks->rank == 0)
        tac__sim_release(self->sim, limit, NULL, 0);

    if (is_last && self->has_records_on_way)
        send_last_records(self);
}
