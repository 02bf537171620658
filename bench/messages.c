/* The workloads in which messages pass with no delay, or at whole seconds. */
#include "workload.h"

#include <stdlib.h>

#define SECOND TAC_SECONDS(1)

/* Counts the ticks of a periodic timer from 1, and stops it at the last. */
#define NEXT_TICK(self)                                                                  \
    ((self)->ticks + 1 == (self)->last_tick ? (void)tac_disarm(&(self)->tick) : (void)0, \
     ++(self)->ticks)

/* pingpong */

typedef struct {
    TAC_INPUT(uint64_t) in;
    TAC_OUTPUT(uint64_t) out;
    Tally tally;
} Player;

TAC_HANDLER(Player, in, uint64_t value) {
    tally_add(&self->tally, mix(value));
    if (value > 1)
        tac_send(&self->out, value - 1);
}

TAC_MODEL(Player, TAC_PORTS(in, out));

static void build_pingpong(Trial *trial) {
    Player *players[] = {ADD(trial, Player, "player", 0), ADD(trial, Player, "player", 1)};
    for (size_t i = 0; i < 2; i++) {
        enrol(trial, &players[i]->tally);
        tac_connect(&players[i]->out, &players[1 - i]->in);
    }
    trial->ops = PARAMETER(trial, 'M');
    tac_schedule(&players[0]->in, tac_at(SECOND), trial->ops);
}

/* chain */

typedef struct {
    TAC_TIMER(void) tick;
    TAC_OUTPUT(uint64_t) out;
    uint64_t ticks, last_tick;
} Source;

TAC_HANDLER(Source, tick) {
    tac_send(&self->out, NEXT_TICK(self));
}

TAC_MODEL(Source, TAC_PORTS(tick, out));

static Source *add_source(Trial *trial) {
    Source *source =
        require(tac_add(trial->sim, Source, "source", .last_tick = PARAMETER(trial, 'T')));
    tac_arm(&source->tick, tac_every(SECOND));
    return source;
}

typedef struct {
    TAC_INPUT(uint64_t) in;
    TAC_OUTPUT(uint64_t) out;
} Stage;

TAC_HANDLER(Stage, in, uint64_t value) {
    tac_send_after(&self->out, SECOND, 3 * value + 1);
}

TAC_MODEL(Stage, TAC_PORTS(in, out));

typedef struct {
    TAC_INPUT(uint64_t) in;
    Tally tally;
} Collector;

TAC_HANDLER(Collector, in, uint64_t value) {
    tally_add(&self->tally, mix(value ^ (uint64_t)tac_now(self)));
}

TAC_MODEL(Collector, TAC_PORTS(in));

static void build_chain(Trial *trial) {
    Source *source = add_source(trial);
    Stage *last = ADD(trial, Stage, "stage", 0);
    tac_connect(&source->out, &last->in);
    for (size_t i = 1; i < PARAMETER(trial, 'N'); i++) {
        Stage *stage = ADD(trial, Stage, "stage", i);
        tac_connect(&last->out, &stage->in);
        last = stage;
    }
    Collector *collector = require(tac_add(trial->sim, Collector, "collector"));
    tac_connect(&last->out, &collector->in);
    enrol(trial, &collector->tally);
    trial->ops = PARAMETER(trial, 'N') * PARAMETER(trial, 'T');
}

/* pinball */

enum { GROUP = 13 };

typedef struct {
    uint64_t route, left;
} Visitor;
TAC_STRUCT(Visitor, route, left);

typedef struct {
    TAC_INPUT(Visitor) in;
    Tally tally;
    uint64_t place;
    TAC_OUTPUT(Visitor) out[GROUP - 1];
} Pin;

TAC_HANDLER(Pin, in, Visitor visitor) {
    tally_add(&self->tally, visitor.route ^ self->place);
    if (visitor.left > 1)
        tac_send(&self->out[(visitor.route >> 32) % (GROUP - 1)],
                 (Visitor){mix(visitor.route), visitor.left - 1});
}

TAC_MODEL(Pin, TAC_PORTS((in, Visitor), (out, Visitor)));

static void add_pinball_group(Trial *trial, uint64_t group) {
    Pin *pins[GROUP];
    for (size_t i = 0; i < GROUP; i++) {
        pins[i] = ADD(trial, Pin, "pin", group * GROUP + i);
        pins[i]->place = i;
        enrol(trial, &pins[i]->tally);
    }
    for (size_t i = 0; i < GROUP; i++)
        for (size_t k = 0; k < GROUP - 1; k++)
            tac_connect(&pins[i]->out[k], &pins[(i + 1 + k) % GROUP]->in);
    uint64_t visitors = PARAMETER(trial, 'V');
    for (uint64_t j = 0; j < visitors; j++)
        tac_schedule(&pins[j % GROUP]->in, tac_at(SECOND),
                     (Visitor){mix(group * visitors + j), PARAMETER(trial, 'H')});
}

static void build_pinball(Trial *trial) {
    for (uint64_t group = 0; group < PARAMETER(trial, 'G'); group++)
        add_pinball_group(trial, group);
    trial->ops = PARAMETER(trial, 'G') * PARAMETER(trial, 'V') * PARAMETER(trial, 'H');
}

/* funnel and broadcast */

typedef struct {
    TAC_INPUT(uint64_t) in;
    Tally tally;
    uint64_t offset;
} Receiver;

TAC_HANDLER(Receiver, in, uint64_t value) {
    tally_add(&self->tally, mix(value + self->offset));
}

TAC_MODEL(Receiver, TAC_PORTS(in));

typedef struct {
    TAC_TIMER(void) tick;
    TAC_OUTPUT(uint64_t) out;
    uint64_t ticks, last_tick, number, burst;
} Sender;

TAC_HANDLER(Sender, tick) {
    uint64_t first = self->number * 1000003 + NEXT_TICK(self) * self->burst;
    for (uint64_t value = first, end = first + self->burst; value != end; value++)
        tac_send(&self->out, value);
}

TAC_MODEL(Sender, TAC_PORTS(tick, out));

static void build_funnel(Trial *trial) {
    for (uint64_t group = 0; group < PARAMETER(trial, 'G'); group++) {
        Receiver *receiver = ADD(trial, Receiver, "receiver", group);
        enrol(trial, &receiver->tally);
        for (uint64_t number = group * GROUP; number < (group + 1) * GROUP; number++) {
            Sender *sender = ADD(trial, Sender, "sender", number);
            sender->number = number;
            sender->burst = PARAMETER(trial, 'B');
            sender->last_tick = PARAMETER(trial, 'T');
            tac_connect(&sender->out, &receiver->in);
            tac_arm(&sender->tick, tac_every(SECOND));
        }
    }
    trial->ops = GROUP * PARAMETER(trial, 'G') * PARAMETER(trial, 'B') * PARAMETER(trial, 'T');
}

static void build_broadcast(Trial *trial) {
    Source *source = add_source(trial);
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++) {
        Receiver *receiver = ADD(trial, Receiver, "receiver", i);
        receiver->offset = i;
        enrol(trial, &receiver->tally);
        tac_connect(&source->out, &receiver->in);
    }
    trial->ops = PARAMETER(trial, 'N') * PARAMETER(trial, 'T');
}

/* query */

typedef struct {
    TAC_REPLIER(uint64_t, uint64_t) service;
} Server;

TAC_ANSWER(Server, service, uint64_t request) {
    return mix(request);
}

TAC_MODEL(Server, TAC_PORTS(service));

typedef struct {
    TAC_TIMER(void) tick;
    TAC_SINGLE_REQUEST(uint64_t, uint64_t) server;
    Tally tally;
    uint64_t ticks, last_tick, number;
    bool has_asked_twice;
} Client;

TAC_HANDLER(Client, tick) {
    self->has_asked_twice = false;
    tac_ask(&self->server, NEXT_TICK(self) + self->number);
}

TAC_REPLY(Client, server, uint64_t request, uint64_t reply) {
    if (self->has_asked_twice) {
        tally_add(&self->tally, reply);
        return;
    }
    self->has_asked_twice = true;
    tac_ask(&self->server, reply);
}

TAC_MODEL(Client, TAC_PORTS(tick, server));

static void build_query(Trial *trial) {
    for (uint64_t i = 0; i < PARAMETER(trial, 'N'); i++) {
        Client *client = ADD(trial, Client, "client", i);
        Server *server = ADD(trial, Server, "server", i);
        client->number = i;
        client->last_tick = PARAMETER(trial, 'T');
        enrol(trial, &client->tally);
        tac_connect(&client->server, &server->service);
        tac_arm(&client->tick, tac_every(SECOND));
    }
    trial->ops = 2 * PARAMETER(trial, 'N') * PARAMETER(trial, 'T');
}

/* heavy */

typedef struct {
    TAC_TIMER(void) tick;
    TAC_INPUT(uint64_t) in;
    TAC_OUTPUT(uint64_t) out;
    Tally tally;
    uint64_t ticks, last_tick, number, ring_size, work;
} Grinder;

TAC_HANDLER(Grinder, tick) {
    tac_send(&self->out, mix_times(NEXT_TICK(self) * self->ring_size + self->number, self->work));
}

TAC_HANDLER(Grinder, in, uint64_t value) {
    tally_add(&self->tally, value);
}

TAC_MODEL(Grinder, TAC_PORTS(tick, in, out));

static void build_heavy(Trial *trial) {
    uint64_t count = PARAMETER(trial, 'N');
    Grinder **ring = allocate(count, sizeof(Grinder *));
    for (uint64_t i = 0; i < count; i++) {
        ring[i] = require(tac_add(trial->sim, Grinder, TAC_INDEXED("grinder", i),
                                  .last_tick = PARAMETER(trial, 'T'), .number = i,
                                  .ring_size = count, .work = PARAMETER(trial, 'W')));
        enrol(trial, &ring[i]->tally);
    }
    for (uint64_t i = 0; i < count; i++) {
        tac_connect(&ring[i]->out, &ring[(i + 1) % count]->in);
        tac_arm(&ring[i]->tick, tac_every(SECOND));
    }
    free(ring);
    trial->ops = count * PARAMETER(trial, 'T');
}

const Workload message_workloads[] = {
    {"pingpong", "M=5000000", build_pingpong, NULL},
    {"chain", "N=1000 T=5000", build_chain, NULL},
    {"pinball", "G=61 V=17 H=5000", build_pinball, NULL},
    {"funnel", "G=61 B=100 T=100", build_funnel, NULL},
    {"broadcast", "N=1000 T=5000", build_broadcast, NULL},
    {"query", "N=64 T=20000", build_query, NULL},
    {"heavy", "N=64 T=500 W=4000", build_heavy, NULL},
    {0},
};
