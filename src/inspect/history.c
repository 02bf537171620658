#include "inspect/history.h"

#include "codec/json.h"
#include "log/log.h"
#include "model/query.h"
#include "model/report.h"
#include "model/sink.h"
#include "model/wire.h"
#include "trace/signals.h"
#include "type/type.h"

static void free_history(tac__attachment *attachment) {
    tac__history *self = TAC__CONTAINER(attachment, tac__history, attachment);
    tac__vector_free(NULL, &self->actions);
    tac__buffer_free(&self->text);
}

static tac__history *history_of(const tac__bench *bench) {
    return TAC__CONTAINER(tac__bench_attachment(bench, free_history), tac__history, attachment);
}

/* The caller adds the action's text, and a zero. */
static tac__buffer *begin_action(tac__history *self, const tac__record *record, uint32_t author) {
    tac__action action = {record->stamp, record->model, author, self->text.size};
    if (!tac__vector_push(NULL, &self->actions, action))
        self->text.status = TAC_ERR_MEMORY;
    return &self->text;
}

/* Deliveries. A record holds the author's index, and then the text. */

static void read_delivery(tac__reader *reader, const tac__record *record) {
    uint32_t author;
    memcpy(&author, record->data, sizeof author);
    tac__buffer_add(begin_action(TAC__CONTAINER(reader, tac__history, reader), record, author),
                    record->data + sizeof author, record->size - sizeof author);
}

static tac__buffer *begin_text(tac__outbox *outbox, uint32_t author, const char *first) {
    outbox->scratch.size = 0;
    tac__buffer_add(&outbox->scratch, &author, sizeof author);
    tac__buffer_add_text(&outbox->scratch, first);
    return &outbox->scratch;
}

static void record_text(tac__history *self, tac__outbox *outbox, tac__buffer *text) {
    tac__buffer_add_char(text, '\0');
    tac__outbox_alert(outbox);
    tac__record *record =
        text->status ? NULL : tac__outbox_record(outbox, &self->reader, text->size);
    if (record)
        memcpy(record->data, text->data, text->size);
    else
        tac__report_memory(outbox->front.acting);
}

static void record_arrival(tac__history *self, tac__outbox *outbox, uint32_t author,
                           const tac__port *port, const void *value) {
    bool is_reply = port->info->kind & TAC__REQUESTS;
    tac__buffer *text = begin_text(outbox, author, is_reply ? "replied " : "sent ");
    tac__json_add_value(text, is_reply ? port->info->reply.type : port->info->value.type, value);
    tac__buffer_add_text(text, " to ");
    tac__buffer_add_text(text, port->model->path);
    tac__buffer_add_char(text, '.');
    tac__add_port_name(text, port);
    record_text(self, outbox, text);
}

static void record_replies(tac__history *self, tac__outbox *outbox, const tac__delivery *delivery) {
    const char *reply = delivery->replies;
    if (delivery->reply_count == 0)
        record_text(self, outbox, begin_text(outbox, delivery->model->index, "asked nobody"));
    for (size_t i = 0; i < delivery->reply_count; i++, reply += delivery->port->info->reply.size)
        record_arrival(self, outbox, tac__query_replier(delivery->query, i)->model->index,
                       delivery->port, reply);
}

static uint32_t author_of(const tac__outbox *outbox, const tac__model *receiver) {
    bool has_sender =
        outbox->cause.number && outbox->cause.model < tac__bench_of(receiver)->models.count;
    return has_sender ? (uint32_t)outbox->cause.model : receiver->index;
}

static void passing(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    tac__history *self = TAC__CONTAINER(observer, tac__history, observer);
    const tac__port *port = delivery->port;
    if (!(port->info->kind & TAC__SINKS)) {
        record_arrival(self, outbox, author_of(outbox, delivery->model), port, delivery->value);
        return;
    }
    tac__buffer *text = begin_text(outbox, delivery->model->index, "sent ");
    if (tac__type_is_described(port->info->value.type))
        tac__json_add_value(text, port->info->value.type, delivery->value);
    else
        tac__buffer_add_text(text, "a value");
    tac__buffer_add_text(text, " to a sink");
    record_text(self, outbox, text);
}

static void before(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    tac__history *self = TAC__CONTAINER(observer, tac__history, observer);
    uint32_t author = author_of(outbox, delivery->model);
    outbox->cause = (tac__cause){delivery->model->index, 1};
    self->held_queries = outbox->held_queries;
    self->wanted_stop = outbox->wants_stop;
    outbox->wants_stop = false;
    if (delivery->port && (delivery->port->info->kind & TAC__REQUESTS))
        record_replies(self, outbox, delivery);
    else if (delivery->port)
        record_arrival(self, outbox, author, delivery->port, delivery->value);
}

/* Holding an answer, giving one and stopping are recorded too. Otherwise they would show only in
 * what other models do next, and those would get the blame. */
static void after(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    tac__history *self = TAC__CONTAINER(observer, tac__history, observer);
    uint32_t author = delivery->model->index;
    if (outbox->held_queries > self->held_queries)
        record_text(self, outbox, begin_text(outbox, author, "held an answer"));
    for (int64_t held = outbox->held_queries; held < self->held_queries; held++)
        record_text(self, outbox, begin_text(outbox, author, "gave a held answer"));
    if (outbox->wants_stop)
        record_text(self, outbox, begin_text(outbox, author, "stopped the run"));
    outbox->wants_stop |= self->wanted_stop;
}

/* The log. */

static void read_log_line(tac__reader *reader, const tac__record *record) {
    const tac__bench *bench = TAC__CONTAINER(reader, tac__log, reader)->bench;
    tac__buffer *text = begin_action(history_of(bench), record, record->model);
    tac__buffer_add_text(text, "logged ");
    tac__json_add_text(text, (const char *)record->data + 1);
    tac__buffer_add_char(text, '\0');
}

static void ignore_line(const tac_log_line *line, void *context) {
    (void)line;
    (void)context;
}

/* Readying the bench. */

/* Nobody takes values from a bench that is only being checked. */
static void disable_sinks(const tac__output *output) {
    for (size_t i = 0; i < tac__wire_count(output); i++) {
        tac__port *to = tac__receiver_of(tac__wire_at(output, i));
        if (to->info->kind & TAC__SINKS)
            tac__sink_enable(to, false);
    }
}

static tac_status prepare(tac__observer *observer) {
    const tac__bench *bench = TAC__CONTAINER(observer, tac__history, observer)->bench;
    tac_status status = TAC_OK;
    for (size_t i = 0; !status && i < bench->models.count; i++) {
        tac__model *model = bench->models.items[i];
        for (tac__cursor at = tac__ports_of(model, TAC__SOURCES); tac__next(&at);)
            disable_sinks((const tac__output *)at.port);
        for (tac__cursor at = tac__ports_of(model, ~(unsigned)TAC_PORT_STOPPER);
             !status && tac__next(&at);)
            status = at.port->info->alias ? TAC_OK : tac__require_described(at.port, "check");
    }
    return status;
}

tac__history *tac__history_new(tac_sim *sim) {
    tac__bench *bench = tac__bench_of(tac__model_of(sim));
    tac__history *self = tac__arena_new(&bench->arena, tac__history);
    if (!self) {
        tac__report_memory(tac__model_of(sim));
        return NULL;
    }
    *self = (tac__history){
        .bench = bench,
        .observer = {.before = before,
                     .after = after,
                     .passing = passing,
                     .tracks_causes = true,
                     .prepare = prepare},
        .reader.read = read_delivery,
        .attachment.free = free_history,
    };
    tac__bench_attach(bench, &self->attachment);
    tac_set_logger(sim, TAC_LOG_DEBUG, ignore_line, NULL);
    if (!bench->log)
        return NULL;
    bench->log->reader.read = read_log_line;
    return tac__bench_observe(bench, &self->observer) ? NULL : self;
}
