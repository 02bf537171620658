#include "cli/files.h"

#include "base/error.h"
#include "cli/arguments.h"
#include "codec/parse.h"
#include "model/report.h"
#include "os/path.h"
#include "os/process.h"
#include "output/uses.h"
#include "ranks/ranks.h"

#include <string.h>
#include <tactus/csv.h>
#include <uv.h>

typedef struct {
    const tac__option *option;
    const char *path;
    tac__file_id id;
} named_file;

typedef TAC__VECTOR(named_file) named_files;

static bool may_replace(const named_file *a, const named_file *b) {
    return a->option->replaces && strcmp(a->option->replaces, b->option->name) == 0;
}

/* A terminal, a pipe or /dev/null may be named twice. */
static bool clash(const named_file *a, const named_file *b) {
    if (a->option->file == TAC__READS_FILE && b->option->file == TAC__READS_FILE)
        return false;
    if (may_replace(a, b) || may_replace(b, a))
        return false;
    return a->id.is_regular && tac__is_same_file(&a->id, &b->id);
}

static tac_status admit(named_files *files, named_file file, tac_error *error) {
    if (strcmp(file.path, "-") == 0)
        return tac__error_set(error, TAC_ERR_ARGUMENT,
                              "--%s: for a standard stream, write %s and not -", file.option->name,
                              file.option->file == TAC__READS_FILE ? "/dev/stdin" : "/dev/stdout");
    int failure = tac__file_identify(&file.id, file.path, file.option->file == TAC__WRITES_FILE);
    if (failure)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "--%s: cannot %s %s: %s", file.option->name,
                              file.option->file == TAC__READS_FILE ? "read" : "write", file.path,
                              uv_strerror(failure));
    if (file.option->file == TAC__WRITES_FILE && !file.option->may_be_stdout &&
        tac__names_standard_output(file.path))
        return tac__error_set(error, TAC_ERR_ARGUMENT,
                              "--%s: %s is standard output, where printing would spoil it",
                              file.option->name, file.path);
    for (size_t i = 0; i < files->count; i++)
        if (clash(&files->items[i], &file))
            return tac__error_set(error, TAC_ERR_ARGUMENT,
                                  "--%s %s and --%s %s are the same file, which would be "
                                  "overwritten",
                                  files->items[i].option->name, files->items[i].path,
                                  file.option->name, file.path);
    if (!tac__vector_push(NULL, files, file))
        return tac__error_no_memory(error);
    return TAC_OK;
}

tac_status tac__files_check(const tac__command *command, tac_error *error) {
    const tac__arguments *arguments = command->arguments;
    named_files files = {0};
    tac_status status = TAC_OK;
    for (size_t i = 0; i < arguments->known.count; i++) {
        const tac__argument *each = &arguments->known.items[i];
        if (command->is_silent && each->option.file == TAC__WRITES_FILE)
            continue; /* rank 0 writes it, perhaps on another machine */
        for (size_t k = 0; !status && each->option.file && k < each->values.count; k++)
            status =
                admit(&files, (named_file){&each->option, .path = each->values.items[k]}, error);
    }
    tac__vector_free(NULL, &files);
    return status;
}

void tac__files_check_bench(tac__run *run) {
    const tac__arguments *arguments = run->command->arguments;
    const tac__model *root = tac__model_of(run->sim);
    for (size_t i = 0; i < arguments->known.count; i++) {
        const tac__argument *each = &arguments->known.items[i];
        for (size_t k = 0; each->option.file && k < each->values.count; k++) {
            const char *path = each->values.items[k];
            if (!tac__file_use_clashes(tac__bench_of(root), path,
                                       each->option.file == TAC__WRITES_FILE))
                continue;
            run->would_overwrite = true;
            tac__report(root, TAC_ERR_ARGUMENT,
                        "--%s: the bench also uses %s, which would be overwritten",
                        each->option.name, path);
        }
    }
}

/* A row has the time at which its period ends. */
bool tac__series_starts_before(const char *path, tac_time time) {
    tac_csv *csv = tac_csv_open(path, "time");
    tac_error ignored;
    double end = 0;
    bool does = tac_csv_next(csv) &&
                !tac__value_parse(TAC_TYPE(double), tac_csv_cell(csv, "time"), &end, &ignored) &&
                end <= tac_to_seconds(time);
    tac_csv_close(csv, NULL);
    return does;
}

tac_status tac__spare_earlier_leg(tac__run *run, const char *option,
                                  tac__starts_before *starts_before) {
    if (!tac__run_has(run, "restore"))
        return TAC_OK;
    const char *path = tac__run_text(run, option);
    tac_time now = tac_now(run->sim);
    tac__file_id file;
    if (!tac__file_identify(&file, path, false) && file.is_regular && starts_before(path, now))
        tac__error_set(&run->error, TAC_ERR_STATE,
                       "--%s: %s goes back to before the restore at %s, and would be overwritten: "
                       "give this leg another file",
                       option, path, tac_time_text(now).text);
    return tac__ranks_agree(tac__bench_of(tac__model_of(run->sim)), &run->error);
}
