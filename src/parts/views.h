/* Views of the user's structs, which start with the same members whatever their payload. */
#ifndef TACTUS_PARTS_VIEWS_H
#define TACTUS_PARTS_VIEWS_H

#include <math.h>
#include <tactus/queueing.h>

// clang-format off
#define VIEW struct __attribute__((may_alias))
typedef tac__line_place Place;
typedef VIEW { TAC__JOB_MEMBERS; } Job;
typedef VIEW { TAC__SOURCE_MEMBERS(Job); } Source;
typedef VIEW { TAC__STATION_MEMBERS(Job, Place); } Station;
typedef VIEW { TAC__QUEUE_MEMBERS(Job, Place); } Queue;
typedef VIEW { TAC__SERVERS_MEMBERS(Job, Place); } Servers;
typedef VIEW { TAC__ROUTER_MEMBERS(Job, Place); } Router;
// clang-format on

/* The typed macros would copy only as much as a view has, so these pass a value by its address. */
#define SEND(output, value) tac__send_boxed(&(output)->tac__core, value)
#define SCHEDULE(input, delay, value) tac__schedule_boxed(TAC__BASE(input), delay, value)
#define SCHEDULE_KEYED(key, input, delay, value) \
    tac__schedule_fully(TAC__BASE(input), tac_after(delay), value, key)

/* A station tells all who feed it of each job that it accepts, so each signs its offers: by a hash
 * of its path, which a restore leaves alone. The lowest bit is left for a job that rides. */
enum { RIDES = 1 };

static inline uint64_t signature_of(const void *self, size_t way) {
    uint64_t hash = 0xCBF29CE484222325 ^ way * 0x9E3779B97F4A7C15;
    for (const char *at = tac_path(self); *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001B3;
    return hash << 1;
}

static inline bool is_always(const tac_distribution *distribution, double value) {
    return distribution->family == TAC_FAMILY_CONSTANT && distribution->parameters[0] == value;
}

#endif
