/* Restoring the body of a checkpoint: its head, and then each model's part. A part stands alone, so
 * an MPI rank can restore just its own models. All can be undone until the restorer is closed. */
#ifndef TACTUS_CHECKPOINT_RESTORE_H
#define TACTUS_CHECKPOINT_RESTORE_H

#include "archive/archive.h"
#include "checkpoint/changes.h"
#include "checkpoint/format.h"
#include "checkpoint/save.h"
#include "checkpoint/undo.h"
#include "executor/control.h"

typedef struct tac__ordered_entry {
    tac__entry entry;
    uint64_t order;
} tac__ordered_entry;

/* All zeros but for its first members. The status of `error` tells a failure. */
typedef struct tac__restorer {
    tac_sim *sim;
    tac_error *error;
    tac__changes changes;
    bool is_unstarted; /* the simulation was being built */

    tac__head head;
    tac__span *parts;  /* by the index that a model has here; a new model's is empty */
    uint32_t *indexes; /* that index, or TAC__UNLISTED, by the one that it had when it was saved */
    size_t saved_count;
    bool is_reordered, has_new_models;
    bool is_converted; /* from another resolution */
    tac__saver built;  /* has what is pending for the new models */

    tac__undo undo;
    tac__outbox *draft; /* its queue is to take the place of the simulation's */
    TAC__VECTOR(tac__ordered_entry) entries; /* not yet in its queue */
    tac__routes routes;

    tac_archive archive;
    bool is_in_hook;
    tac__directory bench_features; /* what each feature saved for the whole bench */
    tac__directory model_features; /* and for the current model */
    tac__directory values;         /* of the current hook or set of ports */
    tac__directory members;        /* of the current TAC_STATE, if that has changed */
} tac__restorer;

/* Finds each model's part, after `head`. The data stays until the restorer is closed. */
bool tac__restorer_open(tac__restorer *restorer);

bool tac__restore_model(tac__restorer *restorer, tac__model *model);

/* Reads what tac__save_state() wrote. The restorer need not be open. */
bool tac__restore_state(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model);

/* The last step that can fail, but for freezing the bench. In restore_pending.c. */
bool tac__restore_queue(tac__restorer *restorer);

/* Makes it all take effect on a frozen bench, or else takes it all back. */
void tac__restorer_close(tac__restorer *restorer, bool is_accepted);

/* In restore_pending.c. */

/* Reads a model's last serial, its events and its messages. */
bool tac__restore_pending(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model);

/* Keeps what building scheduled for a model that the checkpoint lacks, as far as that is still to
 * come, and has its init handler run. */
bool tac__start_new_model(tac__restorer *restorer, tac__model *model);

/* Frees what the entries and the draft or the replaced queues own, and leaves keyrings alone. */
void tac__discard_pending(tac__restorer *restorer);

/* In restore_values.c. */

/* The model with a path that was read from a file, or NULL. */
tac__model *tac__model_named(const tac__bench *bench, tac__span path);

/* Such a path, made safe for a message. */
tac__name tac__path_text(tac__span path);

/* A value to read. `built` has what it starts as where the checkpoint lacks a field, or is NULL. */
typedef struct tac__target {
    const char *name;
    const tac_type *type;
    void *place;
    const void *built;
} tac__target;

/* Reads a value, and points its keys at the models as they are numbered here. */
bool tac__read_value(tac__restorer *restorer, tac__cbor_reader *reader, tac__target target);

/* The same, in a way that can be undone. */
bool tac__replace_value(tac__restorer *restorer, tac__cbor_reader *reader, const char *name,
                        const tac_type *type, void *place);

/* Reads a model's TAC_STATE and its map of named values, and runs its load hook. */
bool tac__restore_members(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model);

/* Reads a map of features, and calls their checkpoint hooks for the model, or for the whole if
 * NULL. */
bool tac__run_checkpoint_hooks(tac__restorer *restorer, tac__cbor_reader *reader,
                               tac__model *model);

#endif
