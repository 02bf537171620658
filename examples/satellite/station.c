/* A ground station on the meridian where the run starts at noon. */
#include "satellite.h"

#define LEAST_ELEVATION (5 * DEGREE)

static double elevation_of(Vector position, double latitude) {
    Vector up = {cos(latitude), 0, sin(latitude)};
    Vector sight = {position.x - EARTH_RADIUS * up.x, position.y, position.z - EARTH_RADIUS * up.z};
    return asin((sight.x * up.x + sight.z * up.z) / hypot(hypot(sight.x, sight.y), sight.z));
}

TAC_BUILD(Station) {
    self->least_charge = self->coldest = INFINITY;
    self->warmest = -INFINITY;
}

TAC_HANDLER(Station, track, Vector position) {
    bool is_in_view = elevation_of(position, self->latitude) > LEAST_ELEVATION;
    if (is_in_view && !self->in_view.value) {
        self->passes++;
        tac_log(self, TAC_LOG_INFO, "pass %u begins", self->passes);
    }
    tac_set(&self->in_view, is_in_view);
}

TAC_HANDLER(Station, receive, Packet packet) {
    self->lost = packet.sequence - self->received++;
    self->least_charge = fmin(self->least_charge, packet.charge);
    self->coldest = fmin(self->coldest, packet.temperature);
    self->warmest = fmax(self->warmest, packet.temperature);
    tac_send(&self->telemetry, packet);
}

TAC_MODEL(Station, TAC_PORTS(track, receive, in_view, telemetry),
          TAC_STATE(passes, received, lost, least_charge, coldest, warmest), TAC_FIXED(latitude));
