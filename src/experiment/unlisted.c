#include "experiment/unlisted.h"

#include "model/fleet.h"
#include "model/report.h"

#include <tactus/statistic.h>

static bool is_mark(const char *address) {
    uintptr_t word;
    memcpy(&word, address, sizeof word);
    return word == tac__mark_at(address);
}

static bool is_listed(const tac_type *state, size_t offset) {
    for (size_t i = 0; state && i < state->count; i++) {
        const tac_field *field = &state->fields[i];
        if (offset >= field->offset && offset < field->offset + field->type->size)
            return true;
    }
    return false;
}

static tac_status check_model(tac__model *model) {
    const tac__model_spec *spec = &model->class_->spec;
    if (spec->save)
        return TAC_OK; /* as for a checkpoint, it answers for its unlisted members itself */
    const char *self = tac__self_of(model);
    for (size_t at = 0; at + sizeof(uintptr_t) <= spec->size; at += alignof(uintptr_t))
        if (is_mark(self + at) && !is_listed(model->class_->state, at))
            return tac__report(model, TAC_ERR_TYPE,
                               "the statistic around byte %zu of %s is not listed in "
                               "TAC_MODEL(%s, TAC_STATE(...)), so the results lack it",
                               at, spec->name, spec->name);
    return TAC_OK;
}

tac_status tac__require_listed_statistics(const tac__bench *bench) {
    tac_status status = TAC_OK;
    for (size_t i = 0; !status && i < bench->models.count; i++)
        if (tac__is_here(bench, i))
            status = check_model(bench->models.items[i]);
    return status;
}
