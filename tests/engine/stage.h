/* A simulation for one test, and a model that does what the test's script says.
 *
 * Actors log what they receive, so a test reads the whole run as one transcript. */
#ifndef TESTS_ENGINE_STAGE_H
#define TESTS_ENGINE_STAGE_H

#include "check.h"

#include <tactus/tactus.h>

typedef struct Actor Actor;
typedef void Script(Actor *self, int value);

struct Actor {
    TAC_INPUT(int) in;    /* logs the value */
    TAC_INPUT(int) cue;   /* runs `script` */
    TAC_TIMER(int) timer; /* logs "ring" and the value */
    TAC_OUTPUT(int) out;
    TAC_REQUEST(int, int) ask;    /* logs the request and replies; answers any query it was for */
    TAC_REPLIER(int, int) times;  /* replies with the request times `number` */
    TAC_REPLIER(int, int) ponder; /* stores `ticket`, and runs `script` */
    Script *script, *init;
    int number;
    tac_key key;
    tac_ticket ticket;
    Actor *other;
};

TAC_DECLARE_MODEL(Actor);

/* On its cue it stops the run. */
typedef struct {
    TAC_INPUT(int) cue;
    tac_stopper stopper;
    bool stops_at_init;
} Guard;

TAC_DECLARE_MODEL(Guard);

#define SCRIPT(name) \
    static void name(__attribute__((unused)) Actor *self, __attribute__((unused)) int value)

/* Sends the value on `out`. */
Script relay;

extern tac_sim *sim;

/* Replaces `sim` by an empty one. Unless they are given, its threads are those of the setup. */
void restart(tac_config config);

Actor *actor(const char *name, Script *script);

/* The log since it was last read, such as "1 s a 7, 1 s b 7". */
const char *transcript(void);

#define say(self, ...) tac_log(self, TAC_LOG_INFO, __VA_ARGS__)
#define at_second(second) tac_at(TAC_SECONDS(second))

#define assert_status(call, expected) \
    assert_string_equal(tac_status_name(call), tac_status_name(expected))

#define assert_error(call, expected, message)             \
    do {                                                  \
        assert_status(call, expected);                    \
        assert_string_equal(tac_sim_error(sim), message); \
    } while (0)

/* Runs until idle, and checks the transcript. */
#define assert_story(expected)                       \
    do {                                             \
        assert_error(tac_run(sim), TAC_IDLE, "");    \
        assert_string_equal(transcript(), expected); \
    } while (0)

int stage_set_up(void **fixture);
int stage_tear_down(void **fixture);

/* A test that is given a new `sim`. */
#define STAGED(test) cmocka_unit_test_setup_teardown(test, stage_set_up, stage_tear_down)

/* Runs the tests on 1 thread, and on 2 and 8 with all work shared. Returns how many failed. */
#define run_in_every_setup(tests) stage_run(tests, sizeof(tests) / sizeof *(tests))
int stage_run(const struct CMUnitTest *tests, size_t count);

#endif
