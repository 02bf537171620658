/* Looking through a bench's models and ports, and binding to a port by its path. */
#include <tactus/inspect.h>

#include "model/wire.h"
#include "type/equal.h"

#include <ctype.h>
#include <stdlib.h>

static const tac__bench *bench_in(const tac_sim *sim) {
    return tac__bench_of(tac__model_of(sim));
}

size_t tac_model_count(const tac_sim *sim) {
    return bench_in(sim)->models.count;
}

const void *tac_model_at(const tac_sim *sim, size_t index) {
    return index < tac_model_count(sim) ? tac__self_of(bench_in(sim)->models.items[index]) : NULL;
}

const char *(tac_model_type)(const void *model) {
    return tac__model_of(model)->class_->spec.name;
}

const void *(tac_model_parent)(const void *model) {
    tac__model *parent = tac__paths_parent(tac__bench_of(tac__model_of(model)), tac_path(model));
    return parent ? tac__self_of(parent) : NULL;
}

void *tac__find(const tac_sim *sim, tac__declaration *declare, const char *path) {
    tac__model *model = tac__paths_find(bench_in(sim), path, strlen(path));
    return model && (!declare || model->class_->declare == declare) ? tac__self_of(model) : NULL;
}

const void *tac_find_model(const tac_sim *sim, const char *path) {
    return tac__find(sim, NULL, path);
}

static bool view_port(tac__model *model, const tac__port_info *info, size_t index,
                      tac_port_view *view) {
    size_t count;
    char *first = (char *)tac__member_ports(model, info, &count);
    if (index >= count)
        return false;
    *view = (tac_port_view){
        .model = tac__self_of(model),
        .name = info->name,
        .is_in_array = info->is_array,
        .index = index,
        .kind = (tac_port_kind)info->kind,
        .type = info->value.type,
        .reply_type = info->reply.type,
        .port = (tac__port *)(first + index * info->stride),
    };
    return true;
}

bool(tac_port_at)(const void *model, size_t index, tac_port_view *view) {
    tac__model *header = tac__model_of(model);
    for (const tac__port_info *info = header->class_->ports; info; info = info->next) {
        size_t count;
        tac__member_ports(header, info, &count);
        if (index < count)
            return view_port(header, info, index, view);
        index -= count;
    }
    return false;
}

/* Reads the "[2]" that must follow the name of an array, and nothing else. */
static bool read_index(const tac__port_info *info, const char *text, size_t *index) {
    *index = 0;
    if (!info->is_array)
        return *text == '\0';
    if (text[0] != '[' || !isdigit((unsigned char)text[1]))
        return false;
    char *end;
    *index = strtoul(text + 1, &end, 10);
    return strcmp(end, "]") == 0;
}

static bool find_in(tac__model *model, const char *name, tac_port_view *view) {
    for (const tac__port_info *info = model->class_->ports; info; info = info->next) {
        size_t length = strlen(info->name);
        size_t index;
        if (strncmp(name, info->name, length) == 0 && read_index(info, name + length, &index))
            return view_port(model, info, index, view);
    }
    return false;
}

/* A port that is declared at run time may have dots in its name. */
bool tac_find_port(const tac_sim *sim, const char *path, tac_port_view *view) {
    for (size_t length = strlen(path); length-- > 0;) {
        tac__model *model =
            path[length] == '.' ? tac__paths_find(bench_in(sim), path, length) : NULL;
        if (model)
            return find_in(model, path + length + 1, view);
    }
    return false;
}

/* Binding a variable of the host's to a port. */

static bool is_whole_number(const tac_type *type) {
    return type->kind == TAC_KIND_INTEGER || type->kind == TAC_KIND_ENUM || tac__type_is_time(type);
}

static bool is_scalar(const tac_type *type) {
    return type && type->kind < TAC_KIND_STRUCT && type->kind != TAC_KIND_ENUM;
}

/* C does not tell a time from an integer, and of an undescribed type only the size is known. */
static bool is_alike(const tac__value_info *actual, const tac__layout *wanted) {
    const tac_type *a = actual->type;
    const tac_type *b = wanted->type;
    if (actual->size != wanted->size || actual->alignment != wanted->alignment)
        return false;
    if (!tac__type_is_described(a) || !tac__type_is_described(b))
        return !is_scalar(a) && !is_scalar(b);
    if (is_whole_number(a) && is_whole_number(b) && (is_scalar(a) || is_scalar(b)))
        return a->is_signed == b->is_signed;
    return tac__type_same(a, b);
}

static unsigned kinds_like(unsigned kind) {
    if (kind == TAC_PORT_INPUT)
        return TAC__INPUTS;
    return kind == TAC_PORT_OUTPUT ? TAC__OUTPUTS : kind;
}

/* Left in a handle that could not be bound. The root is unlisted, so any use of it is refused. */
static const tac__port_info unbound_info = {.value = {.size = 1, .alignment = 1},
                                            .reply = {.size = 1, .alignment = 1}};

tac_status tac__bind(tac_sim *sim, const char *path, void *handle, unsigned kind,
                     const tac__layout layouts[2]) {
    tac__model *root = tac__model_of(sim);
    *(tac__port *)handle = (tac__port){&unbound_info, root};
    tac_port_view view;
    tac_status status = tac__require_host(root, "bind a port");
    if (status)
        return status;
    if (!tac_find_port(sim, path, &view))
        return tac__report(root, TAC_ERR_NAME, "there is no port '%s'", path);
    const tac__port_info *info = view.port->info;
    if (!(info->kind & kinds_like(kind)) || !is_alike(&info->value, &layouts[0]) ||
        !is_alike(&info->reply, &layouts[1]))
        return tac__report(root, TAC_ERR_TYPE, "%s is a port of another kind or type", path);
    status = tac__make_alias(handle, info, view.port);
    if (!status)
        ((tac__port *)handle)->model = view.port->model;
    return status;
}
