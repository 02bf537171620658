/* --record and --replay. */
#include "cli/feature.h"
#include "cli/files.h"
#include "codec/decode.h"
#include "inspect/assignments.h"
#include "os/libc.h"
#include "realtime/live.h"
#include "recording/player.h"

#include <stdio.h>

typedef struct {
    const char *path;
} recording;

typedef struct {
    const char *path;
    tac__player player;
    tac__buffer members;
    tac_status opened;
} replaying;

#ifdef TACTUS_WITH_CHECKPOINT
/* `members` gets their text, which is NULL if there is no memory. */
static tac__bench_parameters parameters_of(const tac__run *run, tac__buffer *members) {
    tac__assignments_describe(&run->assignments, members);
    return (tac__bench_parameters){run->command->spec.parameters.type, run->self,
                                   tac__buffer_text(members)};
}

static bool recording_starts_before(const char *path, tac_time time) {
    tac__player player = {.tape.file = tac__fopen(path, false)};
    bool is_read = player.tape.file && !tac__tape_check_signature(&player.tape, &player.error);
    do
        is_read = is_read && !tac__player_next(&player);
    while (is_read && player.kind != TAC__BENCH_RECORD);
    tac_time start;
    bool does = is_read && tac__cbor_get_signed(&player.items, &start) && start < time;
    tac__player_close(&player);
    return does;
}

static tac_status start_recording(tac__run *run, void *own) {
    const recording *self = own;
    tac__buffer members = {0};
    tac__bench_parameters parameters = parameters_of(run, &members);
    tac_status status = members.status
                            ? members.status
                            : tac__spare_earlier_leg(run, "record", recording_starts_before);
    if (!status)
        status = tac__record_program(run->sim, self->path, parameters);
    tac__buffer_free(&members);
    return status;
}

static tac_status finish_recording(tac__run *run, void *own) {
    (void)own;
    return tac_record_finish(run->sim);
}

/* The program's own end does not apply: the recorded run may have been given another. */
static tac_status forget_own_end(tac__run *plan, void *own) {
    (void)own;
    if (!tac__run_has(plan, "until"))
        plan->until = TAC__NO_END;
    return TAC_OK;
}

/* The bench may open a bridge itself, and there may be a real device at its far end. */
static tac_status seclude(tac__run *run, void *own) {
    (void)own;
    tac__live *live;
    tac_status status = tac__live_require(run->sim, "replay", &live);
    if (!status)
        live->is_secluded = true;
    return status;
}

/* A failure of an init handler is the run's, and so is left for replay() to return. */
static tac_status check_recording(tac__run *run, void *own) {
    replaying *self = own;
    self->player =
        (tac__player){run->sim, self->path, .parameters = parameters_of(run, &self->members)};
    if (self->members.status)
        return self->members.status;
    self->opened = tac__player_open(&self->player);
    return self->player.error.status;
}

static tac_status replay(tac__run *run, void *own) {
    replaying *self = own;
    if (self->opened)
        return self->opened;
    tac_status status =
        tac__player_run(&self->player, run->until == TAC__NO_END ? TAC_TIME_MAX : run->until);
    if (self->player.report.is_cut && status == TAC_OK && !run->is_quiet)
        fprintf(stderr, "%s: %s was cut short at %s; --until goes on from there, with no input\n",
                run->command->name, self->path, tac_time_text(tac_now(run->sim)).text);
    if (self->player.report.unchecked && !run->is_quiet)
        fprintf(stderr,
                "%s: %s is of version 1, which described %s otherwise, so the replay could not be "
                "checked against it\n",
                run->command->name, self->path, self->player.report.unchecked);
    return status;
}

static void close_recording(tac__run *run, void *own) {
    (void)run;
    replaying *self = own;
    tac__player_close(&self->player);
    tac__buffer_free(&self->members);
}
#endif

static const tac__option record_options[] = {
    {"record", "FILE", "Record all outside input", offsetof(recording, path),
     .file = TAC__WRITES_FILE, .excludes = "runs sweep check serve"},
    {0},
};

static const tac__option replay_options[] = {
    {"replay", "FILE", "Run a recording again, at full speed", offsetof(replaying, path),
     .file = TAC__READS_FILE, .excludes = "runs sweep serve warm-up"},
    {0},
};

const tac__feature tac__record_feature = {
    "Real time",
    record_options,
    sizeof(recording),
#ifdef TACTUS_WITH_CHECKPOINT
    .prepare = start_recording,
    .finish = finish_recording,
#else
    .lacks = "tactus_checkpoint",
#endif
};

const tac__feature tac__replay_feature = {
    "Real time",
    replay_options,
    sizeof(replaying),
#ifdef TACTUS_WITH_CHECKPOINT
    .validate = forget_own_end,
    .equip = seclude,
    .prepare = check_recording,
    .advance = replay,
    .close = close_recording,
#else
    .lacks = "tactus_checkpoint",
#endif
};
