/* --test and --list-tests. Results are printed in the Test Anything Protocol, version 14. */
#include "cli/feature.h"
#include "codec/text.h"
#include "output/claims.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name; /* "*" for all */
    bool lists;
    const tac__test *test; /* of this run */
} settings;

extern const tac__feature tac__test_feature;

static bool is_all(const char *name) {
    return strcmp(name, "*") == 0;
}

/* The first test of this program from `test` on that has the name, or any name for "*". */
static const tac__test *next_named(const tac__run *plan, const tac__test *test, const char *name) {
    while (test && (strcmp(test->program, plan->command->spec.name) != 0 ||
                    (!is_all(name) && strcmp(test->name, name) != 0)))
        test = test->next;
    return test;
}

static size_t count_named(const tac__run *plan, const char *name) {
    size_t count = 0;
    for (const tac__test *test = plan->command->spec.tests; (test = next_named(plan, test, name));
         test = test->next)
        count++;
    return count;
}

static tac_status validate(tac__run *plan, void *own) {
    const settings *self = own;
    if (self->lists || count_named(plan, self->name))
        return TAC_OK;
    if (is_all(self->name))
        return tac__error_set(&plan->error, TAC_ERR_NAME, "--test: the program has no TAC_TEST");
    return tac__error_set(&plan->error, TAC_ERR_NAME,
                          "--test: there is no test '%.80s': see --list-tests", self->name);
}

static tac_status advance(tac__run *run, void *own) {
    ((const settings *)own)->test->body(run->sim, run->self);
    if (tac__run_signal(run))
        return TAC_HALTED;
    return tac_sim_status(run->sim) ? tac_sim_status(run->sim) : tac_start(run->sim);
}

/* A message may hold a user's text, which must stay one line. */
static void print_line(const char *prefix, const char *text) {
    fputs(prefix, stdout);
    for (; *text; text++)
        putchar(tac__is_control(*text) ? '?' : *text);
    putchar('\n');
}

static tac_status perform(tac__run *plan, const tac__test *test, tac__file_claims *files) {
    tac__run *run = tac__run_copy(plan);
    if (run) {
        run->label = files ? test->name : NULL;
        run->is_quiet = true;
        run->files = files;
        run->serial = (size_t)test->order;
        ((settings *)tac__run_own(run, &tac__test_feature))->test = test;
        tac__run_perform(run);
    }
    tac_status status = tac__run_adopt(plan, run);
    tac__run_free(run);
    return status;
}

static tac_status run_tests(tac__run *plan, const char *name, tac__file_claims *files) {
    size_t count = count_named(plan, name);
    size_t failures = 0;
    const tac__test *test = plan->command->spec.tests;
    printf("TAP version 14\n1..%zu\n", count);
    for (size_t number = 1; (test = next_named(plan, test, name)); number++, test = test->next) {
        fflush(stdout);
        tac_status status = perform(plan, test, count > 1 ? files : NULL);
        if (tac__run_signal(plan) || (status < 0 && !plan->has_started)) {
            print_line("Bail out! ", status < 0 ? plan->error.message : "Interrupted.");
            return status < 0 ? status : TAC_HALTED;
        }
        printf("%s %zu - %s\n", status < 0 ? "not ok" : "ok", number, test->name);
        if (status < 0)
            print_line("# ", plan->error.message);
        failures += status < 0;
        plan->status = plan->error.status = TAC_OK;
    }
    return failures ? tac__error_set(&plan->error, TAC_ERR_MODEL, "%zu of %zu tests failed",
                                     failures, count)
                    : TAC_OK;
}

static tac_status list_tests(const tac__run *plan) {
    for (const tac__test *test = plan->command->spec.tests; (test = next_named(plan, test, "*"));
         test = test->next)
        puts(test->name);
    return TAC_OK;
}

static tac_status drive(tac__run *plan, void *own) {
    const settings *self = own;
    if (self->lists)
        return list_tests(plan);
    tac__file_claims files;
    if (!tac__file_claims_init(&files))
        return tac__error_no_memory(&plan->error);
    tac_status status = run_tests(plan, self->name, &files);
    tac__file_claims_free(&files);
    return status;
}

static const tac__option options[] = {
    {"test", "NAME", "Run the program's test procedures, or one, each on a fresh bench",
     offsetof(settings, name), .implied = "*", .takes_word = true,
     .excludes = "until runs sweep serve mpi check list save csv series record replay warm-up"},
    {"list-tests", .help = "Print their names", offsetof(settings, lists), .excludes = "test"},
    {0},
};

const tac__feature tac__test_feature = {
    "Testing", options, sizeof(settings), .validate = validate, .drive = drive, .advance = advance,
};
