/* Finding where two labelled checkpoints differ. */
#include "base/error.h"
#include "checkpoint/contents.h"
#include "checkpoint/directory.h"

#include <stdio.h>

/* How deep in a labelled checkpoint the keys of a map are. Values go on from there. */
enum { OF_WHOLE, OF_MODELS, OF_MODEL, OF_VALUE };

typedef struct {
    tac__comparison *comparison;
    tac_error *error;
    tac__buffer name;
} comparer;

/* Each of these returns whether to go on. An item that one side lacks has no `start`. */
static bool compare(comparer *self, tac__listing first, tac__listing second, unsigned depth);

static bool report(comparer *self, tac__listing first, tac__listing second) {
    tac__listing sides[] = {first, second};
    tac__buffer values[2] = {{0}};
    const char *texts[2] = {0};
    for (size_t i = 0; i < 2 && !self->error->status; i++) {
        if (!sides[i].start)
            continue;
        tac__cbor_reader value = tac__listing_open(&sides[i], self->error);
        if (tac__json_add_cbor(&values[i], &value, false))
            texts[i] = tac__buffer_text(&values[i]);
    }
    const char *name = tac__buffer_text(&self->name);
    if (!name || values[0].status || values[1].status)
        tac__error_no_memory(self->error);
    self->comparison->count++;
    bool goes_on =
        !self->error->status && self->comparison->found(self->comparison, name, texts[0], texts[1]);
    tac__buffer_free(&values[0]);
    tac__buffer_free(&values[1]);
    return goes_on;
}

/* A model's members follow its path as they do in C, and the rest of its entry follows a colon. */
static bool compare_entry(comparer *self, tac__span key, tac__listing first, tac__listing second,
                          unsigned depth) {
    bool is_models = depth == OF_WHOLE && tac__span_is(key, "models");
    bool is_members = depth == OF_MODEL && (tac__span_is(key, "state") ||
                                            tac__span_is(key, "own") || tac__span_is(key, "ports"));
    if (depth == OF_WHOLE && !is_models &&
        (self->comparison->is_of_models || tac__span_is(key, "version")))
        return true;
    size_t length = self->name.size;
    if (!is_models && !is_members) {
        if (depth > OF_MODELS)
            tac__buffer_add_char(&self->name, depth == OF_MODEL ? ':' : '.');
        tac__buffer_add(&self->name, key.data, key.size);
    }
    bool goes_on =
        compare(self, first, second, depth == OF_WHOLE && !is_models ? OF_VALUE : depth + 1);
    self->name.size = length;
    return goes_on;
}

static tac__listing next_item(tac__cbor_reader *reader) {
    tac__listing item = {.start = reader->at};
    tac__cbor_skip(reader);
    item.end = reader->at;
    return item;
}

/* Both sides keep their order: first what `one` has, and then what only `other` has. */
static bool compare_entries(comparer *self, tac__cbor_reader one, tac__directory *other,
                            bool is_second, unsigned depth) {
    size_t count = 0;
    tac__span key;
    tac__cbor_get_map(&one, &count);
    while (count-- > 0 && tac__cbor_get_span(&one, &key)) {
        tac__listing own = next_item(&one);
        tac__listing *found = tac__directory_find_span(other, key);
        if (!is_second && found)
            found->is_used = true;
        if (is_second ? !found->is_used && !compare_entry(self, key, (tac__listing){0}, own, depth)
                      : !compare_entry(self, key, own, found ? *found : (tac__listing){0}, depth))
            return false;
    }
    return !one.failed;
}

static bool compare_maps(comparer *self, tac__cbor_reader first, tac__cbor_reader second,
                         unsigned depth) {
    tac__directory of_second = {0};
    tac__cbor_reader listed = second;
    bool goes_on = tac__directory_read(&of_second, &listed) &&
                   compare_entries(self, first, &of_second, false, depth) &&
                   compare_entries(self, second, &of_second, true, depth);
    tac__vector_free(NULL, &of_second);
    return goes_on;
}

static bool compare_arrays(comparer *self, tac__cbor_reader first, tac__cbor_reader second,
                           unsigned depth) {
    size_t counts[2] = {0};
    size_t length = self->name.size;
    bool goes_on =
        tac__cbor_get_array(&first, &counts[0]) && tac__cbor_get_array(&second, &counts[1]);
    for (size_t i = 0; goes_on && i < TAC__MAX(counts[0], counts[1]); i++) {
        tac_text index;
        snprintf(index.text, sizeof index.text, "[%zu]", i);
        tac__buffer_add_text(&self->name, index.text);
        goes_on = compare(self, i < counts[0] ? next_item(&first) : (tac__listing){0},
                          i < counts[1] ? next_item(&second) : (tac__listing){0}, depth + 1);
        self->name.size = length;
    }
    return goes_on;
}

static tac__cbor_kind kind_of(tac__cbor_reader reader) {
    tac__cbor_item item;
    return tac__cbor_next(&reader, &item) ? item.kind : TAC__CBOR_UNSUPPORTED;
}

static bool compare(comparer *self, tac__listing first, tac__listing second, unsigned depth) {
    if (!first.start || !second.start)
        return report(self, first, second);
    size_t size = (size_t)(first.end - first.start);
    if (size == (size_t)(second.end - second.start) && memcmp(first.start, second.start, size) == 0)
        return true;
    tac__cbor_reader a = tac__listing_open(&first, self->error);
    tac__cbor_reader b = tac__listing_open(&second, self->error);
    if (depth > TAC__DEEPEST)
        return tac__refuse_depth(&a);
    if (kind_of(a) == TAC__CBOR_MAP && kind_of(b) == TAC__CBOR_MAP)
        return compare_maps(self, a, b, depth);
    if (kind_of(a) == TAC__CBOR_ARRAY && kind_of(b) == TAC__CBOR_ARRAY)
        return compare_arrays(self, a, b, depth);
    return report(self, first, second);
}

static tac__listing whole_of(const tac__buffer *labelled) {
    const uint8_t *start = (const uint8_t *)labelled->data;
    return (tac__listing){.start = start, .end = start + labelled->size};
}

bool tac__checkpoints_compare(tac__comparison *comparison, const tac__buffer *first,
                              const tac__buffer *second, tac_error *error) {
    comparer self = {comparison, error, {0}};
    compare(&self, whole_of(first), whole_of(second), OF_WHOLE);
    tac__buffer_free(&self.name);
    return !error->status;
}
