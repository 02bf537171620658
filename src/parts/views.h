/* Views of the user's structs, which start with the same members whatever their payload. */
#ifndef TACTUS_PARTS_VIEWS_H
#define TACTUS_PARTS_VIEWS_H

#include "model/envelope.h"
#include "random/duration.h"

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

/* Every job has a payload, and so this many bytes, which are copied with no test. */
enum { SMALLEST_JOB = sizeof(Job) + sizeof(uint64_t) };

TAC__INLINE void copy_job(void *to, const void *job, size_t size) {
    tac__copy(to, job, SMALLEST_JOB);
    if (size > SMALLEST_JOB)
        tac__copy((char *)to + SMALLEST_JOB, (const char *)job + SMALLEST_JOB, size - SMALLEST_JOB);
}

/* SEND() of a job, inline, by the model whose handler is running. */
#define SEND_JOB(output, job) send_job(&(output)->tac__core, job)

TAC__INLINE void send_job(tac__output *output, const Job *job) {
    tac__outbox *outbox = tac__outbox_of(output->port.model);
    tac__port *to = output->direct;
    bool is_plain = to && outbox->front.top != outbox->front.end && !outbox->tracks_causes;
    void *box = is_plain ? tac__box_quickly(outbox, &to->info->value) : NULL;
    if (TAC__UNLIKELY(!box)) {
        tac__send_boxed(output, job);
        return;
    }
    copy_job(box, job, to->info->value.size);
    tac__outbox_append(outbox, to, (tac__parcel){.box = box});
}

/* Schedules a box, or nothing, inline, for the model whose handler is running. False, with the box
 * left to the caller, unless that is for some time ahead. */
TAC__INLINE bool schedule_ahead(tac__port *input, tac_duration delay, void *box) {
    tac__outbox *outbox = tac__outbox_of(input->model);
    tac_time time;
    if (TAC__UNLIKELY(delay <= 0 || __builtin_add_overflow(outbox->front.now, delay, &time)))
        return false;
    tac__post_own_at(outbox, time, input, (tac__parcel){.box = box});
    return true;
}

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
