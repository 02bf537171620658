/* Values arrive whole by every way. The engine chooses its path by a value's size, so this file is
 * built for several pairs of REQUEST_SIZE and REPLY_SIZE. */
#include "check.h"
#include "model/hooks.h"

#include <tactus/tactus.h>

typedef struct {
    uint8_t bytes[REQUEST_SIZE];
} Request;

typedef struct {
    uint8_t bytes[REPLY_SIZE];
} Reply;

TAC_STRUCT(Request, bytes);
TAC_STRUCT(Reply, bytes);

/* Every byte follows from the first, and none is zero. */
static void fill(uint8_t *bytes, size_t size, unsigned first) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(1 + (first - 1 + i) % UINT8_MAX);
}

static Request request_of(unsigned first) {
    Request request;
    fill(request.bytes, sizeof request, first);
    return request;
}

static Reply reply_of(unsigned first) {
    Reply reply;
    fill(reply.bytes, sizeof reply, first);
    return reply;
}

/* These two give the first byte, or 0 for a value that is damaged. */

static unsigned in_request(Request request) {
    Request whole = request_of(request.bytes[0]);
    return memcmp(&request, &whole, sizeof whole) == 0 ? request.bytes[0] : 0;
}

static unsigned in_reply(Reply reply) {
    Reply whole = reply_of(reply.bytes[0]);
    return memcmp(&reply, &whole, sizeof whole) == 0 ? reply.bytes[0] : 0;
}

typedef struct {
    TAC_INPUT(unsigned) go;
    TAC_INPUT(Request) in;
    TAC_INPUT(Reply) converted;
    TAC_TIMER(Request) timer;
    TAC_OUTPUT(Request) direct, fanned, delayed, mapped;
    TAC_OBSERVABLE(Request) shown;
    TAC_SINGLE_REQUEST(Request, Reply) ask_one;
    TAC_REQUEST(Request, Reply) ask_all;
    TAC_REPLIER(Request, Reply) prompt, patient;
    unsigned sum;
} Peer;

/* Of one `go`: three kinds of send along five wires, the observable, four events, three replies. */
enum { ARRIVALS = 3 * 5 + 1 + 4 + 3 };

TAC_HANDLER(Peer, go, unsigned number) {
    const Request request = request_of(number);
    __typeof__(self->direct) *outputs[] = {&self->direct, &self->fanned, &self->delayed,
                                           &self->mapped};
    for (size_t i = 0; i < 4; i++) {
        tac_send(outputs[i], request);
        tac_send_after(outputs[i], 2, request);
        tac_schedule(outputs[i], tac_in_phase(1, tac_after(0)), request);
    }
    tac_set(&self->shown, request);

    tac_key key;
    tac_schedule(&self->in, tac_after(0), request);
    tac_schedule(&self->in, tac_at(tac_now(self) + 1), request);
    tac_schedule_keyed(&key, &self->in, tac_after(3), request);
    tac_arm(&self->timer, tac_after(4), request);

    tac_ask(&self->ask_one, request);
    tac_ask(&self->ask_all, request);
}

TAC_HANDLER(Peer, in, Request request) {
    self->sum += in_request(request);
}

TAC_HANDLER(Peer, timer, Request request) {
    self->sum += in_request(request);
}

TAC_HANDLER(Peer, converted, Reply reply) {
    self->sum += in_reply(reply);
}

TAC_ANSWER(Peer, prompt, Request request) {
    return reply_of(in_request(request));
}

TAC_ANSWER_LATER(Peer, patient, Request request, tac_ticket ticket) {
    tac_answer(&self->patient, ticket, reply_of(in_request(request)));
}

TAC_REPLY(Peer, ask_one, Request request, Reply reply) {
    self->sum += in_request(request) & in_reply(reply);
}

TAC_REPLIES(Peer, ask_all, Request request, const Reply *replies, size_t count) {
    for (size_t i = 0; i < count; i++)
        self->sum += in_request(request) & in_reply(replies[i]);
}

TAC_MODEL(Peer, TAC_PORTS(go, in, converted, timer, direct, fanned, delayed, mapped, shown, ask_one,
                          ask_all, prompt, patient));

TAC_MAP(to_reply, Request, request, Reply) {
    return reply_of(in_request(request));
}

static void wire(Peer *from, Peer *to) {
    tac_connect(&from->direct, &to->in);
    tac_connect(&from->fanned, &to->in);
    tac_connect(&from->fanned, &to->in);
    tac_set_latency(tac_connect(&from->delayed, &to->in), 1);
    tac_connect_via(&from->mapped, to_reply, &to->converted);
    tac_connect(&from->shown, &to->in);
    tac_connect(&from->ask_one, &to->prompt);
    tac_connect(&from->ask_all, &to->prompt);
    tac_connect(&from->ask_all, &to->patient);
}

/* Watching a run changes the engine's paths. */
typedef enum { PLAIN, SHARED, OBSERVED, WITH_CAUSES, SETUPS } Setup;

static void look(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    (void)observer, (void)outbox, (void)delivery;
}

static tac_sim *sim_in(Setup setup) {
    static tac__observer observer;
    observer = (tac__observer){.before = look, .tracks_causes = setup == WITH_CAUSES};
    tac_sim *sim =
        tac_sim_new(&(tac_config){.threads = setup == SHARED ? 3 : 1, .always_share = true});
    if (setup >= OBSERVED)
        assert_int_equal(tac__bench_observe(tac__bench_of(tac__model_of(sim)), &observer), TAC_OK);
    return sim;
}

/* The quickest paths use boxes again, and so are not taken at first. */
enum { TURNS = 5 };

TEST(values_reach_models_whole) {
    for (Setup setup = PLAIN; setup < SETUPS; setup++) {
        tac_sim *sim = sim_in(setup);
        Peer *peers[] = {tac_add(sim, Peer, "a"), tac_add(sim, Peer, "b")};
        wire(peers[0], peers[1]);
        wire(peers[1], peers[0]);
        for (unsigned number = 1; number <= TURNS; number++) {
            for (size_t i = 0; i < 2; i++) {
                peers[i]->sum = 0;
                tac_schedule(&peers[i]->go, tac_after(1), number);
            }
            assert_int_equal(tac_run(sim), TAC_IDLE);
            assert_int_equal(peers[0]->sum, ARRIVALS * number);
            assert_int_equal(peers[1]->sum, ARRIVALS * number);
        }
        tac_sim_free(sim);
    }
}

TEST(values_reach_the_host_whole) {
    for (Setup setup = PLAIN; setup < SETUPS; setup++) {
        tac_sim *sim = sim_in(setup);
        Peer *peer = tac_add(sim, Peer, "a");
        wire(peer, peer);
        TAC_FIFO(Reply) replies;
        TAC_SLOT(Request) shown;
        tac_watch(&peer->prompt, &replies);
        tac_connect(&peer->patient, &replies);
        tac_watch(&peer->shown, &shown);
        for (unsigned number = 1; number <= TURNS; number++) {
            Request request = request_of(number);
            Reply reply = {0};
            assert_int_equal(tac_query(&peer->prompt, &reply, request), TAC_OK);
            assert_int_equal(in_reply(reply), number);
            tac_schedule(&peer->prompt, tac_after(1), request);
            tac_schedule(&peer->patient, tac_after(1), request);
            tac_schedule(&peer->go, tac_after(1), number);
            assert_int_equal(tac_run(sim), TAC_IDLE);
            assert_int_equal(tac_sink_count(&replies), 3);
            while (tac_take(&replies, &reply))
                assert_int_equal(in_reply(reply), number);
            assert_true(tac_take(&shown, &request));
            assert_int_equal(in_request(request), number);
        }
        tac_sim_free(sim);
    }
}

TEST(a_periodic_event_has_its_whole_value_each_time) {
    for (Setup setup = PLAIN; setup < SETUPS; setup++) {
        tac_sim *sim = sim_in(setup);
        Peer *peer = tac_add(sim, Peer, "a");
        wire(peer, peer);
        tac_schedule(&peer->in, tac_every(1), request_of(7));
        tac_schedule(&peer->direct, tac_every(1), request_of(7));
        assert_int_equal(tac_run_until(sim, TURNS), TAC_DEADLINE);
        assert_int_equal(peer->sum, 2 * TURNS * 7);
        tac_sim_free(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_reach_models_whole),
        cmocka_unit_test(values_reach_the_host_whole),
        cmocka_unit_test(a_periodic_event_has_its_whole_value_each_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
