#include <tactus/main.h>

#include "cli/arguments.h"
#include "cli/crash.h"
#include "cli/files.h"
#include "cli/options/ranks.h"
#include "cli/publish.h"
#include "cli/watch.h"
#include "codec/text.h"
#include "os/path.h"

#include <errno.h>
#include <stdio.h>

enum { EXIT_FAILED = 1, EXIT_MISUSED = 2, EXIT_SIGNALLED = 128 };

static bool wants_help(const tac__command *command) {
    for (int i = 1; i < command->argc; i++)
        if (strcmp(command->argv[i], "--help") == 0 || strcmp(command->argv[i], "-h") == 0)
            return true;
    return false;
}

static tac_status read_epoch(tac__command *command, tac__run *plan) {
    tac_error why;
    if (!command->program.epoch)
        return TAC_OK;
    if (tac_date_parse(command->program.epoch, &command->epoch, &why))
        return tac__error_set(&plan->error, why.status, "the program's epoch: %s", why.message);
    plan->config.epoch = &command->epoch;
    return TAC_OK;
}

static tac_status execute(tac__command *command, tac__run *plan) {
    if (tac__ranks_join(command, &plan->error) || tac__arguments_init(command->arguments, plan) ||
        read_epoch(command, plan))
        return plan->error.status;
    if (wants_help(command)) {
        if (!command->is_silent)
            tac__help_print(plan);
        return TAC_OK;
    }
    if (tac__arguments_read(command->arguments, plan) || tac__files_check(command, &plan->error) ||
        tac__watch_start(command->watch, &plan->error))
        return plan->error.status;
    tac_status status = tac__results_reserve_output(command, plan);
    tac__crash_reports_start(command);
    if (!status)
        status = tac__plan_carry_out(plan);
    tac__crash_reports_stop();
    if (command->data_output)
        tac__standard_output_put_back(command->data_output);
    tac__watch_stop(command->watch);
    return status;
}

static int exit_code(const tac__run *plan, tac_status status) {
    int signal_number = plan->command->watch->signal;
    if (status >= 0)
        return status == TAC_HALTED && signal_number ? EXIT_SIGNALLED + signal_number : 0;
    bool is_system_failure = status == TAC_ERR_IO || status == TAC_ERR_MEMORY;
    return plan->has_started || is_system_failure ? EXIT_FAILED : EXIT_MISUSED;
}

/* A message may quote a file, whose control characters must not reach the terminal. */
void tac__complain(const tac__command *command, char *message) {
    for (char *at = message; *at; at++)
        if (tac__is_control(*at))
            *at = '?';
    fprintf(stderr, "%s: %s\n", command->name, message);
}

static bool has_lost_output(const tac__command *command) {
    int cause = fflush(stdout) ? errno : 0;
    if (ferror(stdout))
        fprintf(stderr, "%s: cannot write to standard output%s%s\n", command->name,
                cause ? ": " : "", cause ? strerror(cause) : "");
    return ferror(stdout) || ferror(stderr);
}

static int run_command(int argc, char **argv, tac__program_spec spec, const tac_program *program) {
    tac__arguments arguments = {0};
    tac__watch watch = {0};
    tac__command command = {.name = argc > 0 ? tac__path_name(argv[0]) : "simulation",
                            .argc = argc,
                            .argv = argv,
                            .spec = spec,
                            .program = program ? *program : (tac_program){0},
                            .arguments = &arguments,
                            .watch = &watch};
    tac__run *plan = tac__run_new(&command);
    if (!plan) {
        fprintf(stderr, "%s: out of memory\n", command.name);
        return EXIT_FAILED;
    }
    tac_status status = tac__ranks_settle(plan, execute(&command, plan));
    bool is_incomplete = has_lost_output(&command);
    if (status < 0 && !command.is_silent)
        tac__complain(&command, plan->error.message);
    int code = exit_code(plan, status);
    tac__run_free(plan);
    tac__arguments_free(&arguments);
    return tac__ranks_leave(&command, is_incomplete && !code ? EXIT_FAILED : code);
}

int tac__main(int argc, char **argv, tac__program_spec spec, const tac_program *program) {
    tac__arguments_to_utf8(argc, argv);
    tac__standard_streams_reserve();
    tac__signals_borrow();
    int code = run_command(argc, argv, spec, program);
    tac__signals_return();
    return code;
}
