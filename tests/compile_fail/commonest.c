/* The mistakes that newcomers make most. Each `briefly` fits a screen, with its cause first. */
#include <tactus/main.h>

typedef struct {
    double x, y;
} Point;

typedef struct {
    TAC_INPUT(double) level;
    TAC_INPUT(void) tick;
    TAC_OUTPUT(double) flow;
    TAC_OUTPUT(int) count;
    TAC_TIMER(void) timeout;
    TAC_REQUEST(int, int) ask;
    Point place;
    double gain;
} Pump;

TAC_HANDLER(Pump, tick) {
#ifdef MISSPELT_IN_SEND /* refused briefly: flw */
    tac_send(&self->flw, 1.5);
#endif
#ifdef MISSPELT_IN_SCHEDULE /* refused briefly: tik */
    tac_schedule(&self->tik, tac_after(TAC_MS(1)));
#endif
#ifdef MISSPELT_IN_ARM /* refused briefly: timeot */
    tac_arm(&self->timeot, tac_after(TAC_MS(1)));
#endif
#ifdef MISSPELT_IN_ASK /* refused briefly: aks */
    tac_ask(&self->aks, 1);
#endif
#ifdef MISSPELT_VALUE /* refused briefly: gian */
    tac_send(&self->flow, self->gian);
#endif
#ifdef SEND_WITHOUT_ADDRESS /* refused briefly: add & */
    tac_send(self->flow, 1.5);
#endif
#ifdef SCHEDULE_WITHOUT_ADDRESS /* refused briefly: add & */
    tac_schedule(self->tick, tac_after(TAC_MS(1)));
#endif
#ifdef WRONG_VALUE /* refused briefly: does not fit */
    tac_send(&self->count, self->place);
#endif
#ifdef NO_VALUE /* refused briefly: needs a value */
    tac_send(&self->count);
#endif
#ifdef SEND_ON_INPUT /* refused briefly: needs an output */
    tac_send(&self->level, 1.5);
#endif
#ifdef TIME_FOR_WHEN /* refused briefly: tac_after */
    tac_schedule(&self->tick, TAC_SECONDS(1));
#endif
#ifdef FLOATING_TIME /* refused briefly: TAC_SECONDS(1.5) */
    tac_schedule(&self->tick, tac_after(1.5));
#endif
}

#ifdef MISSPELT_IN_HANDLER /* refused briefly: levl */
TAC_HANDLER(Pump, levl, double level) {}
#endif
#ifdef WRONG_PARAMETER /* refused briefly: do not match Pump.level */
TAC_HANDLER(Pump, level, int level) {}
#endif
#ifdef NO_PARAMETER /* refused briefly: needs a parameter */
TAC_HANDLER(Pump, level) {}
#endif

#ifdef MISSPELT_IN_PORTS /* refused briefly: flw */
TAC_MODEL(Pump, TAC_PORTS(tick, flw));
#endif
#ifdef MISSPELT_IN_STATE /* refused briefly: gian */
TAC_MODEL(Pump, TAC_STATE(gian));
#endif
#ifdef MEMBER_IN_PORTS /* refused briefly: Pump.gain is not a port */
TAC_MODEL(Pump, TAC_PORTS(tick, gain));
#endif
#ifdef UNDESCRIBED_STATE /* refused briefly: place has no description */
TAC_MODEL(Pump, TAC_STATE(place));
#endif
#if !defined NO_TAC_MODEL && !defined MISSPELT_IN_PORTS && !defined MISSPELT_IN_STATE && \
    !defined MEMBER_IN_PORTS && !defined UNDESCRIBED_STATE
TAC_MODEL(Pump, TAC_PORTS(tick));
#endif

typedef struct {
    Pump *pump;
} Plant;

TAC_BENCH(Plant) {
    Pump *a = tac_add(sim, Pump, "a");
    Pump *b = self->pump;
    tac_connect(&a->flow, &b->level);
#ifdef NO_TAC_MODEL /* refused briefly: TAC_MODEL_Pump */
#endif
#ifdef MISSPELT_IN_ADD /* refused briefly: gian */
    tac_add(sim, Pump, "c", .gian = 2);
#endif
#ifdef ADDRESS_OF_SIM /* refused briefly: a pointer to a model, or the simulation */
    tac_add(&sim, Pump, "c");
#endif
#ifdef MISSPELT_IN_CONNECT /* refused briefly: levl */
    tac_connect(&a->flow, &b->levl);
#endif
#ifdef UNKNOWN_IN_CONNECT /* refused briefly: exhaust */
    tac_connect(&a->exhaust, &b->level);
#endif
#ifdef NUMBER_FOR_PORT /* refused: '->' | ‘->’ | not a pointer | indirection | unary */
    tac_send(1, 2);
#endif
#ifdef CONNECT_WITHOUT_ADDRESS /* refused briefly: add & */
    tac_connect(a->flow, b->level);
#endif
#ifdef CONNECT_OTHER_TYPE /* refused briefly: different types */
    tac_connect(&a->count, &b->level);
#endif
#ifdef CONNECT_BACKWARDS /* refused briefly: connect an output to an input */
    tac_connect(&b->level, &a->flow);
#endif
#ifdef WATCH_WITHOUT_ADDRESS /* refused briefly: add & */
    TAC_SLOT(double) flow;
    tac_watch(&a->flow, flow);
#endif
}

TAC_PROGRAM(Plant);

int main(int argc, char **argv) {
#ifdef FLOATING_UNTIL /* refused briefly: TAC_SECONDS */
    return tac_main(argc, argv, Plant, .until = 8.0);
#endif
    return tac_main(argc, argv, Plant, .until = TAC_SECONDS(8.5), .config = {.threads = 1});
}
