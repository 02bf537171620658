/* For a file with a TAC_MODEL of the library's own, which unlike a user's is part of its API. */
#ifndef TACTUS_PARTS_EXPORTED_H
#define TACTUS_PARTS_EXPORTED_H

#include <tactus/model.h>

#undef TAC__NOT_INTERPOSED
#define TAC__NOT_INTERPOSED

#endif
