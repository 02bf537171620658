/* Finding the entries of a CBOR map by name. */
#ifndef TACTUS_CHECKPOINT_DIRECTORY_H
#define TACTUS_CHECKPOINT_DIRECTORY_H

#include "base/memory.h"
#include "codec/cbor_reader.h"

typedef struct tac__listing {
    tac__span name;
    const uint8_t *start, *end; /* of the value */
    bool is_used;
} tac__listing;

typedef TAC__VECTOR(tac__listing) tac__directory;

/* Lists the next `count` names and values, in place of what it had. A name may not repeat. */
bool tac__directory_fill(tac__directory *directory, tac__cbor_reader *reader, size_t count);

/* The same, for a whole map. */
bool tac__directory_read(tac__directory *directory, tac__cbor_reader *reader);

/* NULL if there is none. */
tac__listing *tac__directory_find_span(const tac__directory *directory, tac__span name);

static inline tac__listing *tac__directory_find(const tac__directory *directory, const char *name) {
    return tac__directory_find_span(directory, (tac__span){name, strlen(name)});
}

/* Marks the entry as used, and opens a reader of its value. */
tac__cbor_reader tac__listing_open(tac__listing *listing, tac_error *error);

/* Both at once. False if there is none. */
bool tac__directory_open(tac__directory *directory, const char *name, tac_error *error,
                         tac__cbor_reader *value);

/* Like tac__cbor_fail(), it keeps an earlier error and returns false. */
static inline bool tac__cbor_no_memory(tac__cbor_reader *reader) {
    return tac__cbor_fail(reader, TAC_ERR_MEMORY, "out of memory");
}

#endif
