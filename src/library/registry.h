/* The types and benches that one simulation knows by name, and the libraries that they are in. */
#ifndef TACTUS_LIBRARY_REGISTRY_H
#define TACTUS_LIBRARY_REGISTRY_H

#include "model/bench.h"

#include <tactus/library.h>

/* Where some exports come from. Its text lasts as long as the simulation. */
typedef struct tac__library {
    const char *name; /* "espresso" for libespresso.so; "" for the program's own */
    const char *path; /* NULL unless it is a shared object */
    uint64_t file;    /* which version of that file */
    tac__exports exports;
    /* For types that are only known at run time: their declaration finds it in its class. */
    const void *context;
    struct tac__library *next;
} tac__library;

typedef struct tac__offering {
    const tac__library *library;
    const tac__export *export;
} tac__offering;

/* Copies `library`, and makes its exports known. No name may be known twice under one library's. */
tac_status tac__library_add(tac_sim *sim, const tac__library *library, tac_error *error);

/* The first that was added, or NULL. */
const tac__library *tac__libraries_of(const tac__bench *bench);

/* The type or the bench with a name, which may start with its library's and a dot. */
tac_status tac__offering_find(const tac__bench *bench, const char *name, bool is_bench,
                              tac__offering *entry, tac_error *error);

/* Has `release(object)` called when the simulation is freed, after all else that it keeps, and the
 * latest first. With no memory it is called at once, and the result is false. */
bool tac__release_last(tac__bench *bench, void (*release)(void *object), void *object);

/* In load.c: the same export, from a new private copy of its library. */
tac_status tac__export_copy(tac__bench *bench, tac__offering entry, const tac__export **copy,
                            tac_error *error);

/* Makes an error the simulation's, and returns its status. */
tac_status tac__report_error(const void *self, const tac_error *error);

#endif
