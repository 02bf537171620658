#include "cli/run.h"

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/parameters.h"
#include "cli/watch.h"
#include "library/add.h"
#include "output/file.h"
#include "type/type.h"

#include <stdlib.h>

/* A run is one block: itself, then the program's struct, then each feature's state. */
static size_t head_size(void) {
    return tac__round_up(sizeof(tac__run) + tac__feature_count * sizeof(void *), TAC__CACHE_LINE);
}

static size_t part_size(size_t size) {
    return tac__round_up(size, alignof(max_align_t));
}

static size_t block_size(const tac__command *command) {
    size_t size = head_size() + part_size(command->spec.size);
    for (size_t i = 0; i < tac__feature_count; i++)
        size += part_size(tac__features[i]->size);
    return size;
}

static tac__run *zeroed_run(const tac__command *command) {
    size_t size = block_size(command);
    tac__run *run = tac__block_new(NULL, size);
    if (!run)
        return NULL;
    memset(run, 0, size);
    run->self = (char *)run + head_size();
    char *part = (char *)run->self + part_size(command->spec.size);
    for (size_t i = 0; i < tac__feature_count; i++) {
        run->feature_data[i] = part;
        part += part_size(tac__features[i]->size);
    }
    return run;
}

tac__run *tac__run_new(const tac__command *command) {
    tac__run *run = zeroed_run(command);
    if (!run)
        return NULL;
    run->command = command;
    run->config = command->program.config;
    run->until = command->program.until ? command->program.until : TAC__NO_END;
    tac__program_reset(&command->spec, run->self);
    return run;
}

tac__run *tac__run_copy(const tac__run *plan) {
    const tac__program_spec *spec = &plan->command->spec;
    tac__run *run = tac__run_new(plan->command);
    if (!run)
        return NULL;
    run->given_parameters = plan->given_parameters;
    run->config = plan->config;
    run->until = plan->until;
    run->assignments.status = plan->assignments.status;
    if (plan->assignments.size)
        tac__buffer_add(&run->assignments, plan->assignments.data, plan->assignments.size);
    run->is_quiet = plan->is_quiet;
    run->study_log = plan->study_log;
    memcpy(run->self, plan->self, spec->size);
    tac__value_retain(spec->parameters.type, run->self);
    tac__value_retain(spec->options.type, run->self);
    for (size_t i = 0; i < tac__feature_count; i++)
        memcpy(run->feature_data[i], plan->feature_data[i], tac__features[i]->size);
    return run;
}

void tac__run_free(tac__run *run) {
    if (!run)
        return;
    const tac__program_spec *spec = &run->command->spec;
    if (run->sim) {
        tac__watch_remove(run->command->watch, run);
        for (size_t i = tac__feature_count; i-- > 0;)
            if (tac__features[i]->close && tac__feature_is_on(run->command->arguments, i))
                tac__features[i]->close(run, run->feature_data[i]);
        tac_sim_free(run->sim);
        if (spec->drop)
            spec->drop(run->self);
    }
    tac__value_release(spec->parameters.type, run->self);
    tac__value_release(spec->options.type, run->self);
    tac__buffer_free(&run->assignments);
    tac__block_free(NULL, run, block_size(run->command));
}

void *tac__run_own(const tac__run *run, const tac__feature *feature) {
    size_t i = 0;
    while (tac__features[i] != feature)
        i++;
    return run->feature_data[i];
}

/* Keeps the first failure with its cause, which a later one must not hide. */
static tac_status note(tac__run *run, tac_status status) {
    if (status >= 0 || run->status < 0)
        return status;
    const char *cause = run->sim ? tac_sim_error(run->sim) : "";
    if (!run->error.status)
        tac__error_set(&run->error, status, "%s", *cause ? cause : tac_status_meaning(status));
    run->status = status;
    return status;
}

/* A hook is named by its offset in `tac__feature`. NULL if the feature lacks it, or is off. */
static tac__feature_hook *hook_of(const tac__run *run, size_t feature, size_t offset) {
    tac__feature_hook *hook =
        *(tac__feature_hook *const *)((const char *)tac__features[feature] + offset);
    return hook && tac__feature_is_on(run->command->arguments, feature) ? hook : NULL;
}

#define HOOK(name) offsetof(tac__feature, name)

static tac_status call_each(tac__run *run, size_t offset) {
    for (size_t i = 0; i < tac__feature_count; i++) {
        tac__feature_hook *hook = hook_of(run, i, offset);
        if (hook && note(run, hook(run, run->feature_data[i])) < 0)
            return run->status;
    }
    return TAC_OK;
}

static tac_status call_first(tac__run *run, size_t offset, tac_status otherwise(tac__run *)) {
    for (size_t i = 0; i < tac__feature_count; i++) {
        tac__feature_hook *hook = hook_of(run, i, offset);
        if (hook)
            return hook(run, run->feature_data[i]);
    }
    return otherwise ? otherwise(run) : TAC_OK;
}

static tac_status build_bench(tac__run *run) {
    tac__build_with(run->sim, &run->assignments, run->command->spec.bench, run->self);
    tac__files_check_bench(run);
    return note(run, tac_sim_status(run->sim));
}

static tac_status check_end(tac__run *run) {
    if (run->until == TAC__NO_END || run->until >= tac_now(run->sim))
        return TAC_OK;
    return tac__error_set(&run->error, TAC_ERR_PAST,
                          "the run would end at %s, but is already at %s: --until counts from "
                          "the start of the simulation",
                          tac__time_as_typed(run->until).text,
                          tac_time_text(tac_now(run->sim)).text);
}

tac_status tac__run_build(tac__run *run) {
    if (call_each(run, HOOK(configure)))
        return run->status;
    run->sim = tac_sim_new(&run->config);
    if (!run->sim)
        return note(run, TAC_ERR_MEMORY);
    tac__bench *bench = tac__bench_of(tac__model_of(run->sim));
    tac__output_files_hold(bench);
    tac__output_files_repeat(bench, run->files, run->serial);
    if (call_each(run, HOOK(equip)) || build_bench(run) || call_each(run, HOOK(prepare)) ||
        note(run, check_end(run)) || call_each(run, HOOK(open)))
        return run->status;
    tac__output_files_release(bench);
    run->has_started = true;
    tac__watch_add(run->command->watch, run);
    return TAC_OK;
}

tac_status tac__run_to_end(tac__run *run) {
    return run->until == TAC__NO_END ? tac_run(run->sim) : tac_run_until(run->sim, run->until);
}

static void complete_files(tac__run *run) {
    for (size_t i = 0; i < tac__feature_count; i++) {
        tac__feature_hook *finish = hook_of(run, i, HOOK(finish));
        if (!finish)
            continue;
        tac_error first = run->error;
        note(run, finish(run, run->feature_data[i]));
        if (first.status)
            run->error = first;
    }
}

tac_status tac__run_finish(tac__run *run, tac_status status) {
    tac__watch_remove(run->command->watch, run);
    if (note(run, status) >= 0)
        run->status = status;
    if (!run->build) /* a server has told its clients of their mistakes */
        note(run, tac_sim_status(run->sim));
    if (tac__bench_of(tac__model_of(run->sim))->is_refused)
        run->has_started = false;
    complete_files(run);
    if (run->status < 0 || run->is_quiet || run->command->is_silent)
        return run->status;
    if (run->status == TAC_HALTED)
        fprintf(stderr, "%s: interrupted at %s\n", run->command->name,
                tac_time_text(tac_now(run->sim)).text);
    if (run->command->spec.summary)
        run->command->spec.summary(run->sim, run->self);
    if (!note(run, tac_sim_status(run->sim)))
        call_each(run, HOOK(report));
    return run->status;
}

tac_status tac__run_perform(tac__run *run) {
    if (tac__run_build(run))
        return run->status;
    tac_status status = call_first(run, HOOK(lead_in), NULL);
    return tac__run_finish(run, status ? status : call_first(run, HOOK(advance), tac__run_to_end));
}

tac_status tac__run_adopt(tac__run *plan, const tac__run *run) {
    if (!run)
        return note(plan, TAC_ERR_MEMORY);
    plan->has_started = run->has_started;
    plan->error = run->error;
    plan->status = run->status;
    return plan->status;
}

static tac_status perform_once(tac__run *plan) {
    tac__run *run = tac__run_copy(plan);
    if (run)
        tac__run_perform(run);
    tac_status status = tac__run_adopt(plan, run);
    tac__run_free(run);
    return status;
}

tac_status tac__plan_carry_out(tac__run *plan) {
    if (call_each(plan, HOOK(validate)))
        return plan->status;
    return note(plan, call_first(plan, HOOK(drive), perform_once));
}
