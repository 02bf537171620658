/* The `tactus` tool. */
#include "base/error.h"
#include "codec/parse.h"
#include "codec/text.h"
#include "os/libc.h"
#include "os/process.h"
#include "tool/checkpoints.h"
#include "tool/commands.h"

#include <errno.h>
#include <getopt.h>
#include <tactus/fmi.h>

enum { EXIT_YES, EXIT_NO, EXIT_ERROR };
enum { DEFAULT_CAUSES = 100 };

static const char usage[] =
    "usage: tactus diff A B\n"
    "       tactus why TRACE PATH TIME [--causes N]\n"
    "       tactus show CHECKPOINT\n"
    "       tactus describe LIBRARY-OR-FMU\n"
    "\n"
    "Reads the traces that a simulation wrote with --trace, as .csv or .jsonl,\n"
    "checkpoints, and libraries of models.\n"
    "\n"
    "  diff      Names the first entry and delivery at which two traces part,\n"
    "            or the members in which two checkpoints differ\n"
    "  why       Prints the chain of causes behind the last entry on PATH by TIME,\n"
    "            as in: tactus why run.csv sat.heater.command 90s\n"
    "  show      Prints a checkpoint as JSON\n"
    "  describe  Lists the types and benches of a library, which it loads and so runs;\n"
    "            or the variables of a .fmu, which it does not run\n"
    "\n"
    "  --causes N  Follow a chain for at most N causes (default: 100)\n"
    "  --help      Show this\n"
    "  --version   Show the version of Tactus\n"
    "\n"
    "Exits 0 if the files agree or the entry is found, 1 if not, and 2 on an error.\n";

static tac__trace_reader open_trace(const char *name, tac_error *error) {
    FILE *stream = error->status ? NULL : tac__fopen(name, false);
    if (!stream && !error->status)
        tac__error_set(error, TAC_ERR_IO, "cannot read %s: %s", name, strerror(errno));
    return tac__trace_reader_open(stream, name, error);
}

static void close_trace(tac__trace_reader *trace) {
    if (trace->table.lines.stream)
        fclose(trace->table.lines.stream);
    tac__trace_reader_close(trace);
}

static bool diff(char **words, tac_error *error) {
    if (tac__is_checkpoint(words[0]) || tac__is_checkpoint(words[1]))
        return tac__diff_checkpoints(stdout, words[0], words[1], error);
    tac__trace_reader a = open_trace(words[0], error);
    tac__trace_reader b = open_trace(words[1], error);
    bool agree = tac__diff(stdout, &a, &b);
    close_trace(&a);
    close_trace(&b);
    return agree;
}

static bool why(char **words, const char *causes, tac_error *error) {
    tac__why_question question = {
        .pattern = words[1], .time = words[2], .most_causes = DEFAULT_CAUSES};
    tac_error fault;
    if (causes && tac__value_parse(TAC_TYPE(uint64_t), causes, &question.most_causes, &fault))
        tac__error_set(error, fault.status, "--causes: %s", fault.message);
    tac__trace_reader trace = open_trace(words[0], error);
    bool is_found = tac__why(stdout, &trace, &question);
    close_trace(&trace);
    return is_found;
}

static bool describe_fmu(const char *file, tac_error *error) {
#ifdef TACTUS_WITH_FMI
    return tac_describe_fmu(file, stdout, error) == TAC_OK;
#else
    return !tac__error_set(error, TAC_ERR_STATE, "cannot read %s: this build has no FMI", file);
#endif
}

static bool describe(const char *library, tac_error *error) {
    const char *extension = strrchr(library, '.');
    if (extension && tac__is_word(extension, ".fmu"))
        return describe_fmu(library, error);
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = 1});
    if (!sim)
        tac__error_no_memory(error);
    else if (tac_load(sim, library) || tac_describe(sim, stdout))
        tac__error_set(error, tac_sim_status(sim), "%s", strstr(tac_sim_error(sim), ": ") + 2);
    tac_sim_free(sim);
    return true;
}

static bool run_command(int count, char **words, const char *causes, tac_error *error) {
    if (count == 3 && strcmp(*words, "diff") == 0 && !causes)
        return diff(words + 1, error);
    if (count == 4 && strcmp(*words, "why") == 0)
        return why(words + 1, causes, error);
    if (count == 2 && strcmp(*words, "show") == 0 && !causes)
        return tac__show_checkpoint(stdout, words[1], error);
    if (count == 2 && strcmp(*words, "describe") == 0 && !causes)
        return describe(words[1], error);
    tac__error_set(error, TAC_ERR_ARGUMENT,
                   "expected 'diff A B', 'why TRACE PATH TIME', 'show CHECKPOINT' or "
                   "'describe LIBRARY'; see tactus --help");
    return false;
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"causes", required_argument, NULL, 'c'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'v'},
                                            {0}};
    tac__arguments_to_utf8(argc, argv);
    const char *causes = NULL;
    int option;
    while ((option = getopt_long(argc, argv, "h", options, NULL)) == 'c')
        causes = optarg;
    if (option == '?')
        return EXIT_ERROR;
    tac_error error = {0};
    bool is_yes = true;
    if (option == 'h')
        fputs(usage, stdout);
    else if (option == 'v')
        puts("tactus " TAC_VERSION);
    else
        is_yes = run_command(argc - optind, argv + optind, causes, &error);
    if (fflush(stdout) || ferror(stdout))
        tac__error_set(&error, TAC_ERR_IO, "cannot write the output: %s", strerror(errno));
    if (!error.status)
        return is_yes ? EXIT_YES : EXIT_NO;
    fputs("tactus: ", stderr);
    tac__print_safely(stderr, error.message);
    putc('\n', stderr);
    return EXIT_ERROR;
}
