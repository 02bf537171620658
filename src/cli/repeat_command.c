#include "cli/repeat_command.h"

#include "cli/arguments.h"
#include "codec/number_text.h"
#include "study/study.h"

static void add_quoted(tac__buffer *out, const char *word) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
                                "%+,-./:=@_";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    tac__buffer_add_text(out, quote);
    for (; *word; word++) {
        if (*word == '\'')
            tac__buffer_add_text(out, "'\\''");
        else
            tac__buffer_add_char(out, *word);
    }
    tac__buffer_add_text(out, quote);
}

static void add_option(tac__buffer *out, const char *name, const char *value) {
    tac__buffer_add_text(out, " --");
    tac__buffer_add_text(out, name);
    if (value) {
        tac__buffer_add_char(out, '=');
        add_quoted(out, value);
    }
}

/* The files of --csv and --series have the other runs, and must not be written over. */
static bool is_repeated(const char *option) {
    static const char *const left_out[] = {"runs",   "sweep", "baseline", "precision",   "csv",
                                           "series", "every", "column",   "replication", "mpi"};
    for (size_t i = 0; i < TAC__LENGTH(left_out); i++)
        if (strcmp(option, left_out[i]) == 0)
            return false;
    return true;
}

void tac__repeat_command_add(tac__buffer *out, const tac__command *command,
                             const tac_trial *trial) {
    add_quoted(out, command->argv[0]);
    for (size_t i = 0; i < command->arguments->known.count; i++) {
        const tac__argument *given = &command->arguments->known.items[i];
        for (size_t k = 0; k < given->values.count && is_repeated(given->option.name); k++)
            add_option(out, given->option.name, given->values.items[k]);
    }
    for (size_t i = 0; i < trial->study->sweep_count; i++) {
        add_option(out, "set", trial->study->sweeps[i].name);
        tac__buffer_add_char(out, '=');
        add_quoted(out, tac__sweep_value(trial->study, i, trial->point));
    }
    tac__buffer_add_text(out, " --replication=");
    tac__text_add_unsigned(out, trial->config.replication);
}
