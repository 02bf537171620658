#include "ranks.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/prctl.h>
#include <time.h>

tac_mpi *job;

/* Open MPI calls this while it waits. On a busy machine a real yield gives away a whole time slice
 * for each exchange, whereas a sleeper is soon run again. */
int sched_yield(void) {
    return nanosleep(&(struct timespec){.tv_nsec = 1}, NULL);
}

/* Under LeakSanitizer, and before Open MPI ends, which is when it leaks. */
static void check_for_leaks(void) {
    void (*check)(void);
    void *found = dlsym(RTLD_DEFAULT, "__lsan_do_leak_check");
    memcpy(&check, &found, sizeof check);
    if (check)
        check();
}

int main(void) {
    prctl(PR_SET_TIMERSLACK, 10000);
    job = tac_mpi_open(NULL);
    int failures = !job || run_random_tests() || run_host_tests() || run_calls_tests();
    check_for_leaks();
    tac_mpi_close(job);
    return failures;
}
