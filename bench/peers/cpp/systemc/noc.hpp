// The network on a chip of bench/noc.c. Which of two simultaneous packets wins a way is not
// defined here, so it has a mean time in place of a checksum.
#pragma once

#include "bench.hpp"

#include <array>
#include <cmath>

namespace noc {

enum Way : unsigned { EAST, WEST, NORTH, SOUTH, LOCAL, WAYS };
constexpr unsigned SIDES = LOCAL, DEPTH = 8;
constexpr u64 CORE_CYCLE = 500, MEMORY_CYCLE = 750, PACKET_TIME = 1536, WIRE_TIME = 1000;

struct Packet {
    u64 born;
    std::uint16_t x, y, hops;
};

struct Signal {
    enum : std::uint16_t { PACKET, CREDIT, WAY_FREE, INJECT } kind;
    std::uint16_t way;
    Packet packet;
};

struct Shape {
    u64 side, end;
    double log_of_miss; // of the chance of no new packet in a cycle
};

class Router : public Model {
  public:
    Mailbox<Signal> input;
    std::array<Input<Signal> *, SIDES> neighbours{};
    u64 hops = 0, packets = 0;

    Router(sc_core::sc_module_name name, Courier<Signal> &courier, const Shape &shape, u64 index)
        : Model(name), courier(courier), shape(shape), x(index % shape.side), y(index / shape.side),
          dice(mix(index)) {
        on(input.filled, &Router::receive, "receive");
        plan_injection();
    }

  private:
    struct Buffer {
        std::array<Packet, DEPTH> packets;
        unsigned first, count;
    };

    Courier<Signal> &courier;
    const Shape &shape;
    u64 x, y, dice;
    std::array<unsigned, WAYS> credits{DEPTH, DEPTH, DEPTH, DEPTH, 1}, last_served{};
    std::array<bool, WAYS> is_busy{};
    std::array<Buffer, WAYS> buffers{};

    u64 roll() {
        return dice = mix(dice);
    }

    void plan_injection() {
        const double uniform = double((roll() >> 11) + 1) * 0x1p-53;
        const u64 delay = CORE_CYCLE * (1 + u64(std::log(uniform) / shape.log_of_miss));
        if (now() + delay < shape.end)
            courier.post(delay, input, {Signal::INJECT, LOCAL, {}});
    }

    unsigned way_for(const Buffer &buffer) const {
        const Packet &packet = buffer.packets[buffer.first];
        if (packet.x != x)
            return packet.x > x ? EAST : WEST;
        return packet.y == y ? LOCAL : packet.y > y ? NORTH : SOUTH;
    }

    void transmit(std::uint16_t way, Packet packet) {
        u64 busy_for = PACKET_TIME;
        if (way == LOCAL) {
            busy_for = MEMORY_CYCLE - now() % MEMORY_CYCLE;
            hops += packet.hops;
            packets++;
            sum += now() + busy_for - packet.born;
        } else {
            packet.hops++;
            credits[way]--;
            courier.post(PACKET_TIME + WIRE_TIME, *neighbours[way],
                         {Signal::PACKET, std::uint16_t(way ^ 1), packet});
        }
        is_busy[way] = true;
        courier.post(busy_for, input, {Signal::WAY_FREE, way, {}});
    }

    void arbitrate(unsigned way) {
        if (is_busy[way] || !credits[way])
            return;
        for (unsigned step = 1; step <= WAYS; step++) {
            const unsigned from = (last_served[way] + step) % WAYS;
            Buffer &buffer = buffers[from];
            if (!buffer.count || way_for(buffer) != way)
                continue;
            last_served[way] = from;
            if (from != LOCAL)
                courier.post(WIRE_TIME, *neighbours[from],
                             {Signal::CREDIT, std::uint16_t(from ^ 1), {}});
            transmit(way, buffer.packets[buffer.first]);
            buffer.first = (buffer.first + 1) % DEPTH;
            if (--buffer.count)
                arbitrate(way_for(buffer));
            return;
        }
    }

    void admit(Buffer &buffer, Packet packet) {
        buffer.packets[(buffer.first + buffer.count) % DEPTH] = packet;
        if (buffer.count++ == 0)
            arbitrate(way_for(buffer));
    }

    void inject() {
        plan_injection();
        if (buffers[LOCAL].count == DEPTH)
            return;
        const u64 target = roll() % (shape.side * shape.side);
        admit(buffers[LOCAL],
              {now(), std::uint16_t(target % shape.side), std::uint16_t(target / shape.side), 0});
    }

    void receive() {
        input.drain([this](const Signal &signal) {
            switch (signal.kind) {
            case Signal::PACKET:
                return admit(buffers[signal.way], signal.packet);
            case Signal::CREDIT:
                credits[signal.way]++;
                return arbitrate(signal.way);
            case Signal::WAY_FREE:
                is_busy[signal.way] = false;
                return arbitrate(signal.way);
            case Signal::INJECT:
                return inject();
            }
        });
    }
};

inline void run(Bench &bench, u64 percent, u64 packet_times) {
    const double chance = double(bench.take("P", percent)) / 100 * CORE_CYCLE / PACKET_TIME;
    const Shape shape{bench.take("K", 8), bench.take("T", packet_times) * PACKET_TIME,
                      std::log1p(-chance)};
    auto &courier = bench.add<Courier<Signal>>();
    std::vector<Router *> mesh;
    for (u64 i = 0; i < shape.side * shape.side; i++) {
        mesh.push_back(&bench.add<Router>(courier, shape, i));
        const auto join = [&](unsigned way, Router &other) {
            mesh[i]->neighbours[way] = &other.input;
            other.neighbours[way ^ 1] = &mesh[i]->input;
        };
        if (i % shape.side)
            join(WEST, *mesh[i - 1]);
        if (i >= shape.side)
            join(SOUTH, *mesh[i - shape.side]);
    }
    bench.simulate();
    u64 hops = 0, packets = 0, waited = 0;
    for (const Router *router : mesh) {
        hops += router->hops;
        packets += router->packets;
        waited += router->sum;
    }
    bench.report(hops, mesh.size(), "mean_time=" + std::to_string(double(waited) / packets));
}

} // namespace noc
