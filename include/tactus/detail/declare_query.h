/* What the handler macros of queries expand to. */
#ifndef TACTUS_DETAIL_DECLARE_QUERY_H
#define TACTUS_DETAIL_DECLARE_QUERY_H

#include <tactus/detail/declare.h>

/* Defines the thunk, with `request` and `replies` typed, and ends with the user's function. */
#define TAC__QUERY_HANDLER(Model, port, kind, holds, Result, parameters, types, call)      \
    static Result TAC__ON(Model, port) parameters;                                         \
    static_assert(TAC__IS(TAC__SAMPLE(Model, port), kind),                                 \
                  "this macro is for a " #kind ", which " #Model "." #port " is not");     \
    static_assert(TAC__SAME(__typeof__(TAC__ON(Model, port)), Result types),               \
                  "the handler's parameters do not match " #Model "." #port);              \
    static void TAC__THUNK(Model, port)(tac__model * model, tac__exchange * exchange) {    \
        typedef TAC__VALUE_AT(Model, port) tac__Request;                                   \
        typedef TAC__REPLY_AT(Model, port) tac__Reply;                                     \
        const tac__Request *request TAC__UNUSED = (const tac__Request *)exchange->request; \
        tac__Reply *replies TAC__UNUSED = (tac__Reply *)exchange->replies;                 \
        Model *self = (Model *)tac__self_of(model);                                        \
        call;                                                                              \
    }                                                                                      \
    TAC__DEFINE_HANDLER(Model, port, NULL, holds ? NULL : TAC__THUNK(Model, port),         \
                        holds ? TAC__THUNK(Model, port) : NULL)                            \
    static Result                                                                          \
    TAC__ON(Model, port) parameters

#define TAC__VOID_REQUEST(T, Model, port)        \
    static_assert(TAC__SAME(T, tac_nothing), \
                  "the handler of " #Model "." #port " lacks a parameter");

#define TAC__ANSWER(Model, port, parameters, types, arguments)                           \
    TAC__QUERY_HANDLER(Model, port, TAC_PORT_REPLIER, false, TAC__REPLY_AT(Model, port), \
                       parameters, types, *replies = TAC__ON(Model, port) arguments)
#define TAC__ANSWER_ONE(Model, port)                       \
    TAC__VOID_REQUEST(TAC__VALUE_AT(Model, port), Model, port) \
    TAC__ANSWER(Model, port, (TAC__SELF(Model)), (Model *), (self))
#define TAC__ANSWER_MANY(Model, port, request_)                                                   \
    TAC__ANSWER(Model, port, (TAC__SELF(Model), request_), (Model *, TAC__VALUE_AT(Model, port)), \
                (self, *request))

#define TAC__ANSWER_LATER(Model, port, parameters, types, arguments)                 \
    TAC__QUERY_HANDLER(Model, port, TAC_PORT_REPLIER, true, void, parameters, types, \
                       TAC__ON(Model, port) arguments)
#define TAC__ANSWER_LATER_ONE(Model, port, ticket_)                                    \
    TAC__VOID_REQUEST(TAC__VALUE_AT(Model, port), Model, port)                             \
    TAC__ANSWER_LATER(Model, port, (TAC__SELF(Model), ticket_), (Model *, tac_ticket), \
                      (self, exchange->ticket))
#define TAC__ANSWER_LATER_MANY(Model, port, request_, ticket_)            \
    TAC__ANSWER_LATER(Model, port, (TAC__SELF(Model), request_, ticket_), \
                      (Model *, TAC__VALUE_AT(Model, port), tac_ticket),  \
                      (self, *request, exchange->ticket))

#define TAC__RESUME(Model, port, kind, parameters, types, arguments)      \
    TAC__QUERY_HANDLER(Model, port, kind, false, void, parameters, types, \
                       TAC__ON(Model, port) arguments)
#define TAC__REPLY_2(Model, port, reply_)                                         \
    TAC__VOID_REQUEST(TAC__VALUE_AT(Model, port), Model, port)                        \
    TAC__RESUME(Model, port, TAC_PORT_SINGLE_REQUEST, (TAC__SELF(Model), reply_), \
                (Model *, TAC__REPLY_AT(Model, port)), (self, *replies))
#define TAC__REPLY_3(Model, port, request_, reply_)                                \
    TAC__RESUME(Model, port, TAC_PORT_SINGLE_REQUEST,                              \
                (TAC__SELF(Model), request_ TAC__UNUSED, reply_ TAC__UNUSED),      \
                (Model *, TAC__VALUE_AT(Model, port), TAC__REPLY_AT(Model, port)), \
                (self, *request, *replies))
#define TAC__REPLIES_3(Model, port, replies_, count_)                                            \
    TAC__VOID_REQUEST(TAC__VALUE_AT(Model, port), Model, port)                                       \
    TAC__RESUME(Model, port, TAC_PORT_REQUEST, (TAC__SELF(Model), replies_ TAC__UNUSED, count_), \
                (Model *, const TAC__REPLY_AT(Model, port) *, size_t),                           \
                (self, replies, exchange->count))
#define TAC__REPLIES_4(Model, port, request_, replies_, count_)                                    \
    TAC__RESUME(Model, port, TAC_PORT_REQUEST,                                                     \
                (TAC__SELF(Model), request_ TAC__UNUSED, replies_ TAC__UNUSED, count_),            \
                (Model *, TAC__VALUE_AT(Model, port), const TAC__REPLY_AT(Model, port) *, size_t), \
                (self, *request, replies, exchange->count))

#endif
