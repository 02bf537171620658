/** @file
 * Tactus: discrete-event simulation with the same result on any number of threads.
 */
#ifndef TACTUS_TACTUS_H
#define TACTUS_TACTUS_H

/* gcc then reports a mistake at the user's own line, and not in each macro that it went through. */
#if !defined __clang__ && !defined TAC__SHOW_MACROS && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

#include <tactus/agenda.h>
#include <tactus/archive.h>
#include <tactus/bridge.h>
#include <tactus/bytes.h>
#include <tactus/clock.h>
#include <tactus/computed.h>
#include <tactus/connect.h>
#include <tactus/fault.h>
#include <tactus/graph.h>
#include <tactus/inject.h>
#include <tactus/inspect.h>
#include <tactus/key.h>
#include <tactus/line.h>
#include <tactus/list.h>
#include <tactus/log.h>
#include <tactus/loop.h>
#include <tactus/member.h>
#include <tactus/model.h>
#include <tactus/port.h>
#include <tactus/profile.h>
#include <tactus/query.h>
#include <tactus/queue.h>
#include <tactus/queueing.h>
#include <tactus/random.h>
#include <tactus/remote.h>
#include <tactus/resource.h>
#include <tactus/results.h>
#include <tactus/schedule.h>
#include <tactus/sim.h>
#include <tactus/sink.h>
#include <tactus/statistic.h>
#include <tactus/status.h>
#include <tactus/store.h>
#include <tactus/study.h>
#include <tactus/task.h>
#include <tactus/test.h>
#include <tactus/time.h>
#include <tactus/time_text.h>
#include <tactus/type.h>
#include <tactus/watchdog.h>

#endif
