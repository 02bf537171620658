/* Code that knows nothing of Tactus, such as firmware, may run in a task. So the CMake targets and
 * pkg-config files have it find this before the C library's header. */
#pragma GCC system_header

#include_next <errno.h>

#if !defined(__ASSEMBLER__) && !defined(TACTUS_DETAIL_FRESH_ERRNO_H)
#include "../fresh_errno.h"
#endif
