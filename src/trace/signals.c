#include "trace/signals.h"

#include "codec/number_text.h"
#include "model/report.h"
#include "model/wire.h"
#include "trace/pattern.h"
#include "type/type.h"

/* Patterns. */

typedef struct {
    const char *const *items;
    size_t count;
    bool has_matched[TAC_TRACE_PATHS_MAX];
} patterns;

typedef enum { LEFT_OUT, KEPT_BY_DEFAULT, KEPT_BY_PATTERN } choice;

static patterns patterns_in(const char *const *items) {
    patterns list = {.items = items};
    while (list.count < TAC_TRACE_PATHS_MAX && items[list.count])
        list.count++;
    return list;
}

/* The last pattern that matches decides. */
static choice match(patterns *list, const char *path) {
    choice last = list->count == 0 || *list->items[0] == '!' ? KEPT_BY_DEFAULT : LEFT_OUT;
    for (size_t i = 0; i < list->count; i++) {
        bool excludes = *list->items[i] == '!';
        if (!tac__pattern_covers(excludes ? list->items[i] + 1 : list->items[i], path))
            continue;
        list->has_matched[i] = true;
        last = excludes ? LEFT_OUT : KEPT_BY_PATTERN;
    }
    return last;
}

/* The first that has matched nothing, or NULL. */
static const char *unmatched(const patterns *list) {
    for (size_t i = 0; i < list->count; i++)
        if (!list->has_matched[i])
            return list->items[i];
    return NULL;
}

/* Making signals. */

typedef struct {
    tac__signals *signals;
    patterns paths, state;
    tac__label_writer *add_label;
    tac__buffer path, other_path, label;
} chooser;

#define NEW_ZEROED(arena, count, T) tac__arena_zeroed(arena, (count) * sizeof(T), alignof(T))

static size_t first_state_slot(const tac__model *model) {
    size_t slot = 1;
    for (const tac__port_info *info = model->class_->ports; info; info = info->next)
        slot++;
    return slot;
}

uint32_t tac__signal_of_state(const tac__signals *signals, const tac__model *model, size_t field) {
    const uint32_t *slots = signals->models[model->index];
    return slots ? slots[first_state_slot(model) + field] : 0;
}

static bool add_signals(tac__signals *signals, size_t count) {
    if ((signals->all.count + count) >> TAC__SIGNAL_BITS ||
        !tac__vector_reserve(NULL, &signals->all, count))
        return false;
    memset(signals->all.items + signals->all.count, 0, count * sizeof(tac__signal));
    signals->all.count += count;
    return true;
}

/* The first of the `count` signals of a slot, or NULL. */
static tac__signal *signals_in(tac__signals *signals, const tac__model *model, size_t slot,
                               size_t count) {
    uint32_t **slots = &signals->models[model->index];
    if (!*slots)
        *slots = NEW_ZEROED(&signals->arena, first_state_slot(model) + tac__state_count(model),
                            uint32_t);
    if (*slots && !(*slots)[slot] && add_signals(signals, count))
        (*slots)[slot] = (uint32_t)(signals->all.count - count);
    return *slots && (*slots)[slot] ? &signals->all.items[(*slots)[slot]] : NULL;
}

static const tac_type *unless_nothing(const tac_type *type) {
    return type && type->kind != TAC_KIND_NOTHING ? type : NULL;
}

/* Fills in the signal whose path the chooser has spelled. */
static tac_status keep(chooser *self, const tac__model *model, tac__signal *signal,
                       tac__signal contents) {
    const char *name = self->path.data + strlen(model->path);
    self->label.size = 0;
    if (self->add_label)
        self->add_label(&self->label, self->path.data, self->path.size);
    contents.label_size = self->label.size;
    tac__buffer_add_text(&self->label, *name ? name + 1 : name);
    const char *texts = tac__buffer_text(&self->label);
    char *copy = tac__arena_take(&self->signals->arena, self->label.size + 1, 1);
    if (!signal || !texts || !copy)
        return tac__report_memory(model);
    *signal = contents;
    signal->label = memcpy(copy, texts, self->label.size + 1);
    signal->name = copy + signal->label_size;
    signal->model = model->index;
    return TAC_OK;
}

/* Ports. */

void tac__add_port_name(tac__buffer *out, const tac__port *port) {
    tac__buffer_add_text(out, port->info->name);
    if (!port->info->is_array)
        return;
    tac__buffer_add_char(out, '[');
    tac__text_add_unsigned(out, tac__index_of(port));
    tac__buffer_add_char(out, ']');
}

/* That of the model alone, if it has neither a port nor a field. */
static const char *spell_path(tac__buffer *out, const tac__model *model, const tac__port *port,
                              const tac_field *field) {
    out->size = 0;
    tac__buffer_add_text(out, model->path);
    if (port || field)
        tac__buffer_add_char(out, '.');
    if (port)
        tac__add_port_name(out, port);
    if (field)
        tac__buffer_add_text(out, field->name);
    return tac__buffer_text(out);
}

tac_status tac__require_described(const tac__port *port, const char *action) {
    const tac__port_info *info = port->info;
    if (tac__type_is_described(info->value.type) && tac__type_is_described(info->reply.type))
        return TAC_OK;
    bool is_query = info->kind & (TAC__REQUESTS | TAC_PORT_REPLIER);
    return tac__report(tac__root_of(tac__bench_of(port->model)), TAC_ERR_TYPE,
                       "cannot %s %s: describe its type, and list it in %s's TAC_PORTS as (%s, %s)",
                       action, tac__path_of(port).text, port->model->class_->spec.name, info->name,
                       is_query ? "Request, Reply" : "Type");
}

/* Whether the trace has each value of an output anyway, as it arrives at once and unchanged. */
static bool is_repeated_by_an_input(chooser *self, const tac__port *port) {
    const tac__output *output = (const tac__output *)port;
    for (size_t i = 0; port->info->kind == TAC_PORT_OUTPUT && i < tac__wire_count(output); i++) {
        tac__wire wire = tac__wire_at(output, i);
        const char *path =
            wire.is_link ? NULL : spell_path(&self->other_path, wire.to->model, wire.to, NULL);
        if (path && match(&self->paths, path) != LEFT_OUT)
            return true;
    }
    return false;
}

static uint32_t most_replies(const tac__port *port) {
    if (port->info->kind & TAC__REQUESTS)
        return (uint32_t)tac__wire_count((const tac__output *)port);
    return port->info->kind == TAC_PORT_REPLIER ? 1 : 0;
}

static tac_status consider_port(chooser *self, const tac__cursor *at) {
    const tac__port *port = at->port;
    const char *path = spell_path(&self->path, at->model, port, NULL);
    if (!path)
        return tac__report_memory(at->model);
    choice chosen = match(&self->paths, path);
    if (chosen == LEFT_OUT || (chosen == KEPT_BY_DEFAULT && is_repeated_by_an_input(self, port)))
        return TAC_OK;
    tac_status status = tac__require_described(port, "trace");
    if (status)
        return status;
    size_t slot = 1 + port->info->number - at->model->class_->ports->number;
    self->signals->port_slots[port->info->number] = (uint32_t)slot;
    tac__signal *first = signals_in(self->signals, at->model, slot, at->count);
    return keep(self, at->model, first ? first + at->index : NULL,
                (tac__signal){.value = unless_nothing(port->info->value.type),
                              .reply = unless_nothing(port->info->reply.type),
                              .reply_count = most_replies(port)});
}

/* The rest of a model. */

static tac_status consider_init(chooser *self, const tac__model *model) {
    const char *path = spell_path(&self->path, model, NULL, NULL);
    if (!path)
        return tac__report_memory(model);
    if (match(&self->paths, path) == LEFT_OUT)
        return TAC_OK;
    return keep(self, model, signals_in(self->signals, model, 0, 1), (tac__signal){0});
}

static tac_status consider_state(chooser *self, const tac__model *model, size_t index) {
    const tac_field *field = &model->class_->state->fields[index];
    const char *path = spell_path(&self->path, model, NULL, field);
    if (!path)
        return tac__report_memory(model);
    if (match(&self->state, path) == LEFT_OUT)
        return TAC_OK;
    if (!tac__type_is_described(field->type))
        return tac__report(tac__root_of(tac__bench_of(model)), TAC_ERR_TYPE,
                           "cannot trace %s: describe all of its type, or leave it out with '!%s'",
                           path, path);
    return keep(self, model, signals_in(self->signals, model, first_state_slot(model) + index, 1),
                (tac__signal){.value = unless_nothing(field->type)});
}

static tac_status consider_model(chooser *self, tac__model *model) {
    tac_status status = model->class_->spec.init ? consider_init(self, model) : TAC_OK;
    tac__cursor at = tac__ports_of(model, ~(unsigned)(TAC_PORT_STOPPER | TAC__PASSIVE));
    while (!status && tac__next(&at))
        if (!at.port->info->alias)
            status = consider_port(self, &at);
    for (size_t i = 0; !status && self->state.count && i < tac__state_count(model); i++)
        status = consider_state(self, model, i);
    return status;
}

/* Patterns that match nothing. */

static tac__port *exposed_port_under(const tac__bench *bench, const char *pattern) {
    for (size_t i = 0; i < bench->models.count; i++)
        for (tac__cursor at = tac__ports_of(bench->models.items[i], ~0U); tac__next(&at);)
            if (at.port->info->alias && tac__pattern_covers(pattern, tac__path_of(at.port).text))
                return at.port;
    return NULL;
}

static tac_status refuse_path(const tac__bench *bench, const char *pattern) {
    const tac__model *root = tac__root_of(bench);
    tac__port *exposed = exposed_port_under(bench, pattern + (*pattern == '!'));
    if (!exposed)
        return tac__report(root, TAC_ERR_NAME, "the trace's pattern '%s' matches no port", pattern);
    return tac__report(
        root, TAC_ERR_NAME,
        "the trace's pattern '%s' matches only an exposed port, which is traced as %s", pattern,
        tac__path_of(tac__resolve(exposed)).text);
}

static tac_status require_matches(const chooser *self, const tac__bench *bench) {
    const char *path = unmatched(&self->paths);
    const char *member = unmatched(&self->state);
    if (path)
        return refuse_path(bench, path);
    if (member)
        return tac__report(tac__root_of(bench), TAC_ERR_NAME,
                           "the trace's pattern '%s' matches no whole member of a TAC_STATE",
                           member);
    return TAC_OK;
}

tac_status tac__signals_choose(tac__signals *signals, tac__bench *bench,
                               const tac_trace_filter *filter, tac__label_writer *add_label) {
    chooser self = {signals, patterns_in(filter->paths), patterns_in(filter->state),
                    .add_label = add_label};
    signals->models = NEW_ZEROED(&signals->arena, bench->models.count + 1, uint32_t *);
    signals->port_slots = NEW_ZEROED(&signals->arena, bench->port_info_count + 1, uint32_t);
    bool fits = signals->models && signals->port_slots && add_signals(signals, 1);
    tac_status status = fits ? TAC_OK : tac__report_memory(tac__root_of(bench));
    for (size_t i = 0; fits && !status && i < bench->models.count; i++)
        status = consider_model(&self, bench->models.items[i]);
    if (!status)
        status = require_matches(&self, bench);
    tac__buffer_free(&self.path);
    tac__buffer_free(&self.other_path);
    tac__buffer_free(&self.label);
    return status;
}

void tac__signals_free(tac__signals *signals) {
    tac__vector_free(NULL, &signals->all);
    tac__arena_free(&signals->arena);
}

tac_status tac__trace_check_filter(tac_sim *sim, const tac_trace_filter *filter) {
    tac__signals unused = {0};
    tac_status status =
        tac__signals_choose(&unused, tac__bench_of(tac__model_of(sim)), filter, NULL);
    tac__signals_free(&unused);
    return status;
}
