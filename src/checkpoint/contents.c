#include "checkpoint/contents.h"

#include "checkpoint/directory.h"
#include "checkpoint/format.h"
#include "codec/cbor_writer.h"
#include "codec/json.h"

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
    tac__cbor_add_signed(add_key(out, "resolution"), -head.digits);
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
    if (depth > TAC__DEEPEST || !tac__cbor_next(self->in, &item))
        return tac__refuse_depth(self->in);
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
