/** @file
 * Queries: a request that every connected replier answers, within the instant.
 *
 * A request may be `void`, and its argument and parameter are then left out. The calls are
 * for the model's own handlers, which may run on any thread.
 */
#ifndef TACTUS_QUERY_H
#define TACTUS_QUERY_H

#include <tactus/detail/declare_query.h>
#include <tactus/model.h>

TAC__BEGIN_API

/** A port that asks any number of repliers, and hands their replies to its TAC_REPLIES(). */
#define TAC_REQUEST(Request, Reply) TAC__PORT(tac__output, TAC_PORT_REQUEST, Request, Reply)

/** A port that must have exactly one replier, and hands the reply to its TAC_REPLY(). */
#define TAC_SINGLE_REQUEST(Request, Reply) \
    TAC__PORT(tac__output, TAC_PORT_SINGLE_REQUEST, Request, Reply)

/** A port that answers queries, with its TAC_ANSWER() or TAC_ANSWER_LATER(). */
#define TAC_REPLIER(Request, Reply) TAC__PORT(tac__replier, TAC_PORT_REPLIER, Request, Reply)

/** Names a query whose answer is being held. It is never 0. */
typedef uint64_t tac_ticket;

/** `TAC_ANSWER(Model, replier, Request request) { return reply; }` answers at once. */
#define TAC_ANSWER(Model, ...)              \
    TAC__NAME_FIRST(Model, __VA_ARGS__, ~); \
    TAC__BY_ARITY(TAC__ANSWER_, __VA_ARGS__)(Model, __VA_ARGS__)

/** `TAC_ANSWER_LATER(Model, replier, Request request, tac_ticket ticket) { ... }` may hold its
 * answer while it asks others. Some handler of the model calls tac_answer() before the phase
 * settles, or the run fails.
 */
#define TAC_ANSWER_LATER(Model, replier, ...) \
    TAC__NAME_MEMBER(Model, replier);         \
    TAC__BY_ARITY(TAC__ANSWER_LATER_, __VA_ARGS__)(Model, replier, __VA_ARGS__)

/** `TAC_REPLY(Model, port, Request request, Reply reply) { ... }` goes on where tac_ask() left
 * off, in the round after the reply.
 */
#define TAC_REPLY(Model, ...)               \
    TAC__NAME_FIRST(Model, __VA_ARGS__, ~); \
    TAC__PASTE(TAC__REPLY_, TAC__COUNT(__VA_ARGS__))(Model, __VA_ARGS__)

/** `TAC_REPLIES(Model, port, Request request, const Reply *replies, size_t count) { ... }` goes on
 * where tac_ask() left off, in the round after the last reply. They are in the order of connection.
 */
#define TAC_REPLIES(Model, ...)             \
    TAC__NAME_FIRST(Model, __VA_ARGS__, ~); \
    TAC__PASTE(TAC__REPLIES_, TAC__COUNT(__VA_ARGS__))(Model, __VA_ARGS__)

/** `tac_ask(&self->port, request)` asks every replier. */
#define tac_ask(...) TAC__ASK(0, TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** `tac_ask_for(ticket, &self->port, request)` asks on behalf of a held query, whose ticket the
 * reply handler gets back from tac_asked_for().
 */
#define tac_ask_for(ticket, ...) TAC__ASK(ticket, TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** In a reply handler, the ticket that was given to tac_ask_for(); otherwise 0. */
tac_ticket tac_asked_for(const void *self);

/** `tac_answer(&self->replier, ticket, reply)` answers a held query. */
#define tac_answer(replier, ticket, ...)                                                        \
    TAC__IF_VALID(replier, (__VA_ARGS__))                                                       \
    (__extension__({                                                                            \
        TAC__NAME_PORT(tac__Replier, replier);                                                  \
        TAC__REQUIRE(TAC__IS((tac__Replier)0, TAC_PORT_REPLIER), "tac_answer needs a replier"); \
        TAC__FITTED(TAC__REPLY_OF((tac__Replier)0), tac__answered, __VA_ARGS__);                \
        tac__answer(TAC__BASE(TAC__ADDRESS(tac__Replier, replier)), ticket, &tac__answered);    \
    }))

#define TAC__ASK(ticket, port, ...)                                                               \
    TAC__IF_VALID(__VA_ARGS__)                                                                    \
    (__extension__({                                                                              \
        TAC__NAME_PORT(tac__Asker, port);                                                         \
        TAC__REQUIRE(TAC__IS((tac__Asker)0, TAC__REQUESTS), "tac_ask needs a request port");      \
        TAC__ARGUMENT((tac__Asker)0, tac__asked, __VA_ARGS__);                                    \
        tac__ask_sized(tac__lasting(TAC__BASE(TAC__ADDRESS(tac__Asker, port))), &tac__asked,      \
                       sizeof tac__asked,                                                         \
                       TAC__IS_SMALL(sizeof tac__asked, alignof(TAC__VALUE_OF((tac__Asker)0))) && \
                           TAC__IS_SMALL(sizeof(TAC__REPLY_OF((tac__Asker)0)),                    \
                                         alignof(TAC__REPLY_OF((tac__Asker)0))),                  \
                       ticket);                                                                   \
    }))

void tac__ask(tac__port *port, const void *request, tac_ticket ticket);
void tac__ask_small(tac__port *port, tac__parcel request, tac_ticket ticket);
void tac__answer(tac__port *replier, tac_ticket ticket, const void *reply);

TAC__INLINE void tac__ask_sized(tac__port *port, const void *request, size_t size,
                                bool both_are_small, tac_ticket ticket) {
    if (both_are_small)
        tac__ask_small(port, tac__pack(request, size), ticket);
    else
        tac__ask(port, request, ticket);
}

/** @cond */
#define tac_asked_for(self) tac_asked_for(TAC__AS_MODEL(self))
/** @endcond */

TAC__END_API

#endif
