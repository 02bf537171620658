/* What the macros for handlers and hooks expand to.
 *
 * Each declares the user's function, defines a thunk that calls it from behind an untyped
 * signature, and ends with the function's head, so that the user's braces become its body.
 * `parameters` is the function's list, `types` is what that must amount to, and `arguments` is
 * what the thunk passes.
 */
#ifndef TACTUS_DETAIL_DECLARE_HANDLER_H
#define TACTUS_DETAIL_DECLARE_HANDLER_H

#include <tactus/detail/declare.h>

#define TAC__ON(Model, port) Model##_on_##port
#define TAC__THUNK(Model, port) tac__thunk_##Model##_on_##port
#define TAC__SELF(Model) Model *self TAC__UNUSED

#define TAC__REQUIRE_SIGNATURE(Model, port, Function)                      \
    static_assert(TAC__SAME(__typeof__(TAC__ON(Model, port)), Function) || \
                      !TAC__IS_PORT_AT(Model, port),                       \
                  "the parameters do not match " #Model "." #port)

#define TAC__REQUIRE_VOID(Model, port)                      \
    static_assert(TAC__IS_VOID(TAC__VALUE_AT(Model, port)), \
                  "the handler of " #Model "." #port " needs a parameter for the value")

/* Within a thunk: makes the call, and reports it if that has zeroed the port, and so the model. A
 * test would add a twentieth to the cost of a small message, so for those optimised code has it
 * only where the compiler can see the answer. */
#define TAC__GUARD_PORTS(port, is_costly, call)                                              \
    TAC__IF_VALID(&tac__self->port)                                                          \
    (__extension__({                                                                         \
        call;                                                                                \
        const void *tac__first_word;                                                         \
        memcpy((void *)&tac__first_word, (const void *)&tac__self->port, sizeof(void *));    \
        if (((is_costly) || !TAC__IS_OPTIMISED || __builtin_constant_p(!tac__first_word)) && \
            !tac__first_word)                                                                \
            tac__report_overwritten(tac__acting);                                            \
    }))

/* Inputs. */

#define TAC__INPUT_THUNK(Model, port, arguments)                                        \
    static void TAC__THUNK(Model, port)(tac__model * tac__acting,                       \
                                        const tac__envelope *tac__mail) {               \
        typedef TAC__VALUE_AT(Model, port) tac__Value;                                  \
        tac__Value tac__spare;                                                          \
        const tac__Value *tac__value TAC__UNUSED = (const tac__Value *)tac__unpack(     \
            tac__mail, &tac__spare, sizeof(tac__Value), alignof(tac__Value));           \
        Model *tac__self = (Model *)tac__self_of(tac__acting);                          \
        TAC__GUARD_PORTS(port, !TAC__IS_SMALL(sizeof(tac__Value), alignof(tac__Value)), \
                         TAC__ON(Model, port) arguments);                               \
        if (!TAC__IS_SMALL(sizeof(tac__Value), alignof(tac__Value)))                    \
            tac__discard_box(tac__acting, tac__mail);                                   \
    }

/* A small handler is inlined in this loop, which spares each message its call. It cannot
 * touch the round, and saying so lets the model stay in registers. */
#define TAC__BURST(Model, port) tac__burst_##Model##_on_##port
#define TAC__BURST_THUNK(Model, port)                                                              \
    static const tac__envelope *TAC__BURST(Model, port)(tac__model * tac__acting,                  \
                                                        const tac__envelope *__restrict tac__mail, \
                                                        const tac__envelope *tac__end) {           \
        const tac__port *tac__to = tac__mail->to;                                                  \
        do                                                                                         \
            TAC__THUNK(Model, port)(tac__acting, tac__mail);                                       \
        while (++tac__mail != tac__end && tac__mail->to == tac__to);                               \
        return tac__mail;                                                                          \
    }

#define TAC__INPUT_HANDLER(Model, port, parameters, types, arguments)                              \
    static void TAC__ON(Model, port) parameters;                                                   \
    static_assert(TAC__IS(TAC__SAMPLE(Model, port), TAC__INPUTS),                                  \
                  #Model "." #port " is not an input");                                            \
    TAC__REQUIRE_SIGNATURE(Model, port, void types);                                               \
    TAC__INPUT_THUNK(Model, port, arguments)                                                       \
    TAC__BURST_THUNK(Model, port)                                                                  \
    TAC__DEFINE_HANDLER(Model, port, TAC__THUNK(Model, port), NULL, NULL, TAC__BURST(Model, port)) \
    static void TAC__ON(Model, port) parameters

#define TAC__HANDLER_ONE(Model, port) \
    TAC__REQUIRE_VOID(Model, port);   \
    TAC__INPUT_HANDLER(Model, port, (TAC__SELF(Model)), (Model *), (tac__self))

#define TAC__HANDLER_MANY(Model, port, value)                              \
    TAC__INPUT_HANDLER(Model, port, (TAC__SELF(Model), value TAC__UNUSED), \
                       (Model *, TAC__VALUE_AT(Model, port)), (tac__self, *tac__value))

/* Within a thunk: which port of the array the envelope is addressed to. */
#define TAC__INDEX_IN(ports)                                                  \
    ((size_t)((const char *)tac__mail->to - (const char *)tac__self->ports) / \
     sizeof tac__self->ports[0])

#define TAC__ARRAY_HANDLER_ONE(Model, ports, index)                                \
    TAC__REQUIRE_VOID(Model, ports);                                               \
    TAC__INPUT_HANDLER(Model, ports, (TAC__SELF(Model), index), (Model *, size_t), \
                       (tac__self, TAC__INDEX_IN(ports)))

#define TAC__ARRAY_HANDLER_MANY(Model, ports, index, value)                        \
    TAC__INPUT_HANDLER(Model, ports, (TAC__SELF(Model), index, value TAC__UNUSED), \
                       (Model *, size_t, TAC__VALUE_AT(Model, ports)),             \
                       (tac__self, TAC__INDEX_IN(ports), *tac__value))

/* Hooks. */

#define TAC__AT(Model, stage) Model##_at_##stage

#define TAC__ANY_HOOK(Model, stage, parameters, untyped, arguments) \
    static void TAC__AT(Model, stage) parameters;                   \
    static void tac__##stage##_thunk_##Model untyped {              \
        TAC__AT(Model, stage) arguments;                            \
    }                                                               \
    TAC__DEFINE_HOOK(Model, stage, tac__##stage##_thunk_##Model)    \
    static void TAC__AT(Model, stage) parameters

#define TAC__HOOK(Model, stage) \
    TAC__ANY_HOOK(Model, stage, (TAC__SELF(Model)), (void *tac__self), ((Model *)tac__self))

#define TAC__ARCHIVE struct tac_archive *archive TAC__UNUSED

#define TAC__SAVE(Model)                                                  \
    TAC__ANY_HOOK(Model, save, (const TAC__SELF(Model), TAC__ARCHIVE),    \
                  (const void *tac__self, struct tac_archive *tac__into), \
                  ((const Model *)tac__self, tac__into))

#define TAC__LOAD(Model)                                                                         \
    TAC__ANY_HOOK(Model, load, (TAC__SELF(Model), const Model *built TAC__UNUSED, TAC__ARCHIVE), \
                  (void *tac__self, const void *tac__built, struct tac_archive *tac__from),      \
                  ((Model *)tac__self, (const Model *)tac__built, tac__from))

#endif
