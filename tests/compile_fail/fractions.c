/* A floating value for a time, where it is a member in an initialiser. */
#include <tactus/serial.h>
#include <tactus/tactus.h>
#include <tactus/trace.h>

typedef struct {
    tac_duration period;
    tac_distribution jitter;
    tac_tally lateness;
} Clock;

TAC_MODEL(Clock, TAC_FIXED(period, jitter), TAC_STATE(lateness));

typedef struct {
    tac_duration period;
    float gain;
} Filter;

TAC_MODEL(Filter, TAC_FIXED(period, gain));

TAC_QUEUEING(Shop, int);

void build(tac_sim *sim, double seconds) {
#ifdef FOR_A_MODEL /* refused by a pragma: float-conversion */
    tac_add(sim, Clock, "clock", .period = seconds);
#endif
#ifdef FOR_A_PART /* refused by a pragma: float-conversion */
    tac_add(sim, tac_link, "link", .delay = 2 * seconds);
#endif
#ifdef FOR_A_STATION /* refused by a pragma: float-conversion */
    tac_add(sim, ShopServers, "tills", .wait_limit = seconds);
#endif
#ifdef FOR_PACING /* refused by a pragma: float-conversion */
    tac_set_pacing(sim, &(tac_pacing){.tolerance = seconds});
#endif
#ifdef FOR_A_TRACE /* refused by a pragma: float-conversion */
    tac_trace_start(sim, "late.csv", &(tac_trace_filter){.from = seconds});
#endif
#ifndef __cplusplus
    tac_add(sim, Clock, "clock", .period = TAC_SECONDS(seconds),
            .jitter = TAC_DISTRIBUTION(UNIFORM, 0, seconds));
    tac_add(sim, Filter, "filter", .period = TAC_SECONDS(seconds), .gain = seconds / 10);
#endif
    tac_run_for(sim, TAC_SECONDS(seconds));
}
