/* The input is an FMU's file. It is refused with its cause, or it unpacks within its folder, which
 * is then removed whole. No code is loaded. */
#include "as_file.h"
#include "fmi/archive.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

static void require_no_way_up(zip_t *zip) {
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        char *name = strdup(zip_get_name(zip, (zip_uint64_t)i, 0));
        for (char *rest = name; rest;)
            if (strcmp(strsep(&rest, "/\\"), "..") == 0)
                abort();
        free(name);
    }
}

/* The seed has code for one platform, so this goes on whatever the check says. */
static tac_status unpack(tac__fmi_archive *archive, tac_error *error) {
    require_no_way_up(archive->zip);
    if (tac__fmi_require_importable(&archive->description, error))
        return error->status;
    tac__fmi_archive_check(archive, &(tac_error){0});
    return tac__fmi_archive_unpack(archive, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input_file file = as_file(data, size);
    tac__fmi_archive archive = {0};
    tac_error error = {0};
    if ((tac__fmi_archive_open(&archive, file.path, &error) || unpack(&archive, &error)) &&
        !*error.message)
        abort();
    char *folder = strdup(archive.folder.path ? archive.folder.path : "");
    tac__fmi_archive_close(&archive);
    if (access(folder, F_OK) == 0)
        abort();
    free(folder);
    close(file.descriptor);
    return 0;
}
