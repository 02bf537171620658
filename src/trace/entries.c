/* Numbering each delivery, send and change, and making records of it. On the handler's thread. */
#include "trace/tracer.h"

#include "model/report.h"

enum {
    MERGED_AT_ONCE = 16 << 10, /* bytes of records */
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

TAC__INLINE tac__packed_entry *add_record(tac__trace_file *file, tac__outbox *outbox,
                                          const event *what, uint32_t signal, size_t size) {
    tac__record *record =
        tac__outbox_record_lazily(outbox, file->reader, sizeof(tac__packed_entry) + size);
    if (!record) {
        tac__report_memory(what->delivery->model);
        return NULL;
    }
    if (tac__journal_size(&outbox->journal) >= MERGED_AT_ONCE)
        tac__outbox_alert(outbox);
    tac__packed_entry *packed = (tac__packed_entry *)record->data;
    packed->id = what->id;
    packed->cause = what->cause;
    packed->signal = signal;
    packed->kind = (uint8_t)what->kind;
    packed->is_spelled = what->is_spelled;
    packed->file = file->number;
    return packed;
}

static void record_spelled(tac__trace_file *file, tac__outbox *outbox, event what,
                           uint32_t signal) {
    tac__buffer *text = &outbox->scratch;
    what.is_spelled = true;
    text->size = 0;
    file->writer.format->add_contents(
        text, &(tac__trace_entry){.kind = what.kind,
                                  .signal = &file->signals.all.items[signal],
                                  .value = what.delivery->value,
                                  .replies = what.delivery->replies,
                                  .reply_count = what.delivery->reply_count});
    if (text->status) {
        tac__report_memory(what.delivery->model);
        return;
    }
    tac__packed_entry *packed = add_record(file, outbox, &what, signal, text->size);
    if (packed)
        tac__copy_short((char *)packed->contents, text->data, text->size);
}

TAC__INLINE void record(tac__trace_file *file, tac__outbox *outbox, const event *what,
                        uint32_t signal) {
    if (what->is_spelled ||
        (what->value_size && atomic_load_explicit(&file->writer.is_behind, memory_order_relaxed))) {
        record_spelled(file, outbox, *what, signal);
        return;
    }
    const tac__delivery *delivery = what->delivery;
    size_t value_room = tac__padded(what->value_size);
    uint64_t count = delivery->reply_count;
    size_t replies_room = what->kind == TAC__REPLY ? sizeof count + count * what->reply_size : 0;
    tac__packed_entry *packed = add_record(file, outbox, what, signal, value_room + replies_room);
    if (!packed)
        return;
    char *contents = (char *)packed->contents;
    tac__copy_short(contents, delivery->value, what->value_size);
    if (what->kind == TAC__REPLY) {
        memcpy(contents + value_room, &count, sizeof count);
        tac__copy_short(contents + value_room + sizeof count, delivery->replies,
                        replies_room - sizeof count);
    }
}

TAC__INLINE event number(tac__tracer *self, const tac__outbox *outbox,
                         const tac__delivery *delivery, tac__trace_kind kind) {
    uint64_t *next_id = tac__per_model_at(&self->next_ids, delivery->model);
    event what = {kind, *next_id, (int64_t)outbox->cause.number, .delivery = delivery};
    *next_id += self->next_ids.count;
    if (!what.cause && self->missed_causes)
        what.cause = TAC__UNKNOWN_CAUSE;
    return what;
}

/* Ports. */

TAC__INLINE uint64_t note_port(tac__tracer *self, tac__outbox *outbox,
                               const tac__delivery *delivery, tac__trace_kind kind) {
    const tac__port_info *info = delivery->port->info;
    const tac__value_info *value = kind == TAC__ANSWER ? &info->reply : &info->value;
    event what = number(self, outbox, delivery, kind);
    what.value_size = value->type && value->type->kind != TAC_KIND_NOTHING ? value->size : 0;
    what.reply_size = info->reply.size;
    what.is_spelled = value->holds_references || value->size > LARGEST_COPIED ||
                      (kind == TAC__REPLY && info->reply.holds_references);
    for (tac__trace_file *file = self->files; file; file = file->next) {
        if (!tac__trace_file_wants(file, outbox->front.now, info->kind == TAC_PORT_OBSERVABLE))
            continue;
        uint32_t signal = tac__signal_of_port(&file->signals, delivery->port);
        if (signal)
            record(file, outbox, &what, signal);
    }
    return what.id;
}

static uint64_t note_init(tac__tracer *self, tac__outbox *outbox, const tac__delivery *delivery) {
    event what = number(self, outbox, delivery, TAC__INIT);
    for (tac__trace_file *file = self->files; file; file = file->next) {
        uint32_t signal = tac__signal_of_init(&file->signals, delivery->model);
        if (signal && tac__trace_file_wants(file, outbox->front.now, false))
            add_record(file, outbox, &what, signal, 0);
    }
    return what.id;
}

__attribute__((noinline)) static void note_send(tac__tracer *self, tac__outbox *outbox,
                                                const tac__delivery *delivery) {
    bool is_answer = delivery->port->info->kind == TAC_PORT_REPLIER;
    note_port(self, outbox, delivery, is_answer ? TAC__ANSWER : TAC__SEND);
}

/* Most sends are left out, and only take their id. */
void tac__tracer_note_sending(tac__observer *observer, tac__outbox *outbox,
                              const tac__delivery *delivery) {
    tac__tracer *self = TAC__CONTAINER(observer, tac__tracer, observer);
    const tac__port_info *info = delivery->port->info;
    const tac__trace_file *file = self->files;
    while (file && !file->signals.port_slots[info->number])
        file = file->next;
    if (file)
        note_send(self, outbox, delivery);
    else
        number(self, outbox, delivery, TAC__SEND);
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

/* Whatever has changed since the model's last handler was the host's doing. */
void tac__tracer_note_delivery(tac__observer *observer, tac__outbox *outbox,
                               const tac__delivery *delivery) {
    tac__tracer *self = TAC__CONTAINER(observer, tac__tracer, observer);
    if (TAC__UNLIKELY(self->state.models))
        note_changes(self, outbox, delivery->model, TAC__HOST_CAUSE);
    unsigned kind = delivery->port ? delivery->port->info->kind : 0;
    uint64_t id;
    if (kind & (TAC__INPUTS | TAC__TASKS))
        id = note_port(self, outbox, delivery, TAC__RECEIVE);
    else if (delivery->port)
        id = note_port(self, outbox, delivery, kind & TAC__REQUESTS ? TAC__REPLY : TAC__QUERY);
    else
        id = note_init(self, outbox, delivery);
    outbox->cause = (tac__cause){.number = id};
}
