/* Doing again what a recording says. */
#include "base/error.h"
#include "calendar/calendar.h"
#include "checkpoint/restore.h"
#include "codec/decode.h"
#include "executor/control.h"
#include "model/envelope.h"
#include "model/query.h"
#include "os/libc.h"
#include "output/file.h"
#include "ranks/ranks.h"
#include "realtime/live.h"
#include "recording/digest.h"
#include "recording/player.h"

#include <errno.h>
#include <inttypes.h>
#include <tactus/fault.h>
#include <tactus/inspect.h>
#include <tactus/results.h>

tac_status tac__player_blame_record(tac__player *player) {
    tac_error cause = player->error;
    return tac__error_set(
        &player->error, cause.status == TAC_ERR_MEMORY ? cause.status : TAC_ERR_FORMAT,
        "in the record at byte %" PRIu64 ": %s", player->tape.record_at, cause.message);
}

tac_status tac__player_refuse_record(tac__player *player, const char *cause) {
    tac__cbor_fail(&player->items, TAC_ERR_FORMAT, "%s", cause);
    return tac__player_blame_record(player);
}

tac_status tac__player_no_memory(tac__player *player) {
    return tac__error_no_memory(&player->error);
}

tac_status tac__player_next(tac__player *player) {
    tac_status status = tac__tape_next(&player->tape, &player->error);
    if (status)
        return status;
    player->items =
        tac__cbor_open(player->tape.record.data, player->tape.record.size, &player->error);
    size_t length;
    tac__span name;
    if (!tac__cbor_get_array(&player->items, &length) || !tac__cbor_get_span(&player->items, &name))
        return tac__player_blame_record(player);
    for (player->kind = 0; player->kind < TAC__RECORD_KINDS; player->kind++) {
        tac__record_shape shape = tac__shape_of_record(player->kind);
        if (tac__span_is(name, shape.name) && length == shape.length)
            return TAC_OK;
    }
    return tac__player_refuse_record(player, "it is of no known kind");
}

/* What the host did. */

/* Leaves the time at the last instant. It runs past a model's stop, since whatever the recorded
 * host did about that is in the records that follow. */
static tac_status run_instants(tac_sim *sim, tac_time limit) {
    for (tac_time next; !tac__sim_takes_halt(sim);) {
        if (!tac__sim_next_time(sim, &next) || next > limit)
            return TAC_OK;
        tac_status status = tac__sim_run_through(sim, tac__run_limit(&sim->bench, next, limit));
        if (status < 0)
            return status;
    }
    return TAC_HALTED;
}

static tac_status run_through(tac__player *player, tac_time time) {
    tac_time limit = TAC__MIN(time, player->deadline);
    tac_status status = run_instants(player->sim, limit);
    if (status)
        return status;
    tac__sim_set_time(player->sim, limit);
    return limit < time ? TAC_DEADLINE : TAC_OK;
}

static tac_status get_time(tac__player *player, tac_time *time) {
    if (!tac__cbor_get_signed(&player->items, time) || !tac__cbor_finish(&player->items))
        return tac__player_blame_record(player);
    if (player->kind == TAC__AHEAD_RECORD) /* which is a rough bound */
        tac__time_convert(*time, player->digits, tac__resolution.digits, time);
    else if (!tac__convert_time(&player->items, player->digits, time))
        return tac__player_blame_record(player);
    *time = TAC__MIN(*time, TAC_TIME_MAX);
    return *time < tac_now(player->sim) ? tac__player_refuse_record(player, "it runs into the past")
                                        : TAC_OK;
}

static tac_status play_run(tac__player *player) {
    tac_time time;
    tac_status status = get_time(player, &time);
    return status ? status : run_through(player, time);
}

static tac_status play_cancel(tac__player *player) {
    tac__span path;
    uint64_t serial;
    if (!tac__cbor_get_span(&player->items, &path) ||
        !tac__cbor_get_unsigned(&player->items, &serial) || !tac__cbor_finish(&player->items))
        return tac__player_blame_record(player);
    const tac__model *model = tac__model_named(&player->sim->bench, path);
    if (!model)
        return tac__player_refuse_record(player, "the bench has no such model");
    tac_cancel(player->sim, (tac_key){model->index, serial});
    return TAC_OK;
}

static tac_status play_fault(tac__player *player) {
    tac__span text;
    if (!tac__cbor_get_span(&player->items, &text) || !tac__cbor_finish(&player->items))
        return tac__player_blame_record(player);
    return tac_add_fault(player->sim, "%.*s", (int)text.size, text.data);
}

static unsigned port_kinds_for(unsigned record_kind) {
    if (record_kind == TAC__ARMED)
        return TAC_PORT_TIMER;
    return record_kind == TAC__QUERIED ? TAC_PORT_REPLIER : TAC__SCHEDULABLE;
}

static tac__port *get_port(tac__player *player) {
    tac__span path;
    tac__port_path name = {""};
    tac_port_view view;
    if (!tac__cbor_get_span(&player->items, &path))
        return NULL;
    if (path.size < sizeof name.text)
        memcpy(name.text, path.data, path.size);
    if (tac_find_port(player->sim, name.text, &view) &&
        (view.kind & port_kinds_for(player->kind)) && !view.port->info->alias &&
        tac__type_is_described(view.type))
        return view.port;
    tac__cbor_fail(&player->items, TAC_ERR_FORMAT, "the bench has no fitting port %s",
                   tac__span_text(path).text);
    return NULL;
}

static bool get_when(tac__cbor_reader *items, int digits, tac_when *when) {
    uint64_t phase;
    tac__cbor_item repetition;
    if (!tac__cbor_get_time(items, digits, &when->time) || !tac__cbor_get_unsigned(items, &phase) ||
        !tac__cbor_next(items, &repetition) || !tac__cbor_get_bool(items, &when->skips_first))
        return false;
    when->phase = (int)TAC__MIN(phase, TAC_PHASE_MAX + 1);
    if (repetition.kind == TAC__CBOR_DOUBLE)
        *when = tac_repeat_hz(*when, repetition.as_double);
    else if (repetition.kind == TAC__CBOR_UNSIGNED)
        *when = tac_repeat(*when, (tac_time)TAC__MIN(repetition.number, TAC_TIME_NEVER));
    else if (repetition.kind != TAC__CBOR_NULL)
        return tac__cbor_mismatch(items, "a period, a rate or null", &repetition);
    return tac__convert_time(items, digits, &when->period);
}

static tac_status repeat_call(const tac__player *player, tac__port *port, tac_when when,
                              const void *value) {
    tac_key key;
    if (player->kind == TAC__QUERIED)
        return tac__ask_for_host(port, value, NULL);
    if (player->kind == TAC__ARMED)
        return tac__arm_when(port, &when, value);
    return tac__schedule_when(port, &when, value, player->kind == TAC__SCHEDULED ? NULL : &key);
}

static tac_status play_event(tac__player *player) {
    tac_when when = tac_at(0);
    tac__port *port = get_port(player);
    if (!port || (player->kind != TAC__QUERIED && !get_when(&player->items, player->digits, &when)))
        return tac__player_blame_record(player);
    const tac__value_info *value_info = &port->info->value;
    void *value = tac__block_new(NULL, value_info->size);
    if (!value)
        return tac__report_memory(port->model);
    memset(value, 0, value_info->size);
    bool is_read = tac__cbor_get_value(&player->items, value_info->type, value) &&
                   tac__convert_value(&player->items, player->digits, value_info->type, value) &&
                   tac__cbor_finish(&player->items);
    tac_status status =
        is_read ? repeat_call(player, port, when, value) : tac__player_blame_record(player);
    tac__payload_release(value_info, value);
    tac__block_free(NULL, value, value_info->size);
    return status;
}

static tac_status compare_states(tac__player *player, uint64_t recorded) {
    uint64_t hash;
    if (player->has_other_hashes)
        return TAC_OK;
    if (!tac__hash_states(player->sim, player->tape.version > 1, &hash))
        return tac__player_no_memory(player);
    player->report.has_diverged = hash != recorded;
    if (hash == recorded)
        return TAC_OK;
    tac__error_set(&player->error, TAC_ERR_STATE,
                   "the models do not end in the state that it has on record");
    return tac__player_blame_maths(player);
}

static tac_status play_end(tac__player *player) {
    tac__cbor_item state;
    if (!tac__cbor_next(&player->items, &state) || !tac__cbor_finish(&player->items))
        return tac__player_blame_record(player);
    if (fgetc(player->tape.file) != EOF)
        return tac__player_refuse_record(player, "more follows the end");
    if (state.kind == TAC__CBOR_UNSIGNED)
        return compare_states(player, state.number);
    return state.kind == TAC__CBOR_NULL
               ? TAC_OK
               : tac__player_refuse_record(player, "the final state is neither a hash nor null");
}

static tac_status play_record(tac__player *player) {
    switch (player->kind) {
    case TAC__RUN_RECORD:
        return play_run(player);
    case TAC__AHEAD_RECORD:
        return get_time(player, &player->cleared);
    case TAC__FAULT_ADDED:
        return play_fault(player);
    case TAC__STATISTICS_RESET:
        return tac__cbor_finish(&player->items) ? tac_reset_statistics(player->sim)
                                                : tac__player_blame_record(player);
    case TAC__CANCELLED:
        return play_cancel(player);
    case TAC__END_RECORD:
        return play_end(player);
    case TAC__MACHINE_RECORD:
    case TAC__BENCH_RECORD:
    case TAC__MODEL_RECORD:
        return tac__player_refuse_record(player, "it is out of place");
    default:
        return play_event(player);
    }
}

/* TAC_IDLE if the file stops short of its last record. */
static tac_status play_records(tac__player *player) {
    tac_status status = TAC_OK;
    while (!status && player->kind != TAC__END_RECORD) {
        status = tac__player_next(player);
        if (!status)
            status = play_record(player);
    }
    return status;
}

/* Whatever ended the recorded process came no later than the time that it was cleared to reach. */
static tac_status play_past_cut(tac__player *player) {
    player->report.is_cut = true;
    tac_time last = TAC__MAX(player->cleared, tac_now(player->sim));
    return run_instants(player->sim, TAC__MIN(last, player->deadline));
}

static tac_status play(tac__player *player) {
    tac_status status =
        tac__sim_begin_step(player->sim, (tac__goal){TAC__TO_DEADLINE, .limit = player->deadline});
    if (!status)
        status = play_records(player);
    if (status == TAC_IDLE)
        status = play_past_cut(player);
    if (status || player->deadline == TAC_TIME_MAX)
        return status;
    status = run_through(player, player->deadline);
    return status ? status : TAC_DEADLINE;
}

/* Opening and closing. */

static tac_status open_and_check(tac__player *player) {
    if (tac__ranks_attached(&player->sim->bench))
        return tac__error_set(&player->error, TAC_ERR_STATE, "that cannot be done on MPI ranks");
    if (!player->tape.file)
        player->tape.file = tac__fopen(player->path, false);
    if (!player->tape.file)
        return tac__error_set(&player->error, TAC_ERR_IO, "%s", tac__system_error(errno));
    tac__live *live = tac__live_of(player->sim);
    if (live)
        live->is_replay = true;
    tac_status status = tac__tape_check_signature(&player->tape, &player->error);
    if (!status)
        status = tac_start(player->sim);
    return status < 0 ? status : tac__player_check_bench(player);
}

static tac_status report_fault(const tac__player *player, tac_status status) {
    tac_error error = player->error;
    if (!error.status)
        return status;
    tac__blame_resolution(&error, player->digits);
    tac__report(tac__model_of(player->sim), status, "cannot replay %s: %s", player->path,
                error.message);
    return status;
}

/* A bench must start before it can be compared, which would replace its files. */
tac_status tac__player_open(tac__player *player) {
    tac__bench *bench = &player->sim->bench;
    player->digits = tac__resolution.digits;
    tac__output_files_hold(bench);
    tac_status status = open_and_check(player);
    if (player->error.status)
        tac__output_files_await_run(bench);
    tac__output_files_release(bench);
    return report_fault(player, status);
}

tac_status tac__player_run(tac__player *player, tac_time deadline) {
    player->deadline = deadline;
    return report_fault(player, play(player));
}

void tac__player_close(tac__player *player) {
    if (player->tape.file)
        fclose(player->tape.file);
    tac__buffer_free(&player->tape.record);
}

tac_status(tac_replay)(tac_sim *sim, const char *path, tac_time deadline,
                       tac_replay_report *report) {
    tac__player player = {.sim = sim, .path = path};
    tac_status status = tac__player_open(&player);
    if (!status)
        status = tac__player_run(&player, deadline);
    if (report)
        *report = player.report;
    tac__player_close(&player);
    return status;
}
