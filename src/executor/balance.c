/* Deciding whether islands run apart. Nothing here can change a result, only how soon it comes.
 *
 * They stay apart while that is measured to keep several threads busy. Otherwise they are gathered
 * into one shard, and spreading is tried again after a wait that grows with each failure.
 */
#include "executor/spread.h"

#include "executor/shard.h"

enum {
    FEWEST_EVENTS = 32,      /* to spread from the start... */
    MODELS_PER_EVENT = 16,   /* ...and at least one for so many models */
    MOVE_NS = 40,            /* roughly, for each model, connection and event */
    FIRST_WAIT_NS = 2000000, /* before the first try; a shorter run has nothing to gain */
    WAIT_PER_MOVE = 16,
    REVIEW_NS = 4000000,
    REVIEW_WINDOWS = 64,
    LEAST_WINDOW_NS = 4000, /* of work; the barrier costs about half that */
    STRIKES = 3,            /* poor reviews in a row, after which the islands are gathered */
    MOST_FAILURES = 8,
};

static size_t pending_events(const tac_sim *sim) {
    size_t count = 0;
    for (unsigned i = 0; i < sim->spread.count; i++)
        count += sim->spread.shards[i]->queue.count;
    return count;
}

static uint64_t cost_of_moving(const tac_sim *sim) {
    return MOVE_NS * (sim->bench.models.count + sim->bench.connection_count + pending_events(sim));
}

static void wait_to_retry(tac_sim *sim) {
    uint64_t wait = TAC__MAX(FIRST_WAIT_NS, WAIT_PER_MOVE * cost_of_moving(sim));
    sim->balance.retry_at = uv_hrtime() + (wait << 2 * sim->balance.failures);
}

void tac__balance_start(tac_sim *sim) {
    if (sim->config.threads == 1 || sim->usage.islands < 2)
        return;
    size_t events = pending_events(sim);
    bool is_busy = events >= FEWEST_EVENTS && events * MODELS_PER_EVENT >= sim->bench.models.count;
    if (is_busy || sim->config.always_share)
        tac__balance_change(sim);
    else
        wait_to_retry(sim);
}

void tac__balance_change(tac_sim *sim) {
    tac__balance *balance = &sim->balance;
    bool spreads = sim->spread.count == 1;
    bool has_changed = tac__respread(sim, spreads ? sim->config.threads : 1);
    *balance = (tac__balance){.failures = balance->failures};
    if (spreads && has_changed)
        return;
    balance->failures = TAC__MIN(balance->failures + 1, MOST_FAILURES);
    wait_to_retry(sim);
}

void tac__balance_note(tac_sim *sim, uint64_t wall_ns, uint64_t busy_ns) {
    tac__balance *balance = &sim->balance;
    balance->wall_ns += wall_ns;
    balance->busy_ns += busy_ns;
    balance->windows++;
    bool is_too_fine =
        balance->windows >= REVIEW_WINDOWS && balance->busy_ns < balance->windows * LEAST_WINDOW_NS;
    if (sim->config.always_share ||
        (!is_too_fine && balance->wall_ns < TAC__MAX(REVIEW_NS, cost_of_moving(sim) / 2)))
        return;
    bool pays = !is_too_fine && balance->busy_ns > balance->wall_ns + balance->wall_ns / 4;
    if (pays) {
        balance->strikes = 0;
        balance->failures = 0;
    } else if (++balance->strikes >= STRIKES) {
        balance->wants_change = true;
    }
    balance->wall_ns = 0;
    balance->busy_ns = 0;
    balance->windows = 0;
}
