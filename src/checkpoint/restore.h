/* Restoring the body of a checkpoint: its head, and then each model's part. A part stands alone, so
 * an MPI rank can restore just its own models. All can be undone until the restorer is closed. */
#ifndef TACTUS_CHECKPOINT_RESTORE_H
#define TACTUS_CHECKPOINT_RESTORE_H

#include "checkpoint/directory.h"
#include "checkpoint/routes.h"
#include "checkpoint/undo.h"
#include "executor/control.h"

typedef struct tac__ordered_entry {
    tac__entry entry;
    uint64_t order;
} tac__ordered_entry;

/* All zeros but for `sim` and `error`, whose status tells a failure. */
typedef struct tac__restorer {
    tac_sim *sim;
    tac_error *error;

    tac_time time;
    bool has_epoch;
    tac_date epoch;
    tac__span *parts;  /* by the index that a model has here */
    uint32_t *indexes; /* that index, by the one that it had when it was saved */
    bool is_reordered;

    tac__undo undo;
    tac__outbox *draft; /* its queue is to take the place of the simulation's */
    TAC__VECTOR(tac__ordered_entry) entries; /* not yet in its queue */
    tac__routes routes;

    tac_archive archive;
    bool is_in_hook;
    tac__directory bench_features; /* what each feature saved for the whole bench */
    tac__directory model_features; /* and for the current model */
    tac__directory values;         /* of the current hook, hook or set of ports */
} tac__restorer;

/* Reads the head, and finds each model's part. The data stays until the restorer is closed. */
bool tac__restorer_open(tac__restorer *restorer, tac__cbor_reader *body);

/* In restore_model.c. */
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

/* Frees what the entries and the draft or the replaced queues own, and leaves keyrings alone. */
void tac__discard_pending(tac__restorer *restorer);

/* In restore_values.c. */

/* The head of an array that must have this many items. */
bool tac__cbor_get_record(tac__cbor_reader *reader, size_t items);

/* Steps over a null, if that is next. */
bool tac__cbor_take_null(tac__cbor_reader *reader);

/* The model with a path that was read from a file, or NULL. */
tac__model *tac__model_named(const tac__bench *bench, tac__span path);

/* Such a path, made safe for a message. */
tac__name tac__path_text(tac__span path);

/* Reads a value, and points its keys at the models as they are numbered here. */
bool tac__read_value(const tac__restorer *restorer, tac__cbor_reader *reader, const tac_type *type,
                     void *value);

/* The same, in a way that can be undone. */
bool tac__replace_value(tac__restorer *restorer, tac__cbor_reader *reader, const tac_type *type,
                        void *place);

/* Reads a map of named values, and has the model's load hook take every one. */
bool tac__run_load_hook(tac__restorer *restorer, tac__cbor_reader *reader, tac__model *model,
                        const void *built);

/* Reads a map of features, and calls their checkpoint hooks for the model, or for the whole if
 * NULL. */
bool tac__run_checkpoint_hooks(tac__restorer *restorer, tac__cbor_reader *reader,
                               tac__model *model);

#endif
