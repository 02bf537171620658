/* Wires the subsystems into a satellite, and the satellite to its orbit and its station. */
#include "satellite.h"

#include <tactus/library.h>

#define LINK_DELAY TAC_MS(5) /* of light, at a typical range */

TAC_MAP(cosine_to_sun, Attitude, attitude, double) {
    return cos(attitude.angle[1]) * cos(attitude.angle[2]);
}

TAC_BUILD(Satellite) {
    if (self->design.battery_capacity <= 0)
        tac_fail(self, "its design has no battery");
    Pointing *pointing = tac_add(self, Pointing, "pointing", .design = self->design);
    Power *power = tac_add(self, Power, "power", .design = self->design);
    Thermal *thermal = tac_add(self, Thermal, "thermal");
    Computer *computer = tac_add(self, Computer, "computer");
    Radio *radio = tac_add(self, Radio, "radio");

    tac_connect_via(&pointing->attitude, cosine_to_sun, &power->facing);

    tac_connect(&computer->load, &power->load[LOAD_COMPUTER]);
    tac_connect(&thermal->load, &power->load[LOAD_HEATER]);
    tac_connect(&radio->load, &power->load[LOAD_RADIO]);

    tac_connect(&computer->units, &power->status);
    tac_connect(&computer->units, &thermal->status);
    tac_connect(&computer->units, &pointing->status);
    tac_connect(&computer->units, &radio->status);
    tac_connect(&computer->telemetry, &radio->store);

    tac_expose(&self->array_lit, &power->sunlit);
    tac_expose(&self->structure_lit, &thermal->sunlit);
    tac_expose(&self->command, &computer->command);
    tac_expose(&self->carrier, &radio->carrier);
    tac_expose(&self->downlink, &radio->downlink);
}

TAC_MODEL(Satellite, TAC_PORTS(array_lit, structure_lit, command, carrier, downlink),
          TAC_FIXED(design));

typedef struct {
    double altitude, array_power, battery_capacity, station_latitude;
    Satellite *sat;
    Station *station;
} Mission;

TAC_BENCH(Mission) {
    if (self->altitude < 200 || self->altitude > 2000)
        tac_fail(sim, "altitude must be from 200 to 2000 km");
    if (self->array_power < 0 || self->battery_capacity <= 0)
        tac_fail(sim, "array_power must not be negative, and battery_capacity must be above zero");
    if (fabs(self->station_latitude) > 90)
        tac_fail(sim, "station_latitude must be from -90 to 90 degrees");

    Design design = {.altitude = 1000 * self->altitude,
                     .array_power = self->array_power,
                     .battery_capacity = 3600 * self->battery_capacity};
    Orbit *orbit = tac_add(sim, Orbit, "orbit", .altitude = design.altitude);
    Satellite *sat = tac_add(sim, Satellite, "sat", .design = design);
    Station *station =
        tac_add(sim, Station, "station", .latitude = self->station_latitude * DEGREE);

    tac_connect(&orbit->sunlit, &sat->array_lit);
    tac_connect(&orbit->sunlit, &sat->structure_lit);
    tac_connect(&orbit->position, &station->track);
    tac_set_latency(tac_connect(&station->in_view, &sat->carrier), LINK_DELAY);
    tac_set_latency(tac_connect(&sat->downlink, &station->receive), LINK_DELAY);
    tac_serve(&sat->command, "command");
    tac_serve(&station->telemetry, "telemetry");
    self->sat = sat;
    self->station = station;
}

TAC_SUMMARY(Mission) {
    const Station *station = self->station;
    printf("passes: %u\npackets: %u received, %u lost\n", station->passes, station->received,
           station->lost);
    if (station->received > 0)
        printf("least charge: %.1f%%\ntemperature: %.1f to %.1f °C\n", station->least_charge,
               station->coldest, station->warmest);
}

/* Test procedures, for `satellite --test`. */

TAC_TEST(Mission, a_pass_brings_down_the_backlog_in_order) {
    TAC_FIFO(Packet) telemetry;
    tac_watch(&self->station->telemetry, &telemetry);
    Packet packet;
    TAC_EXPECT(tac_await(&telemetry, &packet, TAC_HOURS(3)) == TAC_OK);
    TAC_EXPECT_EQUAL(packet.sequence, 0);
    for (uint32_t next = 1; tac_await(&telemetry, &packet, TAC_MINUTES(1)) == TAC_OK; next++)
        TAC_EXPECT_EQUAL(packet.sequence, next);
    TAC_EXPECT(tac_now(sim) - packet.time < TAC_SECONDS(61));
}

TAC_TEST(Mission, a_command_puts_it_in_safe_mode) {
    TAC_SLOT(Packet) latest;
    tac_watch(&self->station->telemetry, &latest);
    tac_process(&self->sat->command, MODE_SAFE);
    Packet packet;
    TAC_EXPECT(tac_await(&latest, &packet, TAC_HOURS(3)) == TAC_OK);
    TAC_EXPECT(packet.mode == MODE_SAFE);
}

TAC_TEST(Mission, it_sheds_load_when_the_array_fails) {
    TAC_SLOT(double) load;
    tac_watch(&tac_find(sim, Computer, "sat.computer")->load, &load);
    tac_add_fault(sim, "override sat.power.array.power value=0");
    double nominal;
    double safe;
    TAC_EXPECT(tac_await(&load, &nominal, 0) == TAC_OK);
    TAC_EXPECT(tac_await(&load, &safe, TAC_HOURS(3)) == TAC_OK);
    TAC_EXPECT_NEAR(safe, nominal / 3, 0.5);
}

TAC_PROGRAM(Mission, TAC_PARAMETERS((altitude, 550, "Of the orbit, in km"),
                                    (array_power, 55, "When it faces the Sun, in W"),
                                    (battery_capacity, 80, "In Wh"),
                                    (station_latitude, 67.9, "In degrees north")));

#define MISSION                                                                       \
    .about = "A small satellite in a sun-synchronous orbit, and its ground station.", \
    .until = TAC_DAYS(1), .epoch = "2030-03-20 12:00"

/* The same sources make a program, and a library for Python. */

TAC_LIBRARY("A satellite and its surroundings.", TAC_EXPORT_BENCH(Mission, MISSION),
            TAC_EXPORT(Satellite, "Pointing, power, heating, a computer and a radio."),
            TAC_EXPORT(Orbit, "Where the satellite is, and whether the Sun shines on it."),
            TAC_EXPORT(Station, "Tracks the satellite, and receives its telemetry."));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Mission, MISSION);
}
