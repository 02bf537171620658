/* Satellites in orbital planes, each linked to the two beside it in its plane and to one in each
 * of the planes next to it. They pass their users' packets on to gateways on the ground. */
#ifndef CONSTELLATION_H
#define CONSTELLATION_H

#include <tactus/tactus.h>

/* A place in the grid, or the size of the grid. */
typedef struct {
    int64_t plane, slot;
} Place;
TAC_STRUCT(Place, plane, slot);

typedef struct {
    Place to;
    int hops;
    tac_time sent;
    tac_bytes text; /* the name of the satellite that it came up to */
} Packet;
TAC_STRUCT(Packet, (to, Place), hops, (sent, tac_time), text);

typedef enum { AHEAD, BEHIND, EAST, WEST, DOWN, WAYS } Way;

enum { GATEWAYS = 4 };

typedef struct {
    TAC_INPUT(Packet) in;
    TAC_INPUT(void) user;
    TAC_OUTPUT(Packet) out[WAYS];
    Place place, grid;
    double rate;            /* of its users' packets, in a second */
    tac_time free_at[WAYS]; /* when each transmitter will have sent all that waits */
    uint64_t carried, dropped;
} Satellite;

typedef struct {
    TAC_INPUT(Packet) in;
    tac_tally delay_ms, hops;
} Gateway;

TAC_DECLARE_MODEL(Satellite);
TAC_DECLARE_MODEL(Gateway);

/* The satellite that is over a gateway. */
Place gateway_place(Place grid, int64_t gateway);

#endif
