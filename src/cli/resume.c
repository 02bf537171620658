#include "cli/resume.h"

#include "base/error.h"
#include "checkpoint/checkpoint.h"
#include "checkpoint/directory.h"
#include "checkpoint/format.h"
#include "checkpoint/latches.h"
#include "checkpoint/periods.h"
#include "cli/parameter_effect.h"
#include "cli/parameters.h"
#include "codec/decode.h"
#include "codec/value.h"
#include "fault/faulty_link.h"
#include "inspect/assignments.h"
#include "library/add.h"
#include "model/report.h"
#include "random/streams.h"
#include "ranks/ranks.h"
#include "type/equal.h"

#include <stdarg.h>
#include <stdio.h>
#include <tactus/fault.h>

/* Among the bits of what has changed, this one stands for all members that are set by path. */
enum { MEMBERS = 62 };

static tac__bench *bench_of(const tac__run *run) {
    return tac__bench_of(tac__model_of(run->sim));
}

static const tac__settings *parameters_of(const tac__run *run) {
    return &run->command->spec.parameters;
}

static const tac_field *parameter_at(const tac__run *run, size_t index) {
    return &parameters_of(run)->type->fields[index];
}

static void *value_in(const tac__run *run, const tac_field *parameter) {
    return (char *)run->self + parameter->offset;
}

static void copy_parameter(tac__run *to, const tac__run *from, const tac_field *parameter) {
    tac__value_retain(parameter->type, value_in(from, parameter));
    tac__value_move(parameter->type, value_in(to, parameter), value_in(from, parameter));
}

TAC__PRINTF(2, 3) static void note(tac__resume *self, const char *format, ...) {
    char line[TAC_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    tac__buffer_add(&self->notes, line, strlen(line) + 1);
}

static void add_assignments(tac__run *to, const void *data, size_t size) {
    if (size)
        tac__buffer_add(&to->assignments, data, size);
}

/* Saving. They are read before there is a bench, so the hook has nothing to restore. */

static void save_assignments(tac__buffer *assignments, tac_archive *archive) {
    tac_bytes members = {0};
    tac__assignments_sort(assignments);
    if (assignments->status || tac_bytes_new(&members, assignments->data, assignments->size))
        archive->refuse(archive, TAC_ERR_MEMORY, "out of memory");
    else if (members.size)
        tac__keep_local(archive, "members", TAC_TYPE(tac_bytes), &members);
    tac_bytes_release(&members);
}

static void save_settings(tac__checkpoint_hook *hook, tac_archive *archive) {
    tac__resume *self = TAC__CONTAINER(hook, tac__resume, hook);
    const tac_type *parameters = parameters_of(self->given)->type;
    if (archive->is_restoring)
        return;
    if (parameters)
        tac__keep(archive, "parameters", parameters, self->given->self);
    save_assignments(&self->given->assignments, archive);
    tac__keep(archive, "bench_faults", TAC_TYPE(uint64_t), &self->bench_faults);
}

void tac__resume_keep(tac__resume *self, const tac__run *run) {
    const tac__texts *given_faults = tac__run_own(run, &tac__fault_feature);
    self->hook = (tac__checkpoint_hook){.name = "program", .keep_whole = save_settings};
    self->bench_faults = tac__faults_of(bench_of(run)).count - given_faults->count;
    tac__add_checkpoint_hook(bench_of(run), &self->hook);
}

/* Changed parameters. */

/* Looks for something that would keep an old value alive, were the saved run to have the parameters
 * of `changed`. The message of `where` names it. */
typedef bool finder(const tac__resume *self, tac__run *run, const tac__run *changed,
                    tac_error *where);

static bool find_stale(const tac__resume *self, tac__run *run, const tac__run *changed,
                       tac_error *where) {
    return tac__find_stale(self->saved, changed, &self->contents, where, &run->error);
}

static bool find_latch(const tac__resume *self, tac__run *run, const tac__run *changed,
                       tac_error *where) {
    tac__run *before = tac__trial_new(self->saved, &run->error);
    tac__run *after = before ? tac__trial_new(changed, &run->error) : NULL;
    bool is_found = after && tac_start(before->sim) >= 0 && tac_start(after->sim) >= 0 &&
                    tac__find_latch(run->sim, before->sim, after->sim, where, &run->error);
    tac__trial_free(after);
    tac__trial_free(before);
    return is_found;
}

/* With those of the new values that `changed` selects. */
static bool try_values(const tac__resume *self, tac__run *run, finder *find, uint64_t changed,
                       tac_error *where) {
    tac__run *trial = run->error.status ? NULL : tac__run_copy(self->saved);
    if (!trial && !run->error.status)
        tac__error_no_memory(&run->error);
    for (size_t i = 0; trial && changed >> i; i++)
        if (i == MEMBERS)
            add_assignments(trial, run->assignments.data, run->assignments.size);
        else if (changed >> i & 1)
            copy_parameter(trial, self->given ? self->given : run, parameter_at(run, i));
    bool is_found = trial && find(self, run, trial, where);
    tac__run_free(trial);
    return is_found;
}

static tac_status object(tac__resume *self, tac__run *run, const char *name, const char *where) {
    if (!self->allows_changes)
        return tac__error_set(
            &run->error, TAC_ERR_STATE,
            "another %s would not take effect, since it sets %s, which comes "
            "from the checkpoint%s",
            name, where,
            tac__run_has(run, "serve") ? "" : "; --allow-changes goes on all the same");
    note(self, "%s sets %s, which stays as it was saved", name, where);
    return TAC_OK;
}

static tac_status read_whole(tac__resume *self, tac__run *run) {
    self->contents.size = 0;
    int code = tac__checkpoint_read(self->path, &self->contents);
    if (code)
        return tac__error_set(&run->error, TAC_ERR_IO, "%s", uv_strerror(code));
    tac__head_read(&self->head, self->contents.data, self->contents.size, &run->error);
    return run->error.status;
}

/* One try with all the new values mostly settles it. Otherwise each is tried, to name it. */
static tac_status check_effect(tac__resume *self, tac__run *run, finder *find) {
    tac_error of_all;
    tac_error of_one;
    if (!try_values(self, run, find, self->changed, &of_all))
        return run->error.status;
    bool is_named = false;
    for (size_t i = 0; self->changed >> i; i++) {
        if ((self->changed >> i & 1) && try_values(self, run, find, UINT64_C(1) << i, &of_one)) {
            is_named = true;
            object(self, run, i == MEMBERS ? "value of a member" : parameter_at(run, i)->name,
                   of_one.message);
        }
    }
    if (!is_named && !run->error.status)
        object(self, run, "set of parameters", of_all.message);
    return run->error.status;
}

/* Returns whether it has found one. */
static bool check_parameters_as_periods(tac__resume *self, tac__run *run, tac_sim *former) {
    bool is_named = false;
    for (size_t i = 0; i < tac__settings_count(parameters_of(run)) && !run->error.status; i++) {
        const tac_field *parameter = parameter_at(run, i);
        if (!(self->changed >> i & 1))
            continue;
        const tac__port *port = tac__find_periodic(run->sim, former, parameter->type,
                                                   value_in(self->saved, parameter), &run->error);
        tac_error where;
        if (!port)
            continue;
        is_named = true;
        tac__error_set(&where, TAC_OK, "the period of %s", tac__path_of(port).text);
        object(self, run, parameter->name, where.message);
    }
    return is_named;
}

static void check_members_behind_periods(tac__resume *self, tac__run *run, tac_sim *former) {
    const char *member;
    const tac__port *port = tac__find_doubtful_period(run->sim, former, &member, &run->error);
    if (port && self->allows_changes)
        note(self, "%s.%s may set the period of %s, which stays as it was saved", port->model->path,
             member, tac__path_of(port).text);
    else if (port)
        tac__error_set(&run->error, TAC_ERR_STATE,
                       "another %s.%s might not take effect, since it may set the period of %s, "
                       "which comes from the checkpoint; --allow-changes goes on all the same",
                       port->model->path, member, tac__path_of(port).text);
}

/* The start does not show a member of the state that is given the value which it starts with. */
static void check_members_hold(tac__resume *self, tac__run *run) {
    const char *path =
        tac__assignment_overruled(run->sim, &run->assignments, &self->saved->assignments);
    if (path && !self->allows_changes && !run->error.status)
        object(self, run, "value of a member", path);
}

/* The start does not show an event that began to repeat later, nor a member that was set later. */
tac_status tac__resume_check_effect(tac__resume *self, tac__run *run) {
    if (!self->changed)
        return TAC_OK;
    tac__run *former = tac__trial_new(self->saved, &run->error);
    if (former && tac_start(former->sim) >= 0 &&
        !check_parameters_as_periods(self, run, former->sim) && !run->error.status)
        check_members_behind_periods(self, run, former->sim);
    tac__trial_free(former);
    check_effect(self, run, find_latch);
    check_members_hold(self, run);
    return tac__ranks_agree(bench_of(run), &run->error);
}

/* Saved parameters. */

static bool was_given(const tac__run *run, size_t index) {
    return run->given_parameters >> index & 1;
}

static tac_status read_parameters(tac__resume *self, tac__run *run, tac__directory *saved) {
    for (size_t i = 0; i < tac__settings_count(parameters_of(run)); i++) {
        const tac_field *parameter = parameter_at(run, i);
        tac__cbor_reader value;
        if (tac__directory_open(saved, parameter->name, &run->error, &value) &&
            !tac__cbor_get_value(&value, parameter->type, value_in(self->saved, parameter))) {
            tac__error_within(&run->error, "the parameter %s", parameter->name);
            return run->error.status;
        }
    }
    for (size_t i = 0; i < saved->count; i++) {
        tac_text name = tac__span_text(saved->items[i].name);
        if (saved->items[i].is_used)
            continue;
        if (!self->allows_changes)
            return tac__error_set(&run->error, TAC_ERR_NAME,
                                  "it has a parameter %s, which this program lacks", name.text);
        note(self, "the parameter %s is gone", name.text);
    }
    return TAC_OK;
}

static void read_assignments(tac__resume *self, tac__run *run, tac__cbor_reader *item) {
    tac_bytes members = {0};
    if (!tac__cbor_get_value(item, TAC_TYPE(tac_bytes), &members))
        return;
    size_t zeros = 0;
    for (size_t i = 0; i < members.size; i++)
        zeros += members.data[i] == 0;
    if (members.size && (zeros % 2 || members.data[members.size - 1]))
        tac__error_set(&run->error, TAC_ERR_FORMAT, "its list of members is corrupt");
    else
        add_assignments(self->saved, members.data, members.size);
    tac_bytes_release(&members);
}

static bool open_map(tac__directory *directory, const char *name, tac_error *error) {
    tac__cbor_reader map;
    return tac__directory_open(directory, name, error, &map) &&
           tac__directory_read(directory, &map);
}

static uint64_t number_in(tac__directory *directory, const char *name, tac_error *error) {
    tac__cbor_reader item;
    uint64_t number = 0;
    if (tac__directory_open(directory, name, error, &item))
        tac__cbor_get_unsigned(&item, &number);
    return number;
}

void tac__resume_seed(const tac__resume *self, tac__run *run) {
    tac__directory entries = {0};
    tac__cbor_reader item = self->head.features;
    item.error = &run->error;
    if (tac__directory_read(&entries, &item) && open_map(&entries, "streams", &run->error) &&
        open_map(&entries, "origin", &run->error)) {
        uint64_t seed = number_in(&entries, "seed", &run->error);
        uint64_t replication = number_in(&entries, "replication", &run->error);
        tac_config *given = &run->sim->config;
        if (!tac__run_has(run, "seed") && given->seed != seed)
            given->seed = 0;
        tac__streams_suggest(bench_of(run), seed, replication);
        run->config.seed = given->seed ? given->seed : seed;
        run->config.replication = given->replication ? given->replication : replication;
    }
    tac__vector_free(NULL, &entries);
}

static tac_status read_settings(tac__resume *self, tac__run *run) {
    tac__directory entries = {0};
    tac__cbor_reader item = self->head.features;
    item.error = &run->error;
    self->is_of_program =
        tac__directory_read(&entries, &item) && open_map(&entries, "program", &run->error);
    if (self->is_of_program)
        self->saved_bench_faults = number_in(&entries, "bench_faults", &run->error);
    if (self->is_of_program && tac__directory_open(&entries, "members", &run->error, &item))
        read_assignments(self, run, &item);
    if (self->is_of_program && open_map(&entries, "parameters", &run->error))
        read_parameters(self, run, &entries);
    tac__vector_free(NULL, &entries);
    return run->error.status;
}

static void note_change(tac__resume *self, const tac__run *run, const tac_field *parameter) {
    tac__buffer text = {0};
    tac__setting_add_text(&text, parameter->type, value_in(self->saved, parameter));
    tac__buffer_add_text(&text, ", and is now ");
    tac__setting_add_text(&text, parameter->type, value_in(run, parameter));
    if (tac__buffer_text(&text))
        note(self, "%s was %s", parameter->name, text.data);
    tac__buffer_free(&text);
}

/* A parameter that the checkpoint lacks was at its default. */
static tac__run *with_defaults(const tac__run *run) {
    tac__run *copy = tac__run_copy(run);
    if (copy) {
        tac__value_release(parameters_of(run)->type, copy->self);
        tac__settings_reset(parameters_of(run), copy->self);
        copy->assignments.size = 0;
    }
    return copy;
}

/* Those that are given come after the saved ones, and so prevail. */
static void merge_assignments(tac__resume *self, tac__run *run) {
    const tac__buffer *saved = &self->saved->assignments;
    tac__buffer given = run->assignments;
    run->assignments = (tac__buffer){.status = saved->status ? saved->status : given.status};
    add_assignments(run, saved->data, saved->size);
    add_assignments(run, given.data, given.size);
    tac__buffer_free(&given);
    tac__assignments_sort(&run->assignments);
    if (run->assignments.size == saved->size &&
        (!saved->size || memcmp(run->assignments.data, saved->data, saved->size) == 0))
        return;
    self->changed |= UINT64_C(1) << MEMBERS;
    if (!tac__run_has(run, "sweep"))
        note(self, "members are set by path to other values than in the saved run");
}

tac_status tac__resume_parameters(tac__resume *self, tac__run *run) {
    self->saved = with_defaults(run);
    if (!self->saved)
        return tac__error_no_memory(&run->error);
    if (read_settings(self, run) || !self->is_of_program)
        return run->error.status;
    for (size_t i = 0; i < tac__settings_count(parameters_of(run)); i++) {
        const tac_field *parameter = parameter_at(run, i);
        if (!was_given(run, i))
            copy_parameter(run, self->saved, parameter);
        if (tac__value_equal(parameter->type, value_in(run, parameter),
                             value_in(self->saved, parameter)))
            continue;
        self->changed |= UINT64_C(1) << i;
        if (!tac__run_has(run, "sweep")) /* whose rows tell */
            note_change(self, run, parameter);
    }
    merge_assignments(self, run);
    if (!self->changed || (run->command->mpi && read_whole(self, run)))
        return run->error.status;
    return check_effect(self, run, find_stale);
}

/* Faults. Those of TAC_BENCH are part of the bench, which has added them again. */

static bool is_among(tac__fault_list faults, size_t first, tac__span text) {
    while (first < faults.count && !tac__span_is(text, faults.items[first]))
        first++;
    return first < faults.count;
}

tac_status tac__resume_faults(tac__resume *self, tac__run *run, bool are_replaced) {
    tac__cbor_reader saved = self->head.faults;
    saved.error = &run->error;
    size_t count = 0;
    tac__span text;
    tac__cbor_get_array(&saved, &count);
    for (size_t i = 0; i < count && !run->error.status && tac__cbor_get_span(&saved, &text); i++) {
        if (i < self->saved_bench_faults)
            continue;
        if (!are_replaced)
            tac__add_fault(run->sim, text.data, text.size, &run->error);
        else if (!is_among(tac__faults_of(bench_of(run)), self->bench_faults, text))
            note(self, "the fault \"%.*s\" is lifted", (int)text.size, text.data);
    }
    return run->error.status;
}

void tac__resume_free(tac__resume *self) {
    tac__run_free(self->saved);
    tac__run_free(self->given);
    tac__buffer_free(&self->contents);
    tac__buffer_free(&self->notes);
}
