/* Customers wait for a counter, and leave when their patience runs out.
 *
 *     bank --sweep counters=1,2,3 --runs 10
 */
#include <tactus/main.h>

typedef struct {
    tac_task street;
    TAC_TASKS(int) customer;
    tac_resource counter;
} Bank;

TAC_TASK(Bank, street) {
    for (int number = 1;; number++) {
        tac_spawn(&self->customer, number);
        tac_sleep(self, TAC_MINUTES(tac_exponential(self, 10)));
    }
}

TAC_TASK(Bank, customer, int number) {
    tac_time patience = TAC_MINUTES(tac_uniform(self, 1, 3));
    if (tac_acquire(&self->counter, patience) == TAC_TIMED_OUT) {
        tac_log(self, TAC_LOG_INFO, "customer %d gives up", number);
        return;
    }
    tac_sleep(self, TAC_MINUTES(tac_exponential(self, 12)));
    tac_release(&self->counter);
}

TAC_MODEL(Bank, TAC_PORTS(street, customer, counter));

typedef struct {
    uint64_t counters;
} Study;

TAC_BENCH(Study) {
    tac_add(sim, Bank, "bank", .counter.capacity = self->counters);
}

TAC_PROGRAM(Study, TAC_PARAMETERS((counters, 1, "How many customers can be served at once")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Study, .about = "Impatient customers.", .until = TAC_DAYS(30));
}
