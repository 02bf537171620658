#include "trace/signals.h"

#include "codec/number_text.h"
#include "model/report.h"
#include "model/wire.h"
#include "trace/described.h"
#include "trace/pattern.h"

typedef struct {
    tac__signals *signals;
    const char *const *patterns;
    size_t pattern_count;
    bool has_matched[TAC_TRACE_PATHS_MAX];
    tac__label_writer *add_label;
    tac__buffer path, other_path, label;
} chooser;

void tac__add_port_name(tac__buffer *out, const tac__port *port) {
    tac__buffer_add_text(out, port->info->name);
    if (!port->info->is_array)
        return;
    tac__buffer_add_char(out, '[');
    tac__text_add_unsigned(out, tac__index_of(port));
    tac__buffer_add_char(out, ']');
}

static const char *spell_path(tac__buffer *out, const tac__port *port) {
    out->size = 0;
    tac__buffer_add_text(out, port->model->path);
    if (!tac__is_init(port)) {
        tac__buffer_add_char(out, '.');
        tac__add_port_name(out, port);
    }
    return tac__buffer_text(out);
}

typedef enum { LEFT_OUT, KEPT_BY_DEFAULT, KEPT_BY_PATTERN } choice;

/* The last pattern that matches decides. */
static choice match_patterns(chooser *self, const char *path) {
    choice last =
        self->pattern_count == 0 || *self->patterns[0] == '!' ? KEPT_BY_DEFAULT : LEFT_OUT;
    for (size_t i = 0; i < self->pattern_count; i++) {
        bool excludes = *self->patterns[i] == '!';
        if (!tac__pattern_covers(excludes ? self->patterns[i] + 1 : self->patterns[i], path))
            continue;
        self->has_matched[i] = true;
        last = excludes ? LEFT_OUT : KEPT_BY_PATTERN;
    }
    return last;
}

/* Whether the trace has each value of an output anyway, as it arrives at once and unchanged. */
static bool is_repeated_by_an_input(chooser *self, const tac__port *port) {
    const tac__output *output = (const tac__output *)port;
    for (size_t i = 0; port->info->kind == TAC_PORT_OUTPUT && i < tac__wire_count(output); i++) {
        tac__wire wire = tac__wire_at(output, i);
        const char *path = wire.is_link ? NULL : spell_path(&self->other_path, wire.to);
        if (path && match_patterns(self, path) != LEFT_OUT)
            return true;
    }
    return false;
}

static size_t count_members(const tac__class *class_) {
    size_t count = 1;
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        count++;
    return count;
}

#define NEW_ZEROED(arena, count, T) tac__arena_zeroed(arena, (count) * sizeof(T), alignof(T))

/* `port_count` is how many ports its member has. */
static tac__signal *make_signal(tac__signals *signals, const tac__port *port, size_t port_count) {
    if (!tac__is_init(port))
        signals->members[port->info->number] = true;
    tac__signal ***members = &signals->models[port->model->index];
    if (!*members)
        *members = NEW_ZEROED(&signals->arena, count_members(port->model->class_), tac__signal *);
    if (!*members)
        return NULL;
    tac__signal **member = &(*members)[tac__member_of(port)];
    if (!*member)
        *member = NEW_ZEROED(&signals->arena, port_count, tac__signal);
    return *member ? &(*member)[tac__index_of(port)] : NULL;
}

static bool keep(chooser *self, const tac__port *port, size_t port_count) {
    self->label.size = 0;
    if (self->add_label)
        self->add_label(&self->label, self->path.data, self->path.size);
    size_t size = self->label.size;
    const char *label = tac__buffer_text(&self->label);
    char *copy = tac__arena_take(&self->signals->arena, size + 1, 1);
    tac__signal *signal = label && copy ? make_signal(self->signals, port, port_count) : NULL;
    if (signal)
        *signal =
            (tac__signal){.port = port, .label = memcpy(copy, label, size), .label_size = size};
    return signal != NULL;
}

static tac_status consider(chooser *self, const tac__port *port, size_t port_count) {
    const char *path = spell_path(&self->path, port);
    if (!path)
        return tac__report_memory(port->model);
    choice chosen = match_patterns(self, path);
    if (chosen == LEFT_OUT || (chosen == KEPT_BY_DEFAULT && is_repeated_by_an_input(self, port)))
        return TAC_OK;
    tac_status status = tac__is_init(port) ? TAC_OK : tac__require_described(port, "trace");
    if (!status && !keep(self, port, port_count))
        return tac__report_memory(port->model);
    return status;
}

static tac_status consider_model(chooser *self, tac__model *model) {
    tac_status status = model->class_->spec.init ? consider(self, &model->init, 1) : TAC_OK;
    tac__cursor at = tac__ports_of(model, ~(unsigned)TAC_PORT_STOPPER);
    while (!status && tac__next(&at))
        if (!at.port->info->alias)
            status = consider(self, at.port, at.count);
    return status;
}

tac_status tac__signals_choose(tac__signals *signals, tac__bench *bench,
                               const tac_trace_filter *filter, tac__label_writer *add_label) {
    const tac__model *root = tac__root_of(bench);
    chooser self = {.signals = signals, .patterns = filter->paths, .add_label = add_label};
    while (self.pattern_count < TAC_TRACE_PATHS_MAX && filter->paths[self.pattern_count])
        self.pattern_count++;
    signals->models = NEW_ZEROED(&signals->arena, bench->models.count + 1, tac__signal **);
    signals->members = NEW_ZEROED(&signals->arena, bench->port_info_count + 1, bool);
    tac_status status = signals->models && signals->members ? TAC_OK : tac__report_memory(root);
    for (size_t i = 0; !status && i < bench->models.count; i++)
        status = consider_model(&self, bench->models.items[i]);
    for (size_t i = 0; !status && i < self.pattern_count; i++)
        if (!self.has_matched[i])
            status = tac__report(root, TAC_ERR_NAME, "the trace's pattern '%s' matches no port",
                                 self.patterns[i]);
    tac__buffer_free(&self.path);
    tac__buffer_free(&self.other_path);
    tac__buffer_free(&self.label);
    return status;
}

tac_status tac__trace_check_filter(tac_sim *sim, const tac_trace_filter *filter) {
    tac__signals unused = {0};
    tac_status status =
        tac__signals_choose(&unused, tac__bench_of(tac__model_of(sim)), filter, NULL);
    tac__arena_free(&unused.arena);
    return status;
}
