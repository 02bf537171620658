/* --runs, --sweep, --baseline and --precision. */
#include "base/buffer.h"
#include "cli/arguments.h"
#include "cli/options/ranks.h"
#include "cli/parameters.h"
#include "cli/publish.h"
#include "cli/study_log.h"
#include "codec/number_text.h"
#include "study/study.h"

#include <tactus/study.h>

/* The command line that repeats one run of a study by itself. */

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
static bool is_repeated(const tac__arguments *arguments, const char *option) {
    static const char *const left_out[] = {"runs",   "sweep", "baseline", "precision",   "csv",
                                           "series", "every", "column",   "replication", "mpi"};
    for (size_t i = 0; i < TAC__LENGTH(left_out); i++)
        if (strcmp(option, left_out[i]) == 0)
            return tac__is_own_option(arguments, option);
    return true;
}

/* It is quoted for a POSIX shell. */
static void add_repeat_command(tac__buffer *out, const tac__command *command,
                               const tac_trial *trial) {
    add_quoted(out, command->argv[0]);
    for (size_t i = 0; i < command->arguments->known.count; i++) {
        const tac__argument *given = &command->arguments->known.items[i];
        for (size_t k = 0;
             k < given->values.count && is_repeated(command->arguments, given->option.name); k++)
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

/* The options. */

typedef struct {
    int64_t runs;
    tac__texts sweeps;
    const char *baseline, *precision;
} run_options;

typedef struct {
    tac__run *plan;
    atomic_bool has_started, would_overwrite; /* of some run */
} campaign;

/* Making the runs. */

static tac_status set_value(tac__run *run, const tac__sweep *sweep, const char *value) {
    return tac__parameter_set(run, sweep->name, strlen(sweep->name), value, &run->error);
}

static const tac_field *parameter_of(const tac__run *plan, const tac__sweep *sweep) {
    return tac__parameter_find(plan->command, sweep->name, strlen(sweep->name));
}

/* Trying the values on the plan does no harm, since every run sets its own. */
static tac_status check_sweeps(tac__run *plan, const tac_study *study) {
    for (const tac__sweep *sweep = study->sweeps; sweep != study->sweeps + study->sweep_count;
         sweep++) {
        if (strchr(sweep->name, '.'))
            continue; /* a member, which only a run can check */
        for (size_t i = 0; i < sweep->count; i++)
            if (set_value(plan, sweep, sweep->values[i]))
                return plan->error.status;
        for (const tac__sweep *earlier = study->sweeps; earlier != sweep; earlier++)
            if (parameter_of(plan, earlier) == parameter_of(plan, sweep))
                return tac__error_set(&plan->error, TAC_ERR_NAME, "%s is swept twice", sweep->name);
    }
    return TAC_OK;
}

static tac_status perform_copy(tac__run *run, tac_study *study, const tac_trial *trial) {
    run->config = trial->config;
    run->is_quiet = true;
    run->files = tac_study_size(study) > 1 ? &study->files : NULL;
    run->serial = tac__study_serial_of(study, trial->index);
    run->index = tac__study_turn_of(study, trial->index);
    for (size_t i = 0; i < study->sweep_count; i++)
        if (set_value(run, &study->sweeps[i], tac__sweep_value(study, i, trial->point)))
            return run->error.status;
    return tac__run_signal(run) ? TAC_HALTED : tac__run_perform(run);
}

static void perform(tac_study *study, const tac_trial *trial) {
    campaign *self = study->plan.context;
    tac__run *run = tac__run_copy(self->plan);
    if (!run) {
        tac__study_record(study, trial->index, TAC_ERR_MEMORY, "", NULL);
        return;
    }
    tac_status status = perform_copy(run, study, trial);
    tac_results *results = run->sim && status >= 0 ? tac_results_new(run->sim) : NULL;
    if (run->sim && status >= 0 && tac_sim_status(run->sim))
        status =
            tac__error_set(&run->error, tac_sim_status(run->sim), "%s", tac_sim_error(run->sim));
    tac__study_record(study, trial->index, status, run->error.message, results);
    if (run->has_started)
        atomic_store(&self->has_started, true);
    if (run->would_overwrite)
        atomic_store(&self->would_overwrite, true);
    tac__run_free(run);
    if (self->plan->study_log)
        tac__study_log_end(self->plan->study_log, tac__study_turn_of(study, trial->index));
}

static void show_progress(size_t done, size_t total, void *context) {
    tac__run_show_count(((campaign *)context)->plan, done, total);
}

static tac_status make_batch(campaign *self, tac_study *study) {
    tac__run *plan = self->plan;
    if (tac__run_has(plan, "log")) {
        plan->study_log = tac__study_log_new(plan->command, tac__study_turns(study));
        if (!plan->study_log)
            return TAC_ERR_MEMORY;
    }
    show_progress(study->points * study->earlier_runs, tac_study_size(study), self);
    tac_status status = tac__ranks_perform(plan, study, perform, &self->has_started);
    show_progress(0, 0, self);
    bool is_log_whole = tac__study_log_close(plan->study_log);
    plan->study_log = NULL;
    return status || is_log_whole ? status : TAC_ERR_MEMORY;
}

/* The first rank alone has all the results, and so decides how many more are needed. */
static tac_status make_runs(campaign *self, tac_study *study) {
    for (;;) {
        tac_status status = make_batch(self, study);
        if (status)
            return status;
        uint64_t runs = study->runs;
        if (!self->plan->command->is_silent) {
            status = tac__study_close(study);
            runs = status ? runs : tac__study_runs_needed(study);
        }
        tac__ranks_take_most(self->plan, &runs);
        if (runs == study->runs)
            return status;
        if (tac__study_extend(study, runs))
            return TAC_ERR_MEMORY;
    }
}

/* Reporting. */

static void report_failure(const tac__command *command, const tac_study *study, size_t index) {
    char line[TAC_MESSAGE_SIZE + 32];
    snprintf(line, sizeof line, "run %zu failed: %s", index + 1,
             tac_study_outcome(study, index).error);
    tac__complain(command, line);
    tac_trial trial = tac_study_trial(study, index);
    tac__buffer repeat = {0};
    add_repeat_command(&repeat, command, &trial);
    if (tac__buffer_text(&repeat))
        fprintf(stderr, "  to repeat it: %s\n", repeat.data);
    tac__buffer_free(&repeat);
}

/* Whether every run was refused for the same mistake, which is then reported once. */
static bool is_one_mistake(const tac__run *plan, const tac_study *study) {
    bool is_one = !plan->has_started && tac_study_failures(study) == tac_study_size(study);
    for (size_t i = 1; is_one && i < tac_study_size(study); i++)
        is_one = strcmp(tac_study_outcome(study, i).error, tac_study_outcome(study, 0).error) == 0;
    return is_one;
}

static tac_status conclude(tac__run *plan, const tac_study *study) {
    size_t size = tac_study_size(study);
    size_t halted = 0;
    tac_status status = TAC_OK;
    for (size_t i = 0; i < size; i++) {
        tac_status ending = tac_study_outcome(study, i).status;
        if (ending == TAC_HALTED)
            halted++;
        if (ending < 0) {
            report_failure(plan->command, study, i);
            status = ending;
        }
    }
    if (halted)
        fprintf(stderr, "%s: interrupted after %zu of %zu runs\n", plan->command->name,
                size - halted, size);
    if (status)
        return tac__error_set(&plan->error, status, "%zu of %zu runs failed",
                              tac_study_failures(study), size);
    if (halted || !study->shortfall.status)
        return halted ? TAC_HALTED : TAC_OK;
    return tac__error_set(&plan->error, study->shortfall.status, "--precision: %s",
                          study->shortfall.message);
}

static tac_status print_table(const void *study, FILE *file) {
    return tac_study_print(study, file);
}

static tac_status write_csv(const void *study, FILE *file) {
    return tac_study_write_csv(study, file);
}

static tac_status write_series(const void *study, FILE *file) {
    return tac_study_write_series(study, file);
}

static tac_status report(tac__run *plan, const tac_study *study) {
    tac_outcome first = tac_study_outcome(study, 0);
    if (is_one_mistake(plan, study))
        return tac__error_set(&plan->error, first.status, "%s", first.error);
    bool has_any = tac_study_figure(study, 0) != NULL;
    tac__results_forms forms = {study, has_any ? print_table : NULL, write_csv, write_series};
    tac_status written = plan->has_started ? tac__results_publish(plan, &forms) : TAC_OK;
    tac_error why_not = plan->error;
    tac_status status = conclude(plan, study);
    if (!status && !has_any && !tac__run_has(plan, "column"))
        tac__tell_of_no_statistics(plan);
    if (written && why_not.status)
        plan->error = why_not;
    return written ? written : status;
}

static tac_status carry_out(campaign *self, tac_study *study) {
    tac__run *plan = self->plan;
    tac_status status = check_sweeps(plan, study);
    if (!status)
        status = make_runs(self, study);
    if (status || plan->command->is_silent)
        return status;
    plan->has_started = atomic_load(&self->has_started) && !atomic_load(&self->would_overwrite);
    return report(plan, study);
}

static tac_status drive(tac__run *plan, void *own) {
    const run_options *given = own;
    if (tac__run_text(plan, "runs") && given->runs < 1)
        return tac__error_set(&plan->error, TAC_ERR_RANGE, "--runs needs at least 1");
    if ((given->runs || given->precision) && tac__run_has(plan, "replication") &&
        !plan->config.replication)
        return tac__error_set(&plan->error, TAC_ERR_RANGE,
                              "--replication: those of --runs are numbered from 1");
    if (given->sweeps.count > TAC_SWEEPS_MAX)
        return tac__error_set(&plan->error, TAC_ERR_LIMIT, "--sweep can be given at most %d times",
                              TAC_SWEEPS_MAX);
    campaign self = {.plan = plan};
    tac_plan design = {.runs = (size_t)given->runs,
                       .config = plan->config,
                       .progress = show_progress,
                       .context = &self,
                       .baseline = given->baseline,
                       .precision = given->precision};
    for (size_t i = 0; i < given->sweeps.count; i++)
        design.sweeps[i] = given->sweeps.items[i];
    tac_study *study = tac__study_new(&design, &plan->error);
    tac_status status = study ? carry_out(&self, study) : plan->error.status;
    tac_study_free(study);
    return status;
}

static const tac__option options[] = {
    {"runs", "N", "Make N replications side by side, with confidence intervals",
     offsetof(run_options, runs), .type = TAC_TYPE(int64_t)},
    {"sweep", "NAME=A,B", "Run with each of these values, or with a range such as 4:8",
     offsetof(run_options, sweeps), .repeats = true},
    {"baseline", "NAME=VALUE", "Compare each point of a sweep with the one of this value",
     offsetof(run_options, baseline), .needs = "sweep"},
    {"precision", "NAME=2%", "Add runs until a statistic's interval is this tight",
     offsetof(run_options, precision), .counts_as = "runs"},
    {0},
};

const tac__feature tac__runs_feature = {"Experiments", options, sizeof(run_options),
                                        .drive = drive};
