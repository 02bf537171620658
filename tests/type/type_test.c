#include "check.h"

#include "codec/canonical.h"
#include "codec/value.h"
#include "described.h"

typedef struct {
    const char *port;
    int count;
    char names[2][4];
    double level;
    Wide wide;
} Model;

TEST(a_description_mirrors_its_struct) {
    const tac_type *packet = TAC_TYPE(Packet);
    assert_string_equal(packet->name, "Packet");
    assert_int_equal(packet->size, sizeof(Packet));
    const tac_kind kinds[] = {TAC_KIND_INTEGER,  TAC_KIND_ARRAY, TAC_KIND_STRING, TAC_KIND_TIME,
                              TAC_KIND_ARRAY,    TAC_KIND_ENUM,  TAC_KIND_BOOL,   TAC_KIND_STRUCT,
                              TAC_KIND_OPTIONAL, TAC_KIND_ARRAY, TAC_KIND_BYTES};
    assert_int_equal(packet->count, TAC__LENGTH(kinds));
    for (size_t i = 0; i < packet->count; i++)
        assert_int_equal(packet->fields[i].type->kind, kinds[i]);
    const tac_field *grid = &packet->fields[1];
    assert_string_equal(grid->name, "grid");
    assert_int_equal(grid->offset, offsetof(Packet, grid));
    assert_int_equal(grid->type->element->count, 2);
    assert_ptr_equal(grid->type->element->element, TAC_TYPE(int16_t));
}

TEST(an_enum_shows_its_names) {
    assert_string_equal(tac__enum_name(TAC_TYPE(Level), WET), "NotEmpty");
    assert_string_equal(tac__enum_name(TAC_TYPE(Level), -3), "SUNK");
    assert_null(tac__enum_name(TAC_TYPE(Level), 2));
    assert_int_equal(tac__integer_load(TAC_TYPE(Level), &(Level){SUNK}), -3);
}

TEST(a_port_infers_or_names_its_type) {
    assert_ptr_equal(TAC__ITEM_TYPE(__typeof__(1.0), in), TAC_TYPE(double));
    assert_ptr_equal(TAC__ITEM_TYPE(tac_nothing, in), TAC_TYPE(tac_nothing));
    assert_ptr_equal(TAC__ITEM_TYPE(int64_t, (in, tac_time)), TAC_TYPE(tac_time));
    assert_ptr_equal(TAC__ITEM_TYPE(Vec3, (in, Vec3)), TAC_TYPE(Vec3));
    assert_ptr_equal(TAC__ITEM_TYPE(Vec3, in), TAC_TYPE(Vec3));
    assert_null(TAC__ITEM_TYPE(long double, in));
}

TEST(bytes_and_undescribed_parts_are_found_at_any_depth) {
    TAC__DESCRIBE_FIELDS(state, Model, count, (wide, Wide));
    assert_true(tac__type_holds_references(TAC_TYPE(Command)));
    assert_true(tac__type_holds_references(TAC_TYPE(MaybeBytes)));
    assert_false(tac__type_holds_references(&state) || tac__type_holds_references(NULL));
    assert_true(tac__type_is_described(TAC_TYPE(Packet)));
    assert_false(tac__type_is_described(&state) || tac__type_is_described(NULL));
}

/* The sanitizers see a count that is wrong either way. */
TEST(references_are_counted_in_live_parts_only) {
    Packet packet = sample_packet();
    tac_bytes_release(&packet.note.value);
    packet.note = (MaybeBytes){false, {(const uint8_t *)"not a buffer", 1}};
    Packet copy = packet;
    tac__value_retain(TAC_TYPE(Packet), &copy);
    tac__value_release(TAC_TYPE(Packet), &packet);
    assert_string_equal(tac_bytes_text(copy.body), "body");
    assert_int_equal(copy.commands[1].as.image.data[1], 0xff);
    tac__value_release(TAC_TYPE(Packet), &copy);
}

TEST(a_move_spares_unlisted_members) {
    TAC__DESCRIBE_FIELDS(state, Model, level, count);
    Model model = {.port = "kept", .count = 1};
    tac__value_move(&state, &model, &(Model){.count = 2, .level = 3});
    assert_string_equal(model.port, "kept");
    assert_true(model.count == 2 && model.level == 3);
}

static bool same_form(const tac_type *type, const void *a, const void *b) {
    tac__canonical plan;
    assert_int_equal(tac__canonical_prepare(&plan, type), TAC_OK);
    tac__buffer forms = {0};
    tac__canonical_add(&forms, &plan, a);
    size_t size = forms.size;
    tac__canonical_add(&forms, &plan, b);
    bool same = forms.size == 2 * size && memcmp(forms.data, forms.data + size, size) == 0;
    tac__buffer_free(&forms);
    tac__canonical_free(&plan);
    return same;
}

TEST(the_canonical_form_ignores_what_does_not_count) {
    Packet a = sample_packet();
    Packet b = sample_packet();
    ((char *)&b)[offsetof(Packet, id) + 1] ^= 1;
    b.label[4] = 'x';
    b.commands[1].as.target.z = 5;
    assert_true(same_form(TAC_TYPE(Packet), &a, &b));
    assert_true(same_form(TAC_TYPE(MaybeBytes), &(MaybeBytes){0}, &(MaybeBytes){false, a.body}));
    tac__value_release(TAC_TYPE(Packet), &a);
    tac__value_release(TAC_TYPE(Packet), &b);
}

TEST(the_canonical_form_shows_every_change) {
    Packet original = sample_packet();
    Packet changed[8];
    for (size_t i = 0; i < TAC__LENGTH(changed); i++)
        changed[i] = original;
    changed[0].id++;
    changed[1].grid[1][1]++;
    changed[2].label[2] = '!';
    changed[3].key.serial++;
    changed[4].note.present = false;
    changed[5].commands[0].as.target.y = 0.0;
    changed[6].commands[0].verb = STOP;
    changed[7].body = original.note.value;
    for (size_t i = 0; i < TAC__LENGTH(changed); i++)
        assert_false(same_form(TAC_TYPE(Packet), &original, &changed[i]));
    assert_false(same_form(TAC_TYPE(double), &(double){1}, &(double){2}));
    assert_false(same_form(TAC_TYPE(Vec3), &(Vec3){.z = 1}, &(Vec3){.z = 2}));
    tac__value_release(TAC_TYPE(Packet), &original);
}

TEST(a_dense_type_is_one_copy_and_a_plain_one_is_refused) {
    tac__canonical plan;
    assert_int_equal(tac__canonical_prepare(&plan, TAC_TYPE(Vec3)), TAC_OK);
    assert_int_equal(plan.dense_size, sizeof(Vec3));
    tac__canonical_free(&plan);
    assert_int_equal(tac__canonical_prepare(&plan, TAC_TYPE(Wide)), TAC_ERR_TYPE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_description_mirrors_its_struct),
        cmocka_unit_test(an_enum_shows_its_names),
        cmocka_unit_test(a_port_infers_or_names_its_type),
        cmocka_unit_test(bytes_and_undescribed_parts_are_found_at_any_depth),
        cmocka_unit_test(references_are_counted_in_live_parts_only),
        cmocka_unit_test(a_move_spares_unlisted_members),
        cmocka_unit_test(the_canonical_form_ignores_what_does_not_count),
        cmocka_unit_test(the_canonical_form_shows_every_change),
        cmocka_unit_test(a_dense_type_is_one_copy_and_a_plain_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
