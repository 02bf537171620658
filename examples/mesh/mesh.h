/* A network on a chip: routers in a square, each with a core that sends packets to any memory, and
 * a memory that takes them. A link carries 400 Gbit/s, so all of this needs picoseconds. */
#ifndef MESH_H
#define MESH_H

#include <tactus/tactus.h>

#define TIME_TO_SEND TAC_NS(1.28) /* a packet of 64 bytes */
#define WIRE_DELAY TAC_PS(833)
#define CORE_HZ 2.4e9
#define MEMORY_CYCLE TAC_PS(625)

/* The first four lead to neighbours. */
typedef enum { EAST, WEST, NORTH, SOUTH, LOCAL, SIDES } Side;

/* How many packets each input can hold. */
enum { DEPTH = 8 };

typedef struct {
    int16_t x, y;
} Place;
TAC_STRUCT(Place, x, y);

typedef struct {
    tac_time created;
    Place to;
    int hops;
} Packet;
TAC_STRUCT(Packet, (created, tac_time), (to, Place), hops);

typedef struct {
    Packet packets[DEPTH];
    unsigned first, count;
} Buffer;
TAC_STRUCT(Buffer, (packets, Packet), first, count);

typedef struct {
    TAC_INPUT(Packet) in[LOCAL];
    TAC_OUTPUT(Packet) out[LOCAL];
    TAC_INPUT(void) credit_in[LOCAL]; /* that neighbour has room for one more */
    TAC_OUTPUT(void) credit_out[LOCAL];
    TAC_INPUT(void) free[SIDES]; /* that output has sent its packet */
    TAC_INPUT(void) create;
    Place place;
    int16_t size;         /* of the square */
    tac_distribution gap; /* between the packets of its core, in cycles */

    Buffer buffers[SIDES];
    unsigned in_flight[SIDES]; /* packets sent, whose credits have not come back */
    unsigned last_served[SIDES];
    bool is_busy[SIDES];
    double cycle; /* of the core, in which it creates its next packet */

    unsigned created, refused, sent[SIDES];
    tac_tally hops, latency;
} Router;

TAC_DECLARE_MODEL(Router);

#endif
