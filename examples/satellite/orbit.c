/* A circular orbit whose plane keeps pace with the Sun. So the Sun can stay on the x axis, as at
 * an equinox, with the orbit fixed and the Earth turning beneath it once a day. */
#include "satellite.h"

#define EARTH_GM 3.986004e14
#define DAY 86400.0
#define WIDEST_RADIUS 12352e3 /* the radius at which only an inclination of 180° keeps pace */
#define NODE (-22.5 * DEGREE) /* it crosses the equator northward at 10:30, local time */

double orbit_period(double altitude) {
    return TURN * sqrt(pow(EARTH_RADIUS + altitude, 3) / EARTH_GM);
}

static Vector about_the_pole(Vector v, double angle) {
    return (Vector){v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle), v.z};
}

static Vector position_at(double altitude, double seconds) {
    double radius = EARTH_RADIUS + altitude;
    double angle = TURN * seconds / orbit_period(altitude);
    double inclination = acos(-pow(radius / WIDEST_RADIUS, 3.5));
    double across = radius * sin(angle);
    return about_the_pole(
        (Vector){radius * cos(angle), across * cos(inclination), across * sin(inclination)}, NODE);
}

TAC_INIT(Orbit) {
    tac_schedule(&self->step, tac_repeat(tac_after(0), TAC_SECONDS(5)));
}

TAC_HANDLER(Orbit, step) {
    double seconds = tac_to_seconds(tac_now(self));
    Vector position = position_at(self->altitude, seconds);
    bool is_in_shadow = position.x < 0 && hypot(position.y, position.z) < EARTH_RADIUS;
    if (is_in_shadow && self->sunlit.value)
        tac_log(self, TAC_LOG_INFO, "an eclipse begins");
    tac_set(&self->sunlit, !is_in_shadow);
    tac_send(&self->position, about_the_pole(position, -TURN * seconds / DAY));
}

TAC_MODEL(Orbit, TAC_PORTS(step, sunlit, position), TAC_FIXED(altitude));
