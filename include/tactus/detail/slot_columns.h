/* One round of the low digit of the counter in slots.h, which includes this once for each row. */
#define TAC__COLUMN 0
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 15
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 14
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 13
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 12
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 11
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 10
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 9
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 8
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 7
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 6
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 5
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 4
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 3
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 2
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
#define TAC__COLUMN 1
#pragma push_macro("TAC__COLUMN")
#undef TAC__COLUMN
