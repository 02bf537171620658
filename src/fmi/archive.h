/* An FMU's file, which is a zip archive that is not trusted. */
#ifndef TACTUS_FMI_ARCHIVE_H
#define TACTUS_FMI_ARCHIVE_H

#include "fmi/description.h"
#include "fmi/folder.h"

/* All zeros is one that is not open. It is to be closed after a failure too. */
typedef struct tac__fmi_archive {
    struct zip *zip; /* NULL once it is unpacked */
    tac__fmi_description description;
    tac__fmi_folder folder; /* where it is unpacked */
    char *code;             /* the path of the shared object there */
    unsigned loads;         /* of that */
} tac__fmi_archive;

/* Checks the names and sizes of its files, and reads its description. */
tac_status tac__fmi_archive_open(tac__fmi_archive *archive, const char *file, tac_error *error);

/* Refuses an FMU that cannot be a model on this platform, and says what it has. */
tac_status tac__fmi_archive_check(const tac__fmi_archive *archive, tac_error *error);

/* After that check, puts what a run needs into a new temporary folder. */
tac_status tac__fmi_archive_unpack(tac__fmi_archive *archive, tac_error *error);

/* Removes that folder too, with all that the FMU has written there. */
void tac__fmi_archive_close(tac__fmi_archive *archive);

#endif
