/* Refusing a floating value for a time in an initialiser, where C would cut 1.5 to one unit.
 *
 * No macro can take an initialiser apart, so the compiler's own warning is made an error there. It
 * passes a constant such as 2.0, which the library finds in the text. C++ checks braces by itself.
 */
#ifndef TACTUS_DETAIL_FRACTIONS_H
#define TACTUS_DETAIL_FRACTIONS_H

#include <tactus/detail/infer.h>

/* It evaluates nothing. gcc warns of what `if (0)` skips, but not of what `0 ?` does. */
// clang-format off
#ifdef __cplusplus
#define TAC__CHECK_FRACTIONS(is_wanted, ...) (void)0
#else
#define TAC__CHECK_FRACTIONS(is_wanted, ...)                   \
    __extension__({                                            \
        _Pragma("GCC diagnostic push")                         \
        _Pragma("GCC diagnostic error \"-Wfloat-conversion\"") \
        if (0)                                                 \
            (is_wanted) ? (void)(__VA_ARGS__) : (void)0;       \
        _Pragma("GCC diagnostic pop")                          \
    })
#endif
// clang-format on

#if defined __cplusplus || defined __clang__

#define TAC__DECLARE_KINDS(Model)
#define TAC__NOTE_KINDS(Model, item)
#define TAC__NOTE_TIMES(Model)
#define TAC__WANTS_CHECK(Model) 1

#else

/* gcc gives the same warning of a double for a float, which is no mistake. So it checks only a
 * model that lists a time, and nothing that may hold a float. Each of these two arrays is given a
 * length by the first such member, and is never defined. */
#define TAC__DECLARE_KINDS(Model) extern char tac__times_of_##Model[], tac__floats_of_##Model[];
#define TAC__NOTE_TIMES(Model) extern char tac__times_of_##Model[1];
#define TAC__NOTE_KINDS(Model, item) \
    TAC__NOTE_LEAF(Model, TAC__PASTE(tac__leaf_, __COUNTER__), item)
#define TAC__NOTE_LEAF(Model, Leaf, item)                                                  \
    typedef __typeof__(TAC__MEMBER(Model, TAC__ITEM_NAME(item))) TAC__PASTE(Leaf, _whole); \
    typedef TAC__PEEL(TAC__PASTE(Leaf, _whole)) Leaf;                                      \
    extern TAC__TYPE_IF(TAC__SAME(Leaf, int64_t), char[1], char[]) tac__times_of_##Model;  \
    extern TAC__TYPE_IF(TAC__MAY_HOLD_FLOAT(Leaf), char[1], char[]) tac__floats_of_##Model;

struct tac_bytes;
struct tac_counter;
struct tac_distribution;
struct tac_histogram;
struct tac_key;
struct tac_level;
struct tac_tally;

#define TAC__MAY_HOLD_FLOAT(T)                                                                \
    _Generic((T *)0, struct tac_bytes * : 0, struct tac_counter * : 0,                        \
             struct tac_distribution * : 0, struct tac_histogram * : 0, struct tac_key * : 0, \
             struct tac_level * : 0, struct tac_tally * : 0, double * : 0, default            \
             : !TAC__IS_INTEGER(T) && !TAC__IS_POINTER(*(T *)0))

#define TAC__WANTS_CHECK(Model)                                \
    (!TAC__SAME(__typeof__(tac__times_of_##Model), char[2]) && \
     TAC__SAME(__typeof__(tac__floats_of_##Model), char[2]))

#endif

#endif
