/* The scopes and variables that a Value Change Dump starts with. */
#include "trace/tree.h"
#include "trace/vcd.h"
#include "trace/vcd_text.h"

#include <stdlib.h>

static void declare(tac__trace_file *file, const tac__port *port, const char *part,
                    const tac__leaf *leaf) {
    tac__buffer *out = &file->out;
    tac__vcd_open_variable(out, leaf ? leaf->type : NULL, file->vcd.code_count++);
    tac__add_port_name(out, port);
    tac__buffer_add_text(out, part);
    if (leaf && *leaf->name && *leaf->name != '[')
        tac__buffer_add_char(out, '.');
    tac__vcd_add_name(out, leaf ? leaf->name : "");
    tac__buffer_add_text(out, " $end\n");
    tac__trace_file_drain(file);
}

static const tac__vcd_port *list_leaves(tac__trace_file *file, const tac__port_info *info) {
    tac__vcd_port *listed = &file->vcd_ports[info->number];
    tac__arena *arena = &file->signals.arena;
    if (!listed->is_listed && (tac__leaves_list(arena, info->value.type, "", &listed->value) ||
                               tac__leaves_list(arena, info->reply.type, "", &listed->reply)))
        file->out.status = TAC_ERR_MEMORY;
    listed->is_listed = true;
    return listed;
}

static void declare_port(tac__trace_file *file, tac__signal *signal) {
    const tac__port *port = signal->port;
    const tac__vcd_port *leaves = list_leaves(file, port->info);
    signal->code = file->vcd.code_count;
    declare(file, port, leaves->value.count ? "~event" : "", NULL);
    for (size_t i = 0; i < leaves->value.count; i++)
        declare(file, port, "", &leaves->value.items[i]);
    for (size_t reply = 0; reply < tac__vcd_reply_count(port); reply++) {
        char part[32] = "~reply";
        if (port->info->kind == TAC_PORT_REQUEST)
            snprintf(part, sizeof part, "~reply%zu", reply);
        for (size_t i = 0; i < leaves->reply.count; i++)
            declare(file, port, part, &leaves->reply.items[i]);
    }
}

static bool has_signals(const tac__trace_file *file, const tac__tree_node *tree,
                        const tac__model *model) {
    if (file->signals.models[model->index])
        return true;
    for (const tac__model *child = tree[model->index].first_child; child;
         child = tree[child->index].next_sibling)
        if (has_signals(file, tree, child))
            return true;
    return false;
}

static void declare_children(tac__trace_file *file, const tac__tree_node *tree,
                             const tac__model *parent) {
    for (tac__model *model = tac__tree_node_of(tree, parent)->first_child; model;
         model = tree[model->index].next_sibling) {
        if (!has_signals(file, tree, model))
            continue;
        tac__buffer_add_text(&file->out, "$scope module ");
        tac__vcd_add_name(&file->out, tac__own_name(model));
        tac__buffer_add_text(&file->out, " $end\n");
        for (tac__cursor at = tac__ports_of(model, TAC__ALL_KINDS); tac__next(&at);) {
            tac__signal *signal = tac__vcd_signal_at(file, &at);
            if (signal)
                declare_port(file, signal);
        }
        declare_children(file, tree, model);
        tac__buffer_add_text(&file->out, "$upscope $end\n");
    }
}

void tac__vcd_add_header(tac__trace_file *file) {
    const tac__bench *bench = file->bench;
    tac__tree_node *tree = tac__tree_new(bench);
    file->vcd_ports = tac__arena_zeroed(&file->signals.arena,
                                        (bench->port_info_count + 1) * sizeof(tac__vcd_port),
                                        alignof(tac__vcd_port));
    if (tree && file->vcd_ports) {
        tac__buffer_add_text(&file->out, "$version Tactus $end\n$timescale 1ns $end\n");
        declare_children(file, tree, tac__root_of(bench));
        tac__buffer_add_text(&file->out, "$enddefinitions $end\n");
    } else {
        file->out.status = TAC_ERR_MEMORY;
    }
    free(tree);
}
