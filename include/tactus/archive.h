/** @file
 * Save and load hooks, for a model with members that TAC_STATE() cannot describe, such as a
 * pointer to heap memory. They run on the host's thread, within a save or a restore.
 *
 * `Type` is anything that TAC_TYPE() takes. A value of another type does not compile.
 *
 * Hooks cannot step, schedule or send. A model that has them has no TAC_FIXED(), and its TAC_DROP()
 * must accept values and lists that were not loaded.
 *
 * A ::tac_bytes in TAC_STATE() needs no hooks, but the model must own it, since a restore releases
 * and replaces it. Store it with tac_bytes_retain(), a parameter too, and release it in TAC_DROP().
 */
#ifndef TACTUS_ARCHIVE_H
#define TACTUS_ARCHIVE_H

#include <tactus/model.h>

TAC__BEGIN_API

/** The named values that one model's hooks have in a checkpoint. Valid until the hook returns. */
typedef struct tac_archive tac_archive;

/** `TAC_SAVE(Model) { ... }` has `const Model *self` and `tac_archive *archive`. It saves all that
 * is not in TAC_PORTS(), TAC_STATE() or TAC_PARAMETERS(), each value under a name of its own.
 */
#define TAC_SAVE(Model) TAC__SAVE(Model)

/** `TAC_LOAD(Model) { ... }` has `Model *self`, `const Model *built` and `tac_archive *archive`.
 * It loads every value that TAC_SAVE() saved, in any order.
 *
 * `self` has its ports, its restored TAC_STATE() and its parameters that hold no bytes, and is
 * otherwise zero. `built` is a copy of the model as it was before, for pointers that it only
 * borrows. TAC_DROP() then runs once more, on whichever is not kept: the old contents, or the new
 * if the checkpoint is refused.
 */
#define TAC_LOAD(Model) TAC__LOAD(Model)

/** Saves the `Type` that `value` points to. */
#define tac_save_value(archive, name, Type, value) \
    ((void)tac__archive_item(archive, false, name, TAC_TYPE(Type), TAC__TO_READ(Type, value), NULL))

/** Saves `count` values of `Type`, from `items`. */
#define tac_save_list(archive, name, Type, items, count) \
    tac__archive_list(archive, name, TAC_TYPE(Type), TAC__TO_READ(Type, items), count)

/** Replaces the `Type` that `value` points to, which is valid or all zeros. False, with the value
 * unchanged, if the checkpoint has no such value or is being refused. Unless the value is allowed
 * to be new, the first leads to the second.
 */
#define tac_load_value(archive, name, Type, value) \
    tac__archive_item(archive, true, name, TAC_TYPE(Type), TAC__EXACTLY(Type *, value), NULL)

/** Sets `*items` to a list from malloc(), which the model then owns, and the `size_t` at `count`
 * to its length. An empty list is NULL. False, with both unchanged, as for tac_load_value().
 */
#define tac_load_list(archive, name, Type, items, count)                                 \
    tac__archive_item(archive, true, name, TAC_TYPE(Type), TAC__EXACTLY(Type **, items), \
                      TAC__EXACTLY(size_t *, count))

/** For TAC_LOAD(): whether the checkpoint has this value. That may be a member which has since
 * left TAC_STATE(), and which the hook can then load and convert.
 */
bool tac_archive_has(tac_archive *archive, const char *name);

/** A further part for TAC_MODEL(), with which older checkpoints are still restored. Each item is
 * `(name, "former name")`, or `(name, NULL)` for one that they lack and that starts as built.
 *
 * A name is that of the model's type, a port, a member or a hook's value; or of a field or an
 * enumerator within the model's values. It may be listed more than once.
 */
#define TAC_FORMERLY(...) (TAC__FORMERLY_, __VA_ARGS__)

#define TAC__FORMERLY_BEFORE(Model, ...) TAC__REQUIRE_SHORT(__VA_ARGS__)
#define TAC__FORMERLY_WITHIN(Model, ...)                          \
    static const tac__former_name tac__former_names[] = {         \
        TAC__EACH(TAC__FORMER_NAME, ~, __VA_ARGS__){NULL, NULL}}; \
    tac__declare_former_names(tac__declared, tac__former_names);
#define TAC__FORMER_NAME(unused, item) TAC__FORMER_NAME_ item
#define TAC__FORMER_NAME_(name, former) {#name, former},

/** Has the save or the restore refused with ::TAC_ERR_MODEL and this cause. For the hooks. */
void tac_refuse(tac_archive *archive, const char *format, ...) TAC__PRINTF(2, 3);

#define TAC__POINTER_IF(fits, pointer) \
    ((void)sizeof(char[(fits) ? 1 : -1 /* the pointer is not to that type */]), (pointer))
#define TAC__EXACTLY(Pointer, pointer) \
    TAC__POINTER_IF(TAC__SAME(__typeof__(&*(pointer)), Pointer), pointer)
#define TAC__TO_READ(Type, pointer)                                       \
    TAC__POINTER_IF(TAC__SAME(__typeof__(&*(pointer)), Type *) +          \
                        TAC__SAME(__typeof__(&*(pointer)), const Type *), \
                    pointer)

typedef struct tac__former_name {
    const char *name, *former;
} tac__former_name;

void tac__declare_former_names(struct tac__class *class_, const tac__former_name *names);
bool tac__archive_item(tac_archive *archive, bool loads, const char *name, const tac_type *type,
                       const void *place, size_t *count);
void tac__archive_list(tac_archive *archive, const char *name, const tac_type *type,
                       const void *items, size_t count);

TAC__END_API

#endif
