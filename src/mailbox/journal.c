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

static bool collect_round(tac__journal *journal, tac__stamp round, tac__sort_list *collected,
                          tac__budget *budget) {
    for (tac__record *record = tac__journal_peek(journal); record; record = next_record(journal)) {
        if (tac__is_before(round, record->stamp))
            break;
        if (!tac__vector_push(budget, collected, (tac__sort_item){record->model, record}))
            return false;
    }
    return true;
}

static void discard(const tac__record *record) {
    if (record->reader->discard)
        record->reader->discard(record->reader, record);
}

static bool read_round(tac__journal *const *journals, size_t count, tac__stamp round,
                       tac__sort_list *collected, tac__budget *budget) {
    bool ordered = true;
    collected->count = 0;
    for (size_t i = 0; ordered && i < count; i++)
        ordered = collect_round(journals[i], round, collected, budget);
    ordered = ordered && tac__sort(budget, collected);
    for (size_t i = 0; i < collected->count; i++) {
        const tac__record *record = collected->items[i].item;
        if (ordered)
            record->reader->read(record->reader, record);
        else
            discard(record);
    }
    return ordered;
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
    tac__stamp round = earliest_unread(journals, count);
    while (tac__is_before(round, limit)) {
        *now = round.time;
        if (!read_round(journals, count, round, scratch, budget))
            return false;
        round = earliest_unread(journals, count);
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
