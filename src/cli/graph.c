/* --graph. */
#include "cli/feature.h"

#include <errno.h>
#include <tactus/graph.h>

static tac_status write_graph(tac__run *run, void *own) {
    const char *path = *(const char **)own;
    FILE *file = fopen(path, "w");
    tac_status status = file ? tac_graph_write(run->sim, file) : TAC_ERR_IO;
    int cause = errno;
    if (file && fclose(file) && !status) {
        status = TAC_ERR_IO;
        cause = errno;
    }
    if (status == TAC_ERR_IO)
        tac__error_set(&run->error, status, "--graph: cannot write %s: %s", path, strerror(cause));
    return status;
}

static const tac__option options[] = {
    {"graph", "FILE.dot", "Write the wiring for Graphviz, before the run", .file = TAC__WRITES_FILE,
     .excludes = "runs sweep serve check"},
    {0},
};

const tac__feature tac__graph_feature = {"Seeing", options, sizeof(const char *),
                                         .prepare = write_graph};
