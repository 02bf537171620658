/* What save and load hooks call. */
#include <tactus/archive.h>

#include "model/hooks.h"

#include <stdarg.h>
#include <stdio.h>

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
