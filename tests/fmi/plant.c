/* A program with an FMU in it, for imported_test.py. */
#include <tactus/fmi.h>

typedef struct {
    char file[256];
} Plant;

typedef struct {
    TAC_INPUT(double) in;
    double scale;
    tac_tally seen;
} Gauge;

TAC_HANDLER(Gauge, in, double value) {
    tac_log(self, TAC_LOG_INFO, "%g", self->scale * value);
    tac_tally_add(&self->seen, value);
}

TAC_MODEL(Gauge, TAC_PORTS(in), TAC_PARAMETERS((scale, 1, "Of what it logs")), TAC_STATE(seen));

TAC_BENCH(Plant) {
    tac_add_fmu(sim, self->file, "fmu", TAC_SECONDS(1));
    tac_add(sim, Gauge, "gauge");
    tac_connect_paths(sim, "fmu.y", "gauge.in");
}

TAC_PROGRAM(Plant, TAC_PARAMETERS((file, "", "The FMU")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Plant, .until = TAC_SECONDS(2));
}
