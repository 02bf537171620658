/* How a feature has its state saved and restored, whether or not a program links checkpoints.
 *
 * It adds a checkpoint hook, and names that state with tac__keep(), in one function that serves
 * both ways. A restore writes in place; if the checkpoint is then refused, all of that is undone.
 * A run may be restored with other features than it was saved with, so what nobody asks for is left
 * out, and what the checkpoint lacks stays as it is.
 */
#ifndef TACTUS_ARCHIVE_ARCHIVE_H
#define TACTUS_ARCHIVE_ARCHIVE_H

#include "model/bench.h"

#include <tactus/archive.h>

typedef struct tac__checkpoint_hook {
    const char *name; /* in the file, so it never changes; no other hook of the bench has it */

    /* Either may be NULL. They run on the host's thread: the first, and then the second for each
     * model. Neither is called to restore a checkpoint that was saved without this hook. */
    void (*keep_whole)(struct tac__checkpoint_hook *hook, tac_archive *archive);
    void (*keep_model)(struct tac__checkpoint_hook *hook, tac_archive *archive, tac__model *model);

    /* May be NULL. Follows a restore that was accepted, with the time and every model set. */
    void (*restored)(struct tac__checkpoint_hook *hook, bool was_saved);

    /* What `keep_model` keeps is the model's own doing, so a replay compares it. */
    bool is_of_models;

    /* If not NULL, why a checkpoint that was saved without this hook is refused. */
    const char *if_missing;

    /* May be NULL. Why no checkpoint at all can be restored just now, or NULL if one can. */
    const char *(*objection)(const struct tac__checkpoint_hook *hook);
    struct tac__checkpoint_hook *next;
} tac__checkpoint_hook;

/* Adds a checkpoint hook, which must last as long as the bench. */
void tac__add_checkpoint_hook(tac__bench *bench, tac__checkpoint_hook *hook);

/* A named value, or a list of them. */
typedef struct tac__item {
    const char *name;
    const tac_type *type;
    void *place;     /* the value; for a list, the pointer to its first element */
    size_t *count;   /* NULL unless it is a list */
    bool is_lasting; /* the place outlives the restore, so a refusal must put its value back */
} tac__item;

/* What a checkpoint gives to these hooks, and to TAC_SAVE and TAC_LOAD. */
struct tac_archive {
    bool (*keep)(tac_archive *archive, const tac__item *item);
    void (*refuse)(tac_archive *archive, tac_status status, const char *cause);
    /* While restoring: lists a difference from the saved run, or is false if none is allowed. */
    bool (*allow_change)(tac_archive *archive, const char *change);
    bool is_restoring;
    bool is_for_looking; /* what is saved is searched or compared, and never restored */
};

/* Saves or restores `*value`, which stays where it is until the restore is over. False, with the
 * value unchanged, if the checkpoint lacks it or is being refused. */
bool tac__keep(tac_archive *archive, const char *name, const tac_type *type, void *value);

/* As tac__keep(), for a local variable: a refusal does not put its old value back. */
bool tac__keep_local(tac_archive *archive, const char *name, const tac_type *type, void *value);

/* For the checkpoint: calls `keep_model`, or `keep_whole` if `model` is NULL. */
void tac__checkpoint_hook_call(tac__checkpoint_hook *hook, tac_archive *archive, tac__model *model);

/* The first element of the list at an item's place. */
static inline void *tac__list_at(const void *place) {
    void *items;
    memcpy((void *)&items, place, sizeof items);
    return items;
}

#endif
