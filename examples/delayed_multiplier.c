#include <stdio.h>
#include <tactus/tactus.h>

typedef struct {
    TAC_INPUT(double) in;
    TAC_OUTPUT(double) out;
} Doubler;

TAC_HANDLER(Doubler, in, double value) {
    tac_send_after(&self->out, TAC_SECONDS(1), 2 * value);
}

TAC_MODEL(Doubler, TAC_PORTS(in, out));

int main(void) {
    tac_sim *sim = tac_sim_new(NULL);
    if (!sim)
        return 1;
    Doubler *first = tac_add(sim, Doubler, "first");
    Doubler *second = tac_add(sim, Doubler, "second");
    tac_connect(&first->out, &second->in);
    TAC_SLOT(double) result;
    tac_watch(&second->out, &result);

    tac_process(&first->in, 3.5);
    while (tac_step(sim) == TAC_OK) {
        double value;
        if (tac_take(&result, &value))
            printf("at %s: %g\n", tac_time_text(tac_now(sim)).text, value);
        else
            printf("at %s: nothing yet\n", tac_time_text(tac_now(sim)).text);
    }
    return tac_sim_finish(sim);
}
