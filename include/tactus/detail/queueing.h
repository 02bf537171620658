/* The typed skin of the queueing models. All ports have one layout whatever they carry, so the
 * library declares the same members for a job with no payload, and has the logic once. */
#ifndef TACTUS_DETAIL_QUEUEING_H
#define TACTUS_DETAIL_QUEUEING_H

TAC__BEGIN_API

/* A job's place in a station. The job itself comes next in memory. */
typedef struct tac__line_place {
    uint64_t order; /* of admission; until then, who offered it */
    int64_t priority;
    tac_time entered;
    tac_time ends;     /* 0 until its service starts; before it is admitted, its patience */
    tac_duration left; /* of its service */
    tac_key key; /* of the event that ends its patience, or a service that can be interrupted */
} tac__line_place;

/* In place of a time that is yet to be drawn. */
#define TAC__UNDRAWN (-1)

typedef struct tac__station_setup {
    size_t job_offset; /* in a place */
    bool has_patience_of;
    bool is_plain;            /* servers that use no rare feature just now */
    tac_discipline sorted_by; /* a restore may bring another discipline */
    uint64_t machines;        /* the servers whose failures have been set going */
} tac__station_setup;

typedef struct tac__roster {
    uint64_t shift;           /* how many have ended */
    uint64_t given;           /* by `set_count`, within this shift; or TAC_UNLIMITED */
    uint64_t riders;          /* jobs in service, or blocked, that share another's server */
    uint64_t blocked, broken; /* servers */
} tac__roster;

tac_duration tac__checked_time(const void *station, tac_duration time, const char *function);

void tac__source_build(void *source, const tac_type *job, const void *payload);
void tac__source_start(void *source);
void tac__source_emit(void *source, void *job);

void tac__station_drop(void *station);

void tac__queue_build(void *queue, size_t job_offset, bool has_patience_of);
void tac__queue_start(void *queue);
void tac__queue_save(const void *queue, tac_archive *archive);
void tac__queue_load(void *queue, const void *built, tac_archive *archive, const tac_type *place);
void tac__queue_admit(void *queue, const void *job, tac_duration service, tac_duration patience);
void tac__queue_consider(void *queue, tac__line_place *place);
void tac__queue_settle(void *queue, int rounds);
void tac__queue_give_up(void *queue, const tac__line_place *place);
void tac__queue_release(void *queue, uint64_t wanted);

void tac__servers_build(void *servers, size_t job_offset, bool has_patience_of);
void tac__servers_start(void *servers);
void tac__servers_save(const void *servers, tac_archive *archive);
void tac__servers_load(void *servers, const void *built, tac_archive *archive,
                       const tac_type *place);
void tac__servers_admit(void *servers, const void *job, tac_duration service,
                        tac_duration patience);
void tac__servers_consider(void *servers, tac__line_place *place);
void tac__servers_settle(void *servers, int rounds);
void tac__servers_give_up(void *servers, const tac__line_place *place);
void tac__servers_finish(void *servers, tac__line_place *place);
void tac__servers_drop_off(void *servers, tac__line_place *place);
void tac__servers_unblock(void *servers, uint64_t sender);
void tac__servers_set_count(void *servers, uint64_t count);
void tac__servers_change_shift(void *servers);
void tac__servers_break(void *servers);
void tac__servers_mend(void *servers);

void tac__router_build(void *router, bool has_route);
void tac__router_save(const void *router, tac_archive *archive);
void tac__router_load(void *router, const void *built, tac_archive *archive);
void tac__router_drop(void *router);
size_t tac__router_choose(void *router);
size_t tac__router_check(void *router, size_t way);
void tac__router_pass_on(void *router, size_t way, tac__line_place *place, const void *job);
void tac__router_unblock(void *router, size_t way, uint64_t sender);

TAC__END_API

TAC_STRUCT(tac__line_place, order, priority, (entered, tac_time), (ends, tac_time),
           (left, tac_duration), key);

#define TAC__JOB_MEMBERS \
    uint64_t id;         \
    tac_time created;    \
    int64_t priority

#define TAC__SOURCE_MEMBERS(Job) \
    TAC_OUTPUT(Job) out;         \
    TAC_INPUT(void) due;         \
    tac_distribution gap;        \
    tac_timetable rates;         \
    const char *file;            \
    tac_distribution batch;      \
    uint64_t limit;              \
    int64_t priority;            \
    uint64_t last_id;            \
    tac_counter created;         \
    const char *tac__rows;       \
    size_t tac__row_count, tac__row_size

#define TAC__STATION_MEMBERS(Job, Place)        \
    TAC_INPUT(Job) in;                          \
    TAC_OUTPUT(Job) out, rejected, abandoned;   \
    TAC_OUTPUT(uint64_t) load, accepted;        \
    TAC_INPUT(Place) offered, give_up;          \
    TAC_INPUT(int) settle;                      \
    TAC_LINE(Place) waiting, at_door, on_offer; \
    uint64_t admitted;                          \
    tac_level length;                           \
    tac_tally wait, within_limit;               \
    tac_counter rejections, abandonments;       \
    tac_histogram *waits;                       \
    tac__station_setup tac__setup;              \
    uint64_t capacity;                          \
    tac_discipline discipline;                  \
    bool percentiles;                           \
    tac_duration wait_limit;                    \
    tac_distribution patience

#define TAC__QUEUE_MEMBERS(Job, Place) \
    TAC__STATION_MEMBERS(Job, Place);  \
    TAC_INPUT(uint64_t) ready;         \
    uint64_t wanted

#define TAC__SERVERS_MEMBERS(Job, Place)      \
    TAC__STATION_MEMBERS(Job, Place);         \
    TAC_OUTPUT(uint64_t) ready;               \
    TAC_OUTPUT(Place) offer;                  \
    TAC_INPUT(Place) finish, drop_off;        \
    TAC_INPUT(uint64_t) set_count, release;   \
    TAC_INPUT(void) shift, break_down, mend;  \
    TAC_LINE(Place) running;                  \
    uint64_t in_service, asked;               \
    tac_level busy, blocked, broken;          \
    tac_counter preemptions;                  \
    tac__roster tac__duty;                    \
    uint64_t count;                           \
    tac_timetable shifts;                     \
    tac_distribution service, uptime, repair; \
    uint64_t batch_min, batch_max

#define TAC__ROUTER_MEMBERS(Job, Place)  \
    TAC_INPUT(Job) in;                   \
    TAC_OUTPUT(Job) *out;                \
    TAC_INPUT(uint64_t) *load, *release; \
    TAC_INPUT(Place) offered;            \
    TAC_OUTPUT(Place) *offer;            \
    TAC_OUTPUT(uint64_t) accepted;       \
    size_t ways;                         \
    double weights[TAC_WEIGHTS_MAX];     \
    bool to_shortest;                    \
    uint64_t turns;                      \
    uint64_t *tac__loads;                \
    bool has_weights

// clang-format off
#define TAC__QUEUEING_TYPES(Name, Payload)                                                         \
    typedef struct { TAC__JOB_MEMBERS; Payload payload; } Name##Job;                               \
    TAC_STRUCT(Name##Job, id, (created, tac_time), priority, (payload, Payload));                  \
    typedef struct { tac__line_place place; Name##Job job; } Name##Place;                          \
    typedef struct { TAC__SOURCE_MEMBERS(Name##Job); Payload payload; } Name##Source;              \
    typedef struct Name##Queue {                                                                   \
        TAC__QUEUE_MEMBERS(Name##Job, Name##Place);                                                \
        tac_duration (*patience_of)(struct Name##Queue *self, Name##Job job);                      \
    } Name##Queue;                                                                                 \
    typedef struct Name##Servers {                                                                 \
        TAC__SERVERS_MEMBERS(Name##Job, Name##Place);                                              \
        tac_duration (*service_of)(struct Name##Servers *self, Name##Job job);                     \
        tac_duration (*patience_of)(struct Name##Servers *self, Name##Job job);                    \
    } Name##Servers;                                                                               \
    typedef struct Name##Router {                                                                  \
        TAC__ROUTER_MEMBERS(Name##Job, Name##Place);                                               \
        size_t (*route)(struct Name##Router *self, Name##Job job);                                 \
    } Name##Router;                                                                                \
    typedef struct { TAC_INPUT(Name##Job) in; TAC_OUTPUT(Name##Job) out;                           \
                     tac_distribution delay; } Name##Delay;                                        \
    typedef struct { TAC_INPUT(Name##Job) in; tac_histogram time_in_system; } Name##Sink;          \
    TAC_DECLARE_MODEL(Name##Source);                                                               \
    TAC_DECLARE_MODEL(Name##Queue);                                                                \
    TAC_DECLARE_MODEL(Name##Servers);                                                              \
    TAC__NOTE_TIMES(Name##Queue) TAC__NOTE_TIMES(Name##Servers)                                    \
    TAC_DECLARE_MODEL(Name##Router);                                                               \
    TAC_DECLARE_MODEL(Name##Delay);                                                                \
    TAC_DECLARE_MODEL(Name##Sink)

#define TAC__QUEUEING_MODELS(Name)                                                                 \
    TAC_STRUCT(Name##Place, (place, tac__line_place), (job, Name##Job));                           \
    TAC__SOURCE_MODEL(Name##Source, Name##Job);                                                    \
    TAC__QUEUE_MODEL(Name##Queue, Name##Job, Name##Place);                                         \
    TAC__SERVERS_MODEL(Name##Servers, Name##Job, Name##Place);                                     \
    TAC__ROUTER_MODEL(Name##Router, Name##Job, Name##Place);                                       \
    TAC__DELAY_MODEL(Name##Delay, Name##Job);                                                      \
    TAC__SINK_MODEL(Name##Sink, Name##Job)

#define TAC__AT_ONCE TAC_DISTRIBUTION(CONSTANT, 0)
#define TAC__FOR_EVER TAC_DISTRIBUTION(CONSTANT, __builtin_inf())

/* The payload is copied with its padding, since reading a word that was written in part stalls. */
#define TAC__SOURCE_MODEL(Model, Job)                                                              \
    TAC_BUILD(Model) { tac__source_build(self, TAC_TYPE(Job), &self->payload); }                   \
    TAC_INIT(Model) { tac__source_start(self); }                                                   \
    TAC_HANDLER(Model, due) {                                                                      \
        Job job;                                                                                   \
        memcpy((char *)&job + offsetof(Job, payload), (char *)self + offsetof(Model, payload),     \
               sizeof job - offsetof(Job, payload));                                               \
        tac__source_emit(self, &job);                                                              \
    }                                                                                              \
    TAC_MODEL(Model, TAC_PORTS((out, Job), due), TAC_STATE(last_id, created),                      \
              TAC_FIXED(rates, file, payload, tac__rows, tac__row_count, tac__row_size),           \
              TAC_PARAMETERS(                                                                      \
                  (gap, TAC__AT_ONCE, "The time before each arrival"),                             \
                  (batch, TAC_DISTRIBUTION(CONSTANT, 1), "How many jobs arrive together"),         \
                  (limit, TAC_UNLIMITED, "How many jobs it sends in all"),                         \
                  (priority, 0, "The priority of its jobs")))

/* What a function of the job, if there is one, says of a time. */
#define TAC__TIME_BY(function, job)                                                                \
    (self->function ? tac__checked_time(self, self->function(self, job), #function) : TAC__UNDRAWN)

#define TAC__SERVICE_OF(job) TAC__TIME_BY(service_of, job)
#define TAC__NO_SERVICE(job) TAC__UNDRAWN

/* A job always travels in a box, which its handler may use with no copy. */
#define TAC__HANDLER_IN_BOX(Model, port, Value, name)                                              \
    TAC__NAME_MEMBER(Model, port);                                                                 \
    TAC__INPUT_HANDLER(Model, port, (TAC__SELF(Model), Value *name), (Model *, Value *),           \
                       (tac__self, (Value *)tac__mail->payload.box))

#define TAC__STATION_HANDLERS(Model, Job, Place, kind, service)                                    \
    TAC_BUILD(Model) { tac__##kind##_build(self, offsetof(Place, job), self->patience_of != NULL); } \
    TAC_INIT(Model) { tac__##kind##_start(self); }                                                 \
    TAC_SAVE(Model) { tac__##kind##_save(self, archive); }                                         \
    TAC_DROP(Model) { tac__station_drop(self); }                                                   \
    TAC__HANDLER_IN_BOX(Model, in, Job, job) {                                                     \
        tac_duration left = service(*job);                                                         \
        tac__##kind##_admit(self, job, left, TAC__TIME_BY(patience_of, *job));                     \
    }                                                                                              \
    TAC__HANDLER_IN_BOX(Model, offered, Place, offer) {                                            \
        offer->place.left = service(offer->job);                                                   \
        offer->place.ends = TAC__TIME_BY(patience_of, offer->job);                                 \
        tac__##kind##_consider(self, &offer->place);                                               \
    }                                                                                              \
    TAC_HANDLER(Model, settle, int rounds) { tac__##kind##_settle(self, rounds); }                 \
    TAC_HANDLER(Model, give_up, Place tired) { tac__##kind##_give_up(self, &tired.place); }

#define TAC__STATION_PORTS(Job, Place)                                                             \
    (in, Job), (out, Job), (rejected, Job), ready, (abandoned, Job), load, (offered, Place),       \
    accepted, (give_up, Place), settle, (waiting, Place), (at_door, Place), (on_offer, Place)
#define TAC__STATION_STATE admitted, length, wait, rejections
#define TAC__STATION_ADDITIONS (waiting, NULL), (at_door, NULL), (on_offer, NULL)
#define TAC__STATION_PARAMETERS                                                                    \
    (capacity, TAC_UNLIMITED, "How many jobs there is room for"),                                  \
    ((discipline, tac_discipline), TAC_FIRST_IN, "Who leaves the line first"),                     \
    (patience, TAC__FOR_EVER, "How long a job waits before it leaves"),                            \
    (percentiles, false, "Whether to keep a histogram of the waits"),                              \
    ((wait_limit, tac_duration), TAC_TIME_NEVER, "Keeps the share of jobs that wait no longer")

#define TAC__QUEUE_MODEL(Model, Job, Place)                                                        \
    TAC__STATION_HANDLERS(Model, Job, Place, queue, TAC__NO_SERVICE)                               \
    TAC_LOAD(Model) {                                                                              \
        self->patience_of = built->patience_of;                                                    \
        tac__queue_load(self, built, archive, TAC_TYPE(Place));                                    \
    }                                                                                              \
    TAC_HANDLER(Model, ready, uint64_t wanted) { tac__queue_release(self, wanted); }               \
    TAC_MODEL(Model, TAC_PORTS(TAC__STATION_PORTS(Job, Place)),                                    \
              TAC_STATE(TAC__STATION_STATE, wanted), TAC_PARAMETERS(TAC__STATION_PARAMETERS),  \
              TAC_FORMERLY(TAC__STATION_ADDITIONS))

#define TAC__SERVERS_MODEL(Model, Job, Place)                                                      \
    TAC__STATION_HANDLERS(Model, Job, Place, servers, TAC__SERVICE_OF)                             \
    TAC_LOAD(Model) {                                                                              \
        self->service_of = built->service_of;                                                      \
        self->patience_of = built->patience_of;                                                    \
        tac__servers_load(self, built, archive, TAC_TYPE(Place));                                  \
    }                                                                                              \
    TAC__HANDLER_IN_BOX(Model, finish, Place, done) { tac__servers_finish(self, &done->place); }   \
    TAC_HANDLER(Model, drop_off, Place done) { tac__servers_drop_off(self, &done.place); }         \
    TAC_HANDLER(Model, release, uint64_t sender) { tac__servers_unblock(self, sender); }           \
    TAC_HANDLER(Model, set_count, uint64_t count) { tac__servers_set_count(self, count); }         \
    TAC_HANDLER(Model, shift) { tac__servers_change_shift(self); }                                 \
    TAC_HANDLER(Model, break_down) { tac__servers_break(self); }                                   \
    TAC_HANDLER(Model, mend) { tac__servers_mend(self); }                                          \
    TAC_MODEL(Model,                                                                               \
              TAC_PORTS(TAC__STATION_PORTS(Job, Place), (finish, Place), (drop_off, Place),        \
                        (offer, Place), release, set_count, shift, break_down, mend,               \
                        (running, Place)),                                                         \
              TAC_STATE(TAC__STATION_STATE, in_service, asked, busy, preemptions),                 \
              TAC_FORMERLY(TAC__STATION_ADDITIONS, (running, NULL)),                               \
              TAC_PARAMETERS(TAC__STATION_PARAMETERS,                                              \
                             (count, 1, "How many servers there are"),                             \
                             (service, TAC__AT_ONCE, "How long a job takes"),                      \
                             (uptime, TAC__FOR_EVER, "How long a server works before it fails"),   \
                             (repair, TAC__AT_ONCE, "How long it then takes to mend"),             \
                             (batch_min, 1, "How many jobs a server waits for"),                   \
                             (batch_max, 0, "How many it takes at most, if more than that")))

#define TAC__WAY_OF(job)                                                                           \
    (self->route ? tac__router_check(self, self->route(self, job)) : tac__router_choose(self))

#define TAC__ROUTER_MODEL(Model, Job, Place)                                                       \
    TAC_BUILD(Model) {                                                                             \
        tac__router_build(self, self->route != NULL);                                              \
        tac_make_ports(self, &self->out, self->ways);                                              \
        tac_make_ports(self, &self->offer, self->ways);                                            \
        tac_make_ports(self, &self->release, self->ways);                                          \
        tac_make_ports(self, &self->load, self->to_shortest ? self->ways : 0);                     \
    }                                                                                              \
    TAC_SAVE(Model) { tac__router_save(self, archive); }                                           \
    TAC_LOAD(Model) {                                                                              \
        self->route = built->route;                                                                \
        tac__router_load(self, built, archive);                                                    \
    }                                                                                              \
    TAC_DROP(Model) { tac__router_drop(self); }                                                    \
    TAC_HANDLER(Model, in, Job job) {                                                              \
        size_t way = TAC__WAY_OF(job);                                                             \
        tac_send(&self->out[way], job);                                                            \
    }                                                                                              \
    TAC_HANDLER(Model, offered, Place offer) {                                                     \
        tac__router_pass_on(self, TAC__WAY_OF(offer.job), &offer.place, &offer.job);               \
    }                                                                                              \
    TAC_ARRAY_HANDLER(Model, release, size_t way, uint64_t sender) {                               \
        tac__router_unblock(self, way, sender);                                                    \
    }                                                                                              \
    TAC_ARRAY_HANDLER(Model, load, size_t way, uint64_t jobs) { self->tac__loads[way] = jobs; }    \
    TAC_MODEL(Model,                                                                               \
              TAC_PORTS((in, Job), (out, Job), load, (offered, Place), (offer, Place), accepted,   \
                        release),                                                                  \
              TAC_STATE(turns), TAC_FORMERLY((load, NULL), (offer, NULL), (release, NULL)),        \
              TAC_PARAMETERS((ways, 0, "How many outputs it has"),                                 \
                             (weights, {0}, "The odds of each"),                                   \
                             (to_shortest, false, "Whether a job goes where there are fewest")))

#define TAC__DELAY_MODEL(Model, Job)                                                               \
    TAC_BUILD(Model) { tac__check_durations(self, "delay", &self->delay); }                        \
    TAC_HANDLER(Model, in, Job job) {                                                              \
        tac_send_after(&self->out, tac__draw_duration(self, &self->delay), job);                   \
    }                                                                                              \
    TAC_MODEL(Model, TAC_PORTS((in, Job), (out, Job)),                                             \
              TAC_PARAMETERS((delay, TAC__AT_ONCE, "How long it holds a job")))

#define TAC__SINK_MODEL(Model, Job)                                                                \
    TAC_HANDLER(Model, in, Job job) {                                                              \
        tac_histogram_add(&self->time_in_system, tac_to_seconds(tac_now(self) - job.created));     \
    }                                                                                              \
    TAC_MODEL(Model, TAC_PORTS((in, Job)), TAC_STATE(time_in_system))
// clang-format on

#endif
