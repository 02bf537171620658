#include <tactus/inspect.h>

#include "model/bench.h"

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
    const tac__bench *bench = tac__bench_of(tac__model_of(model));
    const char *path = tac_path(model);
    const char *dot = strrchr(path, '.');
    tac__model *parent = dot ? tac__paths_find(bench, path, (size_t)(dot - path)) : NULL;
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

bool tac_find_port(const tac_sim *sim, const char *path, tac_port_view *view) {
    const char *dot = strrchr(path, '.');
    tac__model *model = dot ? tac__paths_find(bench_in(sim), path, (size_t)(dot - path)) : NULL;
    if (!model)
        return false;
    for (const tac__port_info *info = model->class_->ports; info; info = info->next) {
        size_t length = strlen(info->name);
        size_t index;
        if (strncmp(dot + 1, info->name, length) == 0 && read_index(info, dot + 1 + length, &index))
            return view_port(model, info, index, view);
    }
    return false;
}
