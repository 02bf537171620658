/* A Value Change Dump: a scope for each model. A port's variables are an event, the leaves of its
 * value, and those of each reply, with consecutive codes. */
#include "trace/file.h"

#include "codec/leaves.h"
#include "codec/number_text.h"
#include "model/wire.h"
#include "trace/vcd_text.h"

#include <stdlib.h>
#include <tactus/inspect.h>

/* What all ports of one member have in common. */
typedef struct tac__vcd_port {
    tac__leaves value, reply;
    bool is_listed;
} tac__vcd_port;

static size_t count_replies(const tac__port *port) {
    return port->info->kind & TAC__REQUESTS ? tac__wire_count((const tac__output *)port)
                                            : port->info->kind == TAC_PORT_REPLIER;
}

/* `value` is NULL for a reply that did not come. */
static void add_changes(tac__buffer *out, tac__leaves leaves, const void *value, size_t code) {
    for (size_t i = 0; i < leaves.count; i++)
        tac__vcd_add_change(out, leaves.items[i].type,
                            value ? tac__leaf_find(&leaves.items[i], value) : NULL, code + i);
}

static void add_replies(tac__buffer *out, tac__leaves leaves, const tac__delivery *delivery,
                        size_t code) {
    const char *replies = delivery->replies;
    size_t size = delivery->port->info->reply.size;
    for (size_t i = 0; i < count_replies(delivery->port); i++)
        add_changes(out, leaves, i < delivery->reply_count ? replies + i * size : NULL,
                    code + i * leaves.count);
}

static void compose(tac__buffer *out, const tac__trace_file *file, const tac__trace_entry *entry) {
    const tac__delivery *delivery = entry->delivery;
    if (entry->kind == TAC__INIT)
        return;
    const tac__vcd_port *port = &file->vcd_ports[delivery->port->info->number];
    size_t code = entry->signal->code;
    size_t reply_code = code + 1 + port->value.count;
    if (entry->kind == TAC__ANSWER) {
        add_changes(out, port->reply, delivery->value, reply_code);
        return;
    }
    if (entry->stamp.time < file->filter.from)
        tac__buffer_add(out, &code, sizeof code); /* for hold_back() */
    else
        tac__vcd_add_event(out, code);
    add_changes(out, port->value, delivery->value, code + 1);
    if (entry->kind == TAC__REPLY)
        add_replies(out, port->reply, delivery, reply_code);
}

static void move_to(tac__trace_file *file, tac_time time) {
    if (time <= file->vcd.time)
        return;
    file->vcd.time = time;
    tac__buffer_add_char(&file->out, '#');
    tac__text_add_signed(&file->out, time);
    tac__buffer_add_char(&file->out, '\n');
}

/* An observable is sent only when it changes, and would be unknown until then. So the value that
 * each has at the start is held back, since a restore or an earlier send may still replace it. */

static tac__buffer *empty_first(tac__trace_file *file, size_t code) {
    if (!file->vcd.firsts)
        file->vcd.firsts = calloc(file->vcd.code_count, sizeof *file->vcd.firsts);
    if (!file->vcd.firsts) {
        file->out.status = TAC_ERR_MEMORY;
        return &file->out;
    }
    file->vcd.firsts[code].size = 0;
    return &file->vcd.firsts[code];
}

static void hold_back(tac__trace_file *file, const tac__record *record) {
    size_t code;
    memcpy(&code, record->data, sizeof code);
    tac__buffer_add(empty_first(file, code), record->data + sizeof code,
                    record->size - sizeof code);
}

static void let_go_of_firsts(tac__trace_file *file, tac_time now) {
    bool has_started =
        now >= file->vcd.start && tac__trace_keeps_time(&file->filter, file->vcd.start);
    for (size_t code = 0; code < file->vcd.code_count; code++) {
        tac__buffer *first = &file->vcd.firsts[code];
        if (first->status)
            file->out.status = first->status;
        if (has_started && first->size) {
            move_to(file, file->vcd.start);
            tac__buffer_add(&file->out, first->data, first->size);
        }
        tac__buffer_free(first);
    }
    free(file->vcd.firsts);
    file->vcd.firsts = NULL;
}

static void advance_to(tac__trace_file *file, tac_time now) {
    if (file->vcd.firsts)
        let_go_of_firsts(file, now);
    move_to(file, file->filter.before ? TAC__MIN(now, file->filter.before - 1) : now);
}

static void write_changes(tac__trace_file *file, const tac__record *record) {
    if (record->stamp.time < file->filter.from) {
        hold_back(file, record);
        return;
    }
    advance_to(file, record->stamp.time);
    tac__buffer_add(&file->out, record->data, record->size);
}

/* So that the last values have a length. */
static void end(tac__trace_file *file) {
    advance_to(file, file->bench->host.front.now);
}

/* The declarations. */

typedef struct {
    tac__model *first_child, *next_sibling;
} family;

typedef struct {
    tac__trace_file *file;
    family *families; /* by model, and the root's last */
} declarer;

static void declare(declarer *self, const tac__port *port, const char *part,
                    const tac__leaf *leaf) {
    tac__buffer *out = &self->file->out;
    tac__vcd_open_variable(out, leaf ? leaf->type : NULL, self->file->vcd.code_count++);
    tac__add_port_name(out, port);
    tac__buffer_add_text(out, part);
    if (leaf && *leaf->name && *leaf->name != '[')
        tac__buffer_add_char(out, '.');
    tac__vcd_add_name(out, leaf ? leaf->name : "");
    tac__buffer_add_text(out, " $end\n");
    tac__trace_file_drain(self->file);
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

static void declare_port(declarer *self, tac__signal *signal) {
    const tac__port *port = signal->port;
    const tac__vcd_port *leaves = list_leaves(self->file, port->info);
    signal->code = self->file->vcd.code_count;
    declare(self, port, leaves->value.count ? "~event" : "", NULL);
    for (size_t i = 0; i < leaves->value.count; i++)
        declare(self, port, "", &leaves->value.items[i]);
    for (size_t reply = 0; reply < count_replies(port); reply++) {
        char part[32] = "~reply";
        if (port->info->kind == TAC_PORT_REQUEST)
            snprintf(part, sizeof part, "~reply%zu", reply);
        for (size_t i = 0; i < leaves->reply.count; i++)
            declare(self, port, part, &leaves->reply.items[i]);
    }
}

static family *family_of(const declarer *self, const tac__model *model) {
    return &self->families[TAC__MIN(model->index, self->file->bench->models.count)];
}

static tac__signal *signal_at(const tac__trace_file *file, const tac__cursor *at) {
    return at->port->info->alias ? NULL : tac__signal_for(&file->signals, at->port);
}

static void declare_children(declarer *self, const tac__model *parent) {
    tac__buffer *out = &self->file->out;
    for (tac__model *model = family_of(self, parent)->first_child; model;
         model = family_of(self, model)->next_sibling) {
        const char *dot = strrchr(model->path, '.');
        tac__buffer_add_text(out, "$scope module ");
        tac__vcd_add_name(out, dot ? dot + 1 : model->path);
        tac__buffer_add_text(out, " $end\n");
        for (tac__cursor at = tac__ports_of(model, TAC__ALL_KINDS); tac__next(&at);)
            if (signal_at(self->file, &at))
                declare_port(self, signal_at(self->file, &at));
        declare_children(self, model);
        tac__buffer_add_text(out, "$upscope $end\n");
    }
}

/* A model is always made after its parent, so going backwards meets its children first. */
static void find_families(declarer *self) {
    const tac__trace_file *file = self->file;
    for (size_t i = file->bench->models.count; i-- > 0;) {
        tac__model *model = file->bench->models.items[i];
        family *own = family_of(self, model);
        if (!own->first_child && !file->signals.models[i])
            continue;
        const void *parent = tac_model_parent(tac__self_of(model));
        family *above = family_of(self, tac__model_of(parent ? parent : file->bench));
        own->next_sibling = above->first_child;
        above->first_child = model;
    }
}

static void note_first_values(tac__trace_file *file, tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, TAC_PORT_OBSERVABLE); tac__next(&at);) {
        const tac__signal *signal = signal_at(file, &at);
        if (signal)
            add_changes(empty_first(file, signal->code), file->vcd_ports[at.info->number].value,
                        tac__observed_value(at.port), signal->code + 1);
    }
}

static void survey(tac__trace_file *file) {
    const tac__bench *bench = file->bench;
    file->vcd.start = TAC__MAX(bench->host.front.now, file->filter.from);
    file->vcd.time = -1;
    for (size_t i = 0; i < bench->models.count; i++)
        note_first_values(file, bench->models.items[i]);
}

static void begin(tac__trace_file *file) {
    const tac__bench *bench = file->bench;
    declarer self = {.file = file, .families = calloc(bench->models.count + 1, sizeof(family))};
    file->vcd_ports = tac__arena_zeroed(&file->signals.arena,
                                        (bench->port_info_count + 1) * sizeof(tac__vcd_port),
                                        alignof(tac__vcd_port));
    if (self.families && file->vcd_ports) {
        tac__buffer_add_text(&file->out, "$version Tactus $end\n$timescale 1ns $end\n");
        find_families(&self);
        declare_children(&self, tac__root_of(bench));
        tac__buffer_add_text(&file->out, "$enddefinitions $end\n");
    } else {
        file->out.status = TAC_ERR_MEMORY;
    }
    free(self.families);
}

const tac__trace_format tac__vcd_format = {.extension = ".vcd",
                                           .follows_observables = true,
                                           .begin = begin,
                                           .survey = survey,
                                           .compose = compose,
                                           .write = write_changes,
                                           .end = end};
