#include "model/query.h"

#include "model/hooks.h"
#include "model/keyring.h"
#include "model/wire.h"

#include <tactus/query.h>

/* One replier's part in a query. Only that replier's thread touches it until it is answered. */
typedef struct {
    tac__exchange exchange; /* for the replier, whose `replies` is the place for its own */
    struct tac__query *query;
    const tac__link *link; /* NULL unless the connection converts or intercepts */
    tac__port held;        /* what the keyring points to while the answer is held */
} tac__question;

/* One box, with the request and the replies after the questions. Replies are addressed to it. */
typedef struct tac__query {
    tac__port port;
    tac__exchange exchange; /* for the asker. If that is the host, its port is the replier. */
    size_t size;            /* of the box, or 0 for a small query */
    atomic_size_t waiting;  /* atomic only because several threads may run out of memory at once */
    void *destination;      /* of the host's reply */
    tac__question questions[];
} tac__query;

static tac__receiver receive_reply;
static void discard_reply(tac__outbox *outbox, const tac__envelope *envelope);

static const tac__port_info reply_info = {.receive = receive_reply, .discard = discard_reply};
static const tac__port_info held_info = {0};

static bool is_for_host(const tac__query *query) {
    return query->exchange.port->info->kind == TAC_PORT_REPLIER;
}

/* A query with one replier, where the request and the reply each fit a parcel. */
enum { SMALL_QUERY = sizeof(tac__query) + sizeof(tac__question) + 2 * sizeof(tac__parcel) };

TAC__INLINE void query_init(tac__query *query, size_t size, tac__exchange exchange) {
    query->port = (tac__port){&reply_info, exchange.port->model};
    query->exchange = exchange;
    query->size = size;
    atomic_init(&query->waiting, 1);
}

static tac__query *query_new(tac__outbox *outbox, tac__port *port, size_t repliers,
                             const void *request, tac_ticket ticket) {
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
    char *box = (char *)query;
    query_init(query, size, (tac__exchange){box + request_at, box + replies_at, 0, ticket, port});
    tac__payload_copy(&info->value, box + request_at, request);
    if (info->reply.holds_references) /* so that a reply that never comes has none to release */
        memset(box + replies_at, 0, repliers * info->reply.size);
    return query;
}

static bool awaits_one(tac__query *query) {
    return atomic_load_explicit(&query->waiting, memory_order_acquire) == 1;
}

static void query_free(tac__outbox *outbox, tac__query *query) {
    const tac__exchange *exchange = &query->exchange;
    const tac__port_info *info = exchange->port->info;
    tac__payload_release(&info->value, exchange->request);
    for (size_t i = 0; info->reply.holds_references && i < exchange->count; i++)
        tac__payload_release(&info->reply, (char *)exchange->replies + i * info->reply.size);
    tac__pool_give(&outbox->pool, query, query->size);
}

/* Counts off one question or reply. The last frees the query. */
TAC__INLINE void stop_waiting(tac__outbox *outbox, tac__query *query) {
    if (!awaits_one(query) && atomic_fetch_sub(&query->waiting, 1) > 1)
        return;
    if (TAC__LIKELY(!query->size))
        tac__pool_give(&outbox->pool, query, SMALL_QUERY);
    else
        query_free(outbox, query);
}

TAC__INLINE tac__question *put_question(tac__query *query, size_t place, tac__port *replier,
                                        const tac__link *link, const void *request) {
    tac__exchange *whole = &query->exchange;
    tac__question *question = &query->questions[place];
    question->exchange.request = request;
    question->exchange.replies = (char *)whole->replies + place * whole->port->info->reply.size;
    question->exchange.port = replier;
    question->query = query;
    question->link = link;
    whole->count = place + 1;
    return question;
}

static tac__envelope envelope_for(tac__question *question) {
    return (tac__envelope){&((tac__replier *)question->exchange.port)->asked, {.box = question}};
}

/* Puts a query's one question. */
TAC__INLINE tac__envelope envelope_to(tac__port *replier, tac__query *query) {
    return envelope_for(put_question(query, 0, replier, NULL, query->exchange.request));
}

static void forget_request(tac__outbox *outbox, const tac__question *question) {
    if (!question->link)
        return;
    void *request = (void *)question->exchange.request;
    tac__payload_release(question->link->value_info, request);
    tac__pool_give(&outbox->pool, request, question->link->value_info->size);
}

static void discard_question(tac__outbox *outbox, const tac__envelope *envelope) {
    const tac__question *question = envelope->payload.box;
    forget_request(outbox, question);
    stop_waiting(outbox, question->query);
}

/* Asking. */

TAC__INLINE void ask_along(tac__outbox *outbox, tac__query *query, tac__wire wire) {
    const tac__link *link = tac__link_in(wire);
    if (!link || (!link->converter && !link->interceptor)) {
        put_question(query, query->exchange.count, tac__receiver_of(wire), NULL,
                     query->exchange.request);
        return;
    }
    void *request = tac__convert(outbox, link, query->exchange.request);
    if (!request)
        return;
    tac__payload_retain(link->value_info, request);
    put_question(query, query->exchange.count, link->to, link, request);
}

void tac__ask(tac__port *port, const void *request, tac_ticket ticket) {
    tac__outbox *outbox = tac__require_own(port, "ask on");
    if (!outbox)
        return;
    const tac__output *output = (tac__output *)port;
    size_t wires = tac__wire_count(output);
    tac__query *query = query_new(outbox, port, wires, request, ticket);
    if (!query)
        return;
    for (size_t i = 0; i < wires; i++)
        ask_along(outbox, query, tac__wire_at(output, i));

    size_t count = query->exchange.count;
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

/* Apart, so that the usual path need not put its request on the stack. */
__attribute__((noinline)) static void ask_small_slowly(tac__port *port, tac__parcel request,
                                                       tac_ticket ticket) {
    tac__ask(port, &request, ticket);
}

/* Most request ports have one plain connection, and so need none of those loops. */
void tac__ask_small(tac__port *port, tac__parcel request, tac_ticket ticket) {
    tac__port *replier = ((const tac__output *)port)->direct;
    tac__outbox *outbox = replier && tac__is_own(port) ? tac__outbox_of(port->model) : NULL;
    if (TAC__UNLIKELY(!outbox || !outbox->pool.shelves[tac__box_class(SMALL_QUERY)].first)) {
        ask_small_slowly(port, request, ticket);
        return;
    }
    tac__query *query = tac__shelf_take(&outbox->pool, tac__box_class(SMALL_QUERY), SMALL_QUERY);
    char *values = (char *)&query->questions[1];
    memcpy(values, &request.low, sizeof request.low);
    memcpy(values + sizeof request.low, &request.high, sizeof request.high);
    query_init(query, 0, (tac__exchange){values, values + sizeof request, 0, ticket, port});
    tac__envelope asked = envelope_to(replier, query);
    tac__post(outbox, asked.to, asked.payload);
}

tac_status tac__ask_for_host(tac__port *replier, const void *request, void *reply) {
    tac__outbox *outbox = tac__outbox_of(replier->model);
    tac__query *query = query_new(outbox, replier, 1, request, 0);
    if (!query)
        return tac__bench_of(replier->model)->error.status;
    query->destination = reply;
    tac__envelope asked = envelope_to(replier, query);
    tac_status status = tac__post_at(outbox, outbox->front.now, asked.to, asked.payload);
    if (!status)
        tac__observe_host_call(replier->model,
                               &(tac__host_call){TAC__QUERIED, .port = replier, .value = request});
    return status;
}

void tac__ask_when_due(tac__model *model, const tac__envelope *envelope) {
    tac__port *replier = envelope->to;
    tac__query *query = query_new(tac__outbox_of(model), replier, 1,
                                  tac__value_in(envelope, &replier->info->value), 0);
    tac__discard_box(model, envelope);
    if (!query)
        return;
    query->destination = NULL;
    tac__envelope asked = envelope_to(replier, query);
    tac__deliver(model, &asked);
}

/* Answering. */

static const tac__converter *reply_map_of(const tac__question *question) {
    return question->link ? question->link->reply_map : NULL;
}

static void reply_to_host(tac__outbox *outbox, const tac__question *question) {
    tac__query *query = question->query;
    const tac__exchange *exchange = &question->exchange;
    if (query->destination)
        tac__payload_copy(&exchange->port->info->reply, query->destination, exchange->replies);
    tac__send_on_each(outbox, (const tac__output *)exchange->port, exchange->replies);
    stop_waiting(outbox, query);
}

/* `reply` is lent, and may already be in the question's own place. */
static void finish(tac__outbox *outbox, tac__question *question, const void *reply) {
    tac__query *query = question->query;
    const tac__value_info *reply_value = &query->exchange.port->info->reply;
    void *place = question->exchange.replies;
    if (TAC__UNLIKELY(outbox->tracks_causes) &&
        !is_for_host(query)) /* that is seen as it is sent */
        tac__observe_sending(outbox, question->exchange.port, reply);
    const tac__converter *map = reply_map_of(question);
    if (map)
        map->convert(tac__self_of(outbox->front.acting), question->link->tag, reply, place);
    else if (reply != place)
        memcpy(place, reply, reply_value->size);
    if (question->link && question->link->interceptor)
        question->link->interceptor->intercept(question->link->interceptor, outbox->front.now,
                                               place);
    tac__payload_retain(reply_value, place);
    forget_request(outbox, question);
    if (is_for_host(query))
        reply_to_host(outbox, question);
    else
        tac__post(outbox, &query->port, (tac__parcel){0});
}

static bool answer_now(tac__outbox *outbox, tac__model *model, tac__question *question) {
    tac__exchange exchange = question->exchange;
    const tac__port_info *info = exchange.port->info;
    bool is_mapped = reply_map_of(question) != NULL;
    if (is_mapped)
        exchange.replies = tac__pool_take(&outbox->pool, info->reply.size);
    if (!exchange.replies)
        return false;
    info->handler.exchange(model, &exchange);
    finish(outbox, question, exchange.replies);
    if (is_mapped)
        tac__pool_give(&outbox->pool, exchange.replies, info->reply.size);
    return true;
}

/* The handler may answer at once, which can free the request, so it is given a copy. */
static bool answer_later(tac__outbox *outbox, tac__model *model, tac__question *question) {
    tac__port *replier = (tac__port *)question->exchange.port;
    const tac__port_info *info = replier->info;
    tac__envelope copy;
    if (tac__seal(outbox, replier, question->exchange.request, &copy))
        return false;
    question->held = (tac__port){&held_info, model};
    tac_ticket ticket = tac__keyring_add(model, &question->held, &outbox->pool);
    if (ticket) {
        outbox->held_queries++;
        info->handler.hold(model, &(tac__exchange){.request = tac__value_in(&copy, &info->value),
                                                   .ticket = ticket,
                                                   .port = replier});
    }
    tac__discard_value(outbox, &copy);
    return ticket != 0;
}

static void answer(tac__model *model, const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__question *question = envelope->payload.box;
    bool holds = question->exchange.port->info->handler.hold != NULL;
    bool had_memory =
        holds ? answer_later(outbox, model, question) : answer_now(outbox, model, question);
    if (!had_memory) {
        tac__report_memory(model);
        discard_question(outbox, envelope);
    }
}

/* Whether the reply can be made in its place, and then need only be announced. */
TAC__INLINE bool is_plain(const tac__question *question) {
    const tac__port_info *info = question->exchange.port->info;
    return TAC__LIKELY(!info->handler.hold) &&
           (TAC__LIKELY(!question->query->size) ||
            !(question->link || info->reply.holds_references || is_for_host(question->query)));
}

TAC__INLINE void answer_quickly(tac__model *model, const tac__envelope *envelope,
                                bool is_observed) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__question *question = envelope->payload.box;
    tac__query *query = question->query;
    if (!is_plain(question)) {
        answer(model, envelope);
        return;
    }
    question->exchange.port->info->handler.exchange(model, &question->exchange);
    if (is_observed && outbox->tracks_causes)
        tac__observe_sending(outbox, question->exchange.port, question->exchange.replies);
    tac__post(outbox, &query->port, (tac__parcel){0});
}

static inline void answer_in_view(tac__model *model, const tac__envelope *envelope) {
    answer_quickly(model, envelope, true);
}

__attribute__((noinline)) static void answer_observed(tac__model *model,
                                                      const tac__envelope *envelope) {
    const tac__exchange *asked = &((tac__question *)envelope->payload.box)->exchange;
    tac__deliver_observed(&(tac__delivery){model, asked->port, .value = asked->request},
                          answer_in_view, envelope);
}

static void receive_question(tac__model *model, const tac__envelope *envelope) {
    if (TAC__UNLIKELY(tac__outbox_of(model)->observers))
        answer_observed(model, envelope);
    else
        answer_quickly(model, envelope, false);
}

const tac__port_info tac__asked_info = {.receive = receive_question, .discard = discard_question};

static tac__question *held_in(const tac__key_slot *slot) {
    return slot && slot->item && slot->item->info == &held_info
               ? TAC__CONTAINER(slot->item, tac__question, held)
               : NULL;
}

void tac__answer(tac__port *replier, tac_ticket ticket, const void *reply) {
    tac__outbox *outbox = tac__require_own(replier, "answer on");
    if (!outbox)
        return;
    tac__key_slot *slot = tac__keyring_find(replier->model, ticket);
    tac__question *question = held_in(slot);
    if (!question || question->exchange.port != replier) {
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
            return question->exchange.port;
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
    tac__exchange *exchange = &((tac__query *)envelope->to)->exchange;
    outbox->ticket = exchange->ticket;
    exchange->port->info->handler.exchange(model, exchange);
    outbox->ticket = 0;
}

__attribute__((noinline)) static void receive_any_reply(tac__model *model,
                                                        const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__query *query = (tac__query *)envelope->to;
    const tac__exchange *got = &query->exchange;
    if (awaits_one(query) && !outbox->observers)
        resume(model, envelope);
    else if (awaits_one(query))
        tac__deliver_observed(
            &(tac__delivery){model, got->port, got->request, got->replies, got->count, query},
            resume, envelope);
    stop_waiting(outbox, query);
}

/* A small query has no other reply to wait for, and nothing to release. */
static void receive_reply(tac__model *model, const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__query *query = (tac__query *)envelope->to;
    if (TAC__UNLIKELY(query->size || outbox->observers)) {
        receive_any_reply(model, envelope);
        return;
    }
    resume(model, envelope);
    tac__pool_give(&outbox->pool, query, SMALL_QUERY);
}

static void discard_reply(tac__outbox *outbox, const tac__envelope *envelope) {
    stop_waiting(outbox, (tac__query *)envelope->to);
}

const tac__port *tac__query_replier(const tac__query *query, size_t reply) {
    return query->questions[reply].exchange.port;
}

tac_ticket(tac_asked_for)(const void *self) {
    return tac__outbox_of(tac__model_of(self))->ticket;
}
