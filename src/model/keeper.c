#include "model/keeper.h"

#include <stdarg.h>
#include <stdio.h>

/* In order of name, so that a checkpoint does not show which feature was turned on first. */
void tac__bench_keep(tac__bench *bench, tac__keeper *keeper) {
    tac__keeper **place = &bench->keepers;
    while (*place && strcmp((*place)->name, keeper->name) < 0)
        place = &(*place)->next;
    keeper->next = *place;
    *place = keeper;
}

void tac__keeper_call(tac__keeper *keeper, tac_archive *archive, tac__model *model) {
    if (model && keeper->keep_model)
        keeper->keep_model(keeper, archive, model);
    else if (!model && keeper->keep_whole)
        keeper->keep_whole(keeper, archive);
}

bool tac__keep(tac_archive *archive, const char *name, const tac_type *type, void *value) {
    return archive->keep(archive, &(tac__item){name, type, value, .is_lasting = true});
}

bool tac__keep_list(tac_archive *archive, const char *name, const tac_type *type, void *items,
                    size_t *count) {
    return archive->keep(archive, &(tac__item){name, type, items, count, .is_lasting = true});
}

bool tac__keep_local(tac_archive *archive, const char *name, const tac_type *type, void *value) {
    return archive->keep(archive, &(tac__item){name, type, value, .is_lasting = false});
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

void tac_refuse(tac_archive *archive, const char *format, ...) {
    char cause[TAC_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    archive->refuse(archive, TAC_ERR_MODEL, cause);
}
