/* What the compiler can tell about a type without a description. */
#ifndef TACTUS_DETAIL_INFER_H
#define TACTUS_DETAIL_INFER_H

#include <tactus/bytes.h>
#include <tactus/detail/list.h>
#include <tactus/key.h>

/* The parts of an item. `TAC__OWNER(id)` is the struct that the variable `id` describes. */
#define TAC__TEXT(...) TAC__TEXT_(__VA_ARGS__)
#define TAC__TEXT_(...) #__VA_ARGS__
#define TAC__ITEM_TEXT(item) TAC__TEXT(TAC__ITEM_NAME(item))
#define TAC__ITEM_SECOND(item) TAC__SECOND item
#define TAC__OWNER(id) TAC__PASTE(id, _owner)
#define TAC__OFFSET(Struct, item) TAC__OFFSET_(Struct, TAC__ITEM_NAME(item))
#define TAC__OFFSET_(Struct, member) offsetof(Struct, member)
#define TAC__LVALUE(id, item) TAC__MEMBER(TAC__OWNER(id), TAC__ITEM_NAME(item))

/* The types that need no description, as `X(context, place in tac__builtins, type, kind)`. */
// clang-format off
#define TAC__NUMBERS(X, context)                \
    X(context, 1, bool, BOOL)                   \
    X(context, 2, char, INTEGER)                \
    X(context, 3, signed char, INTEGER)         \
    X(context, 4, unsigned char, INTEGER)       \
    X(context, 5, short, INTEGER)               \
    X(context, 6, unsigned short, INTEGER)      \
    X(context, 7, int, INTEGER)                 \
    X(context, 8, unsigned, INTEGER)            \
    X(context, 9, long, INTEGER)                \
    X(context, 10, unsigned long, INTEGER)      \
    X(context, 11, long long, INTEGER)          \
    X(context, 12, unsigned long long, INTEGER) \
    X(context, 13, float, FLOAT)                \
    X(context, 14, double, FLOAT)
#define TAC__BUILTINS(X, context)     \
    TAC__NUMBERS(X, context)          \
    X(context, 15, tac_bytes, BYTES)  \
    X(context, 16, tac_key, STRUCT)   \
    X(context, 17, tac_nothing, NOTHING)
// clang-format on
#define TAC__BUILTIN_COUNT 18

/* A type's place in `tac__builtins`, or 0. */
#define TAC__BUILTIN(T) (TAC__BUILTINS(TAC__PLACE_IF_SAME, TAC__UNDERLYING(T)) 0)
#define TAC__PLACE_IF_SAME(T, place, Builtin, kind) (int)TAC__SAME(T, Builtin) * (place) +
#define TAC__BUILTIN_TYPE(T) tac__builtins[TAC__BUILTIN(T)]

/* The structs that the library describes, each in a `tac__type_NAME` of its own. */
// clang-format off
#define TAC__LIBRARY_TYPES(X, context) \
    X(context, tac_counter)            \
    X(context, tac_distribution)       \
    X(context, tac_histogram)          \
    X(context, tac_level)              \
    X(context, tac_tally)
// clang-format on

/* The description of a type of either list, or NULL. Both are constants. */
#define TAC__INFER(T)                                                                 \
    (TAC__LIBRARY_TYPES(TAC__TYPE_IF_SAME, T) TAC__BUILTIN(T) ? &TAC__BUILTIN_TYPE(T) \
                                                              : (const tac_type *)0)
#define TAC__CAN_INFER(T) (TAC__LIBRARY_TYPES(TAC__SAME_OR, T) TAC__BUILTIN(T) != 0)
#define TAC__TYPE_IF_SAME(T, Name) TAC__SAME(T, struct Name) ? &tac__type_##Name:
#define TAC__SAME_OR(T, Name) TAC__SAME(T, struct Name) ||

/* The variable that holds a type's description. */
#define TAC__DESCRIPTION(Name) tac__type_##Name
#define tac__type_bool TAC__BUILTIN_TYPE(bool)
#define tac__type__Bool TAC__BUILTIN_TYPE(bool)
#define tac__type_int TAC__BUILTIN_TYPE(int)
#define tac__type_unsigned TAC__BUILTIN_TYPE(unsigned)
#define tac__type_size_t TAC__BUILTIN_TYPE(size_t)
#define tac__type_int8_t TAC__BUILTIN_TYPE(int8_t)
#define tac__type_int16_t TAC__BUILTIN_TYPE(int16_t)
#define tac__type_int32_t TAC__BUILTIN_TYPE(int32_t)
#define tac__type_int64_t TAC__BUILTIN_TYPE(int64_t)
#define tac__type_uint8_t TAC__BUILTIN_TYPE(uint8_t)
#define tac__type_uint16_t TAC__BUILTIN_TYPE(uint16_t)
#define tac__type_uint32_t TAC__BUILTIN_TYPE(uint32_t)
#define tac__type_uint64_t TAC__BUILTIN_TYPE(uint64_t)
#define tac__type_float TAC__BUILTIN_TYPE(float)
#define tac__type_double TAC__BUILTIN_TYPE(double)
#define tac__type_tac_bytes TAC__BUILTIN_TYPE(tac_bytes)
#define tac__type_tac_key TAC__BUILTIN_TYPE(tac_key)
#define tac__type_tac_nothing TAC__BUILTIN_TYPE(tac_nothing)

#define TAC__IS_SIGNED(T) ((TAC__UNDERLYING(T)) - 1 < (TAC__UNDERLYING(T))1)
#define TAC__IS_ARRAY_TYPE(T) TAC__IS_ARRAY(*(T *)0)
#define TAC__MISMATCH "the payload is not of the type that its description names"

/* TAC__UNDERLYING: an enum's integer type, which in C is compatible with it; any other type as is.
 * TAC__PEEL: an array's element type; any other type as is.
 * TAC__REQUIRE_SAME: a static assertion in the form of an expression, which is never zero. */
#ifdef __cplusplus

template <class T> struct tac__identity { using type = T; };
template <class T>
using tac__underlying =
    typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, tac__identity<T>>::type;
template <class A, class B> struct tac__require_same {
    static_assert(TAC__SAME(A, B), TAC__MISMATCH);
};

#define TAC__UNDERLYING(T) tac__underlying<T>
#define TAC__PEEL(T) std::remove_extent_t<T>
#define TAC__REQUIRE_SAME(A, B) sizeof(tac__require_same<A, B>)

#else

#define TAC__UNDERLYING(T) T
#define TAC__PEEL(T) __typeof__(*__builtin_choose_expr(TAC__IS_ARRAY_TYPE(T), *(T *)0, (T *)0))
#define TAC__REQUIRE_SAME(A, B)                        \
    sizeof(struct {                                    \
        static_assert(TAC__SAME(A, B), TAC__MISMATCH); \
        char unused;                                   \
    })

#endif

#endif
