/* From a wire of the plan to a typed connection. Ports are found by path. */
#include "random/bench.h"

#include <stdio.h>

typedef uint64_t Word;

#define TO_Word(word) (word)
#define TO_Large(word) large_of(word)
#define TO_Parcel(word) parcel_of(self, word)
#define FROM_Word(value) (value)
#define FROM_Large(value) word_in_large(value)
#define FROM_Parcel(value) word_in_parcel(value)
#define SINK_Word fifo
#define SINK_Large slot
#define SINK_Parcel callback

static uint64_t mapped(uint64_t tag, uint64_t word) {
    convert(MAP, tag, &word);
    return word;
}

static bool is_kept(uint64_t tag, uint64_t word) {
    return convert(FILTER, tag, &word);
}

typedef struct {
    char text[64];
} PortPath;

/* A submodel's word ports are reached through those that its housing exposes. */
static PortPath path_of(const Plan *plan, End end) {
    bool is_exposed = plan_is_housed(plan, end.model) && port_shape(end.port) == WORD &&
                      end.port != TIMER && end.port != LEVEL;
    PortPath path;
    stpcpy(stpcpy(stpcpy(path.text, plan_path(plan, end.model - is_exposed).text), "."),
           port_name(end.port));
    return path;
}

#define BIND(end, handle) (tac_bind(bench->sim, path_of(bench->plan, end).text, handle) == TAC_OK)
#define NO_CONNECTION ((tac_connection){0})

#define PLAINLY(from, converter, to) tac_connect(from, to)

#define CONNECT_TO(To, CONNECT, converter)                                           \
    do {                                                                             \
        TAC_INPUT(To) to;                                                            \
        if (is_sink(wire->to.port))                                                  \
            return CONNECT(&from, converter, &bench->SINK_##To);                     \
        return BIND(wire->to, &to) ? CONNECT(&from, converter, &to) : NO_CONNECTION; \
    } while (0)

#define DEFINE_CONNECT(From, Next, Last)                                   \
    TAC_FILTER(filter_##From, From, value) {                               \
        return is_kept(tag, FROM_##From(value));                           \
    }                                                                      \
    TAC_MAP(map_##From, From, value, Next) {                               \
        return TO_##Next(mapped(tag, FROM_##From(value)));                 \
    }                                                                      \
    TAC_FILTER_MAP(filter_map_##From, From, value, Last, result) {         \
        *result = TO_##Last(mapped(tag, FROM_##From(value)));              \
        return is_kept(tag, FROM_##From(value));                           \
    }                                                                      \
    static tac_connection connect_##From(Bench *bench, const Wire *wire) { \
        TAC_OUTPUT(From) from;                                             \
        if (!BIND(wire->from, &from))                                      \
            return NO_CONNECTION;                                          \
        if (wire->converter == FILTER)                                     \
            CONNECT_TO(From, tac_connect_via, filter_##From);              \
        if (wire->converter == MAP)                                        \
            CONNECT_TO(Next, tac_connect_via, map_##From);                 \
        if (wire->converter == FILTER_MAP)                                 \
            CONNECT_TO(Last, tac_connect_via, filter_map_##From);          \
        CONNECT_TO(From, PLAINLY, none);                                   \
    }

DEFINE_CONNECT(Word, Large, Parcel)
DEFINE_CONNECT(Large, Parcel, Word)
DEFINE_CONNECT(Parcel, Word, Large)

TAC_MAP(map_query, Parcel, value, Parcel) {
    return parcel_of(self, mapped(tag, word_in_parcel(value)));
}

static tac_connection connect_query(Node *from, const Wire *wire, Node *to) {
    __typeof__(to->prompt) *replier = node_replier(to, &wire->to);
    if (wire->from.port == ASK_ONE)
        return wire->converter
                   ? tac_connect_query_via(&from->ask_one, map_query, replier, map_query)
                   : tac_connect(&from->ask_one, replier);
    if (wire->converter == MAP)
        return tac_connect_query_via(&from->ask_all, map_query, replier, map_query);
    return wire->converter ? tac_connect_via(&from->ask_all, filter_Parcel, replier)
                           : tac_connect(&from->ask_all, replier);
}

static tac_connection forward(Bench *bench, const Wire *wire) {
    TAC_OUTPUT(Word) from;
    TAC_OUTPUT(Word) to;
    return BIND(wire->from, &from) && BIND(wire->to, &to) ? tac_forward(&from, &to) : NO_CONNECTION;
}

static tac_connection join(Bench *bench, const Wire *wire) {
    Node *from = bench->nodes[wire->from.model];
    Node *to = bench->nodes[wire->to.model];
    if (is_replier(wire->to.port))
        return connect_query(from, wire, to);
    if (is_replier(wire->from.port))
        return tac_connect(node_replier(from, &wire->from), &bench->callback);
    if (is_output(wire->to.port))
        return forward(bench, wire);
    if (is_built_by_name(bench->plan) && !wire->converter && !is_sink(wire->to.port))
        return tac_connect_paths(bench->sim, path_of(bench->plan, wire->from).text,
                                 path_of(bench->plan, wire->to).text);
    switch (port_shape(wire->from.port)) {
    case WORD:
        return connect_Word(bench, wire);
    case LARGE:
        return connect_Large(bench, wire);
    case PARCEL:
        return connect_Parcel(bench, wire);
    default:
        return tac_connect(&from->pulse_out, &to->pulse_in);
    }
}

tac_connection bench_connect(Bench *bench, const Wire *wire) {
    tac_connection connection = join(bench, wire);
    if (wire->converter)
        tac_set_tag(connection, wire->tag);
    if (wire->latency)
        tac_set_latency(connection, wire->latency);
    return connection;
}
