/* --graph. */
#include "cli/publish.h"
#include "codec/text.h"
#include "model/bench.h"

#include <tactus/graph.h>

static tac_status refuse_pictures(tac__run *plan, void *own) {
    static const char *const formats[] = {"svg", "png", "pdf"};
    const char *dot = strrchr(*(const char **)own, '.');
    for (size_t i = 0; dot && i < TAC__LENGTH(formats); i++)
        if (tac__is_word(dot + 1, formats[i]))
            return tac__error_set(
                &plan->error, TAC_ERR_ARGUMENT,
                "--graph writes Graphviz text: name a .dot file, and draw it with dot -T%s",
                formats[i]);
    return TAC_OK;
}

static tac_status write_graph(const void *sim, FILE *file) {
    return tac_graph_write(sim, file);
}

/* So that a bench which its first step would refuse does not replace an older graph. */
static tac_status check_and_write(tac__run *run, void *own) {
    (void)own;
    tac__bench *bench = tac__bench_of(tac__model_of(run->sim));
    tac_status status = bench->stage == TAC__BUILDING ? tac__bench_check(bench) : TAC_OK;
    return status ? status : tac__publish_file(run, "graph", write_graph, run->sim);
}

static const tac__option options[] = {
    {"graph", "FILE.dot", "Write the wiring for Graphviz, before the run", .file = TAC__WRITES_FILE,
     .may_be_stdout = true, .excludes = "runs sweep serve check"},
    {0},
};

const tac__feature tac__graph_feature = {"Observing", options, sizeof(const char *),
                                         .validate = refuse_pictures, .open = check_and_write};
