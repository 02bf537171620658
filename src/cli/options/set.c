/* --set and --set-file. */
#include "cli/feature.h"
#include "cli/parameters.h"
#include "codec/text.h"

typedef struct {
    tac__texts assignments, files;
} set_options;

static tac_status assign(tac__run *run, const char *assignment) {
    const char *name = tac__skip_spaces(assignment);
    const char *equals = strchr(name, '=');
    if (!equals)
        return tac__error_set(&run->error, TAC_ERR_FORMAT, "--set: \"%.80s\" is not name=value",
                              assignment);
    size_t length = tac__without_end_spaces(name, (size_t)(equals - name));
    return tac__parameter_set(run, name, length, equals + 1, &run->error);
}

static tac_status set_parameters(tac__run *plan, void *own) {
    const set_options *given = own;
    tac_status status = TAC_OK;
    for (size_t i = 0; !status && i < given->files.count; i++)
        status = tac__parameter_file_read(plan, given->files.items[i], &plan->error);
    for (size_t i = 0; !status && i < given->assignments.count; i++)
        status = assign(plan, given->assignments.items[i]);
    return status;
}

static const tac__option options[] = {
    {"set", "NAME=VALUE", "Set a parameter, or a model's member by its path",
     offsetof(set_options, assignments), .repeats = true},
    {"set-file", "FILE", "Set parameters from lines of name = value", offsetof(set_options, files),
     .repeats = true, .file = TAC__READS_FILE},
    {0},
};

const tac__feature tac__set_feature = {"Running", options, sizeof(set_options),
                                       .validate = set_parameters};
