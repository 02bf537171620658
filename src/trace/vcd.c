#include "trace/vcd.h"

#include "model/wire.h"
#include "ranks/ranks.h"
#include "trace/state.h"
#include "trace/tree.h"

#include <stdio.h>
#include <stdlib.h>

/* The scopes and variables that a Value Change Dump starts with. */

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

/* Declares every variable, which fills in the signals' leaves and codes. */
static void add_header(tac__trace_text *text, const tac__bench *bench, tac__signals *signals) {
    tac__tree_node *tree = tac__tree_new(bench);
    if (!tree) {
        text->out.status = TAC_ERR_MEMORY;
        return;
    }
    tac__buffer_add_text(&text->out, "$version Tactus $end\n$timescale 1");
    tac__buffer_add_text(&text->out, tac__time_symbol());
    tac__buffer_add_text(&text->out, " $end\n");
    declare_children(&(header){text, signals, tree, NULL}, tac__root_of(bench));
    tac__buffer_add_text(&text->out, "$enddefinitions $end\n");
    free(tree);
}

/* The changes that follow. */

TAC__INLINE void add_replies(tac__buffer *out, const tac__trace_entry *entry, size_t code) {
    const tac__signal *signal = entry->signal;
    const char *replies = entry->replies;
    tac__leaves leaves = signal->leaves->reply;
    for (size_t i = 0; signal->reply && i < signal->reply_count; i++)
        tac__vcd_add_changes(out, leaves,
                             i < entry->reply_count ? replies + i * signal->reply->size : NULL,
                             code + i * leaves.count);
}

static void add_contents(tac__buffer *out, const tac__trace_entry *entry) {
    const tac__vcd_leaves *leaves = entry->signal->leaves;
    size_t value_code = entry->signal->code + 1;
    size_t reply_code = value_code + leaves->value.count;
    bool is_answer = entry->kind == TAC__ANSWER;
    tac__vcd_add_changes(out, is_answer ? leaves->reply : leaves->value, entry->value,
                         is_answer ? reply_code : value_code);
    if (entry->kind == TAC__REPLY)
        add_replies(out, entry, reply_code);
}

static void move_to(tac__trace_text *text, tac_time time) {
    if (time <= text->reached)
        return;
    text->reached = time;
    char *at = tac__buffer_room(&text->out, 2 + TAC__DIGITS_ROOM);
    if (!at)
        return;
    *at = '#';
    at = tac__put_unsigned(at + 1, (uint64_t)time);
    *at++ = '\n';
    text->out.size = (size_t)(at - text->out.data);
}

/* Observables and state have entries only when they change, so the trace starts with the values
 * that they have then. Those are held back until the first change is written, since a restore may
 * still replace them, and so may an entry before the filter's `from`. */

TAC__COLD static tac__buffer *reset_initial_value(tac__trace_text *text,
                                                  const tac__signal *signal) {
    if (!text->vcd.initial_values)
        text->vcd.initial_values = calloc(text->vcd.code_count, sizeof *text->vcd.initial_values);
    if (!text->vcd.initial_values) {
        text->out.status = TAC_ERR_MEMORY;
        return &text->out;
    }
    text->vcd.initial_values[signal->code].size = 0;
    return &text->vcd.initial_values[signal->code];
}

/* A file that is carried on has them already. */
TAC__COLD static void write_initial_values(tac__trace_text *text, tac_time now) {
    bool are_due = text->reached < 0 && now >= text->vcd.start &&
                   tac__trace_keeps_time(text->filter, text->vcd.start);
    for (size_t code = 0; code < text->vcd.code_count; code++) {
        tac__buffer *initial = &text->vcd.initial_values[code];
        if (initial->status)
            text->out.status = initial->status;
        if (are_due && initial->size) {
            move_to(text, text->vcd.start);
            tac__buffer_add(&text->out, initial->data, initial->size);
        }
        tac__buffer_free(initial);
    }
    free(text->vcd.initial_values);
    text->vcd.initial_values = NULL;
}

/* It is also how the file ends, so that a viewer shows how long the last values held. */
static void advance_to(tac__trace_text *text, tac_time now) {
    if (text->vcd.initial_values)
        write_initial_values(text, now);
    move_to(text, text->filter->before ? TAC__MIN(now, text->filter->before - 1) : now);
}

TAC__INLINE void write_changes(tac__trace_text *text, const tac__trace_entry *entry) {
    if (entry->kind == TAC__INIT)
        return;
    tac__buffer *out = &text->out;
    if (TAC__UNLIKELY(entry->stamp.time < text->filter->from)) {
        out = reset_initial_value(text, entry->signal);
    } else {
        if (entry->stamp.time != text->reached || text->vcd.initial_values)
            advance_to(text, entry->stamp.time);
        if (entry->kind != TAC__ANSWER && entry->kind != TAC__CHANGE)
            tac__vcd_add_event(out, entry->signal->code);
    }
    tac__add_contents(out, entry, add_contents);
}

__attribute__((flatten)) static size_t write_rows(tac__trace_text *text, const tac__rows *rows) {
    return tac__write_rows(text, rows, write_changes);
}

static void note_initial_value(tac__trace_text *text, const tac__signal *signal,
                               const void *value) {
    tac__vcd_add_changes(reset_initial_value(text, signal), signal->leaves->value, value,
                         signal->code + 1);
}

static void note_initial_values(tac__trace_text *text, const tac__signals *signals,
                                tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, TAC_PORT_OBSERVABLE); tac__next(&at);) {
        const tac__signal *signal = tac__vcd_port_signal(signals, at.port);
        if (signal)
            note_initial_value(text, signal, tac__observed_value(at.port));
    }
    for (size_t i = 0; i < tac__state_count(model); i++) {
        const tac__signal *signal = tac__vcd_state_signal(signals, model, i);
        const tac_field *field = &model->class_->state->fields[i];
        if (!signal)
            continue;
        tac__amend_result(model, field->type, tac__state_member(model, field), field->type->size);
        note_initial_value(text, signal, tac__state_member(model, field));
    }
}

static void note_start(tac__trace_text *text, const tac__bench *bench,
                       const tac__signals *signals) {
    text->vcd.start = TAC__MAX(bench->host.front.now, text->filter->from);
    for (size_t i = 0; i < bench->models.count; i++)
        note_initial_values(text, signals, bench->models.items[i]);
}

const tac__trace_format tac__vcd_format = {.extension = ".vcd",
                                           .before_unit = "$timescale 1",
                                           .before_time = "\n#",
                                           .shows_levels = true,
                                           .begin = add_header,
                                           .note_start = note_start,
                                           .end = advance_to,
                                           .add_contents = add_contents,
                                           .write = write_rows};
