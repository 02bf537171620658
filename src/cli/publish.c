#include "cli/publish.h"

#include "os/libc.h"
#include "os/process.h"
#include "os/replace.h"

#include <errno.h>
#include <stdlib.h>

void tac__tell_of_no_statistics(const tac__run *run) {
    fprintf(stderr, "%s: there are no statistics: list each in its model's TAC_STATE\n",
            run->command->name);
}

/* These two return 0, or an error code of libuv. */

static int write_to_device(const char *path, const char *text, size_t size) {
    FILE *file = tac__fopen(path, true);
    bool is_written = file && fwrite(text, 1, size, file) == size;
    return (file && fclose(file)) || !is_written ? tac__error_of_errno(errno) : 0;
}

static int write_whole(const char *path, tac__results_writer *write, const void *results) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    bool fits = memory && !write(results, memory);
    int code =
        (memory && fclose(memory)) || !fits ? UV_ENOMEM : tac__file_replace(path, text, size);
    if (code == UV_EFTYPE)
        code = write_to_device(path, text, size);
    free(text);
    return code;
}

static tac_status refuse_file(tac__run *run, const char *option, int code) {
    return tac__error_set(&run->error, code == UV_ENOMEM ? TAC_ERR_MEMORY : TAC_ERR_IO,
                          "--%s: cannot write %s: %s", option, tac__run_text(run, option),
                          uv_strerror(code));
}

/* A file that cannot be replaced is refused now, rather than after a long study. */
static tac_status reserve(tac__command *command, tac__run *plan, const char *option) {
    const char *path = tac__run_text(plan, option);
    if (!path || command->is_silent)
        return TAC_OK;
    if (!tac__names_standard_output(path)) {
        int code = tac__file_try(path);
        return code && code != UV_EFTYPE ? refuse_file(plan, option, code) : TAC_OK;
    }
    if (command->data_output)
        return tac__error_set(&plan->error, TAC_ERR_ARGUMENT,
                              "--csv and --series cannot both go to standard output");
    command->data_output = tac__standard_output_set_aside();
    command->data_option = option;
    return command->data_output ? TAC_OK : refuse_file(plan, option, tac__error_of_errno(errno));
}

tac_status tac__results_reserve_output(tac__command *command, tac__run *plan) {
    tac_status status = reserve(command, plan, "csv");
    return status ? status : reserve(command, plan, "series");
}

static bool has_standard_output(const tac__run *run, const char *option) {
    return run->command->data_output && strcmp(run->command->data_option, option) == 0;
}

tac_status tac__publish_file(tac__run *run, const char *option, tac__results_writer *write,
                             const void *results) {
    const char *path = tac__run_text(run, option);
    int code = 0;
    if (has_standard_output(run, option))
        code = write(results, run->command->data_output) ? tac__error_of_errno(errno) : 0;
    else if (path)
        code = write_whole(path, write, results);
    return code ? refuse_file(run, option, code) : TAC_OK;
}

tac_status tac__results_publish(tac__run *run, const tac__results_forms *forms) {
    bool prints = forms->table && !has_standard_output(run, "csv");
    tac_status printed = prints ? forms->table(forms->results, stdout) : TAC_OK;
    tac_status csv = tac__publish_file(run, "csv", forms->csv, forms->results);
    tac_status series = tac__publish_file(run, "series", forms->series, forms->results);
    if (series || csv)
        return series ? series : csv;
    return printed;
}
