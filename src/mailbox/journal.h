/* Whatever leaves a simulation (sink values, logs, traces) is first a record in a journal. The
 * journals of all threads are then read in one order, which no thread count can change. */
#ifndef TACTUS_MAILBOX_JOURNAL_H
#define TACTUS_MAILBOX_JOURNAL_H

#include "base/sort.h"

#include <tactus/time.h>

/* A round of a phase of an instant. */
typedef struct tac__stamp {
    tac_time time;
    uint64_t step; /* the phase, then the round */
} tac__stamp;

enum { TAC__ROUND_BITS = 56 };

/* After every round of a phase: the moment at which it settles. */
#define TAC__SETTLED ((UINT64_C(1) << TAC__ROUND_BITS) - 2)

/* After every round that can be run. */
#define TAC__NEVER ((tac__stamp){TAC_TIME_NEVER, UINT64_MAX})

static inline uint64_t tac__first_step(unsigned phase) {
    return (uint64_t)phase << TAC__ROUND_BITS;
}

static inline unsigned tac__phase_of(uint64_t step) {
    return (unsigned)(step >> TAC__ROUND_BITS);
}

static inline uint64_t tac__round_of(uint64_t step) {
    return step - tac__first_step(tac__phase_of(step));
}

static inline bool tac__is_before(tac__stamp a, tac__stamp b) {
    return a.time < b.time || (a.time == b.time && a.step < b.step);
}

static inline tac__stamp tac__earlier(tac__stamp a, tac__stamp b) {
    return tac__is_before(b, a) ? b : a;
}

typedef struct tac__record {
    tac__stamp stamp;
    struct tac__reader *reader;
    uint32_t model; /* the index of the acting model */
    uint32_t size;
    alignas(16) unsigned char data[];
} tac__record;

/* Gets each of its records exactly once, on the host's thread. */
typedef struct tac__reader {
    void (*read)(struct tac__reader *reader, const tac__record *record);
    void (*discard)(struct tac__reader *reader, const tac__record *record); /* may be NULL */
    /* In place of `read`, for very many: all its records that come next, as the `item`s. */
    void (*read_many)(struct tac__reader *reader, const tac__sort_item *records, size_t count);
    /* For records that go to another process: see tac__bench_list_reader(). */
    const struct tac__value_info *value_info; /* of their data, if that is a value */
    uint32_t number;
    struct tac__reader *earlier;
} tac__reader;

/* Records in the order of their stamps. All zeros is an empty one. */
typedef struct tac__journal {
    TAC__VECTOR(unsigned char) bytes;
    size_t read;
} tac__journal;

static inline size_t tac__journal_size(const tac__journal *journal) {
    return journal->bytes.count - journal->read;
}

/* The first unread record, or NULL. */
static inline tac__record *tac__journal_peek(const tac__journal *journal) {
    return tac__journal_size(journal) ? (tac__record *)(journal->bytes.items + journal->read)
                                      : NULL;
}

static inline size_t tac__record_size(size_t data_size) {
    return sizeof(tac__record) + tac__round_up(data_size, alignof(tac__record));
}

static inline bool tac__journal_has_room(const tac__journal *journal, size_t size) {
    return journal->bytes.capacity - journal->bytes.count >= tac__record_size(size);
}

/* A record with only its size filled in, in a journal that has room. */
static inline tac__record *tac__journal_append(tac__journal *journal, size_t size) {
    tac__record *record = (tac__record *)(journal->bytes.items + journal->bytes.count);
    journal->bytes.count += tac__record_size(size);
    record->size = (uint32_t)size;
    return record;
}

/* The same in any journal; or NULL. */
static inline tac__record *tac__journal_add(tac__journal *journal, tac__budget *budget,
                                            size_t size) {
    if (size > UINT32_MAX || !tac__vector_reserve(budget, &journal->bytes, tac__record_size(size)))
        return NULL;
    return tac__journal_append(journal, size);
}

/* Moves all records of `from` to the end of `to`. False, with nothing moved, on no memory. */
bool tac__journal_move(tac__journal *to, tac__journal *from, tac__budget *budget);

/* Hands every record stamped before `limit` to its reader, by stamp, then acting model, then that
 * model's own order. `*now` follows the records. False when there is no memory to order them. */
bool tac__journals_read(tac__journal *const *journals, size_t count, tac__stamp limit,
                        tac_time *now, tac__sort_list *scratch, tac__budget *budget);

/* Lets the memory of the records that have been read be used again. */
void tac__journal_reclaim(tac__journal *journal);

/* Discards the unread records too. */
void tac__journal_free(tac__journal *journal, tac__budget *budget);

#endif
