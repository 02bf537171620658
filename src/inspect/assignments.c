#include "inspect/assignments.h"

#include "base/error.h"
#include "codec/parse.h"
#include "codec/text.h"
#include "inspect/lookup.h"
#include "inspect/settled.h"
#include "model/hooks.h"
#include "model/report.h"
#include "type/equal.h"
#include "type/type.h"

#include <stdio.h>
#include <stdlib.h>

static bool spells_nan(const char *text) {
    text = tac__skip_spaces(text);
    tac__take_sign(&text);
    return tac__spells(text, strlen("nan"), "nan");
}

tac_status tac_parse_value(const tac_type *type, const char *text, void *value, tac_error *error) {
    const tac_type *leaf = type && type->kind == TAC_KIND_OPTIONAL ? type->fields[1].type : type;
    if (leaf && leaf->kind == TAC_KIND_FLOAT && spells_nan(text))
        return tac__error_set(error, TAC_ERR_FORMAT, "\"%.80s\" is not a number", text);
    return tac__value_parse(type, text, value, error);
}

/* A model may own the bytes that it has, or only borrow them, and nothing says which. */
static tac_status assign(const tac__member *member, const char *text, tac_error *error) {
    if (member->type && member->type->alignment >= alignof(tac_bytes))
        return tac__error_set(error, TAC_ERR_TYPE, "bytes and lists cannot be set by path");
    return tac_parse_value(member->type, text, member->place, error);
}

typedef struct {
    tac__attachment attachment;
    uint64_t count;
} counter;

static void free_counter(tac__attachment *attachment) {
    ((counter *)attachment)->count = 0;
}

const uint64_t *tac__assignment_count(tac__bench *bench) {
    counter *self = (counter *)tac__bench_attachment(bench, free_counter);
    if (!self && (self = tac__arena_new(&bench->arena, counter))) {
        *self = (counter){.attachment.free = free_counter, .count = 1};
        tac__bench_attach(bench, &self->attachment);
    }
    return self ? &self->count : NULL;
}

/* False for text that is no value of the member's. */
static bool would_change(const tac__member *member, const char *text) {
    tac_error ignored;
    tac__member given = {.type = member->type, .place = calloc(1, member->type->size)};
    bool differs = given.place && !assign(&given, text, &ignored) &&
                   !tac__value_equal(member->type, given.place, member->place);
    free(given.place);
    return differs;
}

/* Nobody who waits would learn of a change there, and nor would its statistics. */
static bool is_waited_on(const tac__member *member) {
    unsigned kinds = TAC_PORT_RESOURCE | TAC_PORT_STORE | TAC_PORT_CONTAINER | TAC_PORT_MAILBOX;
    for (tac__cursor at = tac__ports_of(member->model, kinds); tac__next(&at);)
        if ((uintptr_t)member->place - (uintptr_t)at.port < at.info->stride)
            return true;
    return false;
}

static tac_status reassign(const tac__member *member, const char *text, tac_error *error) {
    if (tac__bench_of(member->model)->stage != TAC__BUILDING && is_waited_on(member))
        return tac__error_set(error, TAC_ERR_STATE,
                              "after the start, only its model can change what tasks wait for");
    if (member->type && tac__is_settled(member->model, member->place) && would_change(member, text))
        return tac__error_set(error, TAC_ERR_STATE,
                              "it takes effect only as the model is added, so give it then");
    return assign(member, text, error);
}

tac_status tac_set_member(tac_sim *sim, const char *path, const char *text) {
    const tac__model *root = tac__model_of(sim);
    tac_status status = tac__require_host(root, "set a member");
    if (status)
        return status;
    tac__member member;
    tac_error error;
    if (tac__member_lookup(sim, path, &member, &error) || reassign(&member, text, &error))
        return tac__report(root, error.status, "cannot set %.200s: %s", path, error.message);
    counter *assignments = (counter *)tac__bench_attachment(tac__bench_of(root), free_counter);
    if (assignments)
        assignments->count++;
    return TAC_OK;
}

void tac__assignments_add(tac__buffer *assignments, const char *path, size_t length,
                          const char *value) {
    tac__buffer_add(assignments, path, length);
    tac__buffer_add_char(assignments, '\0');
    tac__buffer_add(assignments, value, strlen(value) + 1);
}

typedef TAC__VECTOR(const char *) paths;

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

static size_t size_at(const tac__buffer *assignments, size_t at) {
    const char *path = assignments->data + at;
    return (size_t)(after(after(path)) - path);
}

static bool list_paths(const tac__buffer *assignments, paths *listed) {
    for (size_t at = 0; !assignments->status && at < assignments->size;
         at += size_at(assignments, at))
        if (!tac__vector_push(NULL, listed, assignments->data + at))
            return false;
    return !assignments->status;
}

static int compare_paths(const void *first, const void *second) {
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    int order = strcmp(a, b);
    return order ? order : (a > b) - (a < b);
}

void tac__assignments_sort(tac__buffer *assignments) {
    paths listed = {0};
    tac__buffer sorted = {0};
    if (!list_paths(assignments, &listed))
        sorted.status = TAC_ERR_MEMORY;
    else if (listed.count)
        qsort((void *)listed.items, listed.count, sizeof(char *), compare_paths);
    for (size_t i = 0; i < listed.count; i++) {
        const char *path = listed.items[i];
        if (i + 1 == listed.count || strcmp(path, listed.items[i + 1]) != 0)
            tac__assignments_add(&sorted, path, strlen(path), after(path));
    }
    tac__vector_free(NULL, &listed);
    tac__buffer_free(assignments);
    *assignments = sorted;
}

void tac__assignments_describe(const tac__buffer *assignments, tac__buffer *out) {
    for (size_t at = 0; at < assignments->size; at += size_at(assignments, at)) {
        const char *path = assignments->data + at;
        const char *value = tac__skip_spaces(after(path));
        tac__buffer_add_text(out, at ? " " : "");
        tac__buffer_add_text(out, path);
        tac__buffer_add_char(out, '=');
        tac__buffer_add(out, value, tac__trimmed_length(value));
    }
}

/* False for what is no member, such as a variable of an FMU. */
static bool is_overruled(const tac_sim *sim, const char *path) {
    tac__member member;
    tac_error ignored;
    return !tac__member_lookup(sim, path, &member, &ignored) && member.type &&
           would_change(&member, after(path));
}

const char *tac__assignment_overruled(const tac_sim *sim, const tac__buffer *assignments,
                                      const tac__buffer *former) {
    size_t old = 0;
    for (size_t at = 0; at < assignments->size; at += size_at(assignments, at)) {
        const char *path = assignments->data + at;
        while (old < former->size && strcmp(former->data + old, path) < 0)
            old += size_at(former, old);
        bool is_former = old < former->size && strcmp(former->data + old, path) == 0 &&
                         strcmp(after(former->data + old), after(path)) == 0;
        if (!is_former && is_overruled(sim, path))
            return path;
    }
    return NULL;
}

typedef struct {
    tac__build_observer hook;
    const tac_sim *sim;
    paths sorted;
} presetter;

static size_t first_from(const paths *sorted, const char *prefix) {
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(sorted->items[middle], prefix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A mistake is left for the end, since the path may be that of a submodel which is yet to come. */
static void preset(tac__build_observer *hook, tac__model *model) {
    const presetter *self = TAC__CONTAINER(hook, presetter, hook);
    char prefix[TAC_PATH_MAX + 2];
    size_t length = (size_t)snprintf(prefix, sizeof prefix, "%s.", model->path);
    for (size_t i = first_from(&self->sorted, prefix);
         i < self->sorted.count && strncmp(self->sorted.items[i], prefix, length) == 0; i++) {
        tac__member member;
        tac_error ignored;
        if (!tac__member_lookup(self->sim, self->sorted.items[i], &member, &ignored))
            assign(&member, after(self->sorted.items[i]), &ignored);
    }
}

/* Where the bench's list has it, or else the end of that list. */
static tac__build_observer **link_to_presetter(tac__bench *bench) {
    tac__build_observer **link = &bench->build_observers;
    while (*link && (*link)->added != preset)
        link = &(*link)->next;
    return link;
}

bool tac__assignment_take(tac__bench *bench, const char *model_path, const char **member,
                          const char **value) {
    tac__build_observer *hook = *link_to_presetter(bench);
    if (!hook)
        return false;
    paths *sorted = &TAC__CONTAINER(hook, presetter, hook)->sorted;
    char prefix[TAC_PATH_MAX + 3];
    size_t length = (size_t)snprintf(prefix, sizeof prefix, "%s.", model_path);
    size_t i = first_from(sorted, prefix);
    if (i == sorted->count || strncmp(sorted->items[i], prefix, length) != 0)
        return false;
    *member = sorted->items[i] + length;
    *value = after(*member);
    memmove((void *)&sorted->items[i], (const void *)&sorted->items[i + 1],
            (--sorted->count - i) * sizeof(char *));
    return true;
}

void tac__build_with(tac_sim *sim, tac__buffer *assignments, void build(tac_sim *sim, void *self),
                     void *self) {
    tac__bench *bench = tac__bench_of(tac__model_of(sim));
    presetter hook = {.hook = {.added = preset, .next = bench->build_observers}, .sim = sim};
    tac__assignments_sort(assignments);
    if (!list_paths(assignments, &hook.sorted))
        tac__report_memory(tac__model_of(sim));
    if (hook.sorted.count)
        bench->build_observers = &hook.hook;
    bench->building.depth++;
    build(sim, self);
    bench->building.depth--;
    if (*link_to_presetter(bench) == &hook.hook)
        *link_to_presetter(bench) = hook.hook.next;
    for (size_t i = 0; i < hook.sorted.count && !tac_sim_status(sim); i++)
        tac_set_member(sim, hook.sorted.items[i], after(hook.sorted.items[i]));
    tac__vector_free(NULL, &hook.sorted);
}
