/* Models that use every declaring macro, in what C11 and C++17 have in common. */
#ifndef TESTS_HEADERS_MODELS_H
#define TESTS_HEADERS_MODELS_H

#include <tactus/tactus.h>

/* Under -Wshadow, no macro may declare a name that a program could have at file scope. */
extern int model, envelope, value, small, spare, state, fixed, spec, stride, exchange, request,
    replies, from, to, source, target, copy, sent, handler, class_;

typedef enum { LOW, HIGH } Level;
TAC_ENUM(Level, LOW, (HIGH, "High"));

typedef struct {
    double x, y, z;
} Point;
TAC_STRUCT(Point, x, y, z);

typedef struct {
    int id;
    tac_bytes body;
} Packet;
TAC_STRUCT(Packet, id, body);

/* Inputs of every form, which it passes on. */
typedef struct {
    TAC_INPUT(void) poke;
    TAC_INPUT(int) number, ignored;
    TAC_INPUT(Point) point;
    TAC_INPUT(Packet) packet;
    TAC_INPUT(void) bells[2];
    TAC_INPUT(int) *lanes;
    TAC_OUTPUT(void) poked;
    TAC_OUTPUT(int) numbers;
    TAC_OUTPUT(Point) points;
    TAC_OUTPUT(Packet) packets;
    TAC_OBSERVABLE(Level) level;
    size_t width;
    int *drops;
} Relay;
TAC_DECLARE_MODEL(Relay);

TAC_BUILD(Relay) {
    tac_make_ports(self, &self->lanes, self->width);
}

TAC_INIT(Relay) {
    tac_set(&self->level, HIGH);
}

TAC_DROP(Relay) {
    if (self->drops)
        ++*self->drops;
}

TAC_HANDLER(Relay, poke) {
    tac_send(&self->poked);
    tac_send_after(&self->poked, TAC_SECONDS(1));
}

TAC_HANDLER(Relay, number, int number) {
    tac_send(&self->numbers, number);
}

TAC_HANDLER(Relay, ignored, int number) {}

TAC_HANDLER(Relay, point, Point point) {
    tac_send_after(&self->points, TAC_MS(1.5), point);
}

TAC_HANDLER(Relay, packet, Packet packet) {
    tac_send(&self->packets, packet);
}

TAC_ARRAY_HANDLER(Relay, bells, size_t bell) {
    tac_send(&self->numbers, (int)bell);
}

TAC_ARRAY_HANDLER(Relay, lanes, size_t lane, int number) {
    tac_send(&self->numbers, 100 * (int)lane + number);
}

TAC_MODEL(Relay,
          TAC_PORTS(poke, number, ignored, point, (packet, Packet), bells, lanes, poked, numbers,
                    (points, Point), (packets, Packet), (level, Level)),
          TAC_STATE(width), TAC_FIXED(drops));

typedef struct {
    TAC_TIMER(int) ring;
    TAC_OUTPUT(bool) repeats;
    tac_stopper stopper;
    int rung;
} Alarm;

TAC_HANDLER(Alarm, ring, int tune) {
    self->rung = tune;
    tac_send(&self->repeats, tac_is_armed(&self->ring)); /* a macro as another's value */
    tac_stop(&self->stopper);
}

TAC_SAVE(Alarm) {
    tac_save_value(archive, "rung", int, &self->rung);
}

TAC_LOAD(Alarm) {
    tac_load_value(archive, "rung", int, &self->rung);
}

TAC_MODEL(Alarm, TAC_PORTS(ring, repeats, stopper));

typedef struct {
    TAC_REPLIER(void, int) constant;
    TAC_REPLIER(int, int) twice;
    TAC_REPLIER(double, Point) corner;
} Server;

TAC_ANSWER(Server, constant) {
    return 7;
}

TAC_ANSWER(Server, twice, int number) {
    return 2 * number;
}

TAC_ANSWER(Server, corner, double side) {
    Point corner = {side, side, side};
    return corner;
}

TAC_MODEL(Server, TAC_PORTS(constant, twice, (corner, auto, Point)));

/* Answers with what its repliers tell it. */
typedef struct {
    TAC_REPLIER(void, int) bare;
    TAC_REPLIER(int, int) given;
    TAC_INPUT(int) poll;
    TAC_SINGLE_REQUEST(void, int) one_bare;
    TAC_SINGLE_REQUEST(int, int) one_given;
    TAC_REQUEST(void, int) all_bare;
    TAC_REQUEST(int, int) all_given;
    int total;
} Proxy;

TAC_ANSWER_LATER(Proxy, bare, tac_ticket ticket) {
    tac_ask_for(ticket, &self->one_bare);
}

TAC_ANSWER_LATER(Proxy, given, int number, tac_ticket ticket) {
    tac_ask_for(ticket, &self->one_given, number);
}

TAC_REPLY(Proxy, one_bare, int reply) {
    tac_answer(&self->bare, tac_asked_for(self), reply);
}

TAC_REPLY(Proxy, one_given, int number, int reply) {
    tac_answer(&self->given, tac_asked_for(self), number + reply);
}

TAC_HANDLER(Proxy, poll, int number) {
    tac_ask(&self->all_bare);
    tac_ask(&self->all_given, number);
}

TAC_REPLIES(Proxy, all_bare, const int *answers, size_t count) {
    for (size_t i = 0; i < count; i++)
        self->total += answers[i];
}

TAC_REPLIES(Proxy, all_given, int number, const int *answers, size_t count) {
    for (size_t i = 0; i < count; i++)
        self->total += 100 * answers[i];
}

TAC_MODEL(Proxy, TAC_PORTS(bare, given, poll, one_bare, one_given, all_bare, all_given));

/* Two relays behind one input and two outputs. */
typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) all;
    TAC_OUTPUT(Level) level;
} Pair;

TAC_BUILD(Pair) {
    Relay *first = tac_add(self, Relay, TAC_INDEXED("relay", 0), .width = 1);
    Relay *second = tac_add(self, Relay, TAC_INDEXED("relay", 1), .width = 2);
    tac_expose(&self->in, &first->number);
    tac_expose(&self->level, &second->level);
    tac_connect(&first->numbers, &second->lanes[1]);
    tac_forward(&second->numbers, &self->all);
    tac_forward(&first->numbers, &self->all);
}

TAC_INIT(Pair) {
    tac_send(&self->all, -1);
}

TAC_MODEL(Pair, TAC_PORTS(in, all, (level, Level)));

typedef struct {
    int unused;
} Bare;
TAC_MODEL(Bare);

TAC_MAP(widen, int, number, double) {
    return number + 0.5;
}

TAC_MAP(narrow, Point, point, int) {
    return (int)point.x;
}

TAC_FILTER(is_tag, int, number) {
    return (uint64_t)number == tag;
}

TAC_FILTER_MAP(halve, int, number, double, half) {
    *half = number / 2.0;
    return number > 0;
}

TAC_CALLBACK(add_up, int, sum, int, number) {
    *sum += number;
}

#endif
