#include "inspect/reverse.h"

#include "executor/shard.h"
#include "executor/spread.h"

enum { MOST_SHARDS = 16 }; /* the cost of a window grows with the square of this */

static void share_every_round(tac_sim *sim) {
    for (unsigned i = 0; i < sim->spread.count; i++)
        sim->spread.shards[i]->share_from = 2;
}

tac_status tac__sim_start_reversed(tac_sim *sim) {
    sim->is_reversed = sim->config.always_share = true;
    share_every_round(sim);
    tac_status status = tac_start(sim);
    if (status >= 0 && sim->usage.islands > 1 && !tac__respread(sim, MOST_SHARDS))
        return tac__report_memory(tac__model_of(sim));
    share_every_round(sim);
    sim->spread.lead = TAC_TIME_MAX / 4; /* islands are to be far apart from the first */
    return status;
}
