/* What the handler macros of queries expand to, in the manner of declare_handler.h. */
#ifndef TACTUS_DETAIL_DECLARE_QUERY_H
#define TACTUS_DETAIL_DECLARE_QUERY_H

#include <tactus/detail/declare_handler.h>

#define TAC__QUERY_THUNK(Model, port, call)                                                       \
    static void TAC__THUNK(Model, port)(tac__model * tac__acting, tac__exchange * tac__query) {   \
        typedef TAC__VALUE_AT(Model, port) tac__Request;                                          \
        typedef TAC__REPLY_AT(Model, port) tac__Reply;                                            \
        const tac__Request *tac__request TAC__UNUSED = (const tac__Request *)tac__query->request; \
        tac__Reply *tac__replies TAC__UNUSED = (tac__Reply *)tac__query->replies;                 \
        Model *tac__self = (Model *)tac__self_of(tac__acting);                                    \
        TAC__GUARD_PORTS(port, true, call);                                                       \
    }

#define TAC__MACROS_OF_TAC_PORT_REPLIER "an answer is for a TAC_REPLIER"
#define TAC__MACROS_OF_TAC_PORT_REQUEST "TAC_REPLIES is for a TAC_REQUEST"
#define TAC__MACROS_OF_TAC_PORT_SINGLE_REQUEST "TAC_REPLY is for a TAC_SINGLE_REQUEST"

#define TAC__QUERY_HANDLER(Model, port, kind, holds, Result, parameters, types, call) \
    typedef Result TAC__RESULT(Model, port);                                          \
    static TAC__RESULT(Model, port) TAC__ON(Model, port) parameters;                  \
    static_assert(TAC__IS(TAC__SAMPLE(Model, port), kind),                            \
                  TAC__MACROS_OF_##kind ", which " #Model "." #port " is not");       \
    TAC__REQUIRE_SIGNATURE(Model, port, TAC__RESULT(Model, port) types);              \
    TAC__QUERY_THUNK(Model, port, call)                                               \
    TAC__DEFINE_HANDLER(Model, port, NULL, holds ? NULL : TAC__THUNK(Model, port),    \
                        holds ? TAC__THUNK(Model, port) : NULL, NULL)                 \
    static TAC__RESULT(Model, port) TAC__ON(Model, port) parameters
#define TAC__RESULT(Model, port) tac__Result_##Model##_on_##port

/* TAC_ANSWER. */

#define TAC__ANSWER(Model, port, parameters, types, arguments)                           \
    TAC__QUERY_HANDLER(Model, port, TAC_PORT_REPLIER, false, TAC__REPLY_AT(Model, port), \
                       parameters, types, *tac__replies = TAC__ON(Model, port) arguments)

#define TAC__ANSWER_ONE(Model, port) \
    TAC__REQUIRE_VOID(Model, port);  \
    TAC__ANSWER(Model, port, (TAC__SELF(Model)), (Model *), (tac__self))

#define TAC__ANSWER_MANY(Model, port, request)                        \
    TAC__ANSWER(Model, port, (TAC__SELF(Model), request TAC__UNUSED), \
                (Model *, TAC__VALUE_AT(Model, port)), (tac__self, *tac__request))

/* TAC_ANSWER_LATER. */

#define TAC__ANSWER_LATER(Model, port, parameters, types, arguments)                 \
    TAC__QUERY_HANDLER(Model, port, TAC_PORT_REPLIER, true, void, parameters, types, \
                       TAC__ON(Model, port) arguments)

#define TAC__ANSWER_LATER_ONE(Model, port, held)                                    \
    TAC__REQUIRE_VOID(Model, port);                                                 \
    TAC__ANSWER_LATER(Model, port, (TAC__SELF(Model), held), (Model *, tac_ticket), \
                      (tac__self, tac__query->ticket))

#define TAC__ANSWER_LATER_MANY(Model, port, request, held)                        \
    TAC__ANSWER_LATER(Model, port, (TAC__SELF(Model), request TAC__UNUSED, held), \
                      (Model *, TAC__VALUE_AT(Model, port), tac_ticket),          \
                      (tac__self, *tac__request, tac__query->ticket))

/* TAC_REPLY and TAC_REPLIES, by their number of arguments after `Model`. */

#define TAC__RESUME(Model, port, kind, parameters, types, arguments)      \
    TAC__QUERY_HANDLER(Model, port, kind, false, void, parameters, types, \
                       TAC__ON(Model, port) arguments)

#define TAC__REPLY_2(Model, port, reply)                                                     \
    TAC__REQUIRE_VOID(Model, port);                                                          \
    TAC__RESUME(Model, port, TAC_PORT_SINGLE_REQUEST, (TAC__SELF(Model), reply TAC__UNUSED), \
                (Model *, TAC__REPLY_AT(Model, port)), (tac__self, *tac__replies))

#define TAC__REPLY_3(Model, port, request, reply)                                  \
    TAC__RESUME(Model, port, TAC_PORT_SINGLE_REQUEST,                              \
                (TAC__SELF(Model), request TAC__UNUSED, reply TAC__UNUSED),        \
                (Model *, TAC__VALUE_AT(Model, port), TAC__REPLY_AT(Model, port)), \
                (tac__self, *tac__request, *tac__replies))

#define TAC__REPLIES_3(Model, port, replies, length)                                            \
    TAC__REQUIRE_VOID(Model, port);                                                             \
    TAC__RESUME(Model, port, TAC_PORT_REQUEST, (TAC__SELF(Model), replies TAC__UNUSED, length), \
                (Model *, const TAC__REPLY_AT(Model, port) *, size_t),                          \
                (tac__self, tac__replies, tac__query->count))

#define TAC__REPLIES_4(Model, port, request, replies, length)                                      \
    TAC__RESUME(Model, port, TAC_PORT_REQUEST,                                                     \
                (TAC__SELF(Model), request TAC__UNUSED, replies TAC__UNUSED, length),              \
                (Model *, TAC__VALUE_AT(Model, port), const TAC__REPLY_AT(Model, port) *, size_t), \
                (tac__self, *tac__request, tac__replies, tac__query->count))

#endif
