/* An entry of a trace: as a handler's thread records it, as it waits in a batch, and as a format
 * reads it. */
#ifndef TACTUS_TRACE_ENTRY_H
#define TACTUS_TRACE_ENTRY_H

#include "trace/schema.h"
#include "trace/signals.h"

typedef struct tac__trace_entry {
    tac__stamp stamp;
    tac__trace_kind kind;
    const tac__signal *signal;
    uint64_t id;
    int64_t cause;     /* an id, TAC__HOST_CAUSE or TAC__UNKNOWN_CAUSE */
    const void *value; /* which in an answer is the reply */
    const void *replies;
    size_t reply_count;
    const char *contents; /* if not NULL, those three as the format has spelled them already */
    size_t contents_size;
} tac__trace_entry;

/* An entry as the data of a record, which has its stamp. Values that stand alone follow it as they
 * are: the value, and in a reply then their count and the replies, each padded to 8 bytes. Any
 * others must be read while their handler runs, and so follow as text. */
typedef struct tac__packed_entry {
    uint64_t id;
    int64_t cause;
    uint32_t signal : TAC__SIGNAL_BITS, is_spelled : 1, kind : 3;
    union {
        uint32_t file; /* in a record: which of the tracer's it is for */
        uint32_t size; /* in a row: of the contents */
    };
    unsigned char contents[];
} tac__packed_entry;

static inline const tac__packed_entry *tac__packed_in(const tac__record *record) {
    return (const tac__packed_entry *)record->data;
}

static inline size_t tac__padded(size_t size) {
    return tac__round_up(size, sizeof(uint64_t));
}

TAC__INLINE tac__trace_entry tac__unpack_entry(const tac__signals *signals, tac__stamp stamp,
                                               const tac__packed_entry *packed) {
    tac__trace_entry entry = {.stamp = stamp,
                              .kind = packed->kind,
                              .signal = &signals->all.items[packed->signal],
                              .id = packed->id,
                              .cause = packed->cause,
                              .value = packed->contents};
    if (packed->is_spelled) {
        entry.contents = (const char *)packed->contents;
        entry.contents_size = packed->size;
    } else if (entry.kind == TAC__REPLY) {
        const tac_type *request = entry.signal->value;
        const uint64_t *count =
            (const uint64_t *)(packed->contents + tac__padded(request ? request->size : 0));
        entry.reply_count = *count;
        entry.replies = count + 1;
    }
    return entry;
}

/* A batch has rows, each a stamp and a packed entry. The less there is of them, the less must pass
 * from one core to another. */
typedef struct tac__rows {
    const tac__signals *signals;
    const char *data;
    size_t size;
} tac__rows;

static inline size_t tac__row_size(size_t contents_size) {
    return sizeof(tac__stamp) + sizeof(tac__packed_entry) + tac__padded(contents_size);
}

#endif
