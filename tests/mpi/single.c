/* A program that starts MPI itself, and asks for no threads, gets none. */
#include "../check.h"

#include <mpi.h>
#include <tactus/mpi.h>
#include <tactus/tactus.h>
#include <uv.h>

typedef struct {
    TAC_INPUT(void) tick;
    int ticks;
} Clock;

TAC_HANDLER(Clock, tick) {
    self->ticks++;
}

TAC_MODEL(Clock, TAC_PORTS(tick), TAC_STATE(ticks));

TEST(a_simulation_keeps_to_the_hosts_thread) {
    tac_mpi *mpi = tac_mpi_open(NULL);
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = 4, .always_share = true});
    assert_int_equal(tac_mpi_attach(mpi, sim), TAC_OK);
    assert_int_equal(tac_mpi_threads(mpi), 1);
    assert_int_equal(tac_sim_threads(sim), 1);
    for (size_t i = 0; i < 8; i++)
        tac_schedule(&tac_add(sim, Clock, TAC_INDEXED("clock", i))->tick, tac_every(1));
    assert_int_equal(tac_run_until(sim, 10), TAC_DEADLINE);
    assert_int_equal(tac_mpi_gather(sim), TAC_OK);
    assert_int_equal(tac_find(sim, Clock, "clock[7]")->ticks, 10);
    tac_sim_free(sim);
    tac_mpi_close(mpi);
}

static void join(void *error) {
    tac_mpi_close(tac_mpi_open(error));
}

TEST(another_thread_cannot_join_the_job) {
    tac_error error = {0};
    uv_thread_t thread;
    assert_int_equal(uv_thread_create(&thread, join, &error), 0);
    uv_thread_join(&thread);
    assert_contains(error.message, "cannot use MPI from this thread");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_simulation_keeps_to_the_hosts_thread),
        cmocka_unit_test(another_thread_cannot_join_the_job),
    };
    int granted;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SINGLE, &granted);
    int failures = granted != MPI_THREAD_SINGLE || cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    return failures;
}
