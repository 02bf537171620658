/* Checks, while compiling, that a description leaves out no member of its struct. */
#ifndef TACTUS_DETAIL_COMPLETE_H
#define TACTUS_DETAIL_COMPLETE_H

#include <tactus/detail/infer.h>

#define TAC__LEFT_OUT(Name) "the description of " #Name " leaves out a member"

/* By layout. A mirror is a struct of only the listed members, and must be laid out alike. */

#define TAC__MIRROR(id) TAC__PASTE(id, _mirror)
#define TAC__MIRROR_AS(name, id, item)     \
    __typeof__(TAC__LVALUE(id, item)) name \
        __attribute__((aligned(__alignof__(TAC__LVALUE(id, item)))));
#define TAC__MIRROR_MEMBER(id, item) TAC__MIRROR_AS(TAC__ITEM_NAME(item), id, item)
#define TAC__CHECK_OFFSET(id, item)                                                        \
    static_assert(TAC__OFFSET(TAC__OWNER(id), item) == TAC__OFFSET(TAC__MIRROR(id), item), \
                  "a member before " TAC__ITEM_TEXT(item) " is left out, or out of order");
#define TAC__CHECK_SIZE(id, Name, ...)                 \
    typedef struct {                                   \
        TAC__EACH(TAC__MIRROR_MEMBER, id, __VA_ARGS__) \
    } TAC__MIRROR(id);                                 \
    static_assert(sizeof(Name) - sizeof(TAC__MIRROR(id)) < alignof(Name), TAC__LEFT_OUT(Name))

/* By count, for a member that is small enough to pass for padding: the struct must have no room
 * for one more initialiser than there are items. */

// clang-format off
#ifdef __cplusplus

#define TAC__BRACES(id, item) {},
#define TAC__CHECK_COUNT(id, Name, ...)                                                            \
    extern "C++" {                                                                                 \
    template <class S, class = decltype(S{TAC__EACH(TAC__BRACES, id, __VA_ARGS__) {}})>            \
    std::false_type TAC__PASTE(id, _is_full)(int);                                                 \
    template <class S> std::true_type TAC__PASTE(id, _is_full)(long);                              \
    }                                                                                              \
    static_assert(decltype(TAC__PASTE(id, _is_full)<Name>(0))::value, TAC__LEFT_OUT(Name));

#else

/* In an array of structs, the extra initialiser spills into a second element. No expression can
 * initialise an array member, so a struct with one is only checked after its last item. */
#define TAC__SPILLS(Name, ...) (sizeof((Name[]){__VA_ARGS__ 0}) > sizeof(Name))
#define TAC__ADD_IF_ARRAY(id, item) + TAC__IS_ARRAY(TAC__LVALUE(id, item))
#define TAC__ONLY_IF_ARRAY(id, item) * 0 TAC__ADD_IF_ARRAY(id, item)
#define TAC__IN_TURN(id, item) __builtin_choose_expr(tac__arrays, 0, TAC__LVALUE(id, item)),
#define TAC__BY_NAME(id, item)                                                                     \
    [0].TAC__ITEM_NAME(item) =                                                                     \
        __builtin_choose_expr(TAC__IS_ARRAY(TAC__LVALUE(id, item)), 0, TAC__LVALUE(id, item)),
#define TAC__CHECK_COUNT(id, Name, ...)                                                            \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")                                         \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                             \
    TAC__INLINE void TAC__PASTE(id, _is_full)(void) {                                              \
        enum { tac__arrays = 0 TAC__EACH(TAC__ADD_IF_ARRAY, id, __VA_ARGS__),                      \
               tac__array_is_last = 0 TAC__EACH(TAC__ONLY_IF_ARRAY, id, __VA_ARGS__) };            \
        static_assert(tac__arrays != 0 ||                                                          \
                          TAC__SPILLS(Name, TAC__EACH(TAC__IN_TURN, id, __VA_ARGS__)),             \
                      TAC__LEFT_OUT(Name));                                                        \
        static_assert(tac__array_is_last != 0 ||                                                   \
                          TAC__SPILLS(Name, TAC__EACH(TAC__BY_NAME, id, __VA_ARGS__)),             \
                      TAC__LEFT_OUT(Name));                                                        \
    }                                                                                              \
    _Pragma("GCC diagnostic pop")

#endif

/* Only clang takes `{0}` for a member of any type, and so counts all that follow the first. */
#if defined(__clang__) && !defined(__cplusplus)

#define TAC__ZEROS(id, item) {0},
#define TAC__CHECK_BRACES(Name, first, ...)                                                        \
    _Pragma("clang diagnostic push")                                                               \
    _Pragma("clang diagnostic ignored \"-Weverything\"")                                           \
    static_assert(TAC__SPILLS(Name, [0].TAC__ITEM_NAME(first) =                                    \
                                        TAC__EACH(TAC__ZEROS, ~, __VA_ARGS__)),                    \
                  TAC__LEFT_OUT(Name));                                                            \
    _Pragma("clang diagnostic pop")

#else
#define TAC__CHECK_BRACES(Name, first, ...)
#endif
// clang-format on

/* By clearing padding, which only gcc can do, and only at run time. A checkpoint checks that all
 * else is described. */
#if __has_builtin(__builtin_clear_padding)
#define TAC__DEFINE_CLEAR_PADDING(name, Type)                           \
    TAC__UNUSED static void TAC__CLEAR_PADDING(name)(void *tac__self) { \
        __builtin_clear_padding((Type *)tac__self);                     \
    }
#define TAC__CLEAR_PADDING(name) TAC__PASTE(tac__clear_padding_, name)
#else
#define TAC__DEFINE_CLEAR_PADDING(name, Type)
#define TAC__CLEAR_PADDING(name) NULL
#endif

#endif
