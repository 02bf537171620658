#include "random/bench.h"

#include "executor/executor.h"
#include "queue/dice.h"

#include <inttypes.h>

Setup setup_at(size_t index) {
    static const unsigned threads[SETUP_COUNT] = {1, 2, 3, 8, 1, 2, 3, 7, 1, 2, 3, 7, 1, 2, 3, 8};
    bool is_disturbed = index / 8 % 2;
    return (Setup){threads[index], index / 4 % 2, .respreads = is_disturbed, .halts = is_disturbed};
}

/* What reaches the host during a step. */

static void maybe_halt(Bench *bench) {
    if (bench->setup.halts && one_in(&bench->host.dice, 8))
        tac_halt(bench->sim);
}

static void read_log(const tac_log_line *line, void *context) {
    Bench *bench = context;
    char *padding;
    uint64_t word = strtoull(line->text, &padding, 16);
    story_add(&bench->host.story, LOGGED, line->time,
              strtoull(strrchr(line->path, 'm') + 1, NULL, 10),
              log_digest(word, (int)line->level, strlen(padding)));
    maybe_halt(bench);
}

TAC_CALLBACK(read_parcel, Bench, bench, Parcel, parcel) {
    story_add(&bench->host.story, SUNK, time, PARCEL_CALLBACK, word_in_parcel(parcel));
    maybe_halt(bench);
}

static void gather(const Bench *bench) {
    if (bench->setup.gather)
        bench->setup.gather(bench->sim);
}

static Pause take_census(const Bench *bench) {
    Pause pause = {.time = tac_now(bench->sim)};
    gather(bench);
    for (size_t i = 0; i < bench->plan->model_count; i++) {
        pause.handled += bench->minds[i]->handled;
        pause.census += bench->minds[i]->digest;
    }
    return pause;
}

static bool stops_once(tac_time next, void *context) {
    Bench *bench = context;
    story_add(&bench->host.story, CONSULTED, next, 0, take_census(bench).census);
    if (next < bench->host.stop_at)
        return false;
    bench->host.stop_at = TAC_TIME_MAX;
    return true;
}

/* Building. */

static Node *add_node(const Bench *bench, const char *path, const Mind *mind) {
    if (!is_built_by_name(bench->plan))
        return tac_add(bench->sim, Node, path, .mind = *mind);
    tac_add_named(bench->sim, "Node", path, {"mind", TAC_VALUE(Mind, *mind)});
    return tac_find(bench->sim, Node, path);
}

static bool add_model(Bench *bench, size_t index) {
    const Mind *mind = &bench->plan->minds[index];
    Path path = plan_path(bench->plan, index);
    Node *node = NULL;
    if (mind->role == SENTRY) {
        Sentry *sentry = tac_add(bench->sim, Sentry, path.text, .mind = *mind);
        bench->minds[index] = sentry ? &sentry->mind : NULL;
    } else if (mind->role == HOUSING) {
        Housing *housing =
            tac_add(bench->sim, Housing, path.text, .mind = *mind, .tenant = mind[1]);
        bench->minds[index] = housing ? &housing->mind : NULL;
    } else {
        node = plan_is_housed(bench->plan, index) ? tac_find(bench->sim, Node, path.text)
                                                  : add_node(bench, path.text, mind);
        bench->minds[index] = node ? &node->mind : NULL;
    }
    bench->nodes[index] = node;
    return bench->minds[index] != NULL;
}

static bool open_sinks(Bench *bench) {
    if (tac_sink_open(bench->sim, &bench->fifo) || tac_sink_open(bench->sim, &bench->slot, Large) ||
        tac_sink_open(bench->sim, &bench->callback, Parcel))
        return false;
    tac_notify(&bench->callback, read_parcel, bench);
    tac_set_logger(bench->sim, (tac_log_level)LOG_THRESHOLD, read_log, bench);
    return true;
}

bool bench_build(Bench *bench, const Plan *plan, Setup setup) {
    bench->plan = plan;
    bench->setup = setup;
    bench->host = (Host){.dice = plan->seed};
    bench->sim = tac_sim_new(&(tac_config){.threads = setup.threads,
                                           .always_share = setup.always_share,
                                           .max_rounds = plan->max_rounds,
                                           .seed = plan->seed});
    if (bench->sim && setup.attach)
        setup.attach(bench->sim);
    bool fits =
        bench->sim && open_sinks(bench) && tac_offer(bench->sim, TAC_EXPORT(Node, "")) == TAC_OK;
    for (size_t i = 0; fits && i < plan->model_count; i++)
        fits = add_model(bench, i);
    for (size_t i = 0; fits && i < plan->wire_count; i++)
        bench->connections[i] = bench_connect(bench, &plan->wires[i]);
    for (size_t i = 0; fits && i < plan->fault_count; i++)
        bench_add_fault(bench, &plan->faults[i]);
    return fits && !*tac_sim_error(bench->sim);
}

void bench_free(Bench *bench) {
    tac_sim_free(bench->sim);
    story_free(&bench->host.story);
}

/* The host's calls. */

#define PROCESS(port, value) tac_process(port, value)
#define PROCESS_NOTHING(port) tac_process(port)

static tac_status process(Bench *bench, Node *node, const Action *action) {
    ON_PORT(node, bench->sim, action, PROCESS)
}

static tac_status query(Bench *bench, Node *node, const Action *action) {
    Parcel reply = {0};
    tac_status status =
        tac_query(node_replier(node, action), &reply, parcel_of(bench->sim, action->word));
    if (status >= 0)
        story_add(&bench->host.story, REPLIED, tac_now(bench->sim), 0, word_in_parcel(reply));
    tac_bytes_release(&reply.bytes);
    return status;
}

void bench_enable(Bench *bench, Port sink, bool is_enabled) {
    if (sink == WORD_FIFO)
        tac_sink_enable(&bench->fifo, is_enabled);
    else if (sink == LARGE_SLOT)
        tac_sink_enable(&bench->slot, is_enabled);
    else
        tac_sink_enable(&bench->callback, is_enabled);
}

static tac_status advance(Bench *bench, const Call *call) {
    tac_time deadline = tac_now(bench->sim) + call->span;
    for (;;) {
        tac_status status = call->kind == CALL_STEP  ? tac_step(bench->sim)
                            : call->kind == CALL_RUN ? tac_run(bench->sim)
                                                     : tac_run_until(bench->sim, deadline);
        if (status != TAC_HALTED || !bench->setup.halts)
            return status;
        *APPEND(&bench->host.story.pauses) = take_census(bench);
    }
}

static int make_call(Bench *bench, const Call *call) {
    Node *node = bench->nodes[call->model];
    switch (call->kind) {
    case CALL_ACT:
        return node_plan_ahead(node, bench->sim, bench->host.keys, &call->action);
    case CALL_CANCEL_THEIRS:
        return tac_cancel(bench->sim, node->keys[call->action.key]);
    case CALL_ENABLE:
        bench_enable(bench, call->action.port, call->action.word % 2);
        return TAC_OK;
    case CALL_STOP_WHEN:
        bench->host.has_predicate = call->span != 0;
        bench->host.stop_at = tac_now(bench->sim) + call->span;
        return TAC_OK;
    case CALL_START:
        return tac_start(bench->sim);
    case CALL_PROCESS:
        return process(bench, node, &call->action);
    case CALL_QUERY:
        return query(bench, node, &call->action);
    case CALL_HALT:
        tac_halt(bench->sim);
        return tac_run_for(bench->sim, call->span);
    default:
        return advance(bench, call);
    }
}

static void empty_sinks(Bench *bench) {
    tac_time time;
    uint64_t word;
    while (tac_take_timed(&bench->fifo, &word, &time))
        story_add(&bench->host.story, SUNK, time, WORD_FIFO, word);
    Large large;
    while (tac_take_timed(&bench->slot, &large, &time))
        story_add(&bench->host.story, SUNK, time, LARGE_SLOT, word_in_large(large));
}

/* A bench is too short for the lead to grow much by itself. */
void respread_at_random(tac_sim *sim, tac_duration unit, uint64_t *dice) {
    tac__executor *executor = tac__executor_of(sim);
    if (one_in(dice, 2))
        tac__respread(executor, 1 + (unsigned)roll_below(dice, one_in(dice, 4) ? 16 : 4));
    if (one_in(dice, 8)) /* the next step then does so, as if it had measured a need */
        executor->balance = (tac__balance){.wanted = (tac__dealing)roll_below(dice, TAC__FINE + 1),
                                           .wants_change = true};
    executor->spread.slides = one_in(dice, 2);
    executor->spread.rule.lead = unit << roll_below(dice, 8);
}

static void look_around(Bench *bench) {
    Story *story = &bench->host.story;
    tac_time next;
    story_add(story, NEXT_DUE, tac_next_time(bench->sim, &next) ? next : -1, 0, 0);
    gather(bench);
    for (size_t i = 0; i < bench->plan->model_count; i++)
        story_add(story, STATE, tac_now(bench->sim), i, bench->minds[i]->digest);
    if (bench->setup.respreads)
        respread_at_random(bench->sim, bench->plan->minds[0].unit, &bench->host.dice);
}

bool bench_call(Bench *bench) {
    Host *host = &bench->host;
    if (host->has_failed || host->next_call == bench->plan->call_count)
        return false;
    const Call *call = &bench->plan->calls[host->next_call];
    tac_stop_when(bench->sim, host->has_predicate ? stops_once : NULL, bench);
    int result = make_call(bench, call);
    story_add(&host->story, RETURNED, tac_now(bench->sim), host->next_call++, (uint64_t)result);
    empty_sinks(bench);
    host->story.islands = tac_sim_usage(bench->sim).islands;
    host->has_started |= call->kind >= CALL_START;
    host->has_failed = call->kind >= CALL_START && result < 0;
    if (host->has_failed)
        snprintf(host->story.error, sizeof host->story.error, "%s", tac_sim_error(bench->sim));
    else if (host->has_started)
        look_around(bench);
    return true;
}

void bench_play(Bench *bench) {
    while (bench_call(bench))
        continue;
}

bool bench_matches(const Bench *bench, const Story *textbook) {
    if (story_matches(&bench->host.story, textbook))
        return true;
    const Setup *setup = &bench->setup;
    fprintf(stderr, "with seed %" PRIu64 ", features %#x, %u threads%s%s%s\n", bench->plan->seed,
            bench->plan->features, setup->threads, setup->always_share ? ", always sharing" : "",
            setup->respreads ? ", respreading" : "", setup->halts ? ", halting" : "");
    return false;
}
