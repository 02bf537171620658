/* Nodes are named by number, so that a user's text is only ever within a label. */
#include <tactus/graph.h>

#include "base/error.h"
#include "codec/utf8.h"
#include "model/report.h"
#include "model/sink.h"
#include "model/wire.h"
#include "trace/tree.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static const char preamble[] =
    "digraph bench {\n"
    "  graph [rankdir=LR, newrank=true, fontname=Helvetica, fontsize=12, labeljust=l,\n"
    "         style=\"rounded,filled\", color=\"#a0a8b0\", fillcolor=\"#0072b20c\"]\n"
    "  node [fontname=Helvetica, fontsize=12, shape=box, style=\"rounded,filled\",\n"
    "        color=\"#0072b2\", fillcolor=white]\n"
    "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.7, color=\"#505860\"]\n";

/* In a label, Graphviz gives a meaning to backslashes and to entities such as &lt;. */
static void put_text(FILE *file, const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        size_t length = tac__utf8_length(text, (size_t)(end - text));
        if (length == 0)
            fputs("\uFFFD", file);
        else if (*text == '&')
            fputs("&amp;", file);
        else if (*text == '"' || *text == '\\')
            fprintf(file, "\\%c", *text);
        else
            fwrite(text, 1, length, file);
        text += length ? length : 1;
    }
}

/* Models. */

static void put_label(FILE *file, const tac__model *model, const char *between) {
    fputs("label=\"", file);
    put_text(file, tac__own_name(model));
    fprintf(file, "%s%s\"", between, model->class_->spec.name);
}

static bool has_ports_of_its_own(tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, TAC__ALL_KINDS); tac__next(&at);)
        if (!at.port->info->alias)
            return true;
    return false;
}

static void put_subtree(FILE *file, const tac__tree_node *tree, tac__model *model, int indent) {
    tac__model *child = tree[model->index].first_child;
    if (child) {
        fprintf(file, "%*ssubgraph cluster%u {\n%*s", indent, "", model->index, indent + 2, "");
        put_label(file, model, ": ");
        putc('\n', file);
    }
    if (!child || has_ports_of_its_own(model)) {
        fprintf(file, "%*sm%u [", child ? indent + 2 : indent, "", model->index);
        put_label(file, model, "\\n");
        fputs("]\n", file);
    }
    for (tac__model *each = child; each; each = tree[each->index].next_sibling)
        put_subtree(file, tree, each, indent + 2);
    if (child)
        fprintf(file, "%*s}\n", indent, "");
}

static bool put_models(FILE *file, const tac__bench *bench) {
    tac__tree_node *tree = tac__tree_new(bench);
    if (!tree)
        return false;
    tac__model *top = tac__tree_node_of(tree, tac__root_of(bench))->first_child;
    for (; top; top = tree[top->index].next_sibling)
        put_subtree(file, tree, top, 2);
    free(tree);
    return true;
}

/* Connections. */

static bool is_sink(const tac__port *port) {
    return port->info->kind & TAC__SINKS;
}

static void put_port(FILE *file, const tac__port *port) {
    put_text(file, tac__path_of(port).text + strlen(port->model->path) + 1);
}

static void put_link(FILE *file, const tac__link *link) {
    if (link->converter)
        fprintf(file, "\\nvia %s", link->converter->name);
    if (link->reply_map)
        fprintf(file, "\\nback via %s", link->reply_map->name);
    if (link->tag)
        fprintf(file, "\\ntag %" PRIu64, link->tag);
    if (link->latency)
        fprintf(file, "\\nafter %s", tac_time_text(link->latency).text);
}

static void put_edge(FILE *file, const tac__port *from, tac__wire wire) {
    const tac__port *to = tac__receiver_of(wire);
    const tac__link *link = tac__link_in(wire);
    if (is_sink(to))
        fprintf(file, "  sink%u [label=%s, shape=cylinder]\n  m%u -> sink%u [label=\"",
                ((const tac__sink *)to)->number, to->info->kind == TAC_PORT_SLOT ? "slot" : "fifo",
                from->model->index, ((const tac__sink *)to)->number);
    else
        fprintf(file, "  m%u -> m%u [label=\"", from->model->index, to->model->index);
    put_port(file, from);
    if (!is_sink(to)) {
        fputs(" → ", file);
        put_port(file, to);
    }
    if (link)
        put_link(file, link);
    fprintf(file, "\"%s%s]\n", from->info->kind & TAC__REQUESTS ? ", style=dashed" : "",
            link && link->latency ? ", color=\"#d55e00\", penwidth=1.5" : "");
}

static void put_edges(FILE *file, tac__model *model) {
    for (tac__wire_cursor at = tac__wires_from(model, TAC__SOURCES); tac__next_wire(&at);)
        put_edge(file, &at.from->port, at.wire);
}

tac_status tac_graph_write(const tac_sim *sim, FILE *file) {
    const tac__model *root = tac__model_of(sim);
    const tac__bench *bench = tac__bench_of(root);
    fputs(preamble, file);
    if (!put_models(file, bench))
        return tac__report_memory(root);
    for (size_t i = 0; i < bench->models.count; i++)
        put_edges(file, bench->models.items[i]);
    fputs("}\n", file);
    if (fflush(file) || ferror(file))
        return tac__report(root, TAC_ERR_IO, "cannot write the graph: %s",
                           tac__system_error(errno));
    return TAC_OK;
}
