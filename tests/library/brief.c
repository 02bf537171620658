/* A bench that stops its own run. */
#include <tactus/library.h>

typedef struct {
    TAC_INPUT(void) due;
    tac_stopper stopper;
} Quitter;

TAC_HANDLER(Quitter, due) {
    tac_stop(&self->stopper);
}

TAC_MODEL(Quitter, TAC_PORTS(due, stopper));

typedef struct {
    tac_time end;
} Brief;

TAC_BENCH(Brief) {
    tac_schedule(&tac_add(sim, Quitter, "quitter")->due, tac_at(self->end));
}

TAC_PROGRAM(Brief, TAC_PARAMETERS(((end, tac_time), TAC_SECONDS(1), "When it stops")));

TAC_LIBRARY("A short run.", TAC_EXPORT_BENCH(Brief, .about = "Stops."));
