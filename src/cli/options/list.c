/* --list. */
#include "cli/feature.h"
#include "library/paths.h"
#include "library/value.h"

#include <stdio.h>
#include <tactus/inspect.h>

static void list_port(const tac_port_view *port) {
    printf("  %-10s %s.%s", tac__port_kind_name(port->kind), tac_path(port->model), port->name);
    if (port->is_in_array)
        printf("[%zu]", port->index);
    printf(": %s", tac__type_name(port->type).text);
    if (port->kind & (TAC__REQUESTS | TAC_PORT_REPLIER))
        printf(" -> %s", tac__type_name(port->reply_type).text);
    putchar('\n');
}

static void list_models(const tac_sim *sim) {
    for (size_t i = 0; i < tac_model_count(sim) && !ferror(stdout); i++) {
        const void *model = tac_model_at(sim, i);
        printf("%s: %s\n", tac_path(model), tac_model_type(model));
        tac_port_view port;
        for (size_t k = 0; tac_port_at(model, k, &port); k++)
            list_port(&port);
    }
}

static tac_status list(tac__run *plan, void *own) {
    (void)own;
    tac__run *run = tac__run_copy(plan);
    if (run)
        run->is_quiet = true;
    if (run && tac__run_build(run) == TAC_OK)
        list_models(run->sim);
    tac_status status = tac__run_adopt(plan, run);
    tac__run_free(run);
    return status;
}

static const tac__option options[] = {
    {"list", .help = "List the models and their ports, instead of running",
     .excludes = "check runs sweep serve trace save record csv profile fingerprint"},
    {0},
};

const tac__feature tac__list_feature = {"Observing", options, sizeof(bool), .drive = list};
