/* The temporary folder that an FMU is unpacked in. */
#ifndef TACTUS_FMI_FOLDER_H
#define TACTUS_FMI_FOLDER_H

#include "os/locked_file.h"

#include <tactus/status.h>

/* All zeros is none. */
typedef struct tac__fmi_folder {
    char *path; /* absolute, since the FMU gets it, and the working folder may change */
    tac__locked_file lock;
    bool has_lock;
} tac__fmi_folder;

/* The first in a process also removes those that were left by processes that crashed. */
tac_status tac__fmi_folder_make(tac__fmi_folder *folder, tac_error *error);

/* With all that is in it. */
void tac__fmi_folder_remove(tac__fmi_folder *folder);

#endif
