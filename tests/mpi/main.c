#include "ranks.h"

tac_mpi *job;

int main(void) {
    job = tac_mpi_open(NULL);
    int failures = !job || run_random_tests() || run_host_tests();
    tac_mpi_close(job);
    return failures;
}
