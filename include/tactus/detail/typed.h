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

/* A compiler repeats an error wherever the faulty argument is written, and a failed check leads to
 * more. So the macros that users call write each argument only twice: once for its type, on which
 * all checks are made, and once for its value. What fails a check is replaced by what passes.
 *
 * TAC__NAME_PORT declares `Name`, the type of a pointer to the port, and TAC__ADDRESS is that
 * pointer. TAC__FITTED declares `name`, a `T` that holds the value, if the compiler agrees that it
 * fits. C++ allows no statement expression or lambda in a template's argument, and a value may be
 * one. */
#define TAC__BY_ADDRESS "a port or a sink is passed by address: add &"
#define TAC__MISFIT "the value does not fit the type of the port"

#ifdef __cplusplus

#define TAC__REQUIRE_ADDRESS(port) static_assert(true)
#define TAC__NAME_PORT(Name, port) typedef __typeof__(&*(port)) Name
#define TAC__ADDRESS(Name, port) (port)
#define TAC__IS_PORT(T) tac__is_port<T>

template <class T, class Value> static constexpr T tac__fit(const Value &value) {
    static_assert(TAC__FITS(std::decay_t<const Value>, T), TAC__MISFIT);
    return static_cast<T>(value);
}
#define TAC__FITTED(T, name, ...) T name = tac__fit<T>(__VA_ARGS__)

#else

#define TAC__REQUIRE_ADDRESS(port) static_assert(TAC__DECAYS_TO_POINTER(port), TAC__BY_ADDRESS)
#define TAC__NAME_PORT(Name, port)                                   \
    typedef __typeof__(port) Name##_written;                         \
    typedef TAC__VALUE_TYPE(*(Name##_written *)0) Name##_given;      \
    typedef TAC__TYPE_IF(TAC__IS_PORT(Name##_given), Name##_given *, \
                         TAC__UNLESS_LOST(Name##_given)) Name;       \
    TAC__REQUIRE(!TAC__IS_PORT(Name##_given), TAC__BY_ADDRESS)
#define TAC__ADDRESS(Name, port) __builtin_choose_expr(TAC__IS_PORT(Name##_given), (Name)0, port)
/* Clang goes on with `int` for the type of what it could not read. */
#define TAC__UNLESS_LOST(T) TAC__TYPE_IF(TAC__SAME(T, int), tac__any_port *, T)
#define TAC__IS_PORT(T) \
    (__builtin_classify_type(TAC__SOME(T)) == __builtin_classify_type(TAC__SOME(tac__any_port)))

#define TAC__FITTED(T, name, ...)                                                                \
    typedef __typeof__((void)0, (__VA_ARGS__)) name##_given;                                     \
    typedef T name##_type;                                                                       \
    TAC__REQUIRE(TAC__FITS(name##_given, name##_type) || TAC__IS_ANY(name##_type), TAC__MISFIT); \
    name##_type name =                                                                           \
        __builtin_choose_expr(TAC__FITS(name##_given, name##_type), (__VA_ARGS__), name)

#endif

/* Takes the place of what is no port. It is of every kind that a model can send or receive on. */
typedef struct tac__any_value {
    char unused;
} tac__any_value;
typedef TAC__PORT(tac__port, 0xFF, tac__any_value, tac__any_value) tac__any_port;
#define TAC__IS_ANY(T) TAC__SAME(T, tac__any_value)
#define TAC__IS_VOID(T) (TAC__SAME(T, tac_nothing) || TAC__IS_ANY(T))

/* TAC__FITTED for a port's value, from a list that is `first` or `first, value`. */
#define TAC__ARGUMENT(port, name, ...) \
    TAC__BY_ARITY(TAC__ARGUMENT_, __VA_ARGS__)(port, name, __VA_ARGS__)
#define TAC__ARGUMENT_MANY(port, name, first, ...) \
    TAC__FITTED(TAC__VALUE_OF(port), name, __VA_ARGS__)
#define TAC__ARGUMENT_ONE(port, name, first)                                    \
    TAC__REQUIRE(TAC__IS_VOID(TAC__VALUE_OF(port)), "this port needs a value"); \
    tac_nothing name = {0}

/* The `tac__port *` of a port that must be of certain kinds, and whose types do not matter. */
#define TAC__PORT_OF_KIND(port, kinds, message)                \
    TAC__IF_VALID(port)                                        \
    (__extension__({                                           \
        TAC__NAME_PORT(tac__Handle, port);                     \
        TAC__REQUIRE(TAC__IS((tac__Handle)0, kinds), message); \
        TAC__BASE(TAC__ADDRESS(tac__Handle, port));            \
    }))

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
