/* --save and --restore. */
#include "cli/feature.h"

#include <tactus/checkpoint.h>

typedef struct {
    const char *save, *restore;
} paths;

#ifdef TACTUS_WITH_CHECKPOINT

/* A run that could not be saved is refused before it has cost anything. */
static tac_status prepare(tac__run *run, void *own) {
    const paths *given = own;
    tac_status status = given->save ? tac_check_savable(run->sim, given->save) : TAC_OK;
    return !status && given->restore ? tac_restore(run->sim, given->restore) : status;
}

/* An interrupted run is saved too, so that it can be resumed. */
static tac_status finish(tac__run *run, void *own) {
    const paths *given = own;
    return given->save && run->status >= 0 ? tac_save(run->sim, given->save) : TAC_OK;
}

#endif

static const tac__option options[] = {
    {"save", "FILE", "Save a checkpoint when the run ends or is interrupted", offsetof(paths, save),
     .file = TAC__WRITES_FILE, .replaces = "restore", .excludes = "runs sweep serve check"},
    {"restore", "FILE", "Go on from a checkpoint", offsetof(paths, restore),
     .file = TAC__READS_FILE, .excludes = "serve"},
    {0},
};

const tac__feature tac__checkpoint_feature = {
    "Checkpoints",      options,          sizeof(paths),
#ifdef TACTUS_WITH_CHECKPOINT
    .prepare = prepare, .finish = finish,
#else
    .lacks = "tactus_checkpoint",
#endif
};
