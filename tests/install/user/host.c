/* Describes the library that it is given. */
#include <tactus/library.h>

int main(int argc, char **argv) {
    tac_sim *sim = tac_sim_new(NULL);
    if (sim && tac_load(sim, argv[argc - 1]) == TAC_OK)
        tac_describe(sim, stdout);
    return tac_sim_finish(sim);
}
