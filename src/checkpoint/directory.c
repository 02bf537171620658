#include "checkpoint/directory.h"

#include <stdlib.h>

/* A listing starts with its name, so either may be a listing or a bare name. */
static int compare_names(const void *first, const void *second) {
    const tac__span *a = first;
    const tac__span *b = second;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return memcmp(a->data, b->data, a->size);
}

static bool sort_names(tac__directory *directory, tac__cbor_reader *reader) {
    tac__listing *items = directory->items;
    if (directory->count > 1)
        qsort(items, directory->count, sizeof *items, compare_names);
    for (size_t i = 1; i < directory->count; i++)
        if (compare_names(&items[i - 1], &items[i]) == 0)
            return tac__cbor_fail(reader, TAC_ERR_NAME, "two values are named \"%s\"",
                                  tac__span_text(items[i].name).text);
    return true;
}

bool tac__directory_fill(tac__directory *directory, tac__cbor_reader *reader, size_t count) {
    directory->count = 0;
    for (size_t i = 0; i < count; i++) {
        tac__listing listing = {0};
        tac__cbor_get_span(reader, &listing.name);
        listing.start = reader->at;
        if (!tac__cbor_skip(reader))
            return false;
        listing.end = reader->at;
        if (!tac__vector_push(NULL, directory, listing))
            return tac__cbor_no_memory(reader);
    }
    return sort_names(directory, reader);
}

bool tac__directory_read(tac__directory *directory, tac__cbor_reader *reader) {
    size_t count;
    return tac__cbor_get_map(reader, &count) && tac__directory_fill(directory, reader, count);
}

tac__listing *tac__directory_find_span(const tac__directory *directory, tac__span name) {
    if (directory->count == 0)
        return NULL;
    return bsearch(&name, directory->items, directory->count, sizeof(tac__listing), compare_names);
}

tac__cbor_reader tac__listing_open(tac__listing *listing, tac_error *error) {
    listing->is_used = true;
    return tac__cbor_open(listing->start, (size_t)(listing->end - listing->start), error);
}

bool tac__directory_open(tac__directory *directory, const char *name, tac_error *error,
                         tac__cbor_reader *value) {
    tac__listing *found = tac__directory_find(directory, name);
    if (found)
        *value = tac__listing_open(found, error);
    return found != NULL;
}
