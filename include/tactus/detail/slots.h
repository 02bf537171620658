/* The registry of registry.h, for C compiled by gcc, which cannot overload a function.
 *
 * Each description takes the next of 16 rows of 16 slots, and a lookup is a _Generic over those
 * that are taken. A macro cannot define a macro, but it can pop one. So the two digits that count
 * the slots have all their later values pushed in advance.
 */
#ifndef TACTUS_DETAIL_SLOTS_H
#define TACTUS_DETAIL_SLOTS_H

#include <tactus/detail/list.h>

#define TAC__REGISTERED(T) TAC__SEARCH_TAKEN((T *)0, TAC__ROW, TAC__COLUMN)
#define TAC__SEARCH_TAKEN(key, row, column) \
    TAC__SEARCH(key, row, TAC__PASTE(TAC__COLUMNS_, column), TAC__PASTE(TAC__ROWS_, row)(key))
#define TAC__SEARCH(key, row, columns, otherwise) _Generic(key, columns(row) default : otherwise)
#define TAC__CASE(row, column) tac__slot_##row##_##column * : tac__in_slot_##row##_##column,

/* Goes before a lookup, which could otherwise miss a description for want of a slot. */
#define TAC__REQUIRE_ROOM(T, where) \
    TAC__SECOND(TAC__PASTE(TAC__CHECK_ROW_, TAC__ROW), TAC__NO_SLOT)(T, where)
#define TAC__CHECK_ROW_16 ~, TAC__REQUIRE_FOUND
#define TAC__REQUIRE_FOUND(T, where)                                                    \
    static_assert(TAC__IS_ENUM(T) ? TAC__IS_REGISTERED(T) : TAC__IS_DESCRIBED(T), where \
                  ": gcc finds only the first 256 descriptions of a file, so name the type");

#define TAC__REGISTER_AS(id, T) \
    TAC__SECOND(TAC__PASTE(TAC__IN_ROW_, TAC__ROW), TAC__TAKE_SLOT)(id, T, TAC__ROW, TAC__COLUMN)
#define TAC__IN_ROW_16 ~, TAC__NO_SLOT
#define TAC__NO_SLOT(...)
#define TAC__TAKE_SLOT(...) TAC__TAKE_SLOT_(__VA_ARGS__)
#define TAC__TAKE_SLOT_(id, T, row, column)                                       \
    typedef T tac__slot_##row##_##column;                                         \
    static const tac_type *const tac__in_slot_##row##_##column TAC__UNUSED = &id; \
    TAC__SECOND(TAC__IN_COLUMN_##column, TAC__NEXT_COLUMN)()
#define TAC__IN_COLUMN_15 ~, TAC__NEXT_ROW
#define TAC__NEXT_COLUMN() _Pragma("pop_macro(\"TAC__COLUMN\")")
#define TAC__NEXT_ROW() _Pragma("pop_macro(\"TAC__ROW\")") TAC__NEXT_COLUMN()

/* The first so many columns of a row, and the first so many whole rows. */

#define TAC__COLUMNS_0(row)
#define TAC__COLUMNS_1(row) TAC__COLUMNS_0(row) TAC__CASE(row, 0)
#define TAC__COLUMNS_2(row) TAC__COLUMNS_1(row) TAC__CASE(row, 1)
#define TAC__COLUMNS_3(row) TAC__COLUMNS_2(row) TAC__CASE(row, 2)
#define TAC__COLUMNS_4(row) TAC__COLUMNS_3(row) TAC__CASE(row, 3)
#define TAC__COLUMNS_5(row) TAC__COLUMNS_4(row) TAC__CASE(row, 4)
#define TAC__COLUMNS_6(row) TAC__COLUMNS_5(row) TAC__CASE(row, 5)
#define TAC__COLUMNS_7(row) TAC__COLUMNS_6(row) TAC__CASE(row, 6)
#define TAC__COLUMNS_8(row) TAC__COLUMNS_7(row) TAC__CASE(row, 7)
#define TAC__COLUMNS_9(row) TAC__COLUMNS_8(row) TAC__CASE(row, 8)
#define TAC__COLUMNS_10(row) TAC__COLUMNS_9(row) TAC__CASE(row, 9)
#define TAC__COLUMNS_11(row) TAC__COLUMNS_10(row) TAC__CASE(row, 10)
#define TAC__COLUMNS_12(row) TAC__COLUMNS_11(row) TAC__CASE(row, 11)
#define TAC__COLUMNS_13(row) TAC__COLUMNS_12(row) TAC__CASE(row, 12)
#define TAC__COLUMNS_14(row) TAC__COLUMNS_13(row) TAC__CASE(row, 13)
#define TAC__COLUMNS_15(row) TAC__COLUMNS_14(row) TAC__CASE(row, 14)
#define TAC__COLUMNS_16(row) TAC__COLUMNS_15(row) TAC__CASE(row, 15)

#define TAC__ROWS_0(key) (const void *)0
#define TAC__ROWS_1(key) TAC__SEARCH(key, 0, TAC__COLUMNS_16, TAC__ROWS_0(key))
#define TAC__ROWS_2(key) TAC__SEARCH(key, 1, TAC__COLUMNS_16, TAC__ROWS_1(key))
#define TAC__ROWS_3(key) TAC__SEARCH(key, 2, TAC__COLUMNS_16, TAC__ROWS_2(key))
#define TAC__ROWS_4(key) TAC__SEARCH(key, 3, TAC__COLUMNS_16, TAC__ROWS_3(key))
#define TAC__ROWS_5(key) TAC__SEARCH(key, 4, TAC__COLUMNS_16, TAC__ROWS_4(key))
#define TAC__ROWS_6(key) TAC__SEARCH(key, 5, TAC__COLUMNS_16, TAC__ROWS_5(key))
#define TAC__ROWS_7(key) TAC__SEARCH(key, 6, TAC__COLUMNS_16, TAC__ROWS_6(key))
#define TAC__ROWS_8(key) TAC__SEARCH(key, 7, TAC__COLUMNS_16, TAC__ROWS_7(key))
#define TAC__ROWS_9(key) TAC__SEARCH(key, 8, TAC__COLUMNS_16, TAC__ROWS_8(key))
#define TAC__ROWS_10(key) TAC__SEARCH(key, 9, TAC__COLUMNS_16, TAC__ROWS_9(key))
#define TAC__ROWS_11(key) TAC__SEARCH(key, 10, TAC__COLUMNS_16, TAC__ROWS_10(key))
#define TAC__ROWS_12(key) TAC__SEARCH(key, 11, TAC__COLUMNS_16, TAC__ROWS_11(key))
#define TAC__ROWS_13(key) TAC__SEARCH(key, 12, TAC__COLUMNS_16, TAC__ROWS_12(key))
#define TAC__ROWS_14(key) TAC__SEARCH(key, 13, TAC__COLUMNS_16, TAC__ROWS_13(key))
#define TAC__ROWS_15(key) TAC__SEARCH(key, 14, TAC__COLUMNS_16, TAC__ROWS_14(key))
#define TAC__ROWS_16(key) TAC__SEARCH(key, 15, TAC__COLUMNS_16, TAC__ROWS_15(key))

/* The counter, from its last value to its first. */

#include <tactus/detail/slot_columns.h>
#define TAC__ROW 16
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 15
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 14
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 13
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 12
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 11
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 10
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 9
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 8
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 7
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 6
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 5
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 4
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 3
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 2
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#include <tactus/detail/slot_columns.h>
#define TAC__ROW 1
#pragma push_macro("TAC__ROW")
#undef TAC__ROW
#define TAC__ROW 0
#define TAC__COLUMN 0

#endif
