/* The scopes and variables that a Value Change Dump starts with. */
#include "trace/tree.h"
#include "trace/vcd.h"

#include <stdio.h>
#include <stdlib.h>

/* A pair of types whose leaves have been listed. */
typedef struct listed {
    const tac_type *value, *reply;
    tac__vcd_leaves leaves;
    struct listed *next;
} listed;

typedef struct {
    tac__trace_text *text;
    tac__signals *signals;
    const tac__tree_node *tree;
    listed *lists;
} header;

static void declare(header *self, const tac__signal *signal, const char *part,
                    const tac__leaf *leaf) {
    tac__buffer *out = &self->text->out;
    tac__vcd_open_variable(out, leaf ? leaf->type : NULL, self->text->vcd.code_count++);
    tac__vcd_add_name(out, signal->name);
    tac__buffer_add_text(out, part);
    if (leaf && *leaf->name && *leaf->name != '[')
        tac__buffer_add_char(out, '.');
    tac__vcd_add_name(out, leaf ? leaf->name : "");
    tac__vcd_close_variable(out, leaf ? leaf->type : NULL);
}

static bool list_leaves(tac__arena *arena, const tac_type *type, tac__leaves *leaves) {
    return !type || tac__leaves_list(arena, type, "", leaves) == TAC_OK;
}

/* A bench has few types, however many models it has. NULL when there is no memory. */
static const tac__vcd_leaves *leaves_of(header *self, const tac__signal *signal) {
    for (const listed *each = self->lists; each; each = each->next)
        if (each->value == signal->value && each->reply == signal->reply)
            return &each->leaves;
    tac__arena *arena = &self->signals->arena;
    listed *made = tac__arena_new(arena, listed);
    if (!made)
        return NULL;
    *made = (listed){signal->value, signal->reply, .next = self->lists};
    self->lists = made;
    bool fits = list_leaves(arena, made->value, &made->leaves.value) &&
                list_leaves(arena, made->reply, &made->leaves.reply);
    return fits ? &made->leaves : NULL;
}

/* `port` is NULL for a member of the state. */
static void declare_signal(header *self, tac__signal *signal, const tac__port *port) {
    if (!signal)
        return;
    const tac__vcd_leaves *leaves = signal->leaves = leaves_of(self, signal);
    if (!leaves) {
        self->text->out.status = TAC_ERR_MEMORY;
        return;
    }
    signal->code = self->text->vcd.code_count;
    if (port)
        declare(self, signal, leaves->value.count ? "~event" : "", NULL);
    else
        self->text->vcd.code_count++;
    for (size_t i = 0; i < leaves->value.count; i++)
        declare(self, signal, "", &leaves->value.items[i]);
    for (size_t reply = 0; port && reply < signal->reply_count; reply++) {
        char part[32] = "~reply";
        if (port->info->kind == TAC_PORT_REQUEST)
            snprintf(part, sizeof part, "~reply%zu", reply);
        for (size_t i = 0; i < leaves->reply.count; i++)
            declare(self, signal, part, &leaves->reply.items[i]);
    }
}

static bool has_signals(const header *self, const tac__model *model) {
    if (self->signals->models[model->index])
        return true;
    for (const tac__model *child = self->tree[model->index].first_child; child;
         child = self->tree[child->index].next_sibling)
        if (has_signals(self, child))
            return true;
    return false;
}

static void declare_children(header *self, const tac__model *parent) {
    tac__buffer *out = &self->text->out;
    for (tac__model *model = tac__tree_node_of(self->tree, parent)->first_child; model;
         model = self->tree[model->index].next_sibling) {
        if (!has_signals(self, model))
            continue;
        tac__buffer_add_text(out, "$scope module ");
        tac__vcd_add_name(out, tac__own_name(model));
        tac__buffer_add_text(out, " $end\n");
        for (tac__cursor at = tac__ports_of(model, TAC__ALL_KINDS); tac__next(&at);)
            declare_signal(self, tac__vcd_port_signal(self->signals, at.port), at.port);
        for (size_t i = 0; i < tac__state_count(model); i++)
            declare_signal(self, tac__vcd_state_signal(self->signals, model, i), NULL);
        declare_children(self, model);
        tac__buffer_add_text(out, "$upscope $end\n");
    }
}

void tac__vcd_add_header(tac__trace_text *text, const tac__bench *bench, tac__signals *signals) {
    tac__tree_node *tree = tac__tree_new(bench);
    if (!tree) {
        text->out.status = TAC_ERR_MEMORY;
        return;
    }
    tac__buffer_add_text(&text->out, "$version Tactus $end\n$timescale 1ns $end\n");
    declare_children(&(header){text, signals, tree, NULL}, tac__root_of(bench));
    tac__buffer_add_text(&text->out, "$enddefinitions $end\n");
    free(tree);
}
