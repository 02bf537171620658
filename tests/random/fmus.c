/* Seeded random networks of FMUs, against a textbook co-simulation: on any number of threads, and
 * with a checkpoint at any moment. */
#include "fmi/toy_file.h"
#include "random/kinds.h"

#include <tactus/fmi.h>

enum { MODELS = 6, TICKS = 40 };

/* Times are in ticks of an eighth of a second, so that the textbook's sums are the toy's. */
#define TICK TAC_MS(125)

typedef struct {
    int kind, step, source, early_at;
    bool has_latency; /* of a tick, on its input */
    double gain;
} node;

static int draw(uint64_t *dice, int bound) {
    return (int)roll_below(dice, (uint64_t)bound);
}

/* At each tick, all that are due finish their steps; then each of them takes its input. */
static void run_textbook(const node *nodes, double *y) {
    double held[MODELS] = {0};
    double before[MODELS] = {0};
    int from[MODELS] = {0};
    for (int tick = 0; tick <= TICKS; tick++) {
        for (int i = 0; i < MODELS; i++) {
            if (tick % nodes[i].step != 0 && tick != nodes[i].early_at)
                continue;
            y[i] = tick ? y[i] + nodes[i].gain * held[i] * ((tick - from[i]) / 8.0) : i + 1;
            from[i] = tick;
        }
        for (int i = 0; i < MODELS; i++)
            if (from[i] == tick)
                held[i] = (nodes[i].has_latency ? before : y)[nodes[i].source];
        memcpy(before, y, sizeof before);
    }
}

const char *toy_of_kind(size_t kind) {
    static const toy_options options[TOY_KINDS] = {
        {.is_old = true, .abilities = SAVABLE},
        {.abilities = SAVABLE},
        {.abilities = EARLY SAVABLE},
        {.abilities = EARLY SAVABLE " hasEventMode='true'"},
    };
    static char files[TOY_KINDS][64];
    if (!*files[kind])
        snprintf(files[kind], sizeof *files, "%s", toy_write(options[kind]));
    return files[kind];
}

static tac_sim *build(const node *nodes, Setup setup) {
    tac_sim *sim = sim_in(setup, 0);
    for (int i = 0; i < MODELS; i++)
        tac_add_fmu(sim, toy_of_kind((size_t)nodes[i].kind), TAC_INDEXED("toy", i),
                    nodes[i].step * TICK, {"gain", TAC_VALUE(double, nodes[i].gain)},
                    {"y", TAC_VALUE(double, i + 1)},
                    {"early_at", TAC_VALUE(double, nodes[i].early_at / 8.0)});
    for (int i = 0; i < MODELS; i++) {
        char ends[2][32];
        snprintf(ends[0], sizeof *ends, "toy[%d].y", nodes[i].source);
        snprintf(ends[1], sizeof *ends, "toy[%d].u", i);
        tac_set_latency(tac_connect_paths(sim, ends[0], ends[1]), nodes[i].has_latency ? TICK : 0);
    }
    return sim;
}

static void check_end(tac_sim *sim, const double *expected) {
    assert_done(sim, tac_run_until(sim, TICKS * TICK));
    for (int i = 0; i < MODELS; i++) {
        char path[32];
        double y;
        snprintf(path, sizeof path, "toy[%d].y", i);
        tac_read_path(sim, path, double, &y);
        assert_memory_equal(&y, &expected[i], sizeof y);
    }
}

void try_fmus(uint64_t seed, Tally *tally) {
    uint64_t dice = seed;
    node nodes[MODELS];
    for (int i = 0; i < MODELS; i++) {
        nodes[i].kind = draw(&dice, TOY_KINDS);
        nodes[i].step = 1 + draw(&dice, 5);
        nodes[i].source = draw(&dice, MODELS);
        nodes[i].early_at = nodes[i].kind >= TOY_THAT_RETURNS_EARLY ? draw(&dice, TICKS) : 0;
        nodes[i].has_latency = one_in(&dice, 3);
        nodes[i].gain = draw(&dice, 200) / 100.0 - 1;
    }
    double expected[MODELS];
    run_textbook(nodes, expected);
    tac_sim *sim = build(nodes, setup_at(seed % SETUP_COUNT));
    const tac_time pause = draw(&dice, TICKS) * TICK;
    assert_done(sim, tac_run_until(sim, pause + draw(&dice, 3)));
    if (one_in(&dice, 2))
        sim = moved(sim, build(nodes, any_setup(&dice)), tally);
    check_end(sim, expected);
    tally_usage(tally, sim);
    tac_sim_free(sim);
}
