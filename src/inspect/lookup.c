#include "inspect/lookup.h"

#include "base/error.h"
#include "codec/suggest.h"
#include "codec/text.h"
#include "model/wire.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char text[TAC_MESSAGE_SIZE];
} path_part;

/* What precedes the last `separator`; or nothing, if there is none. */
static path_part before_last(const char *path, char separator) {
    const char *end = strrchr(path, separator);
    path_part part;
    snprintf(part.text, sizeof part.text, "%.*s", end ? (int)(end - path) : 0, path);
    return part;
}

static void list_ports(const void *model, const char *lead, tac_error *error) {
    char names[TAC_MESSAGE_SIZE / 2] = "none";
    size_t used = 0;
    const tac__port_info *info = tac__model_of(model)->class_->ports;
    for (; info && used < sizeof names; info = info->next)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s%s", used ? ", " : "",
                                 info->name, info->is_array ? "[N]" : "");
    tac__error_set(error, TAC_ERR_NAME, "%sthe ports of %s are: %s", lead, tac_path(model), names);
}

static void explain(const tac_sim *sim, const char *path, tac_error *error) {
    const void *named = tac_find_model(sim, path);
    path_part owner_path = before_last(path, '.');
    const void *owner = *owner_path.text ? tac_find_model(sim, owner_path.text) : NULL;
    if (named)
        list_ports(named, "that is a model, and ", error);
    else if (owner)
        list_ports(owner, "", error);
    else if (*owner_path.text)
        tac__error_set(error, TAC_ERR_NAME, "no model has the path \"%.300s\"", owner_path.text);
    else
        tac__error_set(error, TAC_ERR_NAME, "start with its model's path, as in radio.out");
}

tac_status tac__port_lookup(const tac_sim *sim, const char *path, tac__port **port,
                            tac_error *error) {
    tac_port_view view;
    if (!tac_find_port(sim, path, &view)) {
        explain(sim, path, error);
        tac__error_within(error, "there is no port \"%.300s\"", path);
        return error->status;
    }
    *port = tac__resolve(view.port);
    return TAC_OK;
}

/* Parts of values. */

static tac_status refuse_field(const tac_type *type, const char *name, size_t length,
                               const char *noun, tac_error *error) {
    tac__suggestion nearest = tac__suggestion_for(name, length);
    char names[TAC_MESSAGE_SIZE / 2] = "none";
    size_t used = 0;
    for (size_t i = 0; type && i < type->count; i++) {
        tac__suggestion_offer(&nearest, type->fields[i].name);
        if (used < sizeof names)
            used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "",
                                     type->fields[i].name);
    }
    int shown = (int)TAC__MIN(length, 80);
    if (nearest.name)
        return tac__error_set(error, TAC_ERR_NAME, "unknown %s \"%.*s\"; did you mean %s?", noun,
                              shown, name, nearest.name);
    return tac__error_set(error, TAC_ERR_NAME, "unknown %s \"%.*s\"; there are: %s", noun, shown,
                          name, names);
}

/* Each of these two moves `part` inward, and `*path` past what it has read. */

static tac_status enter_field(tac__subvalue *part, const char **path, const char *noun,
                              tac_error *error) {
    const tac_type *type = part->type;
    if (type && type->kind != TAC_KIND_STRUCT)
        return tac__error_set(error, TAC_ERR_NAME, "what precedes \"%.80s\" is not a struct",
                              *path);
    /* A field that is described at run time may have dots in its name. */
    const tac_field *found = NULL;
    size_t longest = 0;
    for (size_t i = 0; type && i < type->count; i++) {
        size_t length = strlen(type->fields[i].name);
        if (length > longest && strncmp(*path, type->fields[i].name, length) == 0 &&
            strchr(".[", (*path)[length])) {
            found = &type->fields[i];
            longest = length;
        }
    }
    if (!found)
        return refuse_field(type, *path, strcspn(*path, ".["), noun, error);
    *part = (tac__subvalue){found->type, part->offset + found->offset};
    *path += longest;
    return TAC_OK;
}

static tac_status enter_element(tac__subvalue *part, const char **path, tac_error *error) {
    const tac_type *type = part->type;
    if (type->kind != TAC_KIND_ARRAY)
        return tac__error_set(error, TAC_ERR_NAME, "what precedes \"%.80s\" is not an array",
                              *path);
    size_t digits = tac__count_digits(*path + 1);
    size_t index = strtoull(*path + 1, NULL, 10);
    if (!digits || (*path)[1 + digits] != ']' || index >= type->count)
        return tac__error_set(error, TAC_ERR_NAME, "\"%.80s\" is not an index from [0] to [%zu]",
                              *path, type->count - 1);
    *part = (tac__subvalue){type->element, part->offset + index * type->element->size};
    *path += digits + 2;
    return TAC_OK;
}

/* `path` is empty, or starts with a dot or an index. */
static tac_status descend(tac__subvalue *part, const char *path, tac_error *error) {
    tac_status status = TAC_OK;
    while (*path && !status) {
        if (*path == '[')
            status = enter_element(part, &path, error);
        else if (*path++ == '.')
            status = enter_field(part, &path, "member", error);
        else
            status = tac__error_set(error, TAC_ERR_NAME, "a dot must precede \"%.80s\"", path - 1);
    }
    return status;
}

tac_status tac__subvalue_lookup(const tac_type *type, const char *path, const char *noun,
                                tac__subvalue *part, tac_error *error) {
    *part = (tac__subvalue){type, 0};
    tac_status status = enter_field(part, &path, noun, error);
    return status ? status : descend(part, path, error);
}

/* Members of models. */

/* The model with the longest path that `path` starts with, or NULL. */
static tac__model *innermost_model(const tac_sim *sim, const char *path) {
    const tac__bench *bench = tac__bench_of(tac__model_of(sim));
    tac__model *found = NULL;
    for (size_t length = strcspn(path, ".");; length += 1 + strcspn(path + length + 1, ".")) {
        tac__model *inner = tac__paths_find(bench, path, length);
        if (!inner || !path[length])
            return inner ? inner : found;
        found = inner;
    }
}

/* The observable that `*path` goes on to after its model, or NULL. Moves `*path` past it. */
static tac__port *take_observable(tac__model *model, const char **path) {
    for (tac__cursor at = tac__ports_of(model, TAC__OUTPUTS); tac__next(&at);) {
        tac__port *port = tac__resolve(at.port);
        if (port->info->kind != TAC_PORT_OBSERVABLE || !port->info->value.type)
            continue;
        tac__port_path own = tac__path_of(at.port);
        size_t length = strlen(own.text);
        if (strncmp(*path, own.text, length) == 0 && strchr(".[", (*path)[length])) {
            *path += length;
            return port;
        }
    }
    return NULL;
}

tac_status tac__member_lookup(const tac_sim *sim, const char *path, tac__member *member,
                              tac_error *error) {
    tac__model *model = innermost_model(sim, path);
    if (!model)
        return tac__error_set(error, TAC_ERR_NAME, "no model has the path \"%.*s\"",
                              (int)TAC__MIN(strcspn(path, "."), TAC_PATH_MAX), path);
    tac__port *observable = take_observable(model, &path);
    char *whole = observable ? tac__observed_value(observable) : tac__self_of(model);
    tac__subvalue part = {observable ? observable->info->value.type : model->class_->members, 0};
    if (descend(&part, observable ? path : path + strlen(model->path), error))
        return error->status;
    *member = (tac__member){observable ? observable->model : model, part.type, whole + part.offset};
    return TAC_OK;
}
