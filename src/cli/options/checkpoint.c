/* --save and --restore. */
#include "checkpoint/checkpoint.h"
#include "checkpoint/format.h"
#include "cli/feature.h"
#include "cli/resume.h"

typedef struct {
    const char *save, *restore;
    bool allows_changes, has_no_faults;

    int read_error;
    tac__resume resume;
} checkpointing;

#ifdef TACTUS_WITH_CHECKPOINT

static tac_status blame_file(const checkpointing *self, tac__run *run) {
    if (run->error.status)
        tac__error_within(&run->error, "cannot restore %s", self->restore);
    return run->error.status;
}

/* The parameters are needed before there is a bench. A bad file is left for the restore to name. */
static tac_status read_parameters(tac__run *run, void *own) {
    checkpointing *self = own;
    tac__resume *resume = &self->resume;
    tac_error ignored;
    bool has_head = false;
    if (self->restore) {
        self->read_error = (run->command->mpi ? tac__checkpoint_read_head : tac__checkpoint_read)(
            self->restore, &resume->contents);
        has_head = !self->read_error &&
                   (run->command->mpi ? tac__head_peek : tac__head_read)(
                       &resume->head, resume->contents.data, resume->contents.size, &ignored);
    }
    resume->path = self->restore;
    resume->allows_changes = self->allows_changes;
    if (has_head)
        tac__resume_seed(resume, run);
    if (has_head && tac__resume_parameters(resume, run))
        return blame_file(self, run);
    resume->given = tac__run_copy(run);
    return resume->given ? TAC_OK : tac__error_no_memory(&run->error);
}

static bool tells(const tac__run *run) {
    return run->index == 0;
}

static void print_notes(const checkpointing *self, const tac__run *run) {
    const tac__buffer *notes = &self->resume.notes;
    if (!tells(run) || run->command->is_silent)
        return;
    for (size_t at = 0; at < notes->size; at += strlen(notes->data + at) + 1)
        tac__complain(run->command, notes->data + at);
}

static tac_status restore(checkpointing *self, tac__run *run, bool has_other_faults) {
    tac__resume *resume = &self->resume;
    if (resume->is_of_program && tac__resume_faults(resume, run, has_other_faults))
        return blame_file(self, run);
    tac_restore_options options = {.allows_changes = self->allows_changes,
                                   .changes = tells(run) ? stderr : NULL,
                                   .omits_faults = has_other_faults || resume->is_of_program};
    tac_status status = run->command->mpi || self->read_error
                            ? tac_restore_with(run->sim, self->restore, &options)
                            : tac__restore_contents(run->sim, self->restore, resume->contents.data,
                                                    resume->contents.size, &options);
    tac__buffer_free(&resume->contents);
    if (status < 0)
        return status;
    if (tac__resume_check_effect(resume, run))
        return blame_file(self, run);
    print_notes(self, run);
    return TAC_OK;
}

/* A run that could not be saved is refused before it has cost anything. */
static tac_status prepare(tac__run *run, void *own) {
    checkpointing *self = own;
    const tac__texts *faults = tac__run_own(run, &tac__fault_feature);
    tac__resume_keep(&self->resume, run);
    tac_status status = self->save ? tac_check_savable(run->sim, self->save) : TAC_OK;
    return !status && self->restore ? restore(self, run, faults->count || self->has_no_faults)
                                    : status;
}

/* An interrupted run is saved too, so that it can be resumed. */
static tac_status finish(tac__run *run, void *own) {
    const checkpointing *self = own;
    return self->save && run->status >= 0 ? tac_save(run->sim, self->save) : TAC_OK;
}

static void free_checkpointing(tac__run *run, void *own) {
    (void)run;
    checkpointing *self = own;
    tac__resume_free(&self->resume);
}

#endif

static const tac__option options[] = {
    {"save", "FILE", "Save a checkpoint when the run ends or is interrupted",
     offsetof(checkpointing, save), .file = TAC__WRITES_FILE, .replaces = "restore",
     .excludes = "runs sweep serve check"},
    {"restore", "FILE", "Go on from a checkpoint, with its parameters and faults",
     offsetof(checkpointing, restore), .file = TAC__READS_FILE, .excludes = "serve"},
    {"allow-changes", .help = "Restore into a bench that has changed, and list how",
     offsetof(checkpointing, allows_changes), .needs = "restore"},
    {"no-faults", .help = "Go on without the checkpoint's faults",
     offsetof(checkpointing, has_no_faults), .needs = "restore", .excludes = "fault"},
    {0},
};

const tac__feature tac__checkpoint_feature = {
    "Checkpoints",
    options,
    sizeof(checkpointing),
#ifdef TACTUS_WITH_CHECKPOINT
    .equip = read_parameters,
    .prepare = prepare,
    .finish = finish,
    .close = free_checkpointing,
#else
    .lacks = "tactus_checkpoint",
#endif
};
