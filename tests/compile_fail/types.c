#include <tactus/type.h>

typedef enum { OFF, ON } Mode;
TAC_ENUM(Mode, OFF, (ON, "On"));

typedef struct {
    double x, y;
} Point;
TAC_STRUCT(Point, x, y);

typedef struct {
    bool armed, ready;
    Mode mode;
    Point at;
    tac_bytes body;
    int count;
    double weight;
} Packet;

#define PACKET(...) TAC_STRUCT(Packet, armed, ready, (mode, Mode), __VA_ARGS__)

#ifdef NOT_INFERRED /* refused: the type of at cannot be inferred */
PACKET(at, body, count, weight);
#endif
#ifdef WRONG_TYPE /* refused: (count, tac_time): the member is not of the type */
PACKET((at, Point), body, (count, tac_time), weight);
#endif
#ifdef BYTES_LEFT_OUT /* refused: a member before count is left out */
PACKET((at, Point), count, weight);
#endif
#ifdef OUT_OF_ORDER /* refused: out of order */
PACKET((at, Point), body, weight, count);
#endif
#ifdef LAST_PASSES_FOR_PADDING /* refused: the description of Packet leaves out a member */
PACKET((at, Point), body, count);
#endif

typedef struct {
    bool a, b;
    int c;
} Flags;
#ifdef INNER_PASSES_FOR_PADDING /* refused: the description of Flags leaves out a member */
TAC_STRUCT(Flags, a, c);
#endif

typedef struct {
    char names[2][8];
    Point path[3];
    int a, b;
} Route;
#ifdef LEFT_OUT_AFTER_ARRAYS /* refused: the description of Route leaves out a member */
TAC_STRUCT(Route, names, (path, Point), a);
#else
TAC_STRUCT(Route, names, (path, Point), a, b);
#endif

typedef struct {
    char name[3];
    bool is_known;
    int count;
} Label;
#ifdef AMONG_ARRAYS /* refused: the description of Label leaves out a member */
TAC_STRUCT(Label, name, count);
#endif

typedef struct {
    const char *text;
} Borrowed;
#ifdef POINTER /* refused: the type of text cannot be inferred */
TAC_STRUCT(Borrowed, text);
#endif

typedef uint8_t Code;
#ifdef VALUE_TOO_LARGE /* refused: 256 is not a value of Code */
TAC_ENUM(Code, (256, "Large"));
#endif

typedef struct {
    bool present;
    int value;
} MaybeInt;
#ifdef AFTER_A_FLAG /* refused: the description of Flags leaves out a member */
TAC_OPTIONAL(Flags, a, c);
#endif
#ifdef BEFORE_A_FLAG /* refused: the description of Flags leaves out a member */
TAC_OPTIONAL(Flags, b, c);
#endif
#ifdef FLAG_IS_NOT_BOOL /* refused: the flag value of MaybeInt is not a bool */
TAC_OPTIONAL(MaybeInt, value, present);
#else
TAC_OPTIONAL(MaybeInt, present, value);
#endif

typedef struct {
    Mode mode;
    union {
        Point at;
        tac_bytes body;
    };
} Choice;
#ifdef VARIANT_LEFT_OUT /* refused: the description of Choice leaves out a variant */
TAC_UNION(Choice, (mode, Mode), (OFF, (at, Point)), ON);
#elif !defined(SMALL_VARIANT_LEFT_OUT)
TAC_UNION(Choice, (mode, Mode), (OFF, (at, Point)), (ON, body));
#endif
#ifdef SMALL_VARIANT_LEFT_OUT /* refused: the description of Choice leaves out a variant */
TAC_UNION(Choice, (mode, Mode), (ON, body));
#endif

typedef struct {
    Mode mode;
    bool is_urgent;
    union {
        tac_bytes body;
    };
} Order;
#ifdef AFTER_A_TAG /* refused but in C by gcc: the description of Order leaves out a member */
TAC_UNION(Order, (mode, Mode), OFF, (ON, body));
#endif

typedef struct {
    union {
        bool is_fast;
    };
    bool is_urgent;
    Mode mode;
} TagLast;
#ifdef BEFORE_A_TAG /* refused but in C by gcc: leaves out a member */
TAC_UNION(TagLast, (mode, Mode), OFF, (ON, is_fast));
#endif

typedef struct {
    bool is_urgent;
    Code code;
    union {
        double rate;
    };
} TagSecond;
#ifdef BEFORE_TAG_AND_UNION /* refused: the description of TagSecond leaves out a member */
TAC_ENUM(Code, (0, "Rate"));
enum { BY_RATE };
TAC_UNION(TagSecond, (code, Code), (BY_RATE, rate));
#endif

#ifdef AFTER_ANONYMOUS_STRUCT /* refused in C: the description of Mark leaves out a member */
typedef struct {
    int id;
    struct {
        int x, y;
    };
    bool is_set;
    double weight;
} Mark;
TAC_STRUCT(Mark, id, x, y, weight);
#endif

const tac_type *port_type(bool named) {
#ifdef WRONG_PORT_TYPE /* refused: payload is not of the type that its description names */
    return TAC__ITEM_TYPE(double, (in, Point));
#endif
    return named ? TAC__ITEM_TYPE(Point, (in, Point)) : TAC__ITEM_TYPE(Mode, in);
}

#ifdef __cplusplus
struct Sticker {
    Sticker() : count(0) {}
    int count;
    bool is_printed = false;
    double weight = 0;
};

struct Guess {
    Guess() : value(0) {}
    bool is_valid = true, is_final = false;
    int value;
};

#ifdef LEFT_OUT_OF_A_CLASS /* refused in C++: 3 elements | structured binding */
TAC_STRUCT(Sticker, count, weight);
#else
TAC_STRUCT(Sticker, count, is_printed, weight);
#endif
#ifdef LEFT_OUT_OF_AN_OPTIONAL_CLASS /* refused in C++: 3 elements | structured binding */
TAC_OPTIONAL(Guess, is_valid, value);
#endif
#endif
