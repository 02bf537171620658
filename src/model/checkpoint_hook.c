#include "model/checkpoint_hook.h"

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
