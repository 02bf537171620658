/* The limits that the compiler enforces: each edge compiles, and one more does not. */
#include <tactus/main.h>
#include <tactus/port.h>

#define EIGHT(prefix) \
    prefix##0, prefix##1, prefix##2, prefix##3, prefix##4, prefix##5, prefix##6, prefix##7
#define FORTY_EIGHT EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), EIGHT(e), EIGHT(f)

typedef struct {
    int FORTY_EIGHT;
} Record;
TAC_STRUCT(Record, FORTY_EIGHT);

typedef struct {
    TAC_OUTPUT(int) FORTY_EIGHT;
} Full;
TAC_MODEL(Full, TAC_PORTS(FORTY_EIGHT));

typedef struct {
    TAC_OUTPUT(int) FORTY_EIGHT, more;
} Wide;

#ifdef TOO_MANY_PORTS /* refused: a list has at most 48 items */
TAC_MODEL(Wide, TAC_PORTS(FORTY_EIGHT, (more, auto)));
#endif
#ifdef TOO_MANY_MEMBERS /* refused: a list has at most 48 items */
TAC_STRUCT(Wide, FORTY_EIGHT, more);
#endif

typedef struct {
    int cells[2][2];
} Square;
TAC_STRUCT(Square, cells);

typedef struct {
    int cells[2][2][2];
} Cube;

#ifdef THREE_DIMENSIONS /* refused: cells has over two dimensions */
TAC_STRUCT(Cube, cells);
#endif

typedef struct {
    alignas(8) int value;
} Word;

typedef struct {
    alignas(16) int value;
} TwoWords;

typedef struct {
    TAC_OUTPUT(Word) word;
    TAC_OUTPUT(TwoWords) words;
} Undescribed;

#ifdef UNDESCRIBED_AND_ALIGNED /* refused: Undescribed.words may hold tac_bytes */
TAC_MODEL(Undescribed, TAC_PORTS(word, words));
#else
TAC_MODEL(Undescribed, TAC_PORTS(word));
#endif

typedef struct {
    alignas(64) int value;
} Line;
TAC_STRUCT(Line, value);

typedef struct {
    TAC_OUTPUT(Line) out;
    Line last;
} Aligned;
TAC_MODEL(Aligned, TAC_PORTS((out, Line)));

typedef struct {
    alignas(128) int value;
} TwoLines;
TAC_STRUCT(TwoLines, value);

typedef struct {
    TAC_OUTPUT(TwoLines) out;
} Sender;

#ifdef OVER_ALIGNED_MODEL /* refused: TwoLines is aligned to over 64 bytes */
TAC_MODEL(TwoLines);
#endif
#ifdef OVER_ALIGNED_PAYLOAD /* refused: Sender.out is aligned to over 64 bytes */
TAC_MODEL(Sender, TAC_PORTS((out, TwoLines)));
#endif
#ifdef PROGRAM_WITH_A_DESTRUCTOR /* refused in C++: cannot be copied as bytes */
struct Owner {
    ~Owner();
};
TAC_BENCH(Owner) {}
TAC_PROGRAM(Owner);
#endif
#ifdef OVER_ALIGNED_PROGRAM /* refused: TwoLines is aligned to over 64 bytes */
TAC_PROGRAM(TwoLines);
#endif
