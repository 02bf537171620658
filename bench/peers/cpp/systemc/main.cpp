// The workloads on SystemC.
#include "delayed.hpp"
#include "immediate.hpp"
#include "mm1.hpp"
#include "noc.hpp"
#include "threads.hpp"
#include "ticked.hpp"

#include <functional>

static auto phold_with(Phold defaults) {
    return [defaults](Bench &bench) { phold(bench, defaults); };
}

int sc_main(int argc, char **argv) {
    const std::map<std::string, std::function<void(Bench &)>> workloads{
        {"pingpong", pingpong},
        {"chain", chain},
        {"pinball", pinball},
        {"funnel", funnel},
        {"broadcast", broadcast},
        {"query", query},
        {"phold", phold_with({1'024, 16, 200, SECOND, 0, 0})},
        {"phold-dense", phold_with({1'024, 16, 200, 8, 0, 0})},
        {"phold-large", phold_with({262'144, 4, 8, SECOND, 0, 0})},
        {"phold-work", phold_with({1'024, 16, 20, 8, 200, 0})},
        {"phold-link", phold_with({16'384, 4, 50, 1'000'000, 0, 100'000})},
        {"heavy", heavy},
        {"mm1", mm1},
        {"noc", [](Bench &bench) { noc::run(bench, 30, 10'000); }},
        {"noc-light", [](Bench &bench) { noc::run(bench, 5, 60'000); }},
        {"sleepers", sleepers},
        {"handoff", handoff},
        {"mm1-task", mm1_in_threads<Kiosk>},
        {"mm1-spawn", mm1_in_threads<Counter>},
    };
    Bench bench(argc, argv);
    const auto found = workloads.find(bench.workload);
    if (found == workloads.end())
        bench.refuse_workload();
    sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
    found->second(bench);
    return 0;
}
