// The M/M/1 queue, as a source model and a server model.
#pragma once

#include "bench.hpp"

#include <random>

class ExponentialDelay {
  public:
    ExponentialDelay(double per_second, u64 seed) : random(seed), delay(per_second / SECOND) {}

    sc_core::sc_time operator()() {
        return nanoseconds(1 + static_cast<u64>(delay(random)));
    }

  private:
    std::mt19937_64 random;
    std::exponential_distribution<> delay;
};

struct Arrivals : Model {
    Output<u64> output;
    sc_core::sc_event due;
    ExponentialDelay gap{0.9, 1};
    u64 yet_to_arrive;

    Arrivals(sc_core::sc_module_name name, u64 customers) : Model(name), yet_to_arrive(customers) {
        on(due, &Arrivals::arrive, "arrive");
        due.notify(gap());
    }

    void arrive() {
        output->put(now());
        if (--yet_to_arrive > 0)
            due.notify(gap());
    }
};

// Its sum is the customers' total time in the system.
struct Desk : Model {
    Mailbox<u64> input;
    sc_core::sc_event served;
    ExponentialDelay service{1.0, 2};
    std::queue<u64> arrival_times;

    explicit Desk(sc_core::sc_module_name name) : Model(name) {
        on(input.filled, &Desk::admit, "admit");
        on(served, &Desk::depart, "depart");
    }

    void admit() {
        input.drain([this](u64 arrived) {
            if (arrival_times.empty())
                served.notify(service());
            arrival_times.push(arrived);
        });
    }

    void depart() {
        sum += now() - arrival_times.front();
        arrival_times.pop();
        if (!arrival_times.empty())
            served.notify(service());
    }
};

inline void mm1(Bench &bench) {
    const u64 customers = bench.take("M", 1'000'000);
    bench.add<Arrivals>(customers).output(bench.add_summing<Desk>().input);
    bench.run(customers, [&](u64 total_ns) {
        return "mean_time=" + std::to_string(total_ns / 1e9 / customers);
    });
}
