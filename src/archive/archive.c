#include "archive/archive.h"

#include <stdarg.h>
#include <stdio.h>

/* For features. */

/* In order of name, so that a checkpoint does not show which feature was turned on first. */
void tac__add_checkpoint_hook(tac__bench *bench, tac__checkpoint_hook *hook) {
    tac__checkpoint_hook **place = &bench->checkpoint_hooks;
    while (*place && strcmp((*place)->name, hook->name) < 0)
        place = &(*place)->next;
    hook->next = *place;
    *place = hook;
}

void tac__checkpoint_hook_call(tac__checkpoint_hook *hook, tac_archive *archive,
                               tac__model *model) {
    if (model && hook->keep_model)
        hook->keep_model(hook, archive, model);
    else if (!model && hook->keep_whole)
        hook->keep_whole(hook, archive);
}

bool tac__keep(tac_archive *archive, const char *name, const tac_type *type, void *value) {
    return archive->keep(archive, &(tac__item){name, type, value, .is_lasting = true});
}

bool tac__keep_local(tac_archive *archive, const char *name, const tac_type *type, void *value) {
    return archive->keep(archive, &(tac__item){name, type, value, .is_lasting = false});
}

/* For models. */

void tac__declare_fixed(tac__class *class_, const tac__extent *members, size_t count) {
    class_->fixed = members;
    class_->fixed_count = count;
}

void tac__declare_former_names(tac__class *class_, const tac__former_name *names) {
    class_->former_names = names;
}

bool tac__archive_item(tac_archive *archive, bool loads, const char *name, const tac_type *type,
                       const void *place, size_t *count) {
    if (loads == archive->is_restoring)
        return archive->keep(archive, &(tac__item){name, type, (void *)place, count, false});
    archive->refuse(archive, TAC_ERR_STATE,
                    loads ? "a TAC_SAVE hook cannot load" : "a TAC_LOAD hook cannot save");
    return false;
}

void tac__archive_list(tac_archive *archive, const char *name, const tac_type *type,
                       const void *items, size_t count) {
    tac__archive_item(archive, false, name, type, &items, &count);
}

bool tac_archive_has(tac_archive *archive, const char *name) {
    return archive->is_restoring && archive->keep(archive, &(tac__item){.name = name});
}

void tac_refuse(tac_archive *archive, const char *format, ...) {
    char cause[TAC_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    archive->refuse(archive, TAC_ERR_MODEL, cause);
}
