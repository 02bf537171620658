/* The benchmark's command line. */
#include "trial.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#ifdef BENCH_FOR_BASELINE /* those that version 0.1.0 lacks, but can run */
static const Workload *const families[] = {mm1_workloads, noc_workloads, system_workloads, NULL};
#else
static const Workload *const families[] = {message_workloads,
                                           phold_workloads,
                                           mm1_workloads,
                                           queue_workloads,
                                           shape_workloads,
                                           real_time_workloads,
                                           checkpoint_workloads,
                                           task_workloads,
                                           noc_workloads,
                                           system_workloads,
                                           machine_workloads,
                                           crunch_workloads,
                                           NULL};
#endif

static const Workload *workload_at(size_t index) {
    for (const Workload *const *family = families; *family; family++)
        for (const Workload *workload = *family; workload->name; workload++)
            if (index-- == 0)
                return workload;
    return NULL;
}

static void print_usage(void) {
    puts("usage: bench [WORKLOAD [NAME=VALUE ...]] [options]\n"
         "With no workload, runs them all and prints a table.\n\n"
         "  --threads N     at most N threads (default: all cores)\n"
         "  --ordered       a checksum that depends on the order of delivery\n"
         "  --always-share  share all work among the threads, whatever it costs\n"
         "  --serial-share  also report the share of the work that ran on one thread alone\n"
         "  --fingerprint   run a second time with a fingerprint, and report what that adds\n"
         "  --mpi           under mpirun, split the workload among the ranks\n"
         "  --trace FILE    likewise, with a trace\n\n"
         "Workloads, with their parameters:");
    const Workload *workload;
    for (size_t i = 0; (workload = workload_at(i)); i++)
        printf("  %-16s%s\n", workload->name, workload->defaults);
}

__attribute__((format(printf, 1, 2))) _Noreturn static void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("; see --help\n", stderr);
    va_end(arguments);
    exit(2);
}

static uint64_t parse_number(const char *text, const char *what, uint64_t least, uint64_t most) {
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || number < least || number > most)
        refuse("%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", what, least,
               most, text);
    return number;
}

static void set_defaults(Trial *trial, const Workload *workload) {
    for (const char *equals = workload->defaults; (equals = strchr(equals, '=')); equals++)
        PARAMETER(trial, equals[-1]) = strtoull(equals + 1, NULL, 10);
}

static void set_parameter(Trial *trial, const Workload *workload, const char *setting) {
    char name[] = {(char)toupper((unsigned char)setting[0]), '=', '\0'};
    if (!isupper((unsigned char)name[0]) || setting[1] != '=' || !strstr(workload->defaults, name))
        refuse("'%s' sets no parameter of %s, which has %s", setting, workload->name,
               workload->defaults);
    bool may_be_zero = strchr("FLW", name[0]) != NULL;
    PARAMETER(trial, name[0]) = parse_number(setting + 2, name, !may_be_zero, INT64_MAX);
}

static const Workload *find_workload(const char *name) {
    const Workload *workload;
    for (size_t i = 0; (workload = workload_at(i)); i++)
        if (strcmp(workload->name, name) == 0)
            return workload;
    refuse("there is no workload '%s'", name);
}

static bool run_one(Trial trial, char **words, bool shows_serial_share) {
    const Workload *workload = find_workload(*words);
    set_defaults(&trial, workload);
    while (*++words)
        set_parameter(&trial, workload, *words);
    if (trial.mpi && (!workload->build || workload->run))
        refuse("%s cannot be run with --mpi", workload->name);
    bool is_observed = trial.has_fingerprint || trial.trace_file;
    bool succeeded = (is_observed ? trial_run_observed : trial_run)(&trial, workload);
    if (succeeded && !trial.is_silent)
        trial_print(&trial, workload, shows_serial_share);
    trial_free(&trial);
    return succeeded;
}

static bool run_all(const Trial *settings) {
    bool succeeded = true;
    printf("%-16s %15s %12s  %s\n", "workload", "messages/s", "ns each", "checksum");
    const Workload *workload;
    for (size_t i = 0; succeeded && (workload = workload_at(i)); i++) {
        Trial trial = *settings;
        set_defaults(&trial, workload);
        succeeded = trial_run(&trial, workload);
        double each_ns = (double)trial.run_ns / (double)trial.ops;
        if (succeeded)
            printf("%-16s %15.0f %12.2f  %016" PRIx64 "\n", workload->name, 1e9 / each_ns, each_ns,
                   trial.checksum);
        fflush(stdout);
        trial_free(&trial);
    }
    return succeeded;
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"threads", required_argument, NULL, 't'},
        {"ordered", no_argument, NULL, 'o'},
        {"always-share", no_argument, NULL, 'a'},
        {"serial-share", no_argument, NULL, 's'},
        {"fingerprint", no_argument, NULL, 'f'},
        {"trace", required_argument, NULL, 'r'},
        {"mpi", no_argument, NULL, 'm'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    Trial trial = {0};
    bool shows_serial_share = false;
    bool has_ranks = false;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == '?')
            return 2;
        if (option == 'h') {
            print_usage();
            return 0;
        }
        if (option == 't')
            trial.config.threads = (unsigned)parse_number(optarg, "--threads", 1, TAC_THREADS_MAX);
        if (option == 'r')
            trial.trace_file = optarg;
        trial.has_fingerprint |= option == 'f';
        trial.is_ordered |= option == 'o';
        trial.config.always_share |= option == 'a';
        shows_serial_share |= option == 's';
        has_ranks |= option == 'm';
    }
    if (has_ranks && optind == argc)
        refuse("--mpi needs a workload");
    if (has_ranks && !trial_join_ranks(&trial))
        return 1;
    bool succeeded =
        optind < argc ? run_one(trial, argv + optind, shows_serial_share) : run_all(&trial);
    trial_leave_ranks(&trial);
    return !succeeded;
}
