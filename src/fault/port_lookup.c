#include "fault/port_lookup.h"

#include "base/error.h"
#include "model/wire.h"

#include <stdio.h>
#include <tactus/fault.h>

typedef struct {
    char text[TAC_FAULT_MAX + 1];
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
    tac_port_view view;
    if (named)
        list_ports(named, "that is a model, and ", error);
    else if (tac_find_port(sim, before_last(path, ' ').text, &view))
        tac__error_set(error, TAC_ERR_NAME, "a setting is written NAME=VALUE, as in p=0.1");
    else if (owner)
        list_ports(owner, "", error);
    else if (*owner_path.text)
        tac__error_set(error, TAC_ERR_NAME, "no model has the path \"%.300s\"", owner_path.text);
    else
        tac__error_set(error, TAC_ERR_NAME, "start with its model's path, as in radio.out");
}

tac_status tac__port_lookup(const tac_sim *sim, const char *path, const tac__port **port,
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
