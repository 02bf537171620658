// Workloads in which a model holds each message for a while before passing it on.
#pragma once

#include "immediate.hpp"
#include "ticked.hpp"

#include <memory>

struct ChainSource : Ticked<ChainSource> {
    Output<u64> output;

    ChainSource(sc_core::sc_module_name name, Ticker &ticker) : Ticked(name, ticker) {}

    void tick() {
        output->put(k.read());
    }
};

struct Stage : Model {
    Mailbox<u64> input;
    Agenda<u64> held;
    Output<u64> output;

    explicit Stage(sc_core::sc_module_name name) : Model(name) {
        on(input.filled, &Stage::receive, "receive");
        on(held.due, &Stage::send, "send");
    }

    void receive() {
        input.drain([this](u64 value) { held.schedule(SECOND, 3 * value + 1); });
    }

    void send() {
        held.drain([this](u64 value) { output->put(value); });
    }
};

struct Collector : Model {
    Mailbox<u64> input;

    explicit Collector(sc_core::sc_module_name name) : Model(name) {
        on(input.filled, &Collector::receive, "receive");
    }

    void receive() {
        input.drain([this](u64 value) { sum += mix(value ^ now()); });
    }
};

inline void chain(Bench &bench) {
    const u64 stages = bench.take("N", 1'000);
    auto &ticker = bench.add<Ticker>(bench.take("T", 5'000));
    Output<u64> *last = &bench.add<ChainSource>(ticker).output;
    for (u64 i = 0; i < stages; i++) {
        auto &stage = bench.add<Stage>();
        last->bind(stage.input);
        last = &stage.output;
    }
    last->bind(bench.add_summing<Collector>().input);
    bench.run(stages * ticker.last);
}

struct Phold {
    u64 models, tokens, hops, spread, work, latency;
};

// Its tokens wait in the courier's queue if there is one, and otherwise in its own.
struct Node : Model {
    const Phold &shape;
    Courier<Token> *courier;
    Mailbox<Token> input;
    std::unique_ptr<Agenda<Token>> held;
    std::array<Output<Token>, 4> outputs;

    Node(sc_core::sc_module_name name, const Phold &shape, Courier<Token> *courier)
        : Model(name), shape(shape), courier(courier) {
        on(input.filled, &Node::receive, "receive");
        if (courier)
            return;
        held = std::make_unique<Agenda<Token>>();
        on(held->due, &Node::send, "send");
    }

    void receive() {
        input.drain([this](Token token) {
            sum += grind(token.r, shape.work) ^ now();
            if (token.left <= 1)
                return;
            // Connections have no latency here. Waiting longer to send saves a second event.
            const u64 wait = 1 + (token.r >> 8) % shape.spread + shape.latency;
            if (courier)
                courier->post(wait, *outputs[token.r % 4].operator->(),
                              {mix(token.r), token.left - 1});
            else
                held->schedule(wait, token);
        });
    }

    void send() {
        held->drain([this](Token token) {
            outputs[token.r % 4]->put({mix(token.r), token.left - 1});
        });
    }
};

// Q=1 shares one timed queue among all the models, and Q=0 gives each its own.
inline void phold(Bench &bench, Phold defaults) {
    constexpr std::array<u64, 4> STRIDES{1, 7, 61, 509};
    const Phold shape{bench.take("N", defaults.models), bench.take("E", defaults.tokens),
                      bench.take("H", defaults.hops),   bench.take("D", defaults.spread),
                      bench.take("W", defaults.work),   bench.take("L", defaults.latency)};
    auto &starter = bench.add<Starter<Token>>(1);
    auto *courier = bench.take("Q", 1) ? &bench.add<Courier<Token>>() : nullptr;
    std::vector<Node *> nodes;
    for (u64 i = 0; i < shape.models; i++)
        nodes.push_back(&bench.add_summing<Node>(shape, courier));
    for (u64 i = 0; i < shape.models; i++) {
        for (u64 k = 0; k < STRIDES.size(); k++)
            nodes[i]->outputs[k](nodes[(i + STRIDES[k]) % shape.models]->input);
        for (u64 e = 0; e < shape.tokens; e++)
            starter.messages.push_back({&nodes[i]->input, {mix(i * shape.tokens + e), shape.hops}});
    }
    bench.run(shape.models * shape.tokens * shape.hops);
}
