/* Seeded random networks of FMUs, against a textbook co-simulation: on any number of threads, and
 * with a checkpoint at any moment. */
#include "toy.h"

#include <stdlib.h>

enum { SEEDS = 8, MODELS = 6, TICKS = 40 };

/* Times are in ticks of an eighth of a second, so that the textbook's sums are the toy's. */
#define TICK TAC_MS(125)

typedef struct {
    int kind, step, source, early_at;
    double gain;
} node;

static int draw(uint64_t *state, int bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)bound);
}

/* At each tick, all that are due finish their steps; then each of them takes its input. */
static void run_textbook(const node *nodes, double *y) {
    double held[MODELS] = {0};
    int from[MODELS] = {0};
    for (int tick = 0; tick <= TICKS; tick++) {
        for (int i = 0; i < MODELS; i++) {
            if (tick % nodes[i].step != 0 && tick != nodes[i].early_at)
                continue;
            y[i] = tick ? y[i] + nodes[i].gain * held[i] * ((tick - from[i]) / 8.0) : i + 1;
            from[i] = tick;
        }
        for (int i = 0; i < MODELS; i++)
            held[i] = from[i] == tick ? y[nodes[i].source] : held[i];
    }
}

static char *files[4];

static tac_sim *build(const node *nodes, unsigned threads) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = threads, .always_share = true});
    for (int i = 0; i < MODELS; i++)
        tac_add_fmu(sim, files[nodes[i].kind], TAC_INDEXED("toy", i), nodes[i].step * TICK,
                    {"gain", TAC_VALUE(double, nodes[i].gain)}, {"y", TAC_VALUE(double, i + 1)},
                    {"early_at", TAC_VALUE(double, nodes[i].early_at / 8.0)});
    for (int i = 0; i < MODELS; i++) {
        char ends[2][32];
        snprintf(ends[0], sizeof *ends, "toy[%d].y", nodes[i].source);
        snprintf(ends[1], sizeof *ends, "toy[%d].u", i);
        tac_connect_paths(sim, ends[0], ends[1]);
    }
    return sim;
}

static void check_end(tac_sim *sim, const double *expected) {
    assert_ran(sim, tac_run_until(sim, TICKS * TICK));
    for (int i = 0; i < MODELS; i++) {
        char path[32];
        double y;
        snprintf(path, sizeof path, "toy[%d].y", i);
        tac_read_path(sim, path, double, &y);
        assert_memory_equal(&y, &expected[i], sizeof y);
    }
    tac_sim_free(sim);
}

static void try_seed(uint64_t state) {
    node nodes[MODELS];
    for (int i = 0; i < MODELS; i++) {
        nodes[i].kind = draw(&state, 4);
        nodes[i].step = 1 + draw(&state, 5);
        nodes[i].source = draw(&state, MODELS);
        nodes[i].early_at = nodes[i].kind >= 2 ? draw(&state, TICKS) : 0;
        nodes[i].gain = draw(&state, 200) / 100.0 - 1;
    }
    double expected[MODELS];
    run_textbook(nodes, expected);
    for (unsigned threads = 1; threads <= 3; threads++) {
        tac_sim *sim = build(nodes, threads);
        tac_time pause = draw(&state, TICKS) * TICK + draw(&state, 3);
        tac_bytes saved;
        assert_ran(sim, tac_run_until(sim, pause));
        assert_ran(sim, tac_save_bytes(sim, &saved));
        check_end(sim, expected);
        sim = build(nodes, 4 - threads);
        assert_ran(sim, tac_restore_bytes(sim, saved.data, saved.size));
        check_end(sim, expected);
        tac_bytes_release(&saved);
    }
}

TEST(networks_of_fmus_give_the_textbooks_result) {
    files[0] = strdup(TOY(.is_old = true, .abilities = SAVABLE));
    files[1] = strdup(TOY(.abilities = SAVABLE));
    files[2] = strdup(TOY(.abilities = EARLY SAVABLE));
    files[3] = strdup(TOY(.abilities = EARLY SAVABLE " hasEventMode='true'"));
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        try_seed(seed);
    for (size_t i = 0; i < 4; i++)
        free(files[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(networks_of_fmus_give_the_textbooks_result),
    };
    return cmocka_run_group_tests(tests, toy_enter_folder, toy_leave_folder);
}
