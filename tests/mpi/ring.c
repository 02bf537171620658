/* Tokens that go round a ring for ever, unless one model is told to fail, stop or interrupt. */
#include <signal.h>
#include <stdio.h>
#include <tactus/main.h>
#include <tactus/mpi.h>
#include <tactus/tactus.h>
#include <unistd.h>

enum { POSTS = 12, QUIET_FROM = 60 };

typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) out;
    tac_counter seen;
    int fail_at, interrupt_at;
} Post;

TAC_HANDLER(Post, in, int laps) {
    tac_counter_add(&self->seen, 1);
    tac_log(self, laps < QUIET_FROM ? TAC_LOG_INFO : TAC_LOG_DEBUG, "token %d", laps);
    if (laps == self->fail_at)
        tac_fail(self, "worn out");
    if (laps == self->interrupt_at)
        raise(SIGINT);
    tac_send(&self->out, laps + 1);
}

TAC_MODEL(Post, TAC_PORTS(in, out), TAC_STATE((seen, tac_counter)),
          TAC_FIXED(fail_at, interrupt_at));

typedef struct {
    TAC_INPUT(int) in;
    tac_stopper stopper;
    int stop_at;
} Judge;

TAC_HANDLER(Judge, in, int laps) {
    if (laps == self->stop_at)
        tac_stop(&self->stopper);
}

TAC_MODEL(Judge, TAC_PORTS(in, stopper), TAC_FIXED(stop_at));

/* Its count is not in TAC_STATE. */
typedef struct {
    TAC_INPUT(int) in;
    int64_t count;
} Spy;

TAC_HANDLER(Spy, in, int laps) {
    self->count += laps;
}

TAC_MODEL(Spy, TAC_PORTS(in));

/* Its statistic is one that only a hook saves. */
typedef struct {
    TAC_INPUT(int) in;
    tac_tally luck;
} Gauge;

TAC_HANDLER(Gauge, in, int laps) {
    tac_tally_add(&self->luck, tac_exponential(self, laps));
}

TAC_SAVE(Gauge) {
    tac_save_value(archive, "luck", tac_tally, &self->luck);
}

TAC_LOAD(Gauge) {
    tac_load_value(archive, "luck", tac_tally, &self->luck);
}

TAC_MODEL(Gauge, TAC_PORTS(in));

typedef struct {
    int fail_at, stop_at, interrupt_at;
    bool spy, gauge;
    bool is_fussy;
    tac_duration latency;
    Post *last;
} Ring;

TAC_BENCH(Ring) {
    Post *posts[POSTS];
    for (size_t i = 0; i < POSTS; i++) {
        posts[i] = tac_add(sim, Post, TAC_INDEXED("post", i),
                           .fail_at = i >= POSTS / 2 ? self->fail_at : 0,
                           .interrupt_at = i == POSTS - 1 ? self->interrupt_at : 0);
        tac_mpi_place(posts[i], i, POSTS);
        tac_schedule(&posts[i]->in, tac_at(1), 1);
    }
    for (size_t i = 0; i < POSTS; i++)
        tac_set_latency(tac_connect(&posts[i]->out, &posts[(i + 1) % POSTS]->in), self->latency);
    self->last = posts[POSTS - 1];
    if (self->spy || access("spy", F_OK) == 0) /* as if it read its wiring from a file */
        tac_connect(&self->last->out, &tac_add(sim, Spy, "spy")->in);
    if (self->gauge)
        tac_connect(&self->last->out, &tac_add(sim, Gauge, "gauge")->in);
    if (self->stop_at) {
        Judge *judge = tac_add(sim, Judge, "judge", .stop_at = self->stop_at);
        tac_connect(&posts[POSTS - 1]->out, &judge->in);
    }
}

TAC_SUMMARY(Ring) {
    printf("the last post saw %d\n", (int)self->last->seen.count);
    if (self->is_fussy)
        tac_fail(sim, "that is too few");
}

TAC_PROGRAM(Ring, TAC_PARAMETERS((fail_at, 0, "The hop at which the later posts fail"),
                                 (stop_at, 0, "The hop at which the run is stopped"),
                                 (interrupt_at, 0, "The hop at which the last rank gets SIGINT"),
                                 (spy, false, "Adds a model that is not described"),
                                 (is_fussy, false, "Has the summary fail"),
                                 (gauge, false, "Adds a model with hooks"),
                                 ((latency, tac_duration), TAC_MS(1), "Between two posts")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Ring, .about = "A ring of posts.");
}
