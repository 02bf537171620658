/** @file
 * The version of these headers. The build and the Python package read it from here.
 */
#ifndef TACTUS_VERSION_H
#define TACTUS_VERSION_H

#include <tactus/detail/compiler.h>

/** Major, minor and patch. Each minor version has a binary interface of its own. */
#define TAC_VERSION "0.2.0"

#endif
