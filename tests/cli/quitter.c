/* A program with no statistics, whose model stops the run after a minute. The type of its
 * reply is not described. */
#include <tactus/main.h>
#include <tactus/tactus.h>

typedef struct {
    int pages;
} Letter;

typedef struct {
    TAC_INPUT(void) quit;
    TAC_INPUT(Letter) reply;
    tac_stopper stopper;
} Quitter;

TAC_HANDLER(Quitter, quit) {
    tac_stop(&self->stopper);
}

TAC_HANDLER(Quitter, reply, Letter letter) {
    (void)letter;
}

TAC_MODEL(Quitter, TAC_PORTS(quit, reply, stopper));

typedef struct {
    Quitter *quitter;
} Shift;

TAC_BENCH(Shift) {
    self->quitter = tac_add(sim, Quitter, "quitter");
    tac_schedule(&self->quitter->quit, tac_at(TAC_SECONDS(60)));
}

TAC_PROGRAM(Shift);

int main(int argc, char **argv) {
    return tac_main(argc, argv, Shift, .about = "Stops early.");
}
