/* The label of a flat task's wait. gcc says nothing of a jump past a local to a label that a system
 * header has written, so the line marker below makes the rest of this file no such header. */
#ifndef TACTUS_DETAIL_FLAT_CASE_H
#define TACTUS_DETAIL_FLAT_CASE_H

// clang-format off
#if !defined __clang__ && !defined __cplusplus && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header /* in which a line marker is no extension to warn of */
# 10 "tactus/detail/flat_case.h"
#endif
#define TAC__WAIT_CASE case
// clang-format on

#endif
