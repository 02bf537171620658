/* Plays a candump log onto a bus, and logs that: for vehicle_test.py. */
#include <tactus/candump.h>
#include <tactus/main.h>

typedef struct {
    char unused;
} Relay;

TAC_BENCH(Relay) {
    tac_can_bus *bus = tac_add(sim, tac_can_bus, "can", .nodes = 2);
    tac_connect(&tac_add(sim, tac_can_player, "player")->out, &bus->send[0]);
    tac_candump_start(bus, "out.log");
}

TAC_PROGRAM(Relay);

int main(int argc, char **argv) {
    return tac_main(argc, argv, Relay);
}
