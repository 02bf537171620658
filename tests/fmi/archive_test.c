/* Archives and descriptions that are odd, unfit or damaged. */
#include "toy.h"

#include <stdlib.h>
#include <uv.h>

#define HEAD "<fmiModelDescription fmiVersion='3.0' modelName='m' instantiationToken='toy'>"
#define TAIL "</fmiModelDescription>"
#define WITH(variables)                                                         \
    HEAD "<CoSimulation modelIdentifier='toy'/><ModelVariables>" variables "</" \
         "ModelVariables>" TAIL

static void assert_file_refused(const char *file, tac_status status, const char *words) {
    tac_sim *sim = tac_sim_new(NULL);
    assert_null(tac_add_fmu(sim, file, "toy", TAC_SECONDS(1)));
    assert_refused(sim, status, words);
    assert_int_equal(toy_temporaries(), 0);
}

static void assert_text_contains(toy_options options, const char *path, const char *start,
                                 const char *part, const char *end) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, toy_write(options), "toy", 0);
    TAC_SLOT(tac_bytes) sink;
    tac_watch_path(sim, path, &sink);
    assert_ran(sim, tac_start(sim));
    tac_bytes bytes;
    assert_true(tac_take(&sink, &bytes));
    assert_memory_equal(bytes.data, start, strlen(start));
    assert_contains(tac_bytes_text(bytes), part);
    assert_string_equal(tac_bytes_text(bytes) + bytes.size - strlen(end), end);
    tac_bytes_release(&bytes);
    tac_sim_free(sim);
}

/* How the absolute paths of this folder start. */
static const char *root(void) {
    static char path[4096];
    assert_int_equal(uv_cwd(path, &(size_t){sizeof path}), 0);
    return path;
}

TEST(fmi2_gets_its_resources_encoded_once_and_fmi3_plain) {
    assert_text_contains((toy_options){.is_old = true, .file = "x y{z}%41"}, "toy.resources",
                         "file:///", "/a%20b%7Bc%7D%2520%C3%A9/tactus-", "/resources");
    assert_text_contains((toy_options){.file = "x y{z}%41"}, "toy.resources", root(),
                         "a b{c}%20\xC3\xA9", "/resources/");
    assert_text_contains((toy_options){0}, "toy.note", "hello", "", "");
    assert_text_contains((toy_options){.extra_file = "resources\\note.txt"}, "toy.note", "hello",
                         "", "");
}

TEST(no_file_may_be_outside_its_folder) {
    static const char *const names[] = {"../out", "resources/../../out", "..\\out", "/out",
                                        "C:/out"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_file_refused(TOY(.extra_file = names[i]), TAC_ERR_FORMAT, "is outside its folder");
    assert_text_contains((toy_options){.extra_file = "resources/a..b/..c"}, "toy.resources", root(),
                         "", "");
}

/* Changes the size that an archive gives for each of its files but the first. */
static const char *with_sizes(const char *path, uint32_t size) {
    static unsigned char bytes[4 << 20];
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    size_t length = fread(bytes, 1, sizeof bytes, file);
    int seen = 0;
    for (size_t at = length - 400; at + 28 < length; at++)
        if (memcmp(bytes + at, "PK\1\2", 4) == 0 && seen++)
            memcpy(bytes + at + 24, &size, sizeof size);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    fwrite(bytes, 1, length, file);
    fclose(file);
    return path;
}

TEST(its_size_is_limited_and_its_word_is_not_taken) {
    assert_file_refused(with_sizes(TOY(0), 3U << 30), TAC_ERR_LIMIT, "unpacked, it is over 4 GiB");
    assert_file_refused(with_sizes(TOY(0), 2), TAC_ERR_FORMAT, "cannot unpack binaries/");
}

TEST(what_is_no_fmu_is_refused) {
    assert_file_refused("none.fmu", TAC_ERR_IO, "none.fmu: no such file");
    assert_file_refused(TOY_CODE, TAC_ERR_FORMAT, "it is not a zip archive");
    assert_file_refused(TOY(.code_at = "binaries/x86_64-darwin/toy.dylib"), TAC_ERR_FORMAT,
                        "for this platform, but x86_64-darwin/toy.dylib");
    assert_file_refused(TOY(.code_at = "sources/toy.c"), TAC_ERR_FORMAT, "but only sources");
}

TEST(an_unfit_description_is_refused_with_the_cause) {
    static const char *const cases[][2] = {
        {HEAD "<ModelExchange modelIdentifier='toy'/>" TAIL,
         "it is for model exchange, and not for co-simulation"},
        {HEAD "<ScheduledExecution modelIdentifier='toy'/>" TAIL, "it is for scheduled execution"},
        {"<fmiModelDescription fmiVersion='1.0'/>", "it is for FMI 1.0"},
        {"<fmiModelDescription fmiVersion='3.0-beta.2'/>", "it is for FMI 3.0-beta.2"},
        {"<!DOCTYPE a [<!ENTITY e SYSTEM 'note.txt'>]>" WITH(""), "a DOCTYPE is not allowed"},
        {HEAD "\n\n<ModelVariables>", "modelDescription.xml: line 3: no element found"},
        {HEAD "<CoSimulation modelIdentifier='../toy'/>" TAIL, "the modelIdentifier is a path"},
        {WITH("<Clock name='c' valueReference='1'/>"), "it has the clock c"},
        {WITH("<Int8 name='a'/>"), "<Int8> has no valueReference"},
        {WITH("<Int8 name='a&#10;' valueReference='1'/>"), "has a control character"},
        {WITH("<Int8 name='a' valueReference='1' causality='in'/>"), "\"in\" is not a causality"},
        {WITH("<Int8 name='a' valueReference='1'/><Int8 name='a' valueReference='2'/>"),
         "two variables are named a"},
        {WITH("<Int8 name='a' valueReference='1' start='x'/>"), "the start value of a"},
        {WITH("<Enumeration name='a' valueReference='1' declaredType='E'/>"),
         "a has no known type"},
        {WITH("<Int8 name='a' valueReference='1'><Dimension valueReference='9'/></Int8>"),
         "a dimension of a is no structural parameter"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_file_refused(TOY(.description = cases[i][0]), TAC_ERR_FORMAT, cases[i][1]);
}

TEST(a_step_is_needed_unless_it_suggests_one) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(.description = WITH("")), "toy", 0);
    assert_refused(sim, TAC_ERR_ARGUMENT, "give it a step, since it suggests none");

    sim = tac_sim_new(NULL);
    tac_add_fmu(sim,
                TOY(.description =
                        HEAD "<CoSimulation modelIdentifier='toy' fixedInternalStepSize='0.1'/>"
                             "<ModelVariables><Float64 name='time' valueReference='0'/>"
                             "</ModelVariables>" TAIL),
                "toy", 0);
    toy_watch(sim, "toy.time");
    assert_ran(sim, tac_run_until(sim, TAC_MS(150)));
    assert_string_equal(toy_notes(), "0 s: 0, 100 ms: 0.1");
    tac_sim_free(sim);
}

TEST(one_that_will_not_be_instantiated_says_why) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim,
                TOY(.description =
                        "<fmiModelDescription fmiVersion='3.0' modelName='m' "
                        "instantiationToken='x'><CoSimulation modelIdentifier='toy'/>" TAIL),
                "toy", TAC_SECONDS(1));
    tac_run(sim);
    assert_refused(sim, TAC_ERR_MODEL, "could not be instantiated: not like that");
}

TEST(it_may_have_very_many_variables) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fputs(HEAD "<CoSimulation modelIdentifier='toy'" SAVABLE "/><ModelVariables>", file);
    for (int i = 0; i < 20000; i++)
        fprintf(file, "<Float64 name='a.b[%d].c' valueReference='0' start='0'/>", i);
    fputs("</ModelVariables>" TAIL, file);
    fclose(file);
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(.description = text), "toy", TAC_SECONDS(1));
    toy_watch(sim, "toy.a.b[19999].c");
    tac_bytes saved;
    assert_ran(sim, tac_save_bytes(sim, &saved));
    assert_ran(sim, tac_restore_bytes(sim, saved.data, saved.size));
    assert_ran(sim, tac_run_until(sim, TAC_SECONDS(1)));
    assert_string_equal(toy_notes(), "0 s: 0, 1 s: 1");
    tac_bytes_release(&saved);
    tac_sim_free(sim);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fmi2_gets_its_resources_encoded_once_and_fmi3_plain),
        cmocka_unit_test(no_file_may_be_outside_its_folder),
        cmocka_unit_test(its_size_is_limited_and_its_word_is_not_taken),
        cmocka_unit_test(what_is_no_fmu_is_refused),
        cmocka_unit_test(an_unfit_description_is_refused_with_the_cause),
        cmocka_unit_test(a_step_is_needed_unless_it_suggests_one),
        cmocka_unit_test(one_that_will_not_be_instantiated_says_why),
        cmocka_unit_test(it_may_have_very_many_variables),
    };
    return cmocka_run_group_tests(tests, toy_enter_folder, toy_leave_folder);
}
