// The workloads of tasks, as thread processes.
//
// Waits are on events with immediate notification, which is faster than sc_fifo's delta cycles.
#pragma once

#include "mm1.hpp"

// A module whose member functions run as SC_THREADs, from a nanosecond before the workload's start.
// So they begin within the timed run, and not while the bench is elaborated.
struct Threaded : Model {
    sc_core::sc_event started;

    explicit Threaded(const sc_core::sc_module_name &name) : Model(name) {
        started.notify(nanoseconds(1));
    }

    template <class Self> void thread(void (Self::*body)(), const char *name) {
        sensitive << simcontext()->create_thread_process(
                         name, false, static_cast<sc_core::SC_ENTRY_FUNC>(body), this, nullptr)
                  << started;
        dont_initialize();
    }
};

struct Sleeper : Threaded {
    u64 r, times;

    Sleeper(sc_core::sc_module_name name, u64 r, u64 times) : Threaded(name), r(r), times(times) {
        thread(&Sleeper::run, "run");
    }

    void run() {
        for (u64 i = 0; i < times; i++) {
            wait(nanoseconds(1 + r % 1000));
            sum += r ^ (now() - 1);
            r = mix(r);
        }
    }
};

inline void sleepers(Bench &bench) {
    const u64 models = bench.take("N", 1'000), times = bench.take("M", 5'000);
    for (u64 i = 0; i < models; i++)
        bench.add_summing<Sleeper>(mix(i), times);
    bench.run(models * times);
}

// For one thread that puts and one that gets.
class Store {
  public:
    explicit Store(u64 capacity) : capacity(capacity) {}

    void put(u64 item) {
        while (items.size() == capacity)
            sc_core::wait(emptied);
        items.push(item);
        if (items.size() == 1)
            filled.notify();
    }

    u64 get() {
        while (items.empty())
            sc_core::wait(filled);
        const u64 item = items.front();
        if (items.size() == capacity)
            emptied.notify();
        items.pop();
        return item;
    }

  private:
    u64 capacity;
    std::queue<u64> items;
    sc_core::sc_event filled, emptied;
};

struct Handoff : Threaded {
    Store store;
    u64 count;

    Handoff(sc_core::sc_module_name name, u64 capacity, u64 count)
        : Threaded(name), store(capacity), count(count) {
        thread(&Handoff::produce, "produce");
        thread(&Handoff::consume, "consume");
    }

    void produce() {
        for (u64 k = 0; k < count; k++)
            store.put(mix(k));
    }

    void consume() {
        for (u64 k = 0; k < count; k++)
            sum = mix(sum ^ store.get());
    }
};

inline void handoff(Bench &bench) {
    const u64 capacity = bench.take("C", 1), count = bench.take("M", 2'000'000);
    bench.add_summing<Handoff>(capacity, count);
    bench.run(count);
}

struct Kiosk : Threaded {
    Store arrivals{UINT64_MAX};
    ExponentialDelay gap{0.9, 1}, service{1.0, 2};
    u64 count;

    Kiosk(sc_core::sc_module_name name, u64 count) : Threaded(name), count(count) {
        thread(&Kiosk::arrive, "arrive");
        thread(&Kiosk::serve, "serve");
    }

    void arrive() {
        for (u64 i = 0; i < count; i++) {
            wait(gap());
            arrivals.put(now());
        }
    }

    void serve() {
        for (;;) {
            const u64 arrived = arrivals.get();
            wait(service());
            sum += now() - arrived;
        }
    }
};

// A thread for each customer. An sc_mutex would wake them all at each release, so they form a line.
struct Counter : Threaded {
    std::queue<sc_core::sc_event *> line;
    ExponentialDelay gap{0.9, 1}, service{1.0, 2};
    u64 count;

    Counter(sc_core::sc_module_name name, u64 count) : Threaded(name), count(count) {
        thread(&Counter::arrive, "arrive");
    }

    void arrive() {
        for (u64 i = 0; i < count; i++) {
            wait(gap());
            sc_core::sc_spawn([this] { visit(); });
        }
    }

    void visit() {
        const u64 arrived = now();
        sc_core::sc_event called;
        line.push(&called);
        if (line.size() > 1)
            wait(called);
        wait(service());
        line.pop();
        if (!line.empty())
            line.front()->notify();
        sum += now() - arrived;
    }
};

template <class Queue> void mm1_in_threads(Bench &bench) {
    const u64 customers = bench.take("M", 1'000'000);
    bench.add_summing<Queue>(customers);
    bench.run(customers, [&](u64 total_ns) {
        return "mean_time=" + std::to_string(total_ns / 1e9 / customers);
    });
}
