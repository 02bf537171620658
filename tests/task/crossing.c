/* A local that crosses a flat task's wait. In C it is a warning made an error, which the harness of
 * tests/compile_fail would turn off. */
#include <tactus/tactus.h>

typedef struct {
    tac_task run;
    int value;
} Holder;

TAC_FLAT_TASK(Holder, run) {
#ifdef COUNTER
    int kept;
    for (kept = 0; kept < 3; kept++)
        TAC_WAIT(tac_sleep(self, 1));
#elif defined(INITIALISED)
    int kept = self->value;
    TAC_WAIT(tac_sleep(self, 1));
    self->value = kept;
#endif
}
TAC_END;

TAC_MODEL(Holder, TAC_PORTS(run));
