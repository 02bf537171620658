/* The changes of value in a Value Change Dump. */
#include "trace/vcd.h"

#include "model/wire.h"
#include "ranks/ranks.h"
#include "trace/state.h"

#include <stdlib.h>

static void add_replies(tac__buffer *out, const tac__trace_entry *entry, size_t code) {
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
    if (entry->kind == TAC__ANSWER)
        tac__vcd_add_changes(out, leaves->reply, entry->value, reply_code);
    else
        tac__vcd_add_changes(out, leaves->value, entry->value, value_code);
    if (entry->kind == TAC__REPLY)
        add_replies(out, entry, reply_code);
}

static void move_to(tac__trace_text *text, tac_time time) {
    if (time <= text->reached)
        return;
    text->reached = time;
    tac__buffer_add_char(&text->out, '#');
    tac__text_add_signed(&text->out, time);
    tac__buffer_add_char(&text->out, '\n');
}

/* Observables and state have entries only when they change, so the trace starts with the values
 * that they have then. Those are held back until the first change is written, since a restore may
 * still replace them, and so may an entry before the filter's `from`. */

static tac__buffer *reset_initial_value(tac__trace_text *text, const tac__signal *signal) {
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
static void write_initial_values(tac__trace_text *text, tac_time now) {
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

static void write_changes(tac__trace_text *text, const tac__trace_entry *entry) {
    if (entry->kind == TAC__INIT)
        return;
    if (entry->stamp.time < text->filter->from) {
        tac__add_contents(reset_initial_value(text, entry->signal), entry, add_contents);
        return;
    }
    if (entry->stamp.time != text->reached || text->vcd.initial_values)
        advance_to(text, entry->stamp.time);
    if (entry->kind != TAC__ANSWER && entry->kind != TAC__CHANGE)
        tac__vcd_add_event(&text->out, entry->signal->code);
    tac__add_contents(&text->out, entry, add_contents);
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
                                           .before_time = "\n#",
                                           .shows_levels = true,
                                           .begin = tac__vcd_add_header,
                                           .note_start = note_start,
                                           .end = advance_to,
                                           .add_contents = add_contents,
                                           .write = write_changes};
