/* Code that is loaded at run time. Any thread. */
#ifndef TACTUS_OS_SHARED_OBJECT_H
#define TACTUS_OS_SHARED_OBJECT_H

#include <stdbool.h>

typedef struct tac__shared_object tac__shared_object;

/* The system's words for why an object could not be loaded. */
typedef struct tac__load_fault {
    char text[512];
} tac__load_fault;

/* Loads the file at `path`, with no search of other folders, and finds all that it calls. If the
 * process has loaded that path already, this is the same object, with the same globals. NULL on
 * failure. */
tac__shared_object *tac__shared_object_open(const char *path, tac__load_fault *fault);

/* Loads a private copy of the file, with globals of its own. The objects that it depends on are
 * still shared. No file is left behind, and none stays open. */
tac__shared_object *tac__shared_object_open_copy(const char *path, tac__load_fault *fault);

/* The address of an exported name, or NULL. */
void *tac__shared_object_find(tac__shared_object *object, const char *name);

/* Accepts NULL. */
void tac__shared_object_close(tac__shared_object *object);

/* Lets objects that are loaded from now on call what the object that holds `address` exports. */
bool tac__shared_object_publish(const void *address);

#endif
