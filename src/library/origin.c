#include "library/origin.h"

#include "archive/archive.h"
#include "fault/faulty_link.h"
#include "inspect/assignments.h"
#include "library/registry.h"
#include "library/value.h"
#include "model/report.h"
#include "type/equal.h"
#include "type/type.h"

#include <stdio.h>

typedef struct {
    tac__checkpoint_hook hook;
    char name[sizeof "program 4294967295"];
    const tac_type *type; /* NULL if it has no parameters */
    void *parameters;     /* from before the build, which may change them */
    tac_bytes members;
    uint64_t bench_faults;
} origin;

/* Only the command line tries the bench on the side, to find whether a change takes effect. */
static void object(tac_archive *archive, const char *change) {
    char cause[TAC_MESSAGE_SIZE];
    snprintf(cause, sizeof cause,
             "%.800s, which might not take effect: add the bench as it was, or allow changes",
             change);
    if (!archive->allow_change(archive, change))
        archive->refuse(archive, TAC_ERR_STATE, cause);
}

static void compare_parameter(tac_archive *archive, const tac_field *field, const char *saved,
                              const char *given) {
    if (tac__value_equal(field->type, saved + field->offset, given + field->offset))
        return;
    tac__buffer text = {0};
    tac__buffer_add_text(&text, field->name);
    tac__buffer_add_text(&text, " was ");
    tac__setting_add_text(&text, field->type, saved + field->offset);
    tac__buffer_add_text(&text, ", and is now ");
    tac__setting_add_text(&text, field->type, given + field->offset);
    object(archive, tac__buffer_text(&text) ? text.data : field->name);
    tac__buffer_free(&text);
}

/* The rest of a program's struct is not described, and may be written by its sinks. */
static void *copy_parameters(const tac_type *type, const void *from) {
    char *copy = tac__value_new(type);
    for (const tac_field *field = type->fields; copy && field < type->fields + type->count; field++)
        tac__value_retain(field->type, memcpy(copy + field->offset, tac__field_of(field, from),
                                              field->type->size));
    return copy;
}

static void compare_parameters(const origin *self, tac_archive *archive) {
    void *saved = copy_parameters(self->type, self->parameters);
    if (!saved)
        archive->refuse(archive, TAC_ERR_MEMORY, "out of memory");
    else if (tac__keep_local(archive, "parameters", self->type, saved))
        for (size_t i = 0; i < self->type->count; i++)
            compare_parameter(archive, &self->type->fields[i], saved, self->parameters);
    tac__value_free(self->type, saved);
}

static void compare_members(const origin *self, tac_archive *archive) {
    tac_bytes saved = {0};
    tac__keep_local(archive, "members", TAC_TYPE(tac_bytes), &saved);
    if (!tac__value_equal(TAC_TYPE(tac_bytes), &saved, &self->members))
        object(archive, "members are set by path to other values than in the saved run");
    tac_bytes_release(&saved);
}

static void keep_whole(tac__checkpoint_hook *hook, tac_archive *archive) {
    origin *self = TAC__CONTAINER(hook, origin, hook);
    if (archive->is_restoring) {
        if (self->type)
            compare_parameters(self, archive);
        compare_members(self, archive);
        return;
    }
    if (self->type)
        tac__keep(archive, "parameters", self->type, self->parameters);
    if (self->members.size)
        tac__keep(archive, "members", TAC_TYPE(tac_bytes), &self->members);
    tac__keep(archive, "bench_faults", TAC_TYPE(uint64_t), &self->bench_faults);
}

static void free_origin(void *object) {
    origin *self = object;
    tac__value_free(self->type, self->parameters);
    tac_bytes_release(&self->members);
}

static void add_hook(tac__bench *bench, origin *self) {
    unsigned number = 1;
    for (const tac__checkpoint_hook *each = bench->checkpoint_hooks; each; each = each->next)
        number += each->keep_whole == keep_whole;
    snprintf(self->name, sizeof self->name, "program %u", number);
    self->hook =
        (tac__checkpoint_hook){number == 1 ? "program" : self->name, .keep_whole = keep_whole};
    tac__add_checkpoint_hook(bench, &self->hook);
}

/* NULL when there is no memory. */
static origin *origin_new(tac__bench *bench, const tac_type *type, const void *program,
                          const tac__buffer *members) {
    origin *self = tac__arena_zeroed(&bench->arena, sizeof *self, alignof(origin));
    if (!self || !tac__release_last(bench, free_origin, self))
        return NULL;
    self->type = type;
    self->parameters = type ? copy_parameters(type, program) : NULL;
    if ((type && !self->parameters) || tac_bytes_new(&self->members, members->data, members->size))
        return NULL;
    return self;
}

/* One that another TAC_BENCH adds has its values from that one's, which are kept. */
void tac__build_and_keep_origin(tac_sim *sim, const tac__program_spec *spec, void *program,
                                tac__buffer *members) {
    tac__bench *bench = tac__bench_of(tac__model_of(sim));
    bool had_faults = tac__faults_of(bench).count > 0;
    tac__assignments_sort(members);
    origin *self = origin_new(bench, spec->parameters.type, program, members);
    if (!self) {
        tac__report_memory(tac__model_of(sim));
        return;
    }
    tac__build_with(sim, members, spec->bench, program);
    self->bench_faults = had_faults ? 0 : tac__faults_of(bench).count;
    if (!bench->building.depth && !tac_sim_status(sim))
        add_hook(bench, self);
}
