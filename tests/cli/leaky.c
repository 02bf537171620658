/* Two models that share a global, in each of the ways that --check has to see through. */
#include <tactus/main.h>
#include <tactus/tactus.h>

typedef enum { CLEAN, MESSAGE, SINK, LOG, STATE, REPLY, SCHEDULE, FAILURE, STOP, LONE_STOP } Leak;
TAC_ENUM(Leak, CLEAN, MESSAGE, SINK, LOG, STATE, REPLY, SCHEDULE, FAILURE, STOP, LONE_STOP);

/* The writer sets it before each reading, so running twice in the usual order would show nothing.
 */
static tac_time written_at;

typedef struct {
    TAC_INPUT(void) tick;
    TAC_OUTPUT(bool) link;
} Writer;

TAC_HANDLER(Writer, tick) {
    written_at = tac_now(self);
}

TAC_MODEL(Writer, TAC_PORTS(tick, link));

typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(bool) in;
    TAC_OUTPUT(bool) message;
    TAC_OUTPUT(bool) watched;
    TAC_REPLIER(void, bool) status;
    Leak leak;
    tac_duration lag;
    bool is_fresh;
    bool last_finding; /* left out of the state, so that only its use shows */
} Reader;

static bool finds_it_fresh(const Reader *self) {
    return self->leak == CLEAN || written_at == tac_now(self) - self->lag;
}

TAC_HANDLER(Reader, tick) {
    bool is_fresh = self->last_finding = finds_it_fresh(self);
    tac_send(&self->message, (bool)(is_fresh || self->leak != MESSAGE));
    tac_send(&self->watched, (bool)(is_fresh || self->leak != SINK));
    tac_log(self, TAC_LOG_DEBUG, "%d", is_fresh || self->leak != LOG);
    if (self->leak == STATE)
        self->is_fresh &= is_fresh;
    if (self->leak == SCHEDULE && !is_fresh)
        tac_schedule(&self->in, tac_after(TAC_SECONDS(1)), true);
    if (self->leak == FAILURE && !is_fresh)
        tac_fail(self, "stale");
}

TAC_HANDLER(Reader, in, bool value) {
    (void)value;
}

TAC_ANSWER(Reader, status) {
    return self->leak != REPLY || self->last_finding;
}

TAC_MODEL(Reader, TAC_PORTS(tick, in, message, watched, status), TAC_STATE(is_fresh),
          TAC_FIXED(leak, lag));

typedef struct {
    TAC_INPUT(void) tick;
    TAC_OUTPUT(bool) link;
    tac_stopper stopper;
} Stopper;

TAC_HANDLER(Stopper, tick) {
    if (tac_now(self) - written_at >= TAC_SECONDS(1) || written_at > tac_now(self))
        tac_stop(&self->stopper);
}

TAC_MODEL(Stopper, TAC_PORTS(tick, link, stopper));

/* Made first, and innocent. It asks the reader, and then itself. */
typedef struct {
    TAC_INPUT(bool) in;
    TAC_REQUEST(void, bool) ask;
    TAC_REPLIER(void, bool) status;
    unsigned trues;
} Bystander;

TAC_HANDLER(Bystander, in, bool value) {
    self->trues += value;
    tac_ask(&self->ask);
}

TAC_REPLIES(Bystander, ask, const bool *replies, size_t count) {
    self->trues += count > 0 && replies[0];
}

TAC_ANSWER(Bystander, status) {
    return true;
}

TAC_MODEL(Bystander, TAC_PORTS(in, ask, status), TAC_STATE(trues));

typedef struct {
    Leak leak;
    bool apart;
    TAC_SLOT(bool) watched;
} Leaky;

/* Joined, the two act in the same round. Apart, they are islands that never act at the same time.
 */
TAC_BENCH(Leaky) {
    tac_duration lag = self->apart ? TAC_MS(500) : 0;
    Bystander *bystander = tac_add(sim, Bystander, "bystander");
    Writer *writer = tac_add(sim, Writer, "writer");
    Reader *reader =
        tac_add(sim, Reader, "reader", .leak = self->leak, .lag = lag, .is_fresh = true);
    if (!self->apart)
        tac_connect(&writer->link, &reader->in);
    tac_connect(&reader->message, &bystander->in);
    tac_connect(&bystander->ask, &reader->status);
    tac_connect(&bystander->ask, &bystander->status);
    tac_watch(&reader->watched, &self->watched);
    tac_schedule(&writer->tick, tac_every(TAC_SECONDS(1)));
    tac_schedule(&reader->tick, tac_repeat(tac_at(TAC_SECONDS(1) + lag), TAC_SECONDS(1)));
    if (self->leak == STOP) {
        Stopper *stopper = tac_add(sim, Stopper, "stopper");
        tac_connect(&stopper->link, &reader->in);
        tac_schedule(&stopper->tick, tac_every(TAC_SECONDS(1)));
    }
    if (self->leak == LONE_STOP) {
        Stopper *stopper = tac_add(sim, Stopper, "stopper");
        tac_schedule(&stopper->tick, tac_at(TAC_MS(3500)));
    }
}

TAC_PROGRAM(Leaky, TAC_PARAMETERS(((leak, Leak), CLEAN, "How the global shows"),
                                  (apart, false, "Whether the two are islands")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Leaky, .until = TAC_SECONDS(10));
}
