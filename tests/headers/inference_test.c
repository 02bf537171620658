/* A model lists bare names, and the descriptions of their types are found. It is also C++. */
#include "check.h"

#include <tactus/tactus.h>

typedef enum { SAFE, NOMINAL } Mode;
TAC_ENUM(Mode, SAFE, NOMINAL);
typedef enum { DOWN = -1, UP = 1 } Way;
TAC_ENUM(Way, DOWN, UP);
typedef enum { OFF, ON } Undescribed;
typedef enum { LOW, HIGH } Height;
TAC_ENUM(Height, LOW, HIGH);
typedef uint8_t Code;
TAC_ENUM(Code, SAFE);

typedef struct {
    float x, y;
} Floats;
TAC_STRUCT(Floats, x, y);
typedef Floats Pair;
TAC_TUPLE(Pair, x, y);

typedef struct {
    float x, y;
} Twin;
TAC_STRUCT(Twin, x, y);

typedef struct {
    uint32_t x, y;
} Counts;
TAC_STRUCT(Counts, x, y);

typedef struct {
    uint32_t x, y;
} Opaque;

typedef struct {
    tac_tally sizes;
    tac_bytes body;
} Frame;
TAC_STRUCT(Frame, sizes, body);

typedef struct {
    TAC_OUTPUT(Floats) floats;
    TAC_OUTPUT(Mode) mode;
    TAC_OUTPUT(Way) way;
    TAC_OUTPUT(unsigned) number;
    TAC_OUTPUT(uint8_t) byte;
    TAC_OUTPUT(Undescribed) flag;
    TAC_OUTPUT(Opaque) opaque;
    TAC_OUTPUT(Frame) frame;
    TAC_REQUEST(Mode, Counts) units;
    tac_tally waits[2][3];
    Mode modes[2];
    char names[2][8];
} Unit;

TAC_REPLIES(Unit, units, Mode mode, const Counts *replies, size_t count) {
    (void)count;
}

TAC_MODEL(Unit, TAC_PORTS(floats, mode, way, number, byte, flag, opaque, frame, units),
          TAC_STATE(waits, modes, names));

static tac_port_view view_of(const tac_sim *sim, const char *path) {
    tac_port_view view;
    assert_true(tac_find_port(sim, path, &view));
    return view;
}

TEST(ports_find_their_descriptions) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Unit, "u");
    assert_ptr_equal(view_of(sim, "u.floats").type, TAC_TYPE(Floats));
    assert_ptr_equal(view_of(sim, "u.mode").type, TAC_TYPE(Mode));
    assert_ptr_equal(view_of(sim, "u.way").type, TAC_TYPE(Way));
    assert_ptr_equal(view_of(sim, "u.frame").type, TAC_TYPE(Frame));
    assert_ptr_equal(view_of(sim, "u.units").type, TAC_TYPE(Mode));
    assert_ptr_equal(view_of(sim, "u.units").reply_type, TAC_TYPE(Counts));
    assert_ptr_equal(view_of(sim, "u.number").type, TAC_TYPE(unsigned));
    assert_ptr_equal(view_of(sim, "u.byte").type, TAC_TYPE(uint8_t));
    assert_ptr_equal(view_of(sim, "u.flag").type, TAC_TYPE(unsigned));
    assert_null(view_of(sim, "u.opaque").type);
    assert_ptr_equal(TAC_TYPE(Frame)->fields[0].type, TAC_TYPE(tac_tally));
    tac_sim_free(sim);
}

TEST(a_statistic_needs_no_naming) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_tally_add(&tac_add(sim, Unit, "u")->waits[1][2], 5);
    tac_start(sim);
    tac_results *results = tac_results_new(sim);
    assert_true(tac_results_find(results, "u.waits[1][2]")->mean == 5);
    tac_results_free(results);
    tac_sim_free(sim);
}

#define BIND(T, path)                 \
    __extension__({                   \
        TAC_OUTPUT(T) handle;         \
        tac_bind(sim, path, &handle); \
    })

TEST(binding_compares_descriptions) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Unit, "u");
    tac_start(sim);
    assert_int_equal(BIND(Counts, "u.floats"), TAC_ERR_TYPE);
    assert_int_equal(BIND(Height, "u.mode"), TAC_ERR_TYPE);
    assert_int_equal(BIND(float, "u.mode"), TAC_ERR_TYPE);
    assert_int_equal(BIND(Twin, "u.floats"), TAC_OK);
    assert_int_equal(BIND(Mode, "u.mode"), TAC_OK);
    assert_int_equal(BIND(unsigned, "u.mode"), TAC_OK);
    assert_int_equal(BIND(Mode, "u.number"), TAC_OK);
    assert_int_equal(BIND(Counts, "u.opaque"), TAC_OK);
    assert_int_equal(BIND(Opaque, "u.floats"), TAC_OK);
    tac_sim_free(sim);
}

/* With the nine descriptions above, Last takes the last of the 256 slots that gcc has. */
#define ONE(Name)    \
    typedef struct { \
        int n;       \
    } Name;          \
    TAC_STRUCT(Name, n)
#define THREE(N) \
    ONE(N##a);   \
    ONE(N##b);   \
    ONE(N##c)
#define NINE(N)  \
    THREE(N##a); \
    THREE(N##b); \
    THREE(N##c)
#define EIGHTY_ONE(N) \
    NINE(N##a);       \
    NINE(N##b);       \
    NINE(N##c);       \
    NINE(N##d);       \
    NINE(N##e);       \
    NINE(N##f);       \
    NINE(N##g);       \
    NINE(N##h);       \
    NINE(N##i)
EIGHTY_ONE(A);
EIGHTY_ONE(B);
EIGHTY_ONE(C);
ONE(Da);
ONE(Db); /* with the one that <tactus/tactus.h> has, the next is the last that fits */
ONE(Last);
ONE(Beyond);

typedef struct {
    TAC_OUTPUT(Mode) first;
    TAC_OUTPUT(Bebc) middle;
    TAC_OUTPUT(Last) last;
    TAC_OUTPUT(Beyond) beyond;
} Crowded;

TAC_MODEL(Crowded, TAC_PORTS(first, middle, last, (beyond, Beyond)));

TEST(a_file_may_have_many_descriptions) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Crowded, "c");
    assert_ptr_equal(view_of(sim, "c.first").type, TAC_TYPE(Mode));
    assert_ptr_equal(view_of(sim, "c.middle").type, TAC_TYPE(Bebc));
    assert_ptr_equal(view_of(sim, "c.last").type, TAC_TYPE(Last));
    assert_ptr_equal(view_of(sim, "c.beyond").type, TAC_TYPE(Beyond));
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ports_find_their_descriptions),
        cmocka_unit_test(a_statistic_needs_no_naming),
        cmocka_unit_test(binding_compares_descriptions),
        cmocka_unit_test(a_file_may_have_many_descriptions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
