/* --list. */
#include "cli/feature.h"
#include "inspect/senders.h"
#include "library/paths.h"
#include "library/value.h"

#include <stdio.h>
#include <tactus/inspect.h>

/* An exposed port is as connected as the one that it stands for. Timers and the like, which need
 * no connection, are never marked. False on no memory. */
static bool find_if_unconnected(const tac_port_view *view, bool *is_unconnected) {
    const tac__port *port = tac__resolve(view->port);
    *is_unconnected = (view->kind & (TAC__OUTPUTS | TAC__REQUESTS)) &&
                      tac__wire_count((const tac__output *)port) == 0;
    if (!(view->kind & (TAC_PORT_INPUT | TAC_PORT_MAILBOX | TAC_PORT_REPLIER)))
        return true;
    tac__connections senders = {0};
    bool has_memory = tac__senders_find(port, &senders);
    *is_unconnected = senders.count == 0;
    tac__vector_free(NULL, &senders);
    return has_memory;
}

static bool list_port(const tac_port_view *port) {
    bool is_unconnected;
    if (!find_if_unconnected(port, &is_unconnected))
        return false;
    printf("  %-10s %s.%s", tac__port_kind_name(port->kind), tac_path(port->model), port->name);
    if (port->is_in_array)
        printf("[%zu]", port->index);
    printf(": %s", tac__type_name(port->type).text);
    if (port->kind & (TAC__REQUESTS | TAC_PORT_REPLIER))
        printf(" -> %s", tac__type_name(port->reply_type).text);
    puts(is_unconnected ? " (unconnected)" : "");
    return true;
}

static bool list_models(const tac_sim *sim) {
    for (size_t i = 0; i < tac_model_count(sim) && !ferror(stdout); i++) {
        const void *model = tac_model_at(sim, i);
        printf("%s: %s\n", tac_path(model), tac_model_type(model));
        tac_port_view port;
        for (size_t k = 0; tac_port_at(model, k, &port); k++)
            if (!list_port(&port))
                return false;
    }
    return true;
}

static tac_status list(tac__run *plan, void *own) {
    (void)own;
    tac__run *run = tac__run_copy(plan);
    if (run)
        run->is_quiet = true;
    bool has_memory = !run || tac__run_build(run) != TAC_OK || list_models(run->sim);
    tac_status status = has_memory ? tac__run_adopt(plan, run) : tac__error_no_memory(&plan->error);
    tac__run_free(run);
    return status;
}

static const tac__option options[] = {
    {"list", .help = "List the models and their ports, instead of running",
     .excludes = "check runs sweep serve trace save record csv profile fingerprint"},
    {0},
};

const tac__feature tac__list_feature = {"Observing", options, sizeof(bool), .drive = list};
