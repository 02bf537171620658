// What every C++ peer shares: the command line, the result line and the mixing function.
#pragma once

#include <sys/resource.h>

#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

using u64 = std::uint64_t;

// One SplitMix64 step.
inline u64 mix(u64 x) {
    u64 z = x + 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
}

inline u64 grind(u64 x, u64 times) {
    while (times--)
        x = mix(x);
    return x;
}

inline std::string checksum_pair(u64 checksum) {
    std::ostringstream pair;
    pair << "checksum=" << std::hex << std::setw(16) << std::setfill('0') << checksum;
    return pair.str();
}

class Options {
  public:
    std::string workload;

    Options(int argc, char **argv) {
        if (argc < 2)
            refuse("no workload given");
        workload = argv[1];
        for (int i = 1; i < argc - 1;) {
            const std::string word = argv[++i];
            const auto equals = word.find('=');
            if (word == "--threads") {
                if (number(i + 1 < argc ? argv[++i] : "") != 1)
                    refuse("this simulator has one thread only");
            } else if (equals != std::string::npos) {
                parameters[word.substr(0, equals)] = number(word.substr(equals + 1));
            } else {
                refuse("unknown option '" + word + "'");
            }
        }
    }

    // Consumes a parameter, so that time() can refuse those that no one asked for.
    u64 take(const std::string &name, u64 fallback) {
        const auto given = parameters.extract(name);
        return given ? given.mapped() : fallback;
    }

    [[noreturn]] void refuse_workload() const {
        refuse("unknown workload '" + workload + "'");
    }

    // Times `run`. All that came before it counts as building the bench.
    template <class Run> void time(Run run) {
        if (!parameters.empty())
            refuse(workload + " has no parameter '" + parameters.begin()->first + "'");
        started = Clock::now();
        run();
        ended = Clock::now();
    }

    // Prints the result line, which ends with the workload's own `outcome` pairs.
    void report(u64 ops, u64 models, const std::string &outcome) const {
        using Nanoseconds = std::chrono::duration<double, std::nano>;
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        std::cout << std::fixed << std::setprecision(2) << "workload=" << workload << " threads=1"
                  << " ns_per_op=" << Nanoseconds(ended - started).count() / ops
                  << " build_ns_per_model=" << Nanoseconds(started - began).count() / models
                  << " peak_rss_bytes=" << usage.ru_maxrss * 1024 << ' ' << outcome << std::endl;
    }

  private:
    using Clock = std::chrono::steady_clock;

    std::map<std::string, u64> parameters;
    Clock::time_point began = Clock::now(), started, ended;

    [[noreturn]] static void refuse(const std::string &reason) {
        std::cerr << reason << "\nusage: WORKLOAD [NAME=VALUE ...] [--threads 1]\n";
        std::exit(2);
    }

    static u64 number(const std::string &text) {
        u64 value = 0;
        const char *end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data(), end, value);
        if (error != std::errc() || stop != end)
            refuse("'" + text + "' is not a whole number");
        return value;
    }
};
