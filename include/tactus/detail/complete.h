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
 * for one more initialiser than there are items. TAC__CHECK_COUNT takes them in their order, and
 * TAC__CHECK_PAIR in either. TAC__CHECK_TAGGED is for a tag and a union. */

// clang-format off
#ifdef __cplusplus

#define TAC__BRACES(id, item) {},
#define TAC__CHECK_AGGREGATE(id, Name, ...)                                                        \
    extern "C++" {                                                                                 \
    template <class S, class = decltype(S{TAC__EACH(TAC__BRACES, id, __VA_ARGS__) {}})>            \
    std::false_type TAC__PASTE(id, _is_full)(int);                                                 \
    template <class S> std::true_type TAC__PASTE(id, _is_full)(long);                              \
    }                                                                                              \
    static_assert(!std::is_aggregate_v<Name> || decltype(TAC__PASTE(id, _is_full)<Name>(0))::value,\
                  TAC__LEFT_OUT(Name));

/* A class with a constructor or private members takes no such list. If it has room for another
 * member, and declares those that are listed itself, a structured binding counts them. */
#define TAC__PLUS_SIZE(id, item) +sizeof(S::TAC__ITEM_NAME(item))
#define TAC__AND_IS_OWN(id, item)                                                                  \
    && std::is_same_v<decltype(&S::TAC__ITEM_NAME(item)), decltype(S::TAC__ITEM_NAME(item)) S::*>
#define TAC__BINDING(id, item) , TAC__PASTE(tac__listed_, TAC__ITEM_NAME(item))
#define TAC__BUT_FIRST(first, ...) __VA_ARGS__
#define TAC__BINDINGS(...) TAC__BUT_FIRST(__VA_ARGS__)
#define TAC__CHECK_COUNT(id, Name, ...)                                                            \
    TAC__CHECK_AGGREGATE(id, Name, __VA_ARGS__)                                                    \
    extern "C++" {                                                                                 \
    template <class S> static auto TAC__PASTE(id, _leaves_out_none)(const S *tac__it) {            \
        if constexpr (!std::is_aggregate_v<S> &&                                                   \
                      sizeof(S) > 0 TAC__EACH(TAC__PLUS_SIZE, id, __VA_ARGS__)                     \
                      TAC__EACH(TAC__AND_IS_OWN, id, __VA_ARGS__)) {                               \
            [[maybe_unused]] const auto &[TAC__BINDINGS(                                           \
                ~ TAC__EACH(TAC__BINDING, id, __VA_ARGS__))] = *tac__it;                           \
        }                                                                                          \
        return !tac__it;                                                                           \
    }                                                                                              \
    }                                                                                              \
    static_assert(sizeof TAC__PASTE(id, _leaves_out_none)<Name>(nullptr) > 0, TAC__LEFT_OUT(Name));
#define TAC__CHECK_PAIR TAC__CHECK_COUNT
#define TAC__CHECK_TAGGED(id, Name, tag, ...) TAC__CHECK_AGGREGATE(id, Name, tag, variants)

#else

/* In an array of structs, the extra initialiser spills into a second element. */

#define TAC__SPILLS(Name, first, ...) TAC__SPILLS_UNLESS(false, Name, first, __VA_ARGS__)
#define TAC__SPILLS_UNLESS(is_excused, Name, first, ...)                                           \
    {                                                                                              \
        __extension__ static const Name tac__pair[] = {[0].TAC__ITEM_NAME(first) = __VA_ARGS__ 0}; \
        static_assert(sizeof tac__pair > sizeof(Name) || (is_excused), TAC__LEFT_OUT(Name));       \
    }
#define TAC__SPILLS_AFTER(id, Name, ...)                                                           \
    TAC__SPILLS(Name, TAC__FIRST(__VA_ARGS__), TAC__EACH(TAC__ZERO, id, __VA_ARGS__))
#define TAC__ALLOW_SPILLS                                                                          \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")                                         \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                             \
    TAC__ALLOW_ZEROS
#define TAC__CHECK_THAT(id, ...)                                                                   \
    TAC__ALLOW_SPILLS                                                                              \
    TAC__INLINE void TAC__PASTE(id, _is_full)(void) { __VA_ARGS__ }                                \
    _Pragma("GCC diagnostic pop")

#define TAC__CHECK_COUNT(id, Name, ...)                                                            \
    TAC__CHECK_THAT(id, TAC__SPILLS_AFTER(id, Name, __VA_ARGS__)                                   \
                        TAC__SPILLS_BY_VALUES(id, Name, __VA_ARGS__))
#define TAC__CHECK_PAIR(id, Name, a, b)                                                            \
    static_assert(TAC__OFFSET(Name, a) == 0 || TAC__OFFSET(Name, b) == 0, TAC__LEFT_OUT(Name));    \
    TAC__CHECK_THAT(id, TAC__SPILLS_AFTER(id, Name, a, b) TAC__SPILLS_AFTER(id, Name, b, a))

/* gcc needs each member's type, which a union may not have. Clang takes `{0}` for any, but for a
 * whole anonymous struct too. So it is also given values, though none can initialise an array. */
#define TAC__TYPED_ZERO(id, item) (__typeof__(TAC__LVALUE(id, item))){0}
#ifdef __clang__
#define TAC__ALLOW_ZEROS _Pragma("clang diagnostic ignored \"-Weverything\"")
#define TAC__ZERO(id, item) {0},
#define TAC__OR_ARRAY(id, item) || TAC__IS_ARRAY(TAC__LVALUE(id, item))
#define TAC__VALUE(id, item) __builtin_choose_expr(tac__has_array, 0, TAC__TYPED_ZERO(id, item)),
#define TAC__SPILLS_BY_VALUES(id, Name, ...)                                                       \
    enum { tac__has_array = false TAC__EACH(TAC__OR_ARRAY, id, __VA_ARGS__) };                     \
    TAC__SPILLS_UNLESS(tac__has_array, Name, TAC__FIRST(__VA_ARGS__),                              \
                       TAC__EACH(TAC__VALUE, id, __VA_ARGS__))
#define TAC__SPILLS_AFTER_VARIANT(id, variant)                                                     \
    TAC__SPILLS(TAC__OWNER(id), TAC__ITEM_SECOND(variant), {0}, {0},)
#define TAC__CHECK_TAGGED(id, Name, tag, ...)                                                      \
    TAC__CHECK_THAT(id, TAC__SPILLS(Name, tag, {0}, {0},)                                          \
                        TAC__EACH_VARIANT(TAC__SPILLS_AFTER_VARIANT, id, __VA_ARGS__))
#else
#define TAC__ALLOW_ZEROS
#define TAC__ZERO(id, item) TAC__TYPED_ZERO(id, item),
#define TAC__SPILLS_BY_VALUES(...)
#define TAC__CHECK_TAGGED(...)
#endif

#endif
// clang-format on

/* By a probe, which a checkpoint calls. It names a member of a union that has a neighbour which is
 * left out, such as one of an anonymous struct; the value may be fit for all but saving.
 *
 * It also clears a value's padding, if the compiler can, so that all else must be described. gcc 12
 * loses its place after a long array of structs, so the value is followed by a canary, whose
 * padding must come out cleared. */

typedef struct tac__canary {
    char before_padding;
    short after_padding;
} tac__canary;

#if __has_builtin(__builtin_clear_padding)
#define TAC__CLEAR_PADDING(Type, value) \
    typedef struct {                    \
        Type probed;                    \
        tac__canary canary;             \
    } tac__with_canary;                 \
    __builtin_clear_padding((tac__with_canary *)(value))
#else
#define TAC__CLEAR_PADDING(Type, value) (void)(value)
#endif

#define TAC__PROBE(id) TAC__PASTE(id, _probe)

// clang-format off
#define TAC__DEFINE_PROBE(id, Type, tests)                                                         \
    TAC__ALLOW_SPILLS                                                                              \
    TAC__UNUSED static const char *TAC__PROBE(id)(void *tac__value) {                              \
        TAC__CLEAR_PADDING(Type, tac__value);                                                      \
        tests                                                                                      \
        return NULL;                                                                               \
    }                                                                                              \
    _Pragma("GCC diagnostic pop")

/* A variant starts where the union does, and at most the tag follows it. */
#define TAC__PROBE_UNION(id, tag, ...)                                                             \
    const bool tac__is_tag_first TAC__UNUSED = TAC__OFFSET(TAC__OWNER(id), tag) == 0;              \
    TAC__EACH_VARIANT(TAC__PROBE_VARIANT, id, __VA_ARGS__)
#define TAC__PROBE_VARIANT(id, variant) TAC__PROBE_MEMBER(id, TAC__ITEM_SECOND(variant))
#define TAC__PROBE_MEMBER(id, item)                                                                \
    if (TAC__OFFSET(TAC__OWNER(id), item) !=                                                       \
        (tac__is_tag_first ? offsetof(TAC__MIRROR(id), variants) : 0))                             \
        return TAC__ITEM_TEXT(item);                                                               \
    TAC__PROBE_AFTER(id, item)

#ifdef __cplusplus
#define TAC__ALLOW_SPILLS _Pragma("GCC diagnostic push")
#define TAC__PROBE_AFTER(id, item)
#else
#define TAC__PROBE_AFTER(id, item)                                                                 \
    {                                                                                              \
        __extension__ static const TAC__OWNER(id) tac__one_more[] = {                              \
            [0].TAC__ITEM_NAME(item) = TAC__ZERO(id, item) 0};                                     \
        __extension__ static const TAC__OWNER(id) tac__two_more[] = {                              \
            [0].TAC__ITEM_NAME(item) = TAC__ZERO(id, item) 0, 0};                                  \
        if (tac__is_tag_first ? sizeof tac__one_more == sizeof *tac__one_more                      \
                              : sizeof tac__two_more == sizeof *tac__two_more)                     \
            return TAC__ITEM_TEXT(item);                                                           \
    }
#endif
// clang-format on

#endif
