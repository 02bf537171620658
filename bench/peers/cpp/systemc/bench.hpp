// The parts from which the SystemC workloads are made.
//
// SystemC is fastest with method processes, immediate notification and a vector for a mailbox.
#pragma once

#include "../options.hpp"

#include <systemc>

#include <queue>
#include <vector>

constexpr u64 SECOND = 1'000'000'000;

// The time resolution is a nanosecond.
inline u64 now() {
    return sc_core::sc_time_stamp().value();
}

inline sc_core::sc_time nanoseconds(u64 count) {
    return sc_core::sc_time::from_value(count);
}

// A module whose member functions run as method processes.
struct Model : sc_core::sc_module {
    u64 sum = 0;

    explicit Model(const sc_core::sc_module_name &name) : sc_module(name) {}

    // What SC_METHOD does, for a process that waits for its first trigger.
    template <class Self, class Trigger>
    void on(Trigger &trigger, void (Self::*handler)(), const char *name) {
        sensitive << simcontext()->create_method_process(
                         name, false, static_cast<sc_core::SC_ENTRY_FUNC>(handler), this, nullptr)
                  << trigger;
        dont_initialize();
    }
};

template <class T> struct Input : virtual sc_core::sc_interface {
    virtual void put(T message) = 0;
};

template <class T> using Output = sc_core::sc_port<Input<T>>;

template <class T> class Mailbox final : public Input<T> {
  public:
    sc_core::sc_event filled;

    void put(T message) override {
        if (messages.empty())
            filled.notify();
        messages.push_back(message);
    }

    // No other process runs meanwhile, and no model sends to itself from here.
    template <class Handler> void drain(Handler handle) {
        for (const T &message : messages)
            handle(message);
        messages.clear();
    }

  private:
    std::vector<T> messages;
};

// A model's own future events. An sc_event holds only the earliest, so the rest wait in a heap.
template <class T> class Agenda {
  public:
    sc_core::sc_event due;

    void schedule(u64 delay, T payload) {
        const u64 time = now() + delay;
        if (entries.empty() || time < entries.top().time)
            due.notify(nanoseconds(delay));
        entries.push({time, payload});
    }

    template <class Handler> void drain(Handler handle) {
        const u64 time = now();
        while (!entries.empty() && entries.top().time == time) {
            const T payload = entries.top().payload;
            entries.pop();
            handle(payload);
        }
        if (!entries.empty())
            due.notify(nanoseconds(entries.top().time - time));
    }

  private:
    struct Entry {
        u64 time;
        T payload;

        bool operator<(const Entry &other) const {
            return time > other.time;
        }
    };
    std::priority_queue<Entry> entries;
};

// One timed queue for all models, which puts each message into its input when it is due. Where
// times are scattered, that is faster than an sc_event for each model.
template <class T> class Courier : public Model {
  public:
    explicit Courier(sc_core::sc_module_name name) : Model(name) {
        on(agenda.due, &Courier::deliver, "deliver");
    }

    void post(u64 delay, Input<T> &input, T message) {
        agenda.schedule(delay, {&input, message});
    }

  private:
    struct Letter {
        Input<T> *input;
        T message;
    };
    Agenda<Letter> agenda;

    void deliver() {
        agenda.drain([](const Letter &letter) { letter.input->put(letter.message); });
    }
};

// Writes k at k seconds, to one buffer that any number of models read.
struct Ticker : Model {
    sc_core::sc_buffer<u64> ticks;
    sc_core::sc_event due;
    u64 last;

    Ticker(sc_core::sc_module_name name, u64 last) : Model(name), last(last) {
        on(due, &Ticker::tick, "tick");
        due.notify(nanoseconds(SECOND));
    }

    void tick() {
        const u64 k = ticks.read() + 1;
        ticks.write(k);
        if (k < last)
            due.notify(nanoseconds(SECOND));
    }
};

// Models live until the program ends: taking a large bench apart is slow, and is not measured.
class Bench : public Options {
  public:
    using Options::Options;

    template <class M, class... Args> M &add(Args &&...args) {
        return *new M(std::to_string(models++).c_str(), std::forward<Args>(args)...);
    }

    // Adds a model whose sum is the next in the checksum.
    template <class M, class... Args> M &add_summing(Args &&...args) {
        M &model = add<M>(std::forward<Args>(args)...);
        summing.push_back(&model);
        return model;
    }

    // Runs until nothing is left.
    void simulate() {
        sc_core::sc_start(sc_core::SC_ZERO_TIME); // Elaboration counts as building.
        time([] { sc_core::sc_start(); });
    }

    // Does that, and reports what `outcome` makes of the checksum.
    template <class Outcome> void run(u64 ops, Outcome outcome) {
        simulate();
        u64 checksum = 0;
        for (u64 i = 0; i < summing.size(); i++)
            checksum += (2 * i + 1) * summing[i]->sum;
        report(ops, models, outcome(checksum));
    }

    void run(u64 ops) {
        run(ops, checksum_pair);
    }

  private:
    u64 models = 0;
    std::vector<const Model *> summing;
};

struct Token {
    u64 r, left;
};
