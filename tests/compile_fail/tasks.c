#include <tactus/main.h>

typedef struct {
    int laps;
} Runner;
TAC_STRUCT(Runner, laps);

typedef struct {
    tac_task stacked;
    TAC_TASKS(Runner) flat;
    TAC_TASKS(int) numbered;
    TAC_MAILBOX(double) mail;
    TAC_STORE(Runner) store;
    TAC_LINE(int) line;
    TAC_RESOURCE(int) desk;
    tac_container tank;
    TAC_SINGLE_REQUEST(int, double) ask;
    TAC_REQUEST(void, int) poll;
    TAC_OUTPUT(int) out;
#ifdef ARRAY_OF_TASKS /* refused: Track.crew is an array of tasks */
    tac_task crew[2];
#elif defined SIZED_AT_RUN_TIME
    tac_resource *crew;
#else
    tac_resource crew[2];
#endif
} Track;

#ifdef SIZED_AT_RUN_TIME /* refused: Track.crew cannot be sized at run time */
#endif

TAC_TASK(Track, numbered, int number) {
    tac_line_rejoin(&self->line, tac_line_join(&self->line, 1, number) + 1, 0, 2);
    tac_line_leave(&self->line, tac_line_take(&self->line, &number), tac_line_first(&self->line));
    tac_unclaim(&self->desk, tac_claim(&self->desk, 0, number));
}

TAC_CLAIM_HANDLER(Track, desk, tac_ticket ticket, tac_status status, int *number) {
    if (tac_is_in_line(&self->desk, ticket))
        tac_set_capacity(&self->desk, (uint64_t)*tac_claimed(&self->desk, ticket));
}

TAC_TASK(Track, stacked) {
    double real;
    Runner runner = {1};
    const int *replies;
    size_t count;
    tac_join(self, tac_spawn(&self->flat, runner), TAC_SECONDS(1));
    tac_receive(&self->mail, &real);
    tac_put(&self->store, runner);
    tac_call(&self->ask, &real, 1);
    tac_call_all(&self->poll, &replies, &count);
    tac_select(self, &count, TAC_FOREVER, tac_getting(&self->store, &runner),
               tac_filling(&self->tank, 1), tac_acquiring(&self->desk, 2), tac_seeing(real > 1));
#ifdef FLOATING_TIME /* refused: a time */
    tac_sleep(self, 1.5);
#endif
#ifdef FLOATING_TIMEOUT /* refused: a time */
    tac_acquire(&self->desk, 1.5);
#endif
#ifdef RECEIVED_INTO_OTHER_TYPE /* refused: the variable is not of the type that */
    tac_receive(&self->mail, &count);
#endif
#ifdef RECEIVED_FROM_A_STORE /* refused: this call needs a TAC_MAILBOX */
    tac_receive(&self->store, &runner);
#endif
#ifdef SPAWNED_WITH_OTHER_TYPE /* refused: the value does not fit */
    tac_spawn(&self->flat, 1);
#endif
#ifdef REPLY_OF_OTHER_TYPE /* refused: the variable is not of the type of the reply */
    tac_call(&self->ask, &count, 1);
#endif
}

#ifdef BODY_FOR_AN_OUTPUT /* refused: Track.out is not a tac_task or a TAC_TASKS */
TAC_TASK(Track, out, int number) {}
#endif

TAC_FLAT_TASK(Track, flat, Runner *my) {
    for (; my->laps > 0; my->laps--) {
        double real;
        tac_status status;
        TAC_WAIT(status = tac_receive(&self->mail, &real, TAC_SECONDS(1)));
        if (status != TAC_OK || real < 0)
            TAC_EXIT;
        TAC_WAIT(tac_wait_for(self, my->laps > 2));
    }
#ifdef WAIT_LEFT_BARE /* refused: a flat task waits only within TAC_WAIT */
    tac_sleep(self, 1);
#endif
#ifdef LOCAL_ACROSS_A_WAIT /* refused in C++: jump to case label | cannot jump from switch */
    int kept = my->laps;
    TAC_WAIT(tac_sleep(self, 1));
    my->laps = kept;
#endif
}
TAC_END;

TAC_CLEANUP(Track, flat, Runner *my) {
    tac_send(&self->out, my->laps);
}

#ifdef CLEANUP_OF_OTHER_TYPE /* refused: the parameter does not match Track.numbered */
TAC_CLEANUP(Track, numbered, double number) {}
#endif

TAC_MODEL(Track,
          TAC_PORTS(stacked, flat, numbered, mail, store, line, desk, tank, ask, poll, out, crew));

typedef struct {
    TAC_FIFO(int) sent;
} Rig;

TAC_TEST(Rig, sends) {
    int number;
    TAC_EXPECT(tac_await(&self->sent, &number, TAC_SECONDS(1)) == TAC_OK);
    TAC_EXPECT_EQUAL(number, 1);
    TAC_EXPECT_NEAR(number, 1, 0.5);
#ifdef EQUAL_FLOATS /* refused: use TAC_EXPECT_NEAR */
    TAC_EXPECT_EQUAL(number, 1.5);
#endif
}
