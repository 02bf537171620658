// A library in C++, whose names are those of libdevices.so but whose types and code are not.
#include <tactus/library.h>

struct Point {
    uint32_t x, y;
};
TAC_STRUCT(Point, x, y);

struct Spot {
    float x, y;
};
TAC_STRUCT(Spot, x, y);

struct Amplifier {
    TAC_INPUT(double) in;
    TAC_OUTPUT(double) out;
    TAC_INPUT(Point) place;
    TAC_INPUT(Spot) spot;
    double offset;
};

TAC_HANDLER(Amplifier, in, double value) {
    tac_send(&self->out, self->offset - value);
}

TAC_HANDLER(Amplifier, place, Point point) {}

TAC_HANDLER(Amplifier, spot, Spot spot) {}

TAC_MODEL(Amplifier, TAC_PORTS(in, out, (place, Point), (spot, Spot)), TAC_STATE(offset));

// A bench may itself use models by name.
struct Pair {
    double offset;
};

TAC_BENCH(Pair) {
    tac_add_named(sim, "rival.Amplifier", "a", {"offset", TAC_VALUE(double, self->offset)});
    tac_add_named(sim, "rival.Amplifier", "b");
    tac_connect_paths(sim, "a.out", "b.in");
    tac_schedule_path(sim, "a.spot", tac_at(0), TAC_VALUE(Spot, {1, 2}), nullptr);
}

TAC_PROGRAM(Pair, TAC_PARAMETERS((offset, 10, "Of the first")));

TAC_LIBRARY("Others.", TAC_EXPORT(Amplifier, "Subtracts."),
            TAC_EXPORT_BENCH(Pair, .about = "Two."));
