/* The typed skin of the queueing models. All ports have one layout whatever they carry, so the
 * library declares the same members for a job with no payload, and has the logic once. */
#ifndef TACTUS_DETAIL_QUEUEING_H
#define TACTUS_DETAIL_QUEUEING_H

#include <tactus/archive.h>
#include <tactus/random.h>
#include <tactus/schedule.h>
#include <tactus/statistic.h>

TAC__BEGIN_API

/* A job's place in a line. The job itself comes next in memory. */
typedef struct tac__line_place {
    uint64_t order; /* of admission */
    int64_t priority;
    tac_time entered, ends;
    tac_duration left; /* of its service; negative until that is drawn */
    tac_key key;       /* of the event that ends its service, if that can be pre-empted */
} tac__line_place;

typedef struct tac__line {
    unsigned char *places;
    size_t count, capacity;
    const tac_type *type; /* of a place with its job */
    bool holds_bytes;
    struct tac__budget *budget;
} tac__line;

extern const tac_type tac__type_tac__line_place;

void tac__source_start(void *source);
void tac__source_emit(void *source, void *job);
void tac__station_build(void *station, const tac_type *place);
void tac__station_save(const void *station, tac_archive *archive);
void tac__station_load(void *station, const void *built, tac_archive *archive);
void tac__station_drop(void *station);
void tac__queue_build(void *queue, const tac_type *place);
void tac__queue_admit(void *queue, const void *job);
void tac__queue_release(void *queue, uint64_t wanted);
void tac__servers_start(void *servers);
void tac__servers_load(void *servers, const void *built, tac_archive *archive);
void tac__servers_admit(void *servers, const void *job);
void tac__servers_finish(void *servers, const tac__line_place *place);
void tac__router_build(void *router);
size_t tac__router_choose(void *router);

TAC__END_API

#define TAC__JOB_MEMBERS \
    uint64_t id;         \
    tac_time created;    \
    int64_t priority

#define TAC__SOURCE_MEMBERS(Job) \
    TAC_OUTPUT(Job) out;         \
    TAC_INPUT(void) due;         \
    tac_distribution gap;        \
    uint64_t limit;              \
    int64_t priority;            \
    uint64_t last_id;            \
    tac_counter created

#define TAC__STATION_MEMBERS(Job)  \
    TAC_INPUT(Job) in;             \
    TAC_OUTPUT(Job) out, rejected; \
    uint64_t capacity;             \
    tac_discipline discipline;     \
    uint64_t admitted;             \
    tac_level length;              \
    tac_tally wait;                \
    tac_counter rejections;        \
    tac__line waiting, running

#define TAC__QUEUE_MEMBERS(Job) \
    TAC__STATION_MEMBERS(Job);  \
    TAC_INPUT(uint64_t) ready;  \
    uint64_t wanted

#define TAC__SERVERS_MEMBERS(Job, Place) \
    TAC__STATION_MEMBERS(Job);           \
    TAC_OUTPUT(uint64_t) ready;          \
    TAC_INPUT(Place) finish;             \
    uint64_t count;                      \
    tac_distribution service;            \
    uint64_t in_service, asked;          \
    tac_level busy;                      \
    tac_counter preemptions

#define TAC__ROUTER_MEMBERS(Job)     \
    TAC_INPUT(Job) in;               \
    TAC_OUTPUT(Job) *out;            \
    size_t ways;                     \
    double weights[TAC_WEIGHTS_MAX]; \
    uint64_t turns;                  \
    bool has_weights

// clang-format off
#define TAC__QUEUEING_TYPES(Name, Payload)                                                         \
    typedef struct { TAC__JOB_MEMBERS; Payload payload; } Name##Job;                               \
    TAC_STRUCT(Name##Job, id, (created, tac_time), priority, (payload, Payload));                  \
    typedef struct { tac__line_place place; Name##Job job; } Name##Place;                               \
    typedef struct { TAC__SOURCE_MEMBERS(Name##Job); Payload payload; } Name##Source;              \
    typedef struct { TAC__QUEUE_MEMBERS(Name##Job); } Name##Queue;                                 \
    typedef struct { TAC__SERVERS_MEMBERS(Name##Job, Name##Place); } Name##Servers;                \
    typedef struct { TAC__ROUTER_MEMBERS(Name##Job); } Name##Router;                               \
    typedef struct { TAC_INPUT(Name##Job) in; TAC_OUTPUT(Name##Job) out;                           \
                     tac_distribution delay; } Name##Delay;                                        \
    typedef struct { TAC_INPUT(Name##Job) in; tac_histogram time_in_system; } Name##Sink;          \
    TAC_DECLARE_MODEL(Name##Source);                                                               \
    TAC_DECLARE_MODEL(Name##Queue);                                                                \
    TAC_DECLARE_MODEL(Name##Servers);                                                              \
    TAC_DECLARE_MODEL(Name##Router);                                                               \
    TAC_DECLARE_MODEL(Name##Delay);                                                                \
    TAC_DECLARE_MODEL(Name##Sink)

#define TAC__QUEUEING_MODELS(Name)                                                                 \
    TAC_STRUCT(Name##Place, (place, tac__line_place), (job, Name##Job));                                \
    TAC__SOURCE_MODEL(Name##Source, Name##Job);                                                    \
    TAC__QUEUE_MODEL(Name##Queue, Name##Job, Name##Place);                                         \
    TAC__SERVERS_MODEL(Name##Servers, Name##Job, Name##Place);                                     \
    TAC__ROUTER_MODEL(Name##Router, Name##Job);                                                    \
    TAC__DELAY_MODEL(Name##Delay, Name##Job);                                                      \
    TAC__SINK_MODEL(Name##Sink, Name##Job)

#define TAC__SOURCE_MODEL(Model, Job)                                                              \
    TAC_INIT(Model) { tac__source_start(self); }                                                   \
    TAC_HANDLER(Model, due) {                                                                      \
        Job job;                                                                                   \
        memcpy(&job.payload, &self->payload, sizeof job.payload);                                  \
        tac__source_emit(self, &job);                                                              \
    }                                                                                              \
    TAC_MODEL(Model, TAC_PORTS((out, Job), due), TAC_STATE(last_id, (created, tac_counter)),       \
              TAC_FIXED(gap, limit, priority, payload))

#define TAC__STATION_HOOKS(Model)                                                                  \
    TAC_SAVE(Model) { tac__station_save(self, archive); }                                          \
    TAC_DROP(Model) { tac__station_drop(self); }
#define TAC__STATION_PORTS(Job) (in, Job), (out, Job), (rejected, Job), ready
#define TAC__STATION_STATE                                                                         \
    admitted, (length, tac_level), (wait, tac_tally), (rejections, tac_counter)

#define TAC__QUEUE_MODEL(Model, Job, Place)                                                        \
    TAC_BUILD(Model) { tac__queue_build(self, TAC_TYPE(Place)); }                                  \
    TAC__STATION_HOOKS(Model)                                                                      \
    TAC_LOAD(Model) { tac__station_load(self, built, archive); }                                   \
    TAC_HANDLER(Model, in, Job job) { tac__queue_admit(self, &job); }                              \
    TAC_HANDLER(Model, ready, uint64_t wanted) { tac__queue_release(self, wanted); }               \
    TAC_MODEL(Model, TAC_PORTS(TAC__STATION_PORTS(Job)), TAC_STATE(TAC__STATION_STATE, wanted))

#define TAC__SERVERS_MODEL(Model, Job, Place)                                                      \
    TAC_BUILD(Model) { tac__station_build(self, TAC_TYPE(Place)); }                                \
    TAC__STATION_HOOKS(Model)                                                                      \
    TAC_LOAD(Model) { tac__servers_load(self, built, archive); }                                   \
    TAC_INIT(Model) { tac__servers_start(self); }                                                  \
    TAC_HANDLER(Model, in, Job job) { tac__servers_admit(self, &job); }                            \
    TAC_HANDLER(Model, finish, Place done) { tac__servers_finish(self, &done.place); }             \
    TAC_MODEL(Model, TAC_PORTS(TAC__STATION_PORTS(Job), (finish, Place)),                          \
              TAC_STATE(TAC__STATION_STATE, in_service, asked, (busy, tac_level),                  \
                        (preemptions, tac_counter)))

#define TAC__ROUTER_MODEL(Model, Job)                                                              \
    TAC_BUILD(Model) {                                                                             \
        tac__router_build(self);                                                                   \
        tac_make_ports(self, &self->out, self->ways);                                              \
    }                                                                                              \
    TAC_HANDLER(Model, in, Job job) { tac_send(&self->out[tac__router_choose(self)], job); }       \
    TAC_MODEL(Model, TAC_PORTS((in, Job), (out, Job)), TAC_STATE(turns),                           \
              TAC_FIXED(ways, weights, has_weights))

#define TAC__DELAY_MODEL(Model, Job)                                                               \
    TAC_HANDLER(Model, in, Job job) {                                                              \
        tac_send_after(&self->out, tac_draw_duration(self, self->delay), job);                     \
    }                                                                                              \
    TAC_MODEL(Model, TAC_PORTS((in, Job), (out, Job)), TAC_FIXED(delay))

#define TAC__SINK_MODEL(Model, Job)                                                                \
    TAC_HANDLER(Model, in, Job job) {                                                              \
        tac_histogram_add(&self->time_in_system, tac_to_seconds(tac_now(self) - job.created));     \
    }                                                                                              \
    TAC_MODEL(Model, TAC_PORTS((in, Job)), TAC_STATE((time_in_system, tac_histogram)))
// clang-format on

#endif
