/* The names of the platform that this is compiled for. */
#ifndef TACTUS_OS_PLATFORM_H
#define TACTUS_OS_PLATFORM_H

#if defined __x86_64__
#define TAC__PROCESSOR "x86_64"
#elif defined __aarch64__
#define TAC__PROCESSOR "aarch64"
#else
#define TAC__PROCESSOR "unknown"
#endif

#ifdef _WIN32
#define TAC__SYSTEM "windows"
#define TAC__SYSTEM_AND_BITS "win64"
#define TAC__SHARED_OBJECT_SUFFIX ".dll"
#define TAC__TEMPORARY_VARIABLE "TMP"
#define TAC__NULL_DEVICE "NUL"
#elif defined __APPLE__
#define TAC__SYSTEM "darwin"
#define TAC__SYSTEM_AND_BITS "darwin64"
#define TAC__SHARED_OBJECT_SUFFIX ".dylib"
#define TAC__TEMPORARY_VARIABLE "TMPDIR"
#define TAC__NULL_DEVICE "/dev/null"
#else
#define TAC__SYSTEM "linux"
#define TAC__SYSTEM_AND_BITS "linux64"
#define TAC__SHARED_OBJECT_SUFFIX ".so"
#define TAC__TEMPORARY_VARIABLE "TMPDIR"
#define TAC__NULL_DEVICE "/dev/null"
#endif

#endif
