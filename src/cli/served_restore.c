#include "cli/served_restore.h"

#include "base/error.h"
#include "checkpoint/periods.h"
#include "cli/parameter_effect.h"
#include "cli/resume.h"
#include "executor/control.h"
#include "model/wire.h"
#include "type/equal.h"
#include "type/type.h"

static bool differ_in(const tac_field *field, const void *a, const void *b) {
    return !tac__value_equal(field->type, tac__field_of(field, a), tac__field_of(field, b));
}

/* A bit for each parameter. */
static uint64_t differences(const tac__run *a, const tac__run *b) {
    const tac_type *parameters = a->command->spec.parameters.type;
    uint64_t bits = 0;
    for (size_t i = 0; parameters && i < parameters->count; i++)
        bits |= (uint64_t)differ_in(&parameters->fields[i], a->self, b->self) << i;
    return bits;
}

static bool have_same_assignments(const tac__run *a, const tac__run *b) {
    size_t size = a->assignments.size;
    return size == b->assignments.size &&
           (!size || memcmp(a->assignments.data, b->assignments.data, size) == 0);
}

/* What no checkpoint holds. */

static bool have_same_fixed_members(tac__model *a, tac__model *b) {
    const tac_type *members = a->class_->members;
    for (size_t i = 0; members && i < members->count; i++) {
        const tac_field *member = &members->fields[i];
        if (!tac__is_state(a->class_, member) && tac__type_is_described(member->type) &&
            differ_in(member, tac__self_of(a), tac__self_of(b)))
            return false;
    }
    return true;
}

static tac_time latency_of(tac__wire wire) {
    return wire.is_link ? tac__link_in(wire)->latency : 0;
}

/* The server has added sinks of its own. */
static bool next_to_model(tac__wire_cursor *at) {
    while (tac__next_wire(at))
        if (!(tac__receiver_of(at->wire)->info->kind & TAC__SINKS))
            return true;
    return false;
}

static bool have_same_wires(tac__model *a, tac__model *b) {
    tac__wire_cursor in_b = tac__wires_from(b, TAC__SOURCES);
    for (tac__wire_cursor in_a = tac__wires_from(a, TAC__SOURCES); next_to_model(&in_a);)
        if (!next_to_model(&in_b) || latency_of(in_a.wire) != latency_of(in_b.wire) ||
            tac__receiver_of(in_a.wire)->model->index != tac__receiver_of(in_b.wire)->model->index)
            return false;
    return !next_to_model(&in_b);
}

/* The restore itself names a model that only one of them has. */
static const tac__model *find_other_model(tac_sim *sim, const tac_sim *meant) {
    for (size_t i = 0; i < sim->bench.models.count; i++) {
        tac__model *model = sim->bench.models.items[i];
        tac__model *other = tac__counterpart(meant, model);
        if (other && !(have_same_fixed_members(model, other) && have_same_wires(model, other)))
            return model;
    }
    return NULL;
}

static void compare_benches(tac_sim *sim, tac__run *meant) {
    tac__run *trial = tac__trial_new(meant, &meant->error);
    const tac__model *model = trial ? find_other_model(sim, trial->sim) : NULL;
    if (model)
        tac__error_set(&meant->error, TAC_ERR_STATE,
                       "%s was built otherwise in the saved run: give Build that configuration",
                       model->path);
    tac__trial_free(trial);
}

tac_status tac__vet_served_restore(tac_sim *sim, const tac__run *asked, const tac__run *plan,
                                   const void *checkpoint, size_t size, tac_error *error) {
    tac__resume resume = {.contents = {.data = (char *)checkpoint, .size = size}};
    if (!tac__head_read(&resume.head, checkpoint, size, &(tac_error){0}))
        return TAC_OK;
    tac__run *meant = tac__run_copy(asked);
    if (!meant)
        return tac__error_no_memory(error);
    meant->given_parameters = differences(asked, plan);
    if (!tac__resume_parameters(&resume, meant) &&
        (differences(asked, meant) || !have_same_assignments(asked, meant)))
        compare_benches(sim, meant);
    *error = meant->error;
    resume.contents = (tac__buffer){0}; /* which was only lent */
    tac__resume_free(&resume);
    tac__run_free(meant);
    return error->status;
}
