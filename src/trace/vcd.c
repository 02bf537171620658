/* The changes of value in a Value Change Dump. */
#include "trace/vcd.h"

#include "codec/number_text.h"
#include "trace/vcd_text.h"

#include <stdlib.h>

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
    for (size_t i = 0; i < tac__vcd_reply_count(delivery->port); i++)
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

/* An observable is sent only when it changes, so the trace starts with the value that it has then.
 * That is held back until the first change is written, since a restore may still replace it, and so
 * may a send before the filter's `from`. */

static tac__buffer *reset_initial_value(tac__trace_file *file, size_t code) {
    if (!file->vcd.initial_values)
        file->vcd.initial_values = calloc(file->vcd.code_count, sizeof *file->vcd.initial_values);
    if (!file->vcd.initial_values) {
        file->out.status = TAC_ERR_MEMORY;
        return &file->out;
    }
    file->vcd.initial_values[code].size = 0;
    return &file->vcd.initial_values[code];
}

static void hold_back(tac__trace_file *file, const tac__record *record) {
    size_t code;
    memcpy(&code, record->data, sizeof code);
    tac__buffer_add(reset_initial_value(file, code), record->data + sizeof code,
                    record->size - sizeof code);
}

static void write_initial_values(tac__trace_file *file, tac_time now) {
    bool has_started =
        now >= file->vcd.start && tac__trace_keeps_time(&file->filter, file->vcd.start);
    for (size_t code = 0; code < file->vcd.code_count; code++) {
        tac__buffer *initial = &file->vcd.initial_values[code];
        if (initial->status)
            file->out.status = initial->status;
        if (has_started && initial->size) {
            move_to(file, file->vcd.start);
            tac__buffer_add(&file->out, initial->data, initial->size);
        }
        tac__buffer_free(initial);
    }
    free(file->vcd.initial_values);
    file->vcd.initial_values = NULL;
}

static void advance_to(tac__trace_file *file, tac_time now) {
    if (file->vcd.initial_values)
        write_initial_values(file, now);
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

/* A last time, so that a viewer shows how long the last values held. */
static void end(tac__trace_file *file) {
    advance_to(file, file->bench->host.front.now);
}

static void note_initial_values(tac__trace_file *file, tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, TAC_PORT_OBSERVABLE); tac__next(&at);) {
        const tac__signal *signal = tac__vcd_signal_at(file, &at);
        if (signal)
            add_changes(reset_initial_value(file, signal->code),
                        file->vcd_ports[at.info->number].value, tac__observed_value(at.port),
                        signal->code + 1);
    }
}

static void note_start(tac__trace_file *file) {
    const tac__bench *bench = file->bench;
    file->vcd.start = TAC__MAX(bench->host.front.now, file->filter.from);
    file->vcd.time = -1;
    for (size_t i = 0; i < bench->models.count; i++)
        note_initial_values(file, bench->models.items[i]);
}

const tac__trace_format tac__vcd_format = {.extension = ".vcd",
                                           .follows_observables = true,
                                           .begin = tac__vcd_add_header,
                                           .note_start = note_start,
                                           .compose = compose,
                                           .write = write_changes,
                                           .end = end};
