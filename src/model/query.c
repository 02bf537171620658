#include "model/query.h"

#include "model/hooks.h"
#include "model/keyring.h"
#include "model/wire.h"

#include <tactus/query.h>

/* One replier's part in a query. Only that replier's thread touches it until it is answered. */
typedef struct {
    tac__port held; /* what the keyring points to while the answer is held */
    struct tac__query *query;
    tac__port *replier;
    const tac__link *link; /* NULL unless the connection converts or intercepts */
    void *request;
    void *reply;
} tac__question;

/* One box, with the request and the replies after the questions. Replies are addressed to it. */
typedef struct tac__query {
    tac__port port;
    tac__port *asker;           /* NULL for the host */
    const tac__port_info *info; /* of the asker, or else the replier */
    size_t size;
    uint32_t count;
    atomic_uint waiting; /* atomic only because several threads may run out of memory at once */
    union {
        tac_ticket ticket; /* of a model's */
        void *destination; /* of the host's */
    };
    void *request;
    char *replies;
    tac__question questions[];
} tac__query;

static tac__receiver receive_reply;
static void discard_reply(tac__outbox *outbox, const tac__envelope *envelope);

static const tac__port_info reply_info = {.receive = receive_reply, .discard = discard_reply};
static const tac__port_info held_info = {0};

TAC__INLINE tac__query *query_new(tac__outbox *outbox, tac__port *port, size_t repliers,
                                  const void *request) {
    const tac__port_info *info = port->info;
    size_t questions_end = sizeof(tac__query) + repliers * sizeof(tac__question);
    size_t request_at = tac__round_up(questions_end, info->value.alignment);
    size_t replies_at = tac__round_up(request_at + info->value.size, info->reply.alignment);
    size_t size = replies_at + repliers * info->reply.size;
    tac__query *query = tac__pool_take(&outbox->pool, size);
    if (!query) {
        tac__report_memory(port->model);
        return NULL;
    }
    query->port = (tac__port){&reply_info, port->model};
    query->asker = info->kind == TAC_PORT_REPLIER ? NULL : port;
    query->info = info;
    query->size = size;
    query->count = 0;
    atomic_init(&query->waiting, 1);
    query->destination = NULL;
    query->request = (char *)query + request_at;
    query->replies = (char *)query + replies_at;
    tac__payload_copy(&info->value, query->request, request);
    if (info->reply.holds_bytes) /* so that a reply that never comes has none to release */
        memset(query->replies, 0, repliers * info->reply.size);
    return query;
}

static bool awaits_one(tac__query *query) {
    return atomic_load_explicit(&query->waiting, memory_order_acquire) == 1;
}

/* Counts off one question or reply. The last frees the query. */
TAC__INLINE void stop_waiting(tac__outbox *outbox, tac__query *query) {
    if (!awaits_one(query) && atomic_fetch_sub(&query->waiting, 1) > 1)
        return;
    const tac__value_info *reply = &query->info->reply;
    tac__payload_release(&query->info->value, query->request);
    for (size_t i = 0; reply->holds_bytes && i < query->count; i++)
        tac__payload_release(reply, query->replies + i * reply->size);
    tac__pool_give(&outbox->pool, query, query->size);
}

TAC__INLINE tac__question *add_question(tac__query *query, tac__port *replier,
                                        const tac__link *link, void *request) {
    tac__question *added = &query->questions[query->count];
    added->query = query;
    added->replier = replier;
    added->link = link;
    added->request = request;
    added->reply = query->replies + query->count * query->info->reply.size;
    query->count++;
    return added;
}

static tac__envelope envelope_for(tac__question *question) {
    return (tac__envelope){&((tac__replier *)question->replier)->asked, {.box = question}};
}

static void forget_request(tac__outbox *outbox, const tac__question *question) {
    if (!question->link)
        return;
    tac__payload_release(question->link->value_info, question->request);
    tac__pool_give(&outbox->pool, question->request, question->link->value_info->size);
}

static void discard_question(tac__outbox *outbox, const tac__envelope *envelope) {
    const tac__question *question = envelope->payload.box;
    forget_request(outbox, question);
    stop_waiting(outbox, question->query);
}

/* Asking. */

static void ask_along(tac__outbox *outbox, tac__query *query, tac__wire wire) {
    const tac__link *link = tac__link_in(wire);
    if (!link || (!link->converter && !link->interceptor)) {
        add_question(query, tac__receiver_of(wire), NULL, query->request);
        return;
    }
    void *request = tac__convert(outbox, link, query->request);
    if (!request)
        return;
    tac__payload_retain(link->value_info, request);
    add_question(query, link->to, link, request);
}

static void ask_all(tac__outbox *outbox, tac__port *port, const void *request, tac_ticket ticket) {
    const tac__output *output = (tac__output *)port;
    size_t wires = tac__wire_count(output);
    tac__query *query = query_new(outbox, port, wires, request);
    if (!query)
        return;

    query->ticket = ticket;
    for (size_t i = 0; i < wires; i++)
        ask_along(outbox, query, tac__wire_at(output, i));

    uint32_t count = query->count;
    if (count == 0) {
        tac__post(outbox, &query->port, (tac__parcel){0});
        return;
    }
    atomic_init(&query->waiting, count);
    for (size_t i = 0; i < count; i++) {
        tac__envelope asked = envelope_for(&query->questions[i]);
        tac__post(outbox, asked.to, asked.payload);
    }
}

/* Most request ports have one plain connection, and so need none of those loops. */
void tac__ask(tac__port *port, const void *request, tac_ticket ticket) {
    tac__outbox *outbox = tac__require_own(port, "ask on");
    if (!outbox)
        return;
    tac__port *replier = ((const tac__output *)port)->direct;
    if (!replier) {
        ask_all(outbox, port, request, ticket);
        return;
    }
    tac__query *query = query_new(outbox, port, 1, request);
    if (!query)
        return;
    query->ticket = ticket;
    tac__envelope asked = envelope_for(add_question(query, replier, NULL, query->request));
    tac__post(outbox, asked.to, asked.payload);
}

tac_status tac__ask_for_host(tac__port *replier, const void *request, void *reply) {
    tac__outbox *outbox = tac__outbox_of(replier->model);
    tac__query *query = query_new(outbox, replier, 1, request);
    if (!query)
        return tac__bench_of(replier->model)->error.status;
    query->destination = reply;
    tac__envelope asked = envelope_for(add_question(query, replier, NULL, query->request));
    tac_status status = tac__post_at(outbox, outbox->front.now, asked.to, asked.payload);
    if (!status)
        tac__observe_host_call(replier->model,
                               &(tac__host_call){TAC__QUERIED, .port = replier, .value = request});
    return status;
}

void tac__ask_when_due(tac__model *model, const tac__envelope *envelope) {
    tac__port *replier = envelope->to;
    tac__query *query = query_new(tac__outbox_of(model), replier, 1,
                                  tac__value_in(envelope, &replier->info->value));
    tac__discard_box(model, envelope);
    if (!query)
        return;
    tac__envelope asked = envelope_for(add_question(query, replier, NULL, query->request));
    tac__deliver(model, &asked);
}

/* Answering. */

static const tac__converter *reply_map_of(const tac__question *question) {
    return question->link ? question->link->reply_map : NULL;
}

static void reply_to_host(tac__outbox *outbox, const tac__question *question) {
    tac__query *query = question->query;
    if (query->destination)
        tac__payload_copy(&query->info->reply, query->destination, question->reply);
    tac__output_send(outbox, (tac__output *)question->replier, question->reply);
    stop_waiting(outbox, query);
}

/* `reply` is lent, and may already be in the question's own place. */
TAC__INLINE void finish(tac__outbox *outbox, tac__question *question, const void *reply) {
    tac__query *query = question->query;
    if (TAC__UNLIKELY(outbox->tracks_causes) && query->asker) /* the host's is seen as it is sent */
        tac__observe_sending(outbox, question->replier, reply);
    const tac__converter *map = reply_map_of(question);
    if (map)
        map->convert(tac__self_of(outbox->front.acting), question->link->tag, reply,
                     question->reply);
    else if (reply != question->reply)
        memcpy(question->reply, reply, query->info->reply.size);
    if (question->link && question->link->interceptor)
        question->link->interceptor->intercept(question->link->interceptor, outbox->front.now,
                                               question->reply);
    tac__payload_retain(&query->info->reply, question->reply);
    forget_request(outbox, question);
    if (query->asker)
        tac__post(outbox, &query->port, (tac__parcel){0});
    else
        reply_to_host(outbox, question);
}

TAC__INLINE bool answer_now(tac__outbox *outbox, tac__model *model, tac__question *question) {
    const tac__port_info *info = question->replier->info;
    bool is_mapped = reply_map_of(question) != NULL;
    void *reply = is_mapped ? tac__pool_take(&outbox->pool, info->reply.size) : question->reply;
    if (!reply)
        return false;
    info->handler.exchange(model, &(tac__exchange){.request = question->request,
                                                   .replies = reply,
                                                   .port = question->replier});
    finish(outbox, question, reply);
    if (is_mapped)
        tac__pool_give(&outbox->pool, reply, info->reply.size);
    return true;
}

/* The handler may answer at once, which can free the request, so it is given a copy. */
__attribute__((noinline)) static bool answer_later(tac__outbox *outbox, tac__model *model,
                                                   tac__question *question) {
    const tac__port_info *info = question->replier->info;
    tac__envelope copy;
    if (tac__seal(outbox, question->replier, question->request, &copy))
        return false;
    question->held = (tac__port){&held_info, model};
    tac_ticket ticket = tac__keyring_add(model, &question->held, &outbox->pool);
    if (ticket) {
        outbox->held_queries++;
        info->handler.hold(model, &(tac__exchange){.request = tac__value_in(&copy, &info->value),
                                                   .ticket = ticket,
                                                   .port = question->replier});
    }
    tac__discard_value(outbox, &copy);
    return ticket != 0;
}

TAC__INLINE void answer(tac__model *model, const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__question *question = envelope->payload.box;

    bool holds = question->replier->info->handler.hold != NULL;
    bool had_memory =
        holds ? answer_later(outbox, model, question) : answer_now(outbox, model, question);
    if (!had_memory) {
        tac__report_memory(model);
        discard_question(outbox, envelope);
    }
}

static void receive_question(tac__model *model, const tac__envelope *envelope) {
    if (TAC__LIKELY(!tac__outbox_of(model)->observers)) {
        answer(model, envelope);
        return;
    }
    const tac__question *question = envelope->payload.box;
    tac__deliver_observed(
        &(tac__delivery){.model = model, .port = question->replier, .value = question->request},
        answer, envelope);
}

const tac__port_info tac__asked_info = {.receive = receive_question, .discard = discard_question};

static tac__question *held_in(const tac__key_slot *slot) {
    return slot && slot->item && slot->item->info == &held_info ? (tac__question *)slot->item
                                                                : NULL;
}

void tac__answer(tac__port *replier, tac_ticket ticket, const void *reply) {
    tac__outbox *outbox = tac__require_own(replier, "answer on");
    if (!outbox)
        return;
    tac__key_slot *slot = tac__keyring_find(replier->model, ticket);
    tac__question *question = held_in(slot);
    if (!question || question->replier != replier) {
        tac__report(replier->model, TAC_ERR_QUERY,
                    "%s holds no query with this ticket: it may have been answered already",
                    tac__path_of(replier).text);
        return;
    }
    tac__keyring_remove(replier->model, slot);
    outbox->held_queries--;
    finish(outbox, question, reply);
}

const tac__port *tac__held_query(const tac__model *model) {
    for (size_t i = 0; model->keys && i < model->keys->count; i++) {
        const tac__question *question = held_in(&model->keys->slots[i]);
        if (question)
            return question->replier;
    }
    return NULL;
}

void tac__discard_held_queries(tac__outbox *outbox, tac__model *model) {
    for (size_t i = 0; model->keys && i < model->keys->count; i++) {
        tac__question *question = held_in(&model->keys->slots[i]);
        if (question)
            discard_question(outbox, &(tac__envelope){.payload.box = question});
    }
}

/* Going on with the replies. */

static inline void resume(tac__model *model, const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    const tac__query *query = (tac__query *)envelope->to;
    outbox->ticket = query->ticket;
    query->info->handler.exchange(model, &(tac__exchange){.request = query->request,
                                                          .replies = query->replies,
                                                          .count = query->count,
                                                          .port = query->asker});
    outbox->ticket = 0;
}

static void receive_reply(tac__model *model, const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__query *query = (tac__query *)envelope->to;
    if (awaits_one(query) && TAC__LIKELY(!outbox->observers))
        resume(model, envelope);
    else if (awaits_one(query))
        tac__deliver_observed(&(tac__delivery){model, query->asker, query->request, query->replies,
                                               query->count, query},
                              resume, envelope);
    stop_waiting(outbox, query);
}

static void discard_reply(tac__outbox *outbox, const tac__envelope *envelope) {
    stop_waiting(outbox, (tac__query *)envelope->to);
}

const tac__port *tac__query_replier(const tac__query *query, size_t reply) {
    return query->questions[reply].replier;
}

tac_ticket(tac_asked_for)(const void *self) {
    return tac__outbox_of(tac__model_of(self))->ticket;
}
