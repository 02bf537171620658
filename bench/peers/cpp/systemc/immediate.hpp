// Workloads in which every message passes within one instant.
#pragma once

#include "bench.hpp"

#include <array>

// Delivers a workload's first messages.
template <class T> struct Starter : Model {
    sc_core::sc_event due;
    std::vector<std::pair<Input<T> *, T>> messages;

    Starter(sc_core::sc_module_name name, u64 time) : Model(name) {
        on(due, &Starter::deliver, "deliver");
        due.notify(nanoseconds(time));
    }

    void deliver() {
        for (const auto &[input, message] : messages)
            input->put(message);
    }
};

struct Player : Model {
    Mailbox<u64> input;
    Output<u64> output;

    explicit Player(sc_core::sc_module_name name) : Model(name) {
        on(input.filled, &Player::receive, "receive");
    }

    void receive() {
        input.drain([this](u64 value) {
            sum += mix(value);
            if (value > 1)
                output->put(value - 1);
        });
    }
};

inline void pingpong(Bench &bench) {
    const u64 messages = bench.take("M", 5'000'000);
    auto &ping = bench.add_summing<Player>();
    auto &pong = bench.add_summing<Player>();
    ping.output(pong.input);
    pong.output(ping.input);
    bench.add<Starter<u64>>(SECOND).messages.push_back({&ping.input, messages});
    bench.run(messages);
}

struct Bumper : Model {
    static constexpr u64 GROUP = 13;

    Mailbox<Token> input;
    std::array<Output<Token>, GROUP - 1> outputs; // To the models 1 to 12 places further round.
    u64 place;

    Bumper(sc_core::sc_module_name name, u64 place) : Model(name), place(place) {
        on(input.filled, &Bumper::receive, "receive");
    }

    void receive() {
        input.drain([this](Token token) {
            sum += token.r ^ place;
            if (token.left > 1)
                outputs[(token.r >> 32) % (GROUP - 1)]->put({mix(token.r), token.left - 1});
        });
    }
};

inline void pinball(Bench &bench) {
    constexpr u64 GROUP = Bumper::GROUP;
    const u64 groups = bench.take("G", 61);
    const u64 visitors = bench.take("V", 17);
    const u64 hops = bench.take("H", 5'000);
    auto &starter = bench.add<Starter<Token>>(SECOND);
    for (u64 g = 0; g < groups; g++) {
        std::array<Bumper *, GROUP> group;
        for (u64 i = 0; i < GROUP; i++)
            group[i] = &bench.add_summing<Bumper>(i);
        for (u64 i = 0; i < GROUP; i++)
            for (u64 k = 0; k < GROUP - 1; k++)
                group[i]->outputs[k](group[(i + 1 + k) % GROUP]->input);
        for (u64 j = 0; j < visitors; j++)
            starter.messages.push_back({&group[j % GROUP]->input, {mix(g * visitors + j), hops}});
    }
    bench.run(groups * visitors * hops);
}
