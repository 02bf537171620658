/* Doing again what a recording says. */
#include "base/error.h"
#include "codec/decode.h"
#include "codec/json.h"
#include "executor/step.h"
#include "model/envelope.h"
#include "model/query.h"
#include "recording/likeness.h"
#include "recording/records.h"
#include "recording/tape.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <tactus/fault.h>
#include <tactus/inspect.h>
#include <tactus/results.h>

/* Its steps return TAC_OK to go on. A fault of the file is left in `error`; what the simulation
 * refuses or fails at has been reported there. */
typedef struct {
    tac_sim *sim;
    tac__recipe recipe;
    tac_time deadline;
    tac_time cleared; /* the recorded run may have come this far */
    tac__tape_reader tape;
    tac__cbor_reader items; /* of the current record */
    unsigned kind;
    tac_replay_report report;
    tac_error error;
} player;

static tac_status blame_record(player *self) {
    tac_error cause = self->error;
    return tac__error_set(
        &self->error, cause.status == TAC_ERR_MEMORY ? cause.status : TAC_ERR_FORMAT,
        "in the record at byte %" PRIu64 ": %s", self->tape.record_at, cause.message);
}

static tac_status refuse_record(player *self, const char *cause) {
    tac__cbor_fail(&self->items, TAC_ERR_FORMAT, "%s", cause);
    return blame_record(self);
}

static tac_status out_of_memory(player *self) {
    return tac__error_set(&self->error, TAC_ERR_MEMORY, "out of memory");
}

/* Reads a record up to its name. TAC_IDLE if the file has no more. */
static tac_status next_record(player *self) {
    tac_status status = tac__tape_next(&self->tape, &self->error);
    if (status)
        return status;
    self->items = tac__cbor_open(self->tape.record.data, self->tape.record.size, &self->error);
    size_t length;
    tac__span name;
    if (!tac__cbor_get_array(&self->items, &length) || !tac__cbor_get_span(&self->items, &name))
        return blame_record(self);
    for (self->kind = 0; self->kind < TAC__RECORD_KINDS; self->kind++) {
        tac__record_shape shape = tac__shape_of_record(self->kind);
        if (tac__span_is(name, shape.name) && length == shape.length)
            return TAC_OK;
    }
    return refuse_record(self, "it is of no known kind");
}

/* The bench. */

static tac_status expect_record(player *self, unsigned kind) {
    tac_status status = next_record(self);
    if (status == TAC_IDLE)
        return tac__error_set(&self->error, TAC_ERR_FORMAT,
                              "it ends before its bench is described");
    return status || self->kind == kind ? status : refuse_record(self, "it is out of place");
}

#define refuse_bench(self, ...) \
    tac__error_set(&(self)->error, TAC_ERR_STATE, "it is of another bench: " __VA_ARGS__)

static tac_status check_model(player *self, tac__portraitist *portraitist, tac__model *model) {
    static const char *const differences[TAC__TRAITS] = {
        [TAC__WIRING] = "has other ports or connections",
        [TAC__FAULTS] = "has other faults on its connections",
        [TAC__STATE] = "starts with other parameters or state",
        [TAC__PENDING] = "starts with other events pending",
    };
    tac__span path;
    tac__span type;
    if (!tac__cbor_get_span(&self->items, &path) || !tac__cbor_get_span(&self->items, &type))
        return blame_record(self);
    if (!tac__span_is(path, model->path) || !tac__span_is(type, model->class_->spec.name))
        return refuse_bench(self, "it has %s (%s) in place of %s (%s)", tac__span_text(path).text,
                            tac__span_text(type).text, model->path, model->class_->spec.name);
    uint64_t hashes[TAC__TRAITS];
    if (!tac__portray(portraitist, model, hashes))
        return out_of_memory(self);
    for (size_t i = 0; i < TAC__TRAITS; i++) {
        uint64_t recorded;
        if (!tac__cbor_get_unsigned(&self->items, &recorded))
            return blame_record(self);
        if (recorded != hashes[i])
            return refuse_bench(self, "%s %s", model->path, differences[i]);
    }
    return tac__cbor_finish(&self->items) ? TAC_OK : blame_record(self);
}

/* Compares the two as text, since that is what the user needs in order to set it. */
static tac_status compare_parameter(player *self, const tac_field *field, const void *recorded) {
    tac__buffer then = {0};
    tac__buffer now = {0};
    tac__json_add_value(&then, field->type, recorded);
    tac__json_add_value(&now, field->type, tac__field_of(field, self->recipe.value));
    if (!tac__buffer_text(&then) || !tac__buffer_text(&now))
        out_of_memory(self);
    else if (strcmp(then.data, now.data) != 0)
        refuse_bench(self, "its parameter %s is %.100s, not %.100s", field->name, then.data,
                     now.data);
    tac__buffer_free(&then);
    tac__buffer_free(&now);
    return self->error.status;
}

static tac_status check_parameter(player *self, const tac_field *field) {
    void *recorded = calloc(1, field->type->size);
    if (!recorded)
        return out_of_memory(self);
    tac_status status = tac__cbor_get_value(&self->items, field->type, recorded)
                            ? compare_parameter(self, field, recorded)
                            : blame_record(self);
    tac__value_release(field->type, recorded);
    free(recorded);
    return status;
}

static const tac_field *find_parameter(const tac_type *type, tac__span name) {
    for (size_t i = 0; type && i < type->count; i++)
        if (tac__span_is(name, type->fields[i].name))
            return &type->fields[i];
    return NULL;
}

/* A program that is being mended may gain and lose parameters. */
static tac_status check_recipe(player *self) {
    size_t count = 0;
    tac__span name;
    tac__cbor_get_map(&self->items, &count);
    for (; count && tac__cbor_get_span(&self->items, &name); count--) {
        const tac_field *field = find_parameter(self->recipe.type, name);
        if (!field)
            tac__cbor_skip(&self->items);
        else if (check_parameter(self, field))
            return self->error.status;
    }
    return !self->items.failed && tac__cbor_finish(&self->items) ? TAC_OK : blame_record(self);
}

static tac_status check_settings(player *self) {
    const tac_sim *sim = self->sim;
    tac__cbor_reader *items = &self->items;
    tac_time start;
    uint64_t seed;
    uint64_t replication;
    uint64_t models;
    if (!tac__cbor_get_signed(items, &start) || !tac__cbor_get_unsigned(items, &seed) ||
        !tac__cbor_get_unsigned(items, &replication) || !tac__cbor_get_unsigned(items, &models))
        return blame_record(self);
    if (check_recipe(self))
        return self->error.status;
    if (models != sim->bench.models.count)
        return refuse_bench(self, "its number of models is %" PRIu64 ", not %zu", models,
                            sim->bench.models.count);
    if (seed != sim->config.seed || replication != sim->config.replication)
        return refuse_bench(self, "it has the seed %" PRIu64 " and the replication %" PRIu64, seed,
                            replication);
    if (start != tac_now(sim))
        return refuse_bench(self, "it starts at %s", tac_time_text(start).text);
    return TAC_OK;
}

static tac_status check_bench(player *self) {
    const tac__bench *bench = &self->sim->bench;
    tac_status status = expect_record(self, TAC__BENCH_RECORD);
    if (!status)
        status = check_settings(self);
    tac__portraitist portraitist;
    tac__portraitist_open(&portraitist, self->sim);
    for (size_t i = 0; !status && i < bench->models.count; i++)
        if (!(status = expect_record(self, TAC__MODEL_RECORD)))
            status = check_model(self, &portraitist, bench->models.items[i]);
    tac__portraitist_close(&portraitist);
    return status;
}

/* What the host did. */

/* Leaves the time at the last instant. A stop only handed control to the recorded host, and what
 * that did next is on record. */
static tac_status run_instants(tac_sim *sim, tac_time limit) {
    for (tac_time next; !tac__sim_takes_halt(sim);) {
        if (!tac__sim_next_time(sim, &next) || next > limit)
            return TAC_OK;
        tac_status status = tac__sim_run_through(sim, tac__clearance(&sim->bench, next, limit));
        if (status < 0)
            return status;
    }
    return TAC_HALTED;
}

static tac_status run_through(player *self, tac_time time) {
    tac_time limit = TAC__MIN(time, self->deadline);
    tac_status status = run_instants(self->sim, limit);
    if (status)
        return status;
    tac__sim_set_time(self->sim, limit);
    return limit < time ? TAC_DEADLINE : TAC_OK;
}

static tac_status get_time(player *self, tac_time *time) {
    if (!tac__cbor_get_signed(&self->items, time) || !tac__cbor_finish(&self->items))
        return blame_record(self);
    return *time < tac_now(self->sim) ? refuse_record(self, "it runs into the past") : TAC_OK;
}

static tac_status play_run(player *self) {
    tac_time time;
    tac_status status = get_time(self, &time);
    return status ? status : run_through(self, time);
}

static tac_status play_cancel(player *self) {
    tac__span path;
    uint64_t serial;
    if (!tac__cbor_get_span(&self->items, &path) ||
        !tac__cbor_get_unsigned(&self->items, &serial) || !tac__cbor_finish(&self->items))
        return blame_record(self);
    const tac__model *model = tac__paths_find(&self->sim->bench, path.data, path.size);
    if (!model)
        return refuse_record(self, "the bench has no such model");
    tac_cancel(self->sim, (tac_key){model->index, serial});
    return TAC_OK;
}

static tac_status play_fault(player *self) {
    tac__span text;
    if (!tac__cbor_get_span(&self->items, &text) || !tac__cbor_finish(&self->items))
        return blame_record(self);
    return tac_add_fault(self->sim, "%.*s", (int)text.size, text.data);
}

static tac__port *get_port(player *self) {
    unsigned kinds = self->kind == TAC__ARMED     ? TAC_PORT_TIMER
                     : self->kind == TAC__QUERIED ? TAC_PORT_REPLIER
                                                  : TAC__SCHEDULABLE;
    tac__span path;
    tac__port_path name = {""};
    tac_port_view view;
    if (!tac__cbor_get_span(&self->items, &path))
        return NULL;
    if (path.size < sizeof name.text)
        memcpy(name.text, path.data, path.size);
    if (tac_find_port(self->sim, name.text, &view) && (view.kind & kinds) &&
        !view.port->info->alias && tac__type_is_described(view.type))
        return view.port;
    tac__cbor_fail(&self->items, TAC_ERR_FORMAT, "the bench has no fitting port %s",
                   tac__span_text(path).text);
    return NULL;
}

static bool get_when(tac__cbor_reader *items, tac_when *when) {
    uint64_t phase;
    tac__cbor_item repetition;
    if (!tac__cbor_get_signed(items, &when->time) || !tac__cbor_get_unsigned(items, &phase) ||
        !tac__cbor_next(items, &repetition) || !tac__cbor_get_bool(items, &when->skips_first))
        return false;
    when->phase = (int)TAC__MIN(phase, TAC_PHASE_MAX + 1);
    if (repetition.kind == TAC__CBOR_DOUBLE)
        *when = tac_repeat_hz(*when, repetition.as_double);
    else if (repetition.kind == TAC__CBOR_UNSIGNED)
        *when = tac_repeat(*when, TAC_NS(repetition.number));
    else if (repetition.kind != TAC__CBOR_NULL)
        return tac__cbor_mismatch(items, "a period, a rate or null", &repetition);
    return true;
}

static tac_status do_again(const player *self, tac__port *port, tac_when when, const void *value) {
    tac_key key;
    if (self->kind == TAC__QUERIED)
        return tac__ask_for_host(port, value, NULL);
    if (self->kind == TAC__ARMED)
        return tac__arm_when(port, &when, value);
    return tac__schedule_when(port, &when, value, self->kind == TAC__SCHEDULED ? NULL : &key);
}

static tac_status play_event(player *self) {
    tac_when when = tac_at(0);
    tac__port *port = get_port(self);
    if (!port || (self->kind != TAC__QUERIED && !get_when(&self->items, &when)))
        return blame_record(self);
    const tac__cargo *cargo = &port->info->value;
    void *value = tac__block_new(NULL, cargo->size);
    if (!value)
        return tac__report_memory(port->model);
    memset(value, 0, cargo->size);
    bool is_read =
        tac__cbor_get_value(&self->items, cargo->type, value) && tac__cbor_finish(&self->items);
    tac_status status = is_read ? do_again(self, port, when, value) : blame_record(self);
    tac__cargo_release(cargo, value);
    tac__block_free(NULL, value, cargo->size);
    return status;
}

static tac_status compare_states(player *self, uint64_t recorded) {
    uint64_t hash;
    if (!tac__hash_states(&self->sim->bench, &hash))
        return out_of_memory(self);
    self->report.has_diverged = hash != recorded;
    if (hash == recorded)
        return TAC_OK;
    return tac__error_set(&self->error, TAC_ERR_STATE,
                          "the models do not end in the state that it has on record");
}

static tac_status play_end(player *self) {
    tac__cbor_item state;
    if (!tac__cbor_next(&self->items, &state) || !tac__cbor_finish(&self->items))
        return blame_record(self);
    if (fgetc(self->tape.file) != EOF)
        return refuse_record(self, "more follows the end");
    if (state.kind == TAC__CBOR_UNSIGNED)
        return compare_states(self, state.number);
    return state.kind == TAC__CBOR_NULL
               ? TAC_OK
               : refuse_record(self, "the final state is neither a hash nor null");
}

static tac_status play_record(player *self) {
    switch (self->kind) {
    case TAC__RUN_RECORD:
        return play_run(self);
    case TAC__AHEAD_RECORD:
        return get_time(self, &self->cleared);
    case TAC__FAULT_ADDED:
        return play_fault(self);
    case TAC__STATISTICS_RESET:
        return tac__cbor_finish(&self->items) ? tac_reset_statistics(self->sim)
                                              : blame_record(self);
    case TAC__CANCELLED:
        return play_cancel(self);
    case TAC__END_RECORD:
        return play_end(self);
    case TAC__BENCH_RECORD:
    case TAC__MODEL_RECORD:
        return refuse_record(self, "it is out of place");
    default:
        return play_event(self);
    }
}

/* What cut a recording short may be any instant that was cleared, or a pass over the current one.
 */
static tac_status play_records(player *self) {
    tac_status status = TAC_OK;
    while (!status && self->kind != TAC__END_RECORD && !(status = next_record(self)))
        status = play_record(self);
    self->report.is_cut = status == TAC_IDLE;
    if (!self->report.is_cut)
        return status;
    tac_time last = TAC__MAX(self->cleared, tac_now(self->sim));
    return run_instants(self->sim, TAC__MIN(last, self->deadline));
}

static tac_status play(player *self) {
    tac_status status = tac__tape_check_signature(&self->tape, &self->error);
    if (status)
        return status;
    status = tac_start(self->sim);
    if (status < 0 ||
        (status = tac__sim_set_out(self->sim, (tac__goal){TAC__TO_DEADLINE, self->deadline})) ||
        (status = check_bench(self)) || (status = play_records(self)) ||
        self->deadline == TAC_TIME_MAX)
        return status;
    status = run_through(self, self->deadline);
    return status ? status : TAC_DEADLINE;
}

tac_status tac__replay_file(tac_sim *sim, FILE *file, const char *name, tac__recipe recipe,
                            tac_time deadline, tac_replay_report *report) {
    if (sim->bench.fleet)
        return tac__report(tac__model_of(sim), TAC_ERR_STATE, "cannot replay %s on MPI ranks",
                           name);
    player self = {sim, recipe, deadline, .tape.file = file};
    tac_status status = play(&self);
    tac__buffer_free(&self.tape.record);
    if (report)
        *report = self.report;
    if (self.error.status)
        tac__report(tac__model_of(sim), status, "cannot replay %s: %s", name, self.error.message);
    return status;
}

tac_status tac__replay_program(tac_sim *sim, const char *path, tac__recipe recipe,
                               tac_time deadline, tac_replay_report *report) {
    if (report)
        *report = (tac_replay_report){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return tac__report(tac__model_of(sim), TAC_ERR_IO, "cannot replay %s: %s", path,
                           tac__system_error(errno));
    tac_status status = tac__replay_file(sim, file, path, recipe, deadline, report);
    fclose(file);
    return status;
}

tac_status(tac_replay)(tac_sim *sim, const char *path, tac_time deadline,
                       tac_replay_report *report) {
    return tac__replay_program(sim, path, (tac__recipe){0}, deadline, report);
}
