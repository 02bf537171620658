/* No option: the end of a run waits for its bridges, and says what they have dropped. */
#include "bridge/bridge.h"
#include "cli/feature.h"
#include "cli/watch.h"
#include "realtime/live.h"

#include <inttypes.h>
#include <stdio.h>

static void report_losses(const tac__run *run, const tac_bridge *bridge) {
    tac_traffic traffic = tac_bridge_traffic(bridge);
    if (traffic.dropped)
        fprintf(stderr, "%s: the bridge to %s dropped %" PRIu64 " of %" PRIu64 " bytes of output\n",
                run->command->name, tac_bridge_address(bridge), traffic.dropped,
                traffic.dropped + traffic.sent);
    if (traffic.refused)
        fprintf(stderr, "%s: the bridge to %s dropped %" PRIu64 " bytes of input\n",
                run->command->name, tac_bridge_address(bridge), traffic.refused);
}

/* A signal ends the wait. A server has other work than to wait for ever. */
static tac_status drain(tac__run *run, TAC__UNUSED void *own) {
    tac_bridge *bridge = tac__bridge_next(run->sim, NULL);
    if (!bridge)
        return TAC_OK;
    tac__watch_add(run->command->watch, run);
    tac_status status = tac__live_drain(tac__live_of(run->sim), !run->build);
    tac__watch_remove(run->command->watch, run);
    if (tac__sim_takes_halt(run->sim) && run->status >= 0)
        run->status = TAC_HALTED;
    bool is_told = status && run->status >= 0; /* as the run's error */
    for (; bridge && !is_told; bridge = tac__bridge_next(run->sim, bridge))
        report_losses(run, bridge);
    return status;
}

static const tac__option no_options[] = {{0}};

const tac__feature tac__bridges_feature = {"Real time", no_options, .is_always_on = true,
                                           .finish = drain};
