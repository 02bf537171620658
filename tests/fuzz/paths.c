/* Each line is a path or a name. It is refused with a cause, or what it names lies in its model. */
#include "inspect/lookup.h"
#include "library/devices.h"
#include "library/undo.h"

#include <stdlib.h>

static void try_as_member(const tac_sim *sim, const char *path) {
    tac__member member;
    tac_error error = {0};
    if (tac__member_lookup(sim, path, &member, &error)) {
        if (!*error.message)
            abort();
        return;
    }
    size_t offset = (size_t)((char *)member.place - (char *)tac__self_of(member.model));
    if (offset + member.type->size > member.model->class_->spec.size)
        abort();
}

static void try_as_name(tac_sim *sim, const char *name) {
    tac__undo_point before = tac__undo_point_of(sim);
    tac_add_named(sim, "Amplifier", "b", {name, TAC_TEXT("1")});
    tac_add_named(sim, name, name);
    tac_connect_paths(sim, name, "a.in");
    tac_schedule_path(sim, name, tac_at(0), TAC_TEXT("1"), NULL);
    tac__undo_refusal(sim, before);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = 1});
    tac__exports devices = tac__exports_of_this_library();
    tac__offer(sim, devices.items, devices.count);
    tac_add_named(sim, "Amplifier", "a");
    if (tac_add_bench(sim, NULL))
        abort();
    char *text = strndup((const char *)data, size);
    for (char *rest = text; rest;) {
        const char *line = strsep(&rest, "\n");
        try_as_member(sim, line);
        try_as_name(sim, line);
    }
    free(text);
    tac_sim_free(sim);
    return 0;
}
