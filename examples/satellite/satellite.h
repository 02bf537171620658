/* A small satellite in a sun-synchronous orbit, and its ground station.
 *
 * Quantities are in SI units and radians, except where a name or a comment says otherwise.
 */
#ifndef EXAMPLES_SATELLITE_H
#define EXAMPLES_SATELLITE_H

#include <math.h>
#include <tactus/tactus.h>

#define TURN 6.283185307179586
#define DEGREE (TURN / 360)
#define EARTH_RADIUS 6378e3

/* What the command line can change. */
typedef struct {
    double altitude;
    double array_power, battery_capacity;
} Design;
TAC_STRUCT(Design, altitude, array_power, battery_capacity);

typedef struct {
    double x, y, z;
} Vector;
TAC_STRUCT(Vector, x, y, z);

enum { AXES = 3 };

/* How far the satellite is turned, about each axis, from facing the Sun along the first. */
typedef struct {
    double angle[AXES];
} Attitude;
TAC_STRUCT(Attitude, angle);

/* What a unit answers when the computer polls it. */
typedef enum { CHARGE, TEMPERATURE, POINTING_ERROR, BACKLOG, QUANTITIES } Quantity;
TAC_ENUM(Quantity, (CHARGE, "charge"), (TEMPERATURE, "temperature"),
         (POINTING_ERROR, "pointing_error"), (BACKLOG, "backlog"));

typedef struct {
    Quantity quantity;
    double value;
} Reading;
TAC_STRUCT(Reading, (quantity, Quantity), value);

typedef enum { MODE_NOMINAL, MODE_SAFE } Mode;
TAC_ENUM(Mode, (MODE_NOMINAL, "nominal"), (MODE_SAFE, "safe"));

typedef struct {
    uint32_t sequence;
    Mode mode;
    tac_time time;
    double charge;         /* % */
    double temperature;    /* °C */
    double pointing_error; /* degrees */
    double backlog;        /* packets */
} Packet;
TAC_STRUCT(Packet, sequence, (mode, Mode), (time, tac_time), charge, temperature, pointing_error,
           backlog);

/* The surroundings. */

typedef struct {
    TAC_INPUT(void) step;
    TAC_OBSERVABLE(bool) sunlit;
    TAC_OUTPUT(Vector) position; /* in axes that turn with the Earth */
    double altitude;
} Orbit;
TAC_DECLARE_MODEL(Orbit);

/* The time of one revolution, in seconds. */
double orbit_period(double altitude);

typedef struct {
    TAC_INPUT(Vector) track;
    TAC_INPUT(Packet) receive;
    TAC_OBSERVABLE(bool) in_view;
    TAC_OUTPUT(Packet) telemetry;
    double latitude;
    uint32_t passes, received, lost;
    double least_charge, coldest, warmest;
} Station;
TAC_DECLARE_MODEL(Station);

/* The subsystems. The first three are made of submodels, whose ports they expose. */

typedef enum { LOAD_COMPUTER, LOAD_HEATER, LOAD_RADIO, LOADS } Load;

typedef struct {
    TAC_INPUT(bool) sunlit;
    TAC_INPUT(double) facing; /* the cosine of the Sun's angle to the array */
    TAC_INPUT(double) load[LOADS];
    TAC_REPLIER(void, Reading) status;
    Design design;
} Power;
TAC_DECLARE_MODEL(Power);

typedef struct {
    TAC_INPUT(bool) sunlit;
    TAC_OUTPUT(double) load;
    TAC_REPLIER(void, Reading) status;
} Thermal;
TAC_DECLARE_MODEL(Thermal);

typedef struct {
    TAC_OUTPUT(Attitude) attitude;
    TAC_REPLIER(void, Reading) status;
    Design design;
} Pointing;
TAC_DECLARE_MODEL(Pointing);

typedef struct {
    TAC_INPUT(void) poll;
    TAC_INPUT(Mode) command;
    TAC_REQUEST(void, Reading) units;
    TAC_OUTPUT(Packet) telemetry;
    TAC_OUTPUT(double) load;
    Mode mode;
    uint32_t sequence;
} Computer;
TAC_DECLARE_MODEL(Computer);

enum { RADIO_CAPACITY = 2048 };

typedef struct {
    TAC_INPUT(Packet) store;
    TAC_INPUT(bool) carrier;
    TAC_TIMER(void) transmit;
    TAC_OUTPUT(Packet) downlink;
    TAC_OUTPUT(double) load;
    TAC_REPLIER(void, Reading) status;
    Packet packets[RADIO_CAPACITY]; /* a ring */
    uint32_t oldest, count;
} Radio;
TAC_DECLARE_MODEL(Radio);

typedef struct {
    TAC_INPUT(bool) array_lit;
    TAC_INPUT(bool) structure_lit;
    TAC_INPUT(Mode) command;
    TAC_INPUT(bool) carrier;
    TAC_OUTPUT(Packet) downlink;
    Design design;
} Satellite;
TAC_DECLARE_MODEL(Satellite);

#endif
