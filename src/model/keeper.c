#include "model/keeper.h"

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

bool tac__keep_local(tac_archive *archive, const char *name, const tac_type *type, void *value) {
    return archive->keep(archive, &(tac__item){name, type, value, .is_lasting = false});
}
