#include "toy.h"

#include "codec/json.h"
#include "os/file_call.h"
#include "os/platform.h"

#include <stdlib.h>
#include <uv.h>
#include <zip.h>

/* As a name, a reference, a type of FMI 3 and of FMI 2 if it has one, attributes and contents. */
static const struct {
    const char *name;
    int reference;
    const char *type, *old_type, *role, *start, *within;
} variables[] = {
#define IN "causality='input'"
#define OUT "causality='output'"
#define FIXED "causality='parameter' variability='fixed'"
#define PASS(name, reference, type, old, start, within)                                  \
    {name "_in", reference, type, old, IN " variability='discrete'", start, within}, {   \
        name "_out", (reference) + 1, type, old, OUT " variability='discrete'", NULL, "" \
    }
    {"time", 0, "Float64", "Real", "causality='independent'", NULL, ""},
    {"u", 1, "Float64", "Real", IN, "0", ""},
    {"y", 2, "Float64", "Real", OUT " initial='exact'", "0", "<Alias name='body.height'/>"},
    {"gain", 3, "Float64", "Real", "causality='parameter' variability='tunable'", "1", ""},
    {"steps", 4, "Int32", "Integer", OUT, NULL, ""},
    {"step.from", 5, "Float64", "Real", "", NULL, ""},
    {"der(length[1])", 6, "Float64", "Real", "", NULL, ""},
    {"early_at", 7, "Float64", "Real", FIXED, "0", ""},
    {"period", 8, "Float64", "Real", FIXED, "0", ""},
    {"events", 9, "Int32", "Integer", OUT, NULL, ""},
    {"trouble.at", 10, "Float64", "Real", FIXED, "0", ""},
    {"trouble.kind", 11, "Int32", "Integer", FIXED, "0", ""},
    {"level", 12, "Int32", "Integer", IN, "0", ""},
    {"echo", 13, "Int32", "Integer", OUT, NULL, ""},
    {"n", 14, "UInt64", NULL, "causality='structuralParameter'", "2", ""},
    {"vector", 15, "Float64", NULL, IN, "1 2", "<Dimension valueReference='14'/>"},
    {"doubled", 16, "Float64", NULL, OUT, NULL, "<Dimension valueReference='14'/>"},
    {"resources", 17, "String", "String", "", NULL, ""},
    {"note", 18, "String", NULL, "", NULL, ""},
    PASS("f32", 100, "Float32", NULL, "0.5", ""),
    PASS("f64", 102, "Float64", "Real", "-INF", ""),
    PASS("i8", 104, "Int8", NULL, "-1", ""),
    PASS("u8", 106, "UInt8", NULL, "1", ""),
    PASS("i16", 108, "Int16", NULL, "-2", ""),
    PASS("u16", 110, "UInt16", NULL, "2", ""),
    PASS("i32", 112, "Int32", "Integer", "-3", ""),
    PASS("u32", 114, "UInt32", NULL, "3", ""),
    PASS("i64", 116, "Int64", NULL, "-4", ""),
    PASS("u64", 118, "UInt64", NULL, "4", ""),
    PASS("bool", 120, "Boolean", "Boolean", "false", ""),
    PASS("text", 122, "String", "String", "a b", ""),
    PASS("blob", 124, "Binary", NULL, NULL, "<Start value='00ff'/>"),
    PASS("gear", 126, "Enumeration", "Enumeration", "1", ""),
};

static void write_variable(FILE *file, bool is_old, size_t i) {
    const char *type = is_old ? variables[i].old_type : variables[i].type;
    if (!type)
        return;
    fprintf(file, "<%s name='%s' valueReference='%d' %s", is_old ? "ScalarVariable" : type,
            variables[i].name, variables[i].reference, variables[i].role);
    if (is_old)
        fprintf(file, "><%s", type);
    if (variables[i].start)
        fprintf(file, " start='%s'", variables[i].start);
    if (strcmp(type, "Enumeration") == 0)
        fputs(" declaredType='Gear'", file);
    if (is_old)
        fputs("/></ScalarVariable>\r\n", file);
    else
        fprintf(file, ">%s</%s>\r\n", variables[i].within, type);
}

static void write_description(FILE *file, toy_options options) {
    static const char items[] = "<Item name='low' value='1'/><Item name='high' value='5'/>";
    fprintf(file,
            "\xEF\xBB\xBF<fmiModelDescription fmiVersion='%s' modelName='Toy' guid='toy' "
            "instantiationToken='toy'><CoSimulation modelIdentifier='toy' %s/>"
            "<DefaultExperiment stepSize='0.25'/>",
            options.is_old ? "2.0" : "3.0", options.abilities ? options.abilities : "");
    fprintf(file, "<TypeDefinitions>%s%s%s</TypeDefinitions><ModelVariables>",
            options.is_old ? "<SimpleType name='Gear'><Enumeration>"
                           : "<EnumerationType name='Gear'>",
            items, options.is_old ? "</Enumeration></SimpleType>" : "</EnumerationType>");
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        write_variable(file, options.is_old, i);
    fputs("</ModelVariables></fmiModelDescription>", file);
}

static void add_file(zip_t *zip, const char *name, zip_source_t *source) {
    zip_int64_t index = zip_file_add(zip, name, source, 0);
    assert_true(index >= 0);
    zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0);
}

const char *toy_write(toy_options options) {
    static char path[64];
    static int count;
    snprintf(path, sizeof path, "%s%d.fmu", options.file ? options.file : "toy", count++);
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (options.description)
        fputs(options.description, file);
    else
        write_description(file, options);
    fclose(file);

    bool has_old_name = options.is_old && strcmp(TAC__PROCESSOR, "x86_64") == 0;
    const char *usual =
        has_old_name ? "binaries/" TAC__SYSTEM_AND_BITS "/toy" TAC__SHARED_OBJECT_SUFFIX
                     : "binaries/" TAC__PROCESSOR "-" TAC__SYSTEM "/toy" TAC__SHARED_OBJECT_SUFFIX;
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    add_file(zip, "modelDescription.xml", zip_source_buffer(zip, text, size, true));
    add_file(zip, options.code_at ? options.code_at : usual, zip_source_file(zip, TOY_CODE, 0, -1));
    add_file(zip, options.extra_file ? options.extra_file : "resources/note.txt",
             zip_source_buffer(zip, "hello", 5, false));
    assert_int_equal(zip_close(zip), 0);
    return path;
}

/* The folder. */

static char folder[] = "fmi-XXXXXX";
static const char temporary[] = "a b{c}%20\xC3\xA9";

int toy_enter_folder(void **fixture) {
    (void)fixture;
    return !mkdtemp(folder) || chdir(folder) || TAC__FS(mkdir, temporary, 0700) ||
           uv_os_setenv(TAC__TEMPORARY_VARIABLE, temporary);
}

int toy_leave_folder(void **fixture) {
    (void)fixture;
    uv_fs_t request;
    uv_fs_scandir(NULL, &request, ".", 0, NULL);
    for (uv_dirent_t each; uv_fs_scandir_next(&request, &each) == 0;)
        if (TAC__FS(unlink, each.name))
            TAC__FS(rmdir, each.name);
    uv_fs_req_cleanup(&request);
    return chdir("..") || rmdir(folder);
}

int toy_temporaries(void) {
    uv_fs_t request;
    int count = uv_fs_scandir(NULL, &request, temporary, 0, NULL);
    uv_fs_req_cleanup(&request);
    return count;
}

/* Notes. */

static tac__buffer notes;

static void note(void *type, tac_time time, const void *value) {
    tac__buffer_add_text(&notes, notes.size ? ", " : "");
    tac__buffer_add_text(&notes, tac_time_text(time).text);
    tac__buffer_add_text(&notes, ": ");
    tac__json_add_value(&notes, type, value);
}

void toy_watch(tac_sim *sim, const char *path) {
    tac_port_view port;
    tac__port sink;
    if (!tac_find_port(sim, path, &port))
        fail_msg("there is no %s: %s", path, tac_sim_error(sim));
    tac__sink_watch(port.port, &sink, TAC_PORT_SLOT);
    tac__notify(&sink, note, (void *)port.type);
}

const char *toy_notes(void) {
    const char *text = tac__buffer_text(&notes);
    notes.size = 0;
    return text;
}
