// Workloads driven by a tick every second.
#pragma once

#include "bench.hpp"

// A model whose `tick` runs at each of the ticker's writes.
template <class Self> struct Ticked : Model {
    sc_core::sc_in<u64> k;

    Ticked(const sc_core::sc_module_name &name, Ticker &ticker) : Model(name) {
        k(ticker.ticks);
        on(k, &Self::tick, "tick");
    }
};

struct Listener : Ticked<Listener> {
    u64 index;

    Listener(sc_core::sc_module_name name, Ticker &ticker, u64 index)
        : Ticked(name, ticker), index(index) {}

    void tick() {
        sum += mix(k.read() + index);
    }
};

inline void broadcast(Bench &bench) {
    const u64 listeners = bench.take("N", 1'000);
    auto &ticker = bench.add<Ticker>(bench.take("T", 5'000));
    for (u64 i = 0; i < listeners; i++)
        bench.add_summing<Listener>(ticker, i);
    bench.run(listeners * ticker.last);
}

struct Sender : Ticked<Sender> {
    Output<u64> output;
    u64 base, burst;

    Sender(sc_core::sc_module_name name, Ticker &ticker, u64 index, u64 burst)
        : Ticked(name, ticker), base(index * 1'000'003), burst(burst) {}

    void tick() {
        const u64 first = base + k.read() * burst;
        for (u64 b = 0; b < burst; b++)
            output->put(first + b);
    }
};

struct Receiver : Model {
    Mailbox<u64> input;

    explicit Receiver(sc_core::sc_module_name name) : Model(name) {
        on(input.filled, &Receiver::receive, "receive");
    }

    void receive() {
        input.drain([this](u64 value) { sum += mix(value); });
    }
};

inline void funnel(Bench &bench) {
    constexpr u64 SENDERS = 13;
    const u64 groups = bench.take("G", 61);
    const u64 burst = bench.take("B", 100);
    auto &ticker = bench.add<Ticker>(bench.take("T", 100));
    for (u64 g = 0; g < groups; g++) {
        auto &receiver = bench.add_summing<Receiver>();
        for (u64 s = g * SENDERS; s < (g + 1) * SENDERS; s++)
            bench.add<Sender>(ticker, s, burst).output(receiver.input);
    }
    bench.run(SENDERS * groups * burst * ticker.last);
}

struct Server : Model {
    Mailbox<u64> requests;
    Output<u64> client;

    explicit Server(sc_core::sc_module_name name) : Model(name) {
        on(requests.filled, &Server::reply, "reply");
    }

    void reply() {
        requests.drain([this](u64 request) { client->put(mix(request)); });
    }
};

struct Client : Ticked<Client> {
    Mailbox<u64> replies;
    Output<u64> server;
    u64 index;
    bool asked_again = false;

    Client(sc_core::sc_module_name name, Ticker &ticker, u64 index)
        : Ticked(name, ticker), index(index) {
        on(replies.filled, &Client::receive, "receive");
    }

    void tick() {
        server->put(k.read() + index);
    }

    void receive() {
        replies.drain([this](u64 reply) {
            if (asked_again)
                sum += reply;
            else
                server->put(reply);
            asked_again = !asked_again;
        });
    }
};

inline void query(Bench &bench) {
    const u64 clients = bench.take("N", 64);
    auto &ticker = bench.add<Ticker>(bench.take("T", 20'000));
    for (u64 i = 0; i < clients; i++) {
        auto &client = bench.add_summing<Client>(ticker, i);
        auto &server = bench.add<Server>();
        client.server(server.requests);
        server.client(client.replies);
    }
    bench.run(2 * clients * ticker.last);
}

struct Grinder : Ticked<Grinder> {
    Mailbox<u64> input;
    Output<u64> output;
    u64 index, ring_size, work;

    Grinder(sc_core::sc_module_name name, Ticker &ticker, u64 index, u64 ring_size, u64 work)
        : Ticked(name, ticker), index(index), ring_size(ring_size), work(work) {
        on(input.filled, &Grinder::receive, "receive");
    }

    void tick() {
        output->put(grind(k.read() * ring_size + index, work));
    }

    void receive() {
        input.drain([this](u64 value) { sum += value; });
    }
};

inline void heavy(Bench &bench) {
    const u64 size = bench.take("N", 64);
    const u64 work = bench.take("W", 4'000);
    auto &ticker = bench.add<Ticker>(bench.take("T", 500));
    std::vector<Grinder *> ring;
    for (u64 i = 0; i < size; i++)
        ring.push_back(&bench.add_summing<Grinder>(ticker, i, size, work));
    for (u64 i = 0; i < size; i++)
        ring[i]->output(ring[(i + 1) % size]->input);
    bench.run(size * ticker.last);
}
