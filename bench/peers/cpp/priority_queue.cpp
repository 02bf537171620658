// The `hold` workloads on std::priority_queue.
#include "options.hpp"

#include <functional>
#include <queue>
#include <vector>

// The time above the payload, so that one branch-free comparison orders two events.
__extension__ using Event = unsigned __int128;

static Event event(u64 earliest, u64 payload) {
    return Event(earliest + mix(payload) % 1'000'000) << 64 | payload;
}

int main(int argc, char **argv) {
    Options options(argc, argv);
    if (options.workload != "hold" && options.workload != "hold-large")
        options.refuse_workload();
    const u64 pending = options.take("P", options.workload == "hold" ? 1'000 : 1'000'000);
    const u64 ops = options.take("M", 10'000'000);

    std::priority_queue<Event, std::vector<Event>, std::greater<>> queue;
    for (u64 p = 0; p < pending; p++)
        queue.push(event(0, p));
    u64 sum = 0;
    options.time([&] {
        for (u64 n = pending; n < pending + ops && !queue.empty(); n++) {
            const u64 time = queue.top() >> 64, payload = queue.top();
            queue.pop();
            sum += time ^ payload;
            queue.push(event(time + 1, n));
        }
    });
    options.report(ops, 1, checksum_pair(sum));
}
