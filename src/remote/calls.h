/* The calls of the protocol. Each either answers, now or later, and returns true; or fills in `why`
 * and returns false, which has the refusal sent. Requests that are alike on the wire share a
 * message. */
#ifndef TACTUS_REMOTE_CALLS_H
#define TACTUS_REMOTE_CALLS_H

#include "remote/instance.h"

/* As `X(Method, function, Message, message)`, by the file that has the function. */
#define TAC__RPCS(X)                                                              \
    /* lifecycle.c */                                                             \
    X(Build, build, Build, build)                                                 \
    X(Init, init, Init, init)                                                     \
    X(InitAndRun, init_and_run, Init, init)                                       \
    X(Restore, restore, Restore, restore)                                         \
    X(RestoreAndRun, restore_and_run, Restore, restore)                           \
    X(Terminate, terminate, Terminate, terminate)                                 \
    /* stepping.c */                                                              \
    X(Step, step, Step, step)                                                     \
    X(StepUntil, step_until, StepUntil, step_until)                               \
    X(Run, run, Run, run)                                                         \
    X(ProcessEvent, process_event, ProcessEvent, process_event)                   \
    X(ProcessQuery, process_query, ProcessQuery, process_query)                   \
    X(Save, save, Save, save)                                                     \
    /* steering.c */                                                              \
    X(Time, time, Time, time)                                                     \
    X(Halt, halt, Halt, halt)                                                     \
    X(InjectEvent, inject_event, InjectEvent, inject_event)                       \
    X(ScheduleEvent, schedule_event, ScheduleEvent, schedule_event)               \
    X(CancelEvent, cancel_event, CancelEvent, cancel_event)                       \
    /* reading.c */                                                               \
    X(TryReadEvents, try_read_events, TryReadEvents, try_read_events)             \
    X(ReadEvent, read_event, ReadEvent, read_event)                               \
    X(EnableSink, enable_sink, EnableSink, enable_sink)                           \
    X(DisableSink, disable_sink, DisableSink, disable_sink)                       \
    /* listing.c */                                                               \
    X(ListEventSources, list_event_sources, ListEventSources, list_event_sources) \
    X(ListQuerySources, list_query_sources, ListQuerySources, list_query_sources) \
    X(ListEventSinks, list_event_sinks, ListEventSinks, list_event_sinks)         \
    X(GetEventSourceSchemas, event_source_schemas, GetEventSourceSchemas,         \
      get_event_source_schemas)                                                   \
    X(GetQuerySourceSchemas, query_source_schemas, GetQuerySourceSchemas,         \
      get_query_source_schemas)                                                   \
    X(GetEventSinkSchemas, event_sink_schemas, GetEventSinkSchemas, get_event_sink_schemas)

/* The head of a call's function, whose body sees `remote`, `call`, `request` and `why`. */
#define TAC__RPC(function, Message)                                                        \
    bool tac__on_##function(tac__remote *remote, tac__call *call,                          \
                            TAC__UNUSED const Simulation__V1__##Message##Request *request, \
                            TAC__UNUSED tac__refusal *why)

#define TAC__DECLARE_RPC(Method, function, Message, message) TAC__RPC(function, Message);
TAC__RPCS(TAC__DECLARE_RPC)

/* In lifecycle.c: ends the simulation, and any start of one that is in progress. */
void tac__remote_terminate(tac__remote *remote);

/* In stepping.c: Run, on the running instance, for any call that is answered with a time. */
bool tac__remote_run(tac__remote *remote, tac__call *call, tac__refusal *why);

/* In reading.c: the first answers the waiting reads that now have an event. The second also ends
 * the others with an error. */
void tac__waiters_serve(uv_async_t *wakeup);
void tac__waiters_end(tac__remote *remote);

#endif
