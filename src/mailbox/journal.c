#include "mailbox/journal.h"

#include <string.h>

bool tac__journal_move(tac__journal *to, tac__journal *from, tac__budget *budget) {
    size_t size = from->bytes.count;
    if (size == 0)
        return true;
    if (!tac__vector_reserve(budget, &to->bytes, size))
        return false;
    memcpy(to->bytes.items + to->bytes.count, from->bytes.items, size);
    to->bytes.count += size;
    from->bytes.count = 0;
    return true;
}

static tac__stamp earliest_unread(tac__journal *const *journals, size_t count) {
    tac__stamp earliest = TAC__NEVER;
    for (size_t i = 0; i < count; i++) {
        const tac__record *first = tac__journal_peek(journals[i]);
        if (first && tac__is_before(first->stamp, earliest))
            earliest = first->stamp;
    }
    return earliest;
}

/* Marks the first unread record as read, and returns the one after it, or NULL. */
static tac__record *next_record(tac__journal *journal) {
    journal->read += tac__record_size(tac__journal_peek(journal)->size);
    return tac__journal_peek(journal);
}

static void discard(const tac__record *record) {
    if (record->reader->discard)
        record->reader->discard(record->reader, record);
}

/* Records are ordered a few hundred at a time, however small their rounds. A key is the number of
 * the round among those, and then the model. */
enum { ORDERED_AT_ONCE = 256, MODEL_BITS = 32 };

/* Collects whole rounds from `round` on, while they are before `limit` and more are wanted. */
static bool collect(tac__journal *journal, tac__stamp round, tac__stamp limit, uint64_t number,
                    tac__sort_list *collected, tac__budget *budget) {
    size_t at = journal->read;
    for (size_t end = journal->bytes.count; at != end;) {
        tac__record *record = (tac__record *)(journal->bytes.items + at);
        if (record->stamp.time != round.time || record->stamp.step != round.step) {
            round = record->stamp;
            number++;
            if (collected->count >= ORDERED_AT_ONCE || !tac__is_before(round, limit))
                break;
        }
        if (!tac__vector_push(budget, collected,
                              (tac__sort_item){number << MODEL_BITS | record->model, record})) {
            journal->read = at;
            return false;
        }
        at += tac__record_size(record->size);
    }
    journal->read = at;
    return true;
}

/* Several journals must go a round at a time. */
static bool collect_from_all(tac__journal *const *journals, size_t count, tac__stamp limit,
                             tac__sort_list *collected, tac__budget *budget) {
    collected->count = 0;
    for (uint64_t number = 0; collected->count < ORDERED_AT_ONCE; number++) {
        tac__stamp round = earliest_unread(journals, count);
        if (!tac__is_before(round, limit))
            break;
        for (size_t i = 0; i < count; i++)
            if (!collect(journals[i], round, count == 1 ? limit : round, number, collected, budget))
                return false;
    }
    return true;
}

static const tac__record *record_in(const tac__sort_item *item) {
    return item->item;
}

static void read_collected(const tac__sort_list *collected, tac_time *now) {
    const tac__sort_item *end = collected->items + collected->count;
    for (const tac__sort_item *first = collected->items, *next; first != end; first = next) {
        tac__reader *reader = record_in(first)->reader;
        next = first + 1;
        if (reader->read_many)
            while (next != end && record_in(next)->reader == reader)
                next++;
        *now = record_in(next - 1)->stamp.time;
        if (reader->read_many)
            reader->read_many(reader, first, (size_t)(next - first));
        else
            reader->read(reader, record_in(first));
    }
}

/* Moving the unread records only once they are the lesser part keeps the cost linear. */
void tac__journal_reclaim(tac__journal *journal) {
    size_t unread = tac__journal_size(journal);
    if (unread >= journal->read)
        return;
    if (unread)
        memmove(journal->bytes.items, journal->bytes.items + journal->read, unread);
    journal->bytes.count = unread;
    journal->read = 0;
}

bool tac__journals_read(tac__journal *const *journals, size_t count, tac__stamp limit,
                        tac_time *now, tac__sort_list *scratch, tac__budget *budget) {
    while (tac__is_before(earliest_unread(journals, count), limit)) {
        if (!collect_from_all(journals, count, limit, scratch, budget) ||
            !tac__sort(budget, scratch)) {
            for (size_t i = 0; i < scratch->count; i++)
                discard(record_in(&scratch->items[i]));
            return false;
        }
        read_collected(scratch, now);
    }
    for (size_t i = 0; i < count; i++)
        tac__journal_reclaim(journals[i]);
    return true;
}

void tac__journal_free(tac__journal *journal, tac__budget *budget) {
    for (tac__record *record = tac__journal_peek(journal); record; record = next_record(journal))
        discard(record);
    tac__vector_free(budget, &journal->bytes);
}
