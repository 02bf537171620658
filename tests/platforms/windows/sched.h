/* The cores that a process may run on, as Linux asks for them. */
#ifndef TESTS_PLATFORMS_WINDOWS_SCHED_H
#define TESTS_PLATFORMS_WINDOWS_SCHED_H

#include "names.h"

typedef DWORD_PTR cpu_set_t;

#define CPU_ZERO(set) (*(set) = 0)
#define CPU_SET(cpu, set) (*(set) |= (cpu_set_t)1 << (cpu))
#define sched_getaffinity(pid, size, set) \
    (!GetProcessAffinityMask(GetCurrentProcess(), set, &(cpu_set_t){0}))
#define sched_setaffinity(pid, size, set) (!SetProcessAffinityMask(GetCurrentProcess(), *(set)))
#define sched_getcpu GetCurrentProcessorNumber
#define sched_yield SwitchToThread

#endif
