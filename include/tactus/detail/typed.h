/* How a port carries its types, and the checks that the compiler makes with them. */
#ifndef TACTUS_DETAIL_TYPED_H
#define TACTUS_DETAIL_TYPED_H

#include <tactus/detail/engine.h>
#include <tactus/detail/list.h>
#include <tactus/detail/model_argument.h>
#include <tactus/type.h>

/* The pointers are never stored or read: they are there for `__typeof__` and `sizeof`. */
#define TAC__PORT_BODY(Core, kind, Value, Reply) \
    union {                                      \
        Core tac__core;                          \
        tac__port tac__base;                     \
        TAC__OR_NOTHING(Value) * tac__value;     \
        TAC__OR_NOTHING(Reply) * tac__reply;     \
        char (*tac__kind)[kind];                 \
    }

#define TAC__PORT(Core, kind, Value, Reply) \
    TAC__PORT_TYPE(TAC__PORT_BODY(Core, kind, Value, Reply);)

#define TAC__OR_NOTHING(T) TAC__TYPE_IF(TAC__SAME(T, void), tac_nothing, T)

/* Each of these takes a pointer to a port, and does not evaluate it. */
#define TAC__VALUE_OF(port) __typeof__(*(port)->tac__value)
#define TAC__REPLY_OF(port) __typeof__(*(port)->tac__reply)
#define TAC__KIND_OF(port) sizeof(*(port)->tac__kind)
#define TAC__IS(port, kinds) ((TAC__KIND_OF(port) & (kinds)) != 0)

#define TAC__BASE(port) (&(port)->tac__base)

/* Goes before those, so that a forgotten `&` is the first error. C++ compilers say so themselves.
 */
#ifdef __cplusplus
#define TAC__REQUIRE_ADDRESS(port) static_assert(true)
#else
#define TAC__REQUIRE_ADDRESS(port) \
    static_assert(TAC__DECAYS_TO_POINTER(port), "a port or a sink is passed by address: add &")
#endif

/* Declares `name`, a `T` that holds the given value, once the compiler agrees that it fits.
 * C++ allows no statement expression or lambda in a template's argument, and a value may be one. */
#define TAC__MISFIT "the value does not fit the type of the port"
#ifdef __cplusplus
template <class T, class Value> static constexpr T tac__fit(const Value &value) {
    static_assert(TAC__FITS(std::decay_t<const Value>, T), TAC__MISFIT);
    return static_cast<T>(value);
}
#define TAC__FITTED(T, name, ...) T name = tac__fit<T>(__VA_ARGS__)
#else
#define TAC__FITTED(T, name, ...)                                           \
    static_assert(TAC__FITS(TAC__VALUE_TYPE(__VA_ARGS__), T), TAC__MISFIT); \
    T name = (__VA_ARGS__)
#endif

/* The same for a port's value, from a list that is `first` or `first, value`. */
#define TAC__ARGUMENT(port, name, ...) \
    TAC__BY_ARITY(TAC__ARGUMENT_, __VA_ARGS__)(port, name, __VA_ARGS__)
#define TAC__ARGUMENT_MANY(port, name, first, ...) \
    TAC__FITTED(TAC__VALUE_OF(port), name, __VA_ARGS__)
#define TAC__ARGUMENT_ONE(port, name, first)                                               \
    static_assert(TAC__SAME(TAC__VALUE_OF(port), tac_nothing), "this port needs a value"); \
    tac_nothing name = {0}

/* Whatever holds `tac_bytes` is over-aligned, and only a description says where they are. */
#define TAC__MAY_HIDE_BYTES(T) \
    (alignof(T) >= alignof(tac_bytes) && !TAC__SAME(T, tac_bytes) && !TAC__IS_FLOATING(T))

/* Whether `result` is exactly a pointer to `T`, through which a value can be handed back. */
#define TAC__POINTS_TO(result, T) TAC__SAME(TAC__VALUE_TYPE(result), __typeof__(T) *)

/* The same, or NULL. */
#ifdef __cplusplus
#define TAC__MAY_POINT_TO(result, T)                                             \
    (TAC__POINTS_TO(result, T) || TAC__SAME(decltype(result), decltype(NULL)) || \
     TAC__SAME(decltype(result), std::nullptr_t))
#else
#define TAC__MAY_POINT_TO(result, T) (TAC__POINTS_TO(result, T) || TAC__POINTS_TO(result, void))
#endif

#endif
