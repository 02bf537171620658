/* fmu_bench FMU COUNT STEPS WORK THREADS: times COUNT models of lag.fmu, each wired to itself. */
#include <stdlib.h>
#include <tactus/fmi.h>
#include <uv.h>

static void wire(tac_sim *sim, const char *name, const char *output, const char *input) {
    char from[64];
    char to[64];
    snprintf(from, sizeof from, "%s.%s", name, output);
    snprintf(to, sizeof to, "%s.%s", name, input);
    tac_connect_paths(sim, from, to);
}

int main(int argc, char **argv) {
    if (argc != 6) {
        fputs("usage: fmu_bench FMU COUNT STEPS WORK THREADS\n", stderr);
        return 2;
    }
    long count = strtol(argv[2], NULL, 10);
    long steps = strtol(argv[3], NULL, 10);
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = (unsigned)strtoul(argv[5], NULL, 10)});
    for (long i = 0; sim && i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "lag[%ld]", i);
        tac_add_fmu(sim, argv[1], name, TAC_MS(1), {"work", TAC_TEXT(argv[4])});
        wire(sim, name, "x", "v");
        wire(sim, name, "y", "u");
    }
    if (!sim || tac_start(sim) < 0)
        return tac_sim_finish(sim);
    uint64_t start = uv_hrtime();
    tac_status status = tac_run_until(sim, TAC_MS(steps));
    double elapsed = (double)(uv_hrtime() - start);
    double y;
    if (status >= 0 && tac_read_path(sim, "lag[0].y", double, &y) == TAC_OK)
        printf("ns_per_op=%.1f checksum=%.6f shared_rounds=%llu\n",
               elapsed / (double)(count * steps), y,
               (unsigned long long)tac_sim_usage(sim).shared_rounds);
    return tac_sim_finish(sim);
}
