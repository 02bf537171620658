#include "type/equal.h"

#include "check.h"

#include <math.h>
#include <tactus/bytes.h>

typedef struct {
    bool is_known;
    double metres;
} Height;
TAC_OPTIONAL(Height, is_known, metres);

typedef struct {
    tac_bytes body;
    char label[8];
    int16_t samples[2];
    Height height;
} Reading;
TAC_STRUCT(Reading, body, label, samples, (height, Height));

/* Two of these differ, if their `litter` does, in every byte that does not count. */
static Reading reading(int litter, const char *body) {
    Reading made;
    memset(&made, litter, sizeof made);
    assert_int_equal(tac_bytes_new(&made.body, body, strlen(body)), TAC_OK);
    memcpy(made.label, "abc", sizeof "abc");
    made.samples[0] = 1;
    made.samples[1] = 2;
    made.height.is_known = false;
    return made;
}

static bool is_equal(const Reading *a, const Reading *b) {
    return tac__value_equal(TAC_TYPE(Reading), a, b);
}

TEST(test_only_the_live_parts_of_a_value_count) {
    Reading a = reading(0x11, "body");
    Reading b = reading(0x22, "body");
    assert_true(is_equal(&a, &b));
    a.height.is_known = b.height.is_known = true;
    assert_false(is_equal(&a, &b));
    a.height.metres = b.height.metres = NAN;
    assert_true(is_equal(&a, &b));
    tac_bytes_release(&a.body);
    tac_bytes_release(&b.body);
}

TEST(test_a_change_in_any_member_is_seen) {
    Reading a = reading(0, "body");
    Reading changed[] = {a, a, a, a, reading(0, "bodY")};
    changed[0].label[3] = 'd';
    changed[1].samples[1] = 3;
    changed[2].height.is_known = true;
    changed[3].body = (tac_bytes){0};
    for (size_t i = 0; i < 5; i++)
        assert_false(is_equal(&a, &changed[i]));
    tac_bytes_release(&a.body);
    tac_bytes_release(&changed[4].body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_the_live_parts_of_a_value_count),
        cmocka_unit_test(test_a_change_in_any_member_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
