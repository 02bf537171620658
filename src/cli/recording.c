/* --record and --replay. */
#include "cli/feature.h"
#include "recording/records.h"

#include <stdio.h>

typedef struct {
    const char *path;
} recording;

#ifdef TACTUS_WITH_CHECKPOINT
static tac__recipe recipe_of(const tac__run *run) {
    return (tac__recipe){run->command->spec.parameters.type, run->self};
}

static tac_status start_recording(tac__run *run, void *own) {
    return tac__record_program(run->sim, ((const recording *)own)->path, recipe_of(run));
}

static tac_status finish_recording(tac__run *run, void *own) {
    (void)own;
    return tac_record_finish(run->sim);
}

/* The program's own end does not apply: the recorded run may have been given another. */
static tac_status replay(tac__run *run, void *own) {
    const char *path = ((const recording *)own)->path;
    tac_replay_report report;
    tac_time deadline = tac__run_has(run, "until") ? run->until : TAC_TIME_MAX;
    tac_time start = tac_now(run->sim);
    tac_status status = tac__replay_program(run->sim, path, recipe_of(run), deadline, &report);
    if (status == TAC_ERR_FORMAT || (status == TAC_ERR_STATE && !report.has_diverged))
        run->has_started = tac_now(run->sim) != start; /* if not, the file was the wrong one */
    if (report.is_cut && status == TAC_OK && !run->is_quiet)
        fprintf(stderr, "%s: %s was cut short at %s; --until goes on from there, with no input\n",
                run->command->name, path, tac_time_text(tac_now(run->sim)).text);
    return status;
}
#endif

static const tac__option record_options[] = {
    {"record", "FILE", "Record all outside input", offsetof(recording, path),
     .file = TAC__WRITES_FILE, .excludes = "runs sweep check serve"},
    {0},
};

static const tac__option replay_options[] = {
    {"replay", "FILE", "Run a recording again, at full speed", offsetof(recording, path),
     .file = TAC__READS_FILE, .excludes = "runs sweep serve warm-up"},
    {0},
};

const tac__feature tac__record_feature = {
    "Real time",
    record_options,
    sizeof(recording),
#ifdef TACTUS_WITH_CHECKPOINT
    .open = start_recording,
    .finish = finish_recording,
#else
    .lacks = "tactus_checkpoint",
#endif
};

const tac__feature tac__replay_feature = {
    "Real time",
    replay_options,
    sizeof(recording),
#ifdef TACTUS_WITH_CHECKPOINT
    .advance = replay,
#else
    .lacks = "tactus_checkpoint",
#endif
};
