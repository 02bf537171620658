/* Logs, sink values and traces. A record stays in its journal until every rank has passed it, so
 * a rank that is far ahead is held up as a shard is, and rank 0 never has more than it can read.
 * It then goes to rank 0 with the next window's mail, and so needs no exchange of its own. */
#include "executor/shard.h"
#include "mpi/flotilla.h"
#include "mpi/freight.h"

typedef struct {
    tac__stamp stamp;
    uint64_t reader;
    uint32_t model, size;
} label;

static const tac_type *type_for(const tac__reader *reader) {
    return reader->cargo ? reader->cargo->type : NULL;
}

static tac__journal *journal_of(const tac__flotilla *self, unsigned shard) {
    return &self->sim->spread.shards[shard]->outbox.journal;
}

tac__stamp tac__first_unsent_record(const tac__flotilla *self) {
    tac__stamp first = TAC__NEVER;
    for (unsigned i = 0; self->fleet.rank != 0 && i < self->sim->spread.count; i++) {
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
        tac__freight_load(out, type_for(reader), record->data, record->size);
        if (reader->discard)
            reader->discard(reader, record);
        journal->read += tac__record_size(record->size);
    }
}

static bool list_readers(tac__flotilla *self) {
    tac__reader *newest = self->sim->bench.readers;
    size_t known = self->readers.count;
    if (!tac__vector_reserve(NULL, &self->readers, newest->number + 1 - known))
        return false;
    for (tac__reader *each = newest; each && each->number >= known; each = each->earlier)
        self->readers.items[each->number] = each;
    self->readers.count = newest->number + 1;
    return true;
}

/* A journal is in the order of its stamps, so a step back starts another. */
static bool unload_journals(tac__flotilla *self, tac__freight from) {
    for (tac__stamp latest = TAC__NEVER; from.next != from.end && !from.is_spoilt;) {
        label head;
        tac__freight_take(&from, &head, sizeof head);
        if (tac__is_before(head.stamp, latest) &&
            !tac__vector_push(NULL, &self->guests, (tac__journal){0}))
            return false;
        tac__record *record =
            tac__journal_add(&self->guests.items[self->guests.count - 1], NULL, head.size);
        if (!record)
            return false;
        record->stamp = latest = head.stamp;
        record->reader = self->readers.items[head.reader];
        record->model = head.model;
        tac__freight_unload(&from, type_for(record->reader), record->data, head.size);
    }
    return !from.is_spoilt;
}

static bool read_with_guests(tac__flotilla *self, tac__stamp limit) {
    tac_sim *sim = self->sim;
    bool fits = list_readers(self);
    for (unsigned i = 1; i < self->mpi->size; i++) {
        tac__freight section = tac__section_take(&self->mpi->in[i]);
        fits = fits && unload_journals(self, section);
    }
    self->reading.count = 0;
    for (unsigned i = 0; fits && i < sim->spread.count; i++)
        fits = tac__vector_push(NULL, &self->reading, journal_of(self, i));
    for (size_t i = 0; fits && i < self->guests.count; i++)
        fits = tac__vector_push(NULL, &self->reading, &self->guests.items[i]);
    fits = fits &&
           tac__journals_read(self->reading.items, self->reading.count, limit,
                              &sim->bench.host.front.now, &sim->merged_records, &sim->bench.budget);
    while (self->guests.count)
        tac__journal_free(&self->guests.items[--self->guests.count], NULL);
    return fits;
}

static void load_records(tac__flotilla *self, tac__stamp limit) {
    tac__buffer *out = &self->mpi->out[0];
    size_t begun = tac__section_begin(out);
    for (unsigned i = 0; i < self->sim->spread.count; i++) {
        load_journal(journal_of(self, i), limit, out);
        tac__journal_reclaim(journal_of(self, i));
    }
    tac__section_end(out, begun);
}

bool tac__records_unload(tac__flotilla *self, tac_status exchanged) {
    bool is_due = self->has_records_on_way && self->fleet.rank == 0;
    self->has_records_on_way = false;
    return !exchanged && (!is_due || read_with_guests(self, self->records_limit));
}

void tac__release_on_ranks(tac__fleet *fleet, tac__stamp limit, bool is_last) {
    tac__flotilla *self = tac__flotilla_of(fleet);
    self->has_records_on_way = tac__is_before(self->first_record, limit);
    self->records_limit = limit;
    if (self->has_records_on_way && fleet->rank != 0)
        load_records(self, limit);
    if (!self->has_records_on_way && fleet->rank == 0)
        tac__sim_release(self->sim, limit);

    /* Reading may fail the run, and the meeting that ends it must be able to tell of that. */
    if (is_last && self->has_records_on_way &&
        !tac__records_unload(
            self, tac__mpi_exchange(self->mpi, (tac__exchange_plan){.topic = TAC__RELEASING})))
        tac__flotilla_fail_for_memory(self);
    if (is_last)
        tac__spill_resume(&self->spill);
}
