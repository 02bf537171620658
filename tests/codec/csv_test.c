/* Tables as people save them. */
#include "trace/files.h"

#include <tactus/csv.h>

static void write_bytes(const char *text, size_t size) {
    FILE *file = fopen("calls.csv", "w");
    assert_non_null(file);
    fwrite(text, 1, size, file);
    fclose(file);
}

/* The rows as `time=who/`, and then the fault, if any. */
static const char *read_calls(const char *text) {
    static char seen[2 * TAC_MESSAGE_SIZE];
    size_t used = 0;
    tac_error error = {0};
    if (text)
        write_bytes(text, strlen(text));
    tac_csv *csv = tac_csv_open("calls.csv", "time");
    while (tac_csv_next(csv)) {
        if (strcmp(tac_csv_cell(csv, "time"), "soon") == 0)
            tac_csv_fail(csv, "'%s' is no time", "soon");
        used += (size_t)snprintf(seen + used, sizeof seen - used, "%s=%s/",
                                 tac_csv_cell(csv, "time"), tac_csv_cell(csv, "who"));
    }
    tac_status status = tac_csv_close(csv, &error);
    assert_int_equal(status, error.status);
    snprintf(seen + used, sizeof seen - used, "%s", error.message);
    return seen;
}

TEST(every_way_of_saving_a_table_reads_the_same) {
    static const char *const files[] = {
        "time,who\n1s,Ada\n2s,\n",
        "\xEF\xBB\xBFTime,WHO\r\n1s,Ada\r\n2s",
        "who;time\rAda;1s\r;;\r\r;2s\r",
        "Calls of \"Monday\n\n\"a, b, c\"\t\"time\"\twho\nx\t 1s \t\" Ada\"\n\t2s\t\t\n",
        "note | time | who\n\"two\r\n\"\"lines\"\"\" | 1s | Ada\n5\" | 2s |\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_string_equal(read_calls(files[i]), "1s=Ada/2s=/");
    assert_string_equal(read_calls("time,who\n1s,\"a,\r\n\"\"b\"\"\"\n"), "1s=a,\n\"b\"/");
}

TEST(a_fault_names_its_line_and_cause) {
    assert_contains(read_calls(""), "calls.csv:1: no line so far is a header");
    assert_contains(read_calls("time\n1s\n"), "calls.csv:1: the column who is missing");
    assert_contains(read_calls("time,who,Who\n1s\n"), "calls.csv:1: two columns are named who");
    assert_contains(read_calls("time,who\n\n1,5s,Ada\n"), "calls.csv:3: the row has more cells");
    assert_contains(read_calls("time,who\n1s,\"Ada\n2s,\n"), "calls.csv:2: the quotes of cell 2");
    assert_contains(read_calls("time,who\n1s,\"a\nb\"\nsoon\n"), "calls.csv:4: 'soon' is no time");
    assert_contains(read_calls("time,who\n1s,Zo\xEB\n"), "calls.csv:2: its who is not UTF-8");
    write_bytes("\xFF\xFEt\0i\0", 6);
    assert_contains(read_calls(NULL), "UTF-16");
    remove("calls.csv");
    assert_contains(read_calls(NULL), "cannot read calls.csv: no such file");
}

TEST(rows_and_line_ends_may_straddle_the_blocks_that_are_read) {
    enum { ROWS = 70000 }; /* of an odd length, so that a block ends at each place in one */
    FILE *file = fopen("calls.csv", "w");
    assert_non_null(file);
    fputs("time,who\r\n", file);
    for (int i = 0; i < ROWS; i++)
        fprintf(file, "%06d,\"a\r\nb\"\r\n", i);
    fclose(file);
    tac_csv *csv = tac_csv_open("calls.csv", "time");
    assert_true(tac_csv_has(csv, "who") && !tac_csv_has(csv, "why"));
    for (int i = 0; i < ROWS; i++) {
        assert_true(tac_csv_next(csv));
        assert_int_equal(strtol(tac_csv_cell(csv, "time"), NULL, 10), i);
        assert_string_equal(tac_csv_cell(csv, "who"), "a\nb");
    }
    tac_csv_fail(csv, "the last");
    tac_error error;
    assert_int_equal(tac_csv_close(csv, &error), TAC_ERR_FORMAT);
    assert_string_equal(error.message, "calls.csv:140000: the last");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_a_table_reads_the_same),
        cmocka_unit_test(a_fault_names_its_line_and_cause),
        cmocka_unit_test(rows_and_line_ends_may_straddle_the_blocks_that_are_read),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
