/* Numbering each delivery, send and change, and making records of it. On the handler's thread. */
#include "trace/tracer.h"

#include "model/envelope.h"

enum {
    MERGED_AT_ONCE = 16 << 10, /* bytes of records */
    SHORT_SIZE = 32,           /* the most that tac__copy_short() copies with no call */
    LARGEST_COPIED = 1024,     /* a larger value is mostly a string with room to spare */
};

/* An entry, before it is known which files want it. */
typedef struct {
    tac__trace_kind kind;
    uint64_t id;
    int64_t cause;
    const tac__delivery *delivery;
    size_t value_size, reply_size;
    bool is_spelled;
} event;

TAC__INLINE event number(tac__tracer *self, const tac__outbox *outbox,
                         const tac__delivery *delivery, tac__trace_kind kind) {
    uint64_t *next_id = tac__per_model_at(&self->next_ids, delivery->model);
    event what = {kind, *next_id, (int64_t)outbox->cause.number, .delivery = delivery};
    *next_id += self->next_ids.count;
    if (!what.cause && self->missed_causes)
        what.cause = TAC__UNKNOWN_CAUSE;
    return what;
}

/* Records. */

/* Fills in all but the contents, and returns where they go. */
TAC__INLINE char *label(tac__record *record, const tac__trace_file *file, tac__outbox *outbox,
                        const event *what, uint32_t signal) {
    tac__outbox_label(outbox, record, file->reader);
    if (tac__journal_size(&outbox->journal) >= MERGED_AT_ONCE)
        tac__outbox_alert(outbox);
    tac__packed_entry *packed = (tac__packed_entry *)record->data;
    *packed = (tac__packed_entry){what->id,         what->cause, signal % (1 << TAC__SIGNAL_BITS),
                                  what->is_spelled, what->kind,  .file = file->number};
    return (char *)packed->contents;
}

/* The same for a new record; or NULL, reported. */
static char *add_record(const tac__trace_file *file, tac__outbox *outbox, const event *what,
                        uint32_t signal, size_t size) {
    tac__record *record =
        tac__journal_add(&outbox->journal, outbox->budget, sizeof(tac__packed_entry) + size);
    if (record)
        return label(record, file, outbox, what, signal);
    tac__report_memory(what->delivery->model);
    return NULL;
}

static void record_spelled(const tac__trace_file *file, tac__outbox *outbox, const event *what,
                           uint32_t signal) {
    tac__buffer *text = &outbox->scratch;
    text->size = 0;
    file->writer.format->add_contents(
        text, &(tac__trace_entry){.kind = what->kind,
                                  .signal = &file->signals.all.items[signal],
                                  .value = what->delivery->value,
                                  .replies = what->delivery->replies,
                                  .reply_count = what->delivery->reply_count});
    if (text->status) {
        tac__report_memory(what->delivery->model);
        return;
    }
    char *contents = add_record(file, outbox, what, signal, text->size);
    if (contents)
        tac__copy_short(contents, text->data, text->size);
}

TAC__INLINE size_t size_of_replies(const event *what) {
    return what->kind == TAC__REPLY ? what->delivery->reply_count * what->reply_size : 0;
}

TAC__INLINE size_t size_of_contents(const event *what) {
    size_t count_size = what->kind == TAC__REPLY ? sizeof(uint64_t) : 0;
    return tac__padded(what->value_size) + count_size + size_of_replies(what);
}

TAC__INLINE void copy_contents(char *contents, const event *what, size_t replies_size) {
    tac__copy_short(contents, what->delivery->value, what->value_size);
    if (what->kind != TAC__REPLY)
        return;
    uint64_t count = what->delivery->reply_count;
    contents += tac__padded(what->value_size);
    memcpy(contents, &count, sizeof count);
    tac__copy_short(contents + sizeof count, what->delivery->replies, replies_size);
}

static void record(const tac__trace_file *file, tac__outbox *outbox, const event *what,
                   uint32_t signal) {
    if (what->is_spelled) {
        record_spelled(file, outbox, what, signal);
        return;
    }
    char *contents = add_record(file, outbox, what, signal, size_of_contents(what));
    if (contents)
        copy_contents(contents, what, size_of_replies(what));
}

/* Ports. */

TAC__INLINE size_t size_of_value(const tac__value_info *value) {
    return value->type && value->type->kind != TAC_KIND_NOTHING ? value->size : 0;
}

TAC__INLINE void measure(event *what) {
    const tac__port_info *info = what->delivery->port->info;
    const tac__value_info *value = what->kind == TAC__ANSWER ? &info->reply : &info->value;
    what->value_size = size_of_value(value);
    what->reply_size = info->reply.size;
    what->is_spelled = value->holds_references || value->size > LARGEST_COPIED ||
                       (what->kind == TAC__REPLY && info->reply.holds_references);
}

/* The number of the port's signal, or 0 if the file does not want this entry. */
TAC__INLINE uint32_t signal_for(const tac__trace_file *file, const tac__outbox *outbox,
                                const tac__port *port) {
    return tac__trace_file_wants(file, outbox->front.now, port->info->kind == TAC_PORT_OBSERVABLE)
               ? tac__signal_of_port(&file->signals, port)
               : 0;
}

__attribute__((noinline)) static void
record_in_each(const tac__trace_file *file, tac__outbox *outbox, const tac__delivery *delivery,
               tac__trace_kind kind, uint64_t id, int64_t cause) {
    event what = {kind, id, cause, .delivery = delivery};
    measure(&what);
    for (; file; file = file->next) {
        uint32_t signal = signal_for(file, outbox, delivery->port);
        if (signal)
            record(file, outbox, &what, signal);
    }
}

/* Most entries are short, and for one file. They need no call. False for any other. */
TAC__INLINE bool record_quickly(const tac__trace_file *file, tac__outbox *outbox, event what) {
    if (TAC__UNLIKELY(!file || file->next))
        return false;
    uint32_t signal = signal_for(file, outbox, what.delivery->port);
    if (!signal)
        return true;
    measure(&what);
    size_t replies_size = size_of_replies(&what);
    size_t size = sizeof(tac__packed_entry) + size_of_contents(&what);
    if (TAC__UNLIKELY(what.is_spelled || what.value_size > SHORT_SIZE ||
                      replies_size > SHORT_SIZE || !tac__journal_has_room(&outbox->journal, size)))
        return false;
    tac__record *record = tac__journal_append(&outbox->journal, size);
    copy_contents(label(record, file, outbox, &what, signal), &what, replies_size);
    return true;
}

TAC__INLINE void note_port(tac__tracer *self, tac__outbox *outbox, const tac__delivery *delivery,
                           tac__trace_kind kind) {
    event what = number(self, outbox, delivery, kind);
    if (tac__is_delivery(kind))
        outbox->cause = (tac__cause){.number = what.id};
    if (!record_quickly(self->files, outbox, what))
        record_in_each(self->files, outbox, delivery, kind, what.id, what.cause);
}

/* Each kind has a function of its own, in which most of that is decided. */
#define DEFINE_NOTE(name, kind)                                                        \
    __attribute__((noinline)) static void name(tac__tracer *self, tac__outbox *outbox, \
                                               const tac__delivery *delivery) {        \
        note_port(self, outbox, delivery, kind);                                       \
    }
DEFINE_NOTE(note_receive, TAC__RECEIVE)
DEFINE_NOTE(note_query, TAC__QUERY)
DEFINE_NOTE(note_reply, TAC__REPLY)
DEFINE_NOTE(note_send, TAC__SEND)
DEFINE_NOTE(note_answer, TAC__ANSWER)

__attribute__((noinline)) static void note_init(tac__tracer *self, tac__outbox *outbox,
                                                const tac__delivery *delivery) {
    event what = number(self, outbox, delivery, TAC__INIT);
    for (tac__trace_file *file = self->files; file; file = file->next) {
        uint32_t signal = tac__signal_of_init(&file->signals, delivery->model);
        if (signal && tac__trace_file_wants(file, outbox->front.now, false))
            add_record(file, outbox, &what, signal, 0);
    }
    outbox->cause = (tac__cause){.number = what.id};
}

/* Most sends are left out, and only take their id. */
void tac__tracer_note_sending(tac__observer *observer, tac__outbox *outbox,
                              const tac__delivery *delivery) {
    tac__tracer *self = TAC__CONTAINER(observer, tac__tracer, observer);
    const tac__port_info *info = delivery->port->info;
    const tac__trace_file *file = self->files;
    while (file && !file->signals.port_slots[info->number])
        file = file->next;
    if (!file)
        number(self, outbox, delivery, TAC__SEND);
    else if (info->kind == TAC_PORT_REPLIER)
        note_answer(self, outbox, delivery);
    else
        note_send(self, outbox, delivery);
}

/* State. */

static void note_change(tac__tracer *self, tac__outbox *outbox, tac__model *model, size_t index,
                        int64_t cause) {
    const tac_field *field = &model->class_->state->fields[index];
    tac__delivery change = {.model = model, .value = tac__state_member(model, field)};
    tac__state_copy *copy = &self->state.models[model->index][index];
    if (!copy->is_watched || !tac__state_has_changed(copy, change.value, &outbox->scratch))
        return;
    if (copy->bytes.status)
        tac__report_memory(model);
    event what = number(self, outbox, &change, TAC__CHANGE);
    what.cause = cause;
    what.value_size = field->type->size;
    what.is_spelled = copy->holds_references || what.value_size > LARGEST_COPIED;
    for (tac__trace_file *file = self->files; file; file = file->next) {
        uint32_t signal = tac__signal_of_state(&file->signals, model, index);
        if (signal && tac__trace_file_wants(file, outbox->front.now, true))
            record(file, outbox, &what, signal);
    }
}

static void note_changes(tac__tracer *self, tac__outbox *outbox, tac__model *model, int64_t cause) {
    for (size_t i = 0; self->state.models[model->index] && i < tac__state_count(model); i++)
        note_change(self, outbox, model, i, cause);
}

void tac__tracer_note_changes(tac__observer *observer, tac__outbox *outbox,
                              const tac__delivery *delivery) {
    note_changes(TAC__CONTAINER(observer, tac__tracer, observer), outbox, delivery->model,
                 (int64_t)outbox->cause.number);
}

/* Deliveries. */

TAC__INLINE void note_delivery(tac__tracer *self, tac__outbox *outbox,
                               const tac__delivery *delivery) {
    if (!delivery->port)
        note_init(self, outbox, delivery);
    else if (delivery->port->info->kind & (TAC__INPUTS | TAC__TASKS))
        note_receive(self, outbox, delivery);
    else if (delivery->port->info->kind & TAC__REQUESTS)
        note_reply(self, outbox, delivery);
    else
        note_query(self, outbox, delivery);
}

/* Whatever has changed since the model's last handler was the host's doing. */
__attribute__((noinline)) static void
note_state_and_delivery(tac__tracer *self, tac__outbox *outbox, const tac__delivery *delivery) {
    note_changes(self, outbox, delivery->model, TAC__HOST_CAUSE);
    note_delivery(self, outbox, delivery);
}

void tac__tracer_note_delivery(tac__observer *observer, tac__outbox *outbox,
                               const tac__delivery *delivery) {
    tac__tracer *self = TAC__CONTAINER(observer, tac__tracer, observer);
    if (TAC__UNLIKELY(self->state.models))
        note_state_and_delivery(self, outbox, delivery);
    else
        note_delivery(self, outbox, delivery);
}

__attribute__((noinline)) static void receive_observed(tac__model *model,
                                                       const tac__envelope *envelope) {
    tac__deliver_observed(&(tac__delivery){model, envelope->to, .value = &envelope->payload},
                          envelope->to->info->handler.receive, envelope);
}

/* All of that, and the handler, for an input whose value fits in so many bytes of its envelope. */
TAC__INLINE void receive_small(tac__model *model, const tac__envelope *envelope, size_t size) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__tracer *self = TAC__CONTAINER(outbox->observers, tac__tracer, observer);
    const tac__trace_file *file = self->files;
    size_t record_size = sizeof(tac__packed_entry) + size;
    if (TAC__UNLIKELY(!file || file->next || self->state.models ||
                      !tac__journal_has_room(&outbox->journal, record_size))) {
        receive_observed(model, envelope);
        return;
    }
    uint32_t signal = tac__trace_file_wants(file, outbox->front.now, false)
                          ? tac__signal_of_port(&file->signals, envelope->to)
                          : 0;
    event what = number(self, outbox, &(tac__delivery){.model = model}, TAC__RECEIVE);
    if (signal) {
        tac__record *record = tac__journal_append(&outbox->journal, record_size);
        tac__copy(label(record, file, outbox, &what, signal), &envelope->payload, size);
    }
    outbox->cause = (tac__cause){.number = what.id};
    envelope->to->info->handler.receive(model, envelope);
    outbox->cause = (tac__cause){0};
}

#define DEFINE_RECEIVER(words)                                                      \
    static void receive_##words(tac__model *model, const tac__envelope *envelope) { \
        receive_small(model, envelope, (words) * sizeof(uint64_t));                 \
    }
DEFINE_RECEIVER(0)
DEFINE_RECEIVER(1)
DEFINE_RECEIVER(2)

tac__receiver *tac__tracer_shortcut(tac__observer *observer, const tac__port_info *info) {
    static tac__receiver *const by_words[] = {receive_0, receive_1, receive_2};
    (void)observer;
    if (!(info->kind & TAC__INPUTS) || !info->value.is_small)
        return NULL;
    return by_words[tac__padded(size_of_value(&info->value)) / sizeof(uint64_t)];
}
