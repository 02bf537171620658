#include <tactus/check.h>
#include <tactus/main.h>
#include <tactus/recording.h>

typedef struct {
    TAC_TIMER(void) tick;
    TAC_OUTPUT(int) out;
    TAC_OUTPUT(double) level;
} Clock;

void plan(tac_sim *sim, Clock *clock, tac_connection connection, tac_date *date) {
#ifdef AFTER /* refused: such as TAC_SECONDS(1.5) */
    tac_schedule(&clock->tick, tac_after(1.5));
#endif
#ifdef AT /* refused: such as TAC_SECONDS(1.5) */
    tac_arm(&clock->tick, tac_at(2.0F));
#endif
#ifdef EVERY /* refused: such as TAC_SECONDS(1.5) */
    tac_schedule(&clock->tick, tac_every(0.1));
#endif
#ifdef REPEAT /* refused: such as TAC_SECONDS(1.5) */
    tac_schedule(&clock->tick, tac_repeat(tac_after(0), 0.5 * TAC_SECONDS(1)));
#endif
#ifdef SEND_AFTER /* refused: such as TAC_SECONDS(1.5) */
    tac_send_after(&clock->out, 1.5, 1);
#endif
#ifdef RUN_UNTIL /* refused: such as TAC_SECONDS(1.5) */
    tac_run_until(sim, 1.5);
#endif
#ifdef RUN_FOR /* refused: such as TAC_SECONDS(1.5) */
    tac_run_for(sim, 1.5);
#endif
#ifdef LATENCY /* refused: such as TAC_SECONDS(1.5) */
    tac_set_latency(connection, 1e-3);
#endif
#ifdef DATE_AT /* refused: such as TAC_SECONDS(1.5) */
    tac_date_at(sim, 1.5, date);
#endif
#ifdef TICK /* refused: such as TAC_SECONDS(1.5) */
    tac_set_tick(sim, 0.1);
#endif
#ifdef WATCHDOG /* refused: such as TAC_SECONDS(1.5) */
    tac_set_watchdog(sim, 1.5, NULL, NULL);
#endif
#ifdef WARM_UP /* refused: such as TAC_SECONDS(1.5) */
    tac_warm_up(sim, 1e3);
#endif
#ifdef CHECK /* refused: such as TAC_SECONDS(1.5) */
    tac_check(sim, sim, 1.5, NULL);
#endif
#ifdef REPLAY /* refused: such as TAC_SECONDS(1.5) */
    tac_replay(sim, "run", 1.5, NULL);
#endif
#ifdef RUN_IN_LOOP /* refused: such as TAC_SECONDS(1.5) */
    tac_run_in_loop(sim, NULL, 1.5, NULL, NULL);
#endif
#ifdef RUN_BESIDE_LOOP /* refused: such as TAC_SECONDS(1.5) */
    tac_run_beside_loop(sim, NULL, 1.5, NULL, NULL);
#endif
    tac_set_latency(connection, 0);
    tac_date_at(sim, TAC_SECONDS(1.5), date);
    tac_schedule(&clock->tick, tac_repeat(tac_after(TAC_SECONDS(1.5)), TAC_MS(0.1)));
}

void mix_types(Clock *clock, tac_date *date) {
#ifdef KEY_OF_OTHER_TYPE /* refused: needs the address of a tac_key */
    tac_schedule_keyed(date, &clock->tick, tac_after(1));
#endif
#ifdef TIME_INTO_DOUBLE /* refused: the time is not a tac_time */
    TAC_SLOT(int) slot;
    double seconds;
    tac_take_timed(&slot, NULL, &seconds);
#endif
#ifdef FORWARD_TO_INPUT /* refused: tac_forward needs two outputs */
    tac_forward(&clock->out, &clock->tick);
#endif
#ifdef FORWARD_OTHER_TYPE /* refused: the ports carry different types */
    tac_forward(&clock->out, &clock->level);
#endif
    tac_date_at(clock, 0, date);
}

#ifdef MODEL_OWNS_A_STRING /* refused in C++: cannot be copied as bytes */
struct Named {
    ~Named();
};
TAC_MODEL(Named);
#endif

typedef struct {
    tac_duration period;
} Timed;

#ifdef FLOATING_DEFAULT_OF_A_MODEL /* refused: such as TAC_SECONDS(1.5) */
TAC_MODEL(Timed, TAC_PARAMETERS(((period, tac_duration), 1.5, "A period")));
#else
TAC_MODEL(Timed, TAC_FIXED((period, tac_duration)));
#endif

typedef Timed Program;
TAC_BENCH(Program) {}

#ifdef FLOATING_DEFAULT /* refused: such as TAC_SECONDS(1.5) */
TAC_PROGRAM(Program, TAC_PARAMETERS(((period, tac_duration), 1.5, "A period")));
#endif
#ifdef PARAMETER_WITHOUT_HELP /* refused: is (item, default, help) */
TAC_PROGRAM(Program, TAC_PARAMETERS(((period, tac_duration), 0)));
#endif
#if !defined(FLOATING_DEFAULT) && !defined(PARAMETER_WITHOUT_HELP)
TAC_PROGRAM(Program, TAC_PARAMETERS(((period, tac_duration), TAC_SECONDS(1.5), "A period")));
#endif

int main(int argc, char **argv) {
    return tac_main(argc, argv, Program);
}
