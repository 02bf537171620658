#include "engine/stage.h"

TAC_INIT(Actor) {
    if (self->init)
        self->init(self, 0);
}

TAC_HANDLER(Actor, in, int value) {
    say(self, "%d", value);
}

TAC_HANDLER(Actor, cue, int value) {
    self->script(self, value);
}

TAC_HANDLER(Actor, timer, int value) {
    say(self, "ring %d", value);
}

TAC_REPLIES(Actor, ask, int request, const int *replies, size_t count) {
    char text[128] = "";
    int sum = 0;
    for (size_t i = 0; i < count; i++) {
        snprintf(text + strlen(text), sizeof text - strlen(text), " %d", replies[i]);
        sum += replies[i];
    }
    say(self, "%d gave%s", request, count ? text : " nothing");
    if (tac_asked_for(self))
        tac_answer(&self->ponder, tac_asked_for(self), sum);
}

TAC_ANSWER(Actor, times, int request) {
    return request * self->number;
}

TAC_ANSWER_LATER(Actor, ponder, int request, tac_ticket ticket) {
    self->ticket = ticket;
    self->script(self, request);
}

TAC_MODEL(Actor, TAC_PORTS(in, cue, timer, out, ask, times, ponder));

TAC_INIT(Guard) {
    if (self->stops_at_init)
        tac_stop(&self->stopper);
}

TAC_HANDLER(Guard, cue, int value) {
    tac_stop(&self->stopper);
}

TAC_MODEL(Guard, TAC_PORTS(cue, stopper));

void relay(Actor *self, int value) {
    tac_send(&self->out, value);
}

tac_sim *sim;
static unsigned threads = 1;
static char lines[1 << 16];
static size_t used;

static void note_line(const tac_log_line *line, __attribute__((unused)) void *context) {
    if (used < sizeof lines)
        used += (size_t)snprintf(lines + used, sizeof lines - used, "%s%s %s %s", used ? ", " : "",
                                 tac_time_text(line->time).text, line->path, line->text);
}

const char *transcript(void) {
    const char *text = used ? lines : "";
    used = 0;
    return text;
}

void restart(tac_config config) {
    tac_sim_free(sim);
    used = 0;
    if (!config.threads) {
        config.threads = threads;
        config.always_share = threads > 1;
    }
    sim = tac_sim_new(&config);
    assert_non_null(sim);
    tac_set_logger(sim, TAC_LOG_INFO, note_line, NULL);
}

Actor *actor(const char *name, Script *script) {
    return tac_add(sim, Actor, name, .script = script);
}

int stage_set_up(__attribute__((unused)) void **fixture) {
    restart((tac_config){0});
    return 0;
}

int stage_tear_down(__attribute__((unused)) void **fixture) {
    tac_sim_free(sim);
    sim = NULL;
    return 0;
}

int stage_run(const struct CMUnitTest *tests, size_t count) {
    static const unsigned setups[] = {1, 2, 8};
    int failures = 0;
    for (size_t i = 0; i < sizeof setups / sizeof *setups; i++) {
        threads = setups[i];
        print_message("With %u threads:\n", threads);
        failures += _cmocka_run_group_tests("engine", tests, count, NULL, NULL);
    }
    return failures;
}
