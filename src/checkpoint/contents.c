#include "checkpoint/contents.h"

#include "base/error.h"
#include "checkpoint/directory.h"
#include "checkpoint/format.h"
#include "codec/cbor_writer.h"
#include "codec/json.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEEPEST = 256 };

/* Labelling. */

/* One item of an array of the format. If it has `items`, it is an array of such arrays. */
typedef struct label {
    const char *name;
    const struct label *items;
} label;

static const label event_labels[] = {{"time", NULL},   {"port", NULL},       {"value", NULL},
                                     {"cause", NULL},  {"phase", NULL},      {"order", NULL},
                                     {"serial", NULL}, {"recurrence", NULL}, {0}};
static const label message_labels[] = {
    {"time", NULL},   {"port", NULL},   {"value", NULL},   {"cause", NULL},
    {"sender", NULL}, {"output", NULL}, {"ordinal", NULL}, {0}};
static const label model_labels[] = {{"type", NULL},
                                     {"state", NULL},
                                     {"own", NULL},
                                     {"ports", NULL},
                                     {"last_serial", NULL},
                                     {"events", event_labels},
                                     {"messages", message_labels},
                                     {"features", NULL},
                                     {0}};

static bool add_labelled(tac__buffer *out, tac__cbor_reader *in, const label *labels);

static void add_records(tac__buffer *out, tac__cbor_reader *in, const label *labels) {
    size_t count = 0;
    tac__cbor_get_array(in, &count);
    tac__cbor_add_array(out, count);
    while (count-- > 0 && add_labelled(out, in, labels))
        continue;
}

static bool add_labelled(tac__buffer *out, tac__cbor_reader *in, const label *labels) {
    size_t count = 0;
    while (labels[count].name)
        count++;
    tac__cbor_get_record(in, count);
    tac__cbor_add_map(out, count);
    for (const label *each = labels; each->name; each++) {
        tac__cbor_add_text(out, each->name);
        if (each->items)
            add_records(out, in, each->items);
        else
            tac__cbor_copy(in, out);
    }
    return !in->failed;
}

static bool add_models(tac__buffer *out, tac__cbor_reader *models) {
    size_t count = 0;
    tac__span path;
    tac__span part;
    tac__cbor_get_map(models, &count);
    tac__cbor_add_map(out, count);
    while (count-- > 0 && tac__get_model_entry(models, &path, &part)) {
        tac__cbor_reader model = tac__cbor_open(part.data, part.size, models->error);
        tac__cbor_add_string(out, path.data, path.size);
        if (!add_labelled(out, &model, model_labels) || !tac__cbor_finish(&model))
            return false;
    }
    return !models->failed && tac__cbor_finish(models);
}

static tac__buffer *add_key(tac__buffer *out, const char *name) {
    tac__cbor_add_text(out, name);
    return out;
}

bool tac__checkpoint_label(tac__span checkpoint, tac__buffer *out, tac_error *error) {
    tac__head head;
    if (!tac__head_read(&head, checkpoint.data, checkpoint.size, error))
        return false;
    tac__cbor_add_map(out, 1 + TAC__BODY_ITEMS);
    tac__cbor_add_signed(add_key(out, "version"), head.version);
    tac__cbor_add_signed(add_key(out, "resolution"), head.resolution);
    tac__cbor_copy(&head.faults, add_key(out, "faults"));
    tac__cbor_add_signed(add_key(out, "time"), head.time);
    if (head.has_epoch)
        tac__cbor_add_text(add_key(out, "epoch"), tac_date_text(head.epoch).text);
    else
        tac__cbor_add_null(add_key(out, "epoch"));
    tac__cbor_copy(&head.features, add_key(out, "features"));
    return add_models(add_key(out, "models"), &head.models) &&
           (!out->status || tac__cbor_no_memory(&head.models));
}

/* JSON. */

typedef struct {
    tac__buffer *out;
    tac__cbor_reader *in;
    bool is_spread;
} printer;

static bool refuse_depth(tac__cbor_reader *in) {
    return tac__cbor_fail(in, TAC_ERR_LIMIT, "its values are nested over %d deep", DEEPEST);
}

static void add_bytes(tac__buffer *out, tac__span bytes) {
    static const char digits[] = "0123456789abcdef";
    tac__buffer_add_char(out, '"');
    for (size_t i = 0; i < bytes.size; i++) {
        tac__buffer_add_char(out, digits[(uint8_t)bytes.data[i] / 16]);
        tac__buffer_add_char(out, digits[(uint8_t)bytes.data[i] % 16]);
    }
    tac__buffer_add_char(out, '"');
}

static bool add_scalar(const printer *self, const tac__cbor_item *item) {
    tac__buffer *out = self->out;
    if (item->kind == TAC__CBOR_NULL)
        tac__buffer_add_text(out, "null");
    else if (item->kind == TAC__CBOR_BOOL)
        tac__buffer_add_text(out, item->number ? "true" : "false");
    else if (item->kind == TAC__CBOR_UNSIGNED)
        tac__json_add_value(out, TAC_TYPE(uint64_t), &item->number);
    else if (item->kind == TAC__CBOR_NEGATIVE && item->number <= INT64_MAX)
        tac__json_add_value(out, TAC_TYPE(int64_t), &(int64_t){-1 - (int64_t)item->number});
    else if (item->kind == TAC__CBOR_FLOAT)
        tac__json_add_value(out, TAC_TYPE(float), &item->as_float);
    else if (item->kind == TAC__CBOR_DOUBLE)
        tac__json_add_value(out, TAC_TYPE(double), &item->as_double);
    else if (item->kind == TAC__CBOR_TEXT)
        tac__json_add_string(out, item->span.data, item->span.size);
    else if (item->kind == TAC__CBOR_BYTES)
        add_bytes(out, item->span);
    else
        return tac__cbor_mismatch(self->in, "a value", item);
    return true;
}

static void start_line(const printer *self, unsigned indent) {
    if (!self->is_spread)
        return;
    tac__buffer_add_char(self->out, '\n');
    while (indent-- > 0)
        tac__buffer_add_text(self->out, "  ");
}

static bool add_item(const printer *self, unsigned depth, unsigned indent);

static bool add_entries(const printer *self, uint64_t count, unsigned depth, unsigned indent) {
    tac__span key;
    for (uint64_t i = 0; i < count && tac__cbor_get_span(self->in, &key); i++) {
        tac__buffer_add_text(self->out, i ? "," : "");
        start_line(self, indent + 1);
        tac__json_add_string(self->out, key.data, key.size);
        tac__buffer_add_text(self->out, self->is_spread ? ": " : ":");
        add_item(self, depth + 1, indent + 1);
    }
    if (count)
        start_line(self, indent);
    return !self->in->failed;
}

static bool add_item(const printer *self, unsigned depth, unsigned indent) {
    tac__cbor_item item;
    if (depth > DEEPEST || !tac__cbor_next(self->in, &item))
        return refuse_depth(self->in);
    bool is_map = item.kind == TAC__CBOR_MAP;
    if (!is_map && item.kind != TAC__CBOR_ARRAY)
        return add_scalar(self, &item);
    tac__buffer_add_char(self->out, is_map ? '{' : '[');
    if (is_map)
        add_entries(self, item.number, depth, indent);
    for (uint64_t i = 0; !is_map && i < item.number && !self->in->failed; i++) {
        tac__buffer_add_text(self->out, i ? "," : "");
        add_item(self, depth + 1, indent);
    }
    tac__buffer_add_char(self->out, is_map ? '}' : ']');
    return !self->in->failed;
}

bool tac__json_add_cbor(tac__buffer *out, tac__cbor_reader *item, bool is_spread) {
    return add_item(&(printer){out, item, is_spread}, 0, 0) &&
           (!out->status || tac__cbor_no_memory(item));
}

/* Comparing. */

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
    if (depth > DEEPEST)
        return refuse_depth(&a);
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

bool tac__checkpoints_compare(tac__comparison *comparison, const tac__buffer labelled[2],
                              tac_error *error) {
    comparer self = {comparison, error, {0}};
    compare(&self, whole_of(&labelled[0]), whole_of(&labelled[1]), OF_WHOLE);
    tac__buffer_free(&self.name);
    return !error->status;
}
