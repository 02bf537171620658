#include "library/registry.h"

#include "base/error.h"
#include "codec/suggest.h"
#include "model/report.h"

typedef struct {
    void (*release)(void *object);
    void *object;
} holding;

typedef struct {
    tac__attachment attachment;
    tac__library *libraries;
    TAC__VECTOR(holding) holdings;
} registry;

static void free_registry(tac__attachment *attachment) {
    registry *self = (registry *)attachment;
    for (size_t i = self->holdings.count; i-- > 0;)
        self->holdings.items[i].release(self->holdings.items[i].object);
    tac__vector_free(NULL, &self->holdings);
}

/* It goes at the end of the list, so as to be freed last: a trace or a sink that was opened before
 * a library was loaded may still refer to that library's descriptions. */
static registry *registry_for(tac__bench *bench) {
    registry *self = (registry *)tac__bench_attachment(bench, free_registry);
    if (self)
        return self;
    self = tac__arena_new(&bench->arena, registry);
    if (!self)
        return NULL;
    self->attachment.free = free_registry;
    tac__attachment **last = &bench->attachments;
    while (*last)
        last = &(*last)->next;
    *last = &self->attachment;
    return self;
}

bool tac__release_last(tac__bench *bench, void (*release)(void *object), void *object) {
    registry *self = registry_for(bench);
    if (self && tac__vector_push(NULL, &self->holdings, (holding){release, object}))
        return true;
    release(object);
    return false;
}

const tac__library *tac__libraries_of(const tac__bench *bench) {
    const registry *self = (registry *)tac__bench_attachment(bench, free_registry);
    return self ? self->libraries : NULL;
}

tac_status tac__report_error(const void *self, const tac_error *error) {
    return tac__report(tac__model_of(self), error->status, "%s", error->message);
}

/* Adding. */

static const char *noun_for(bool is_bench) {
    return is_bench ? "bench" : "type";
}

static bool is_named(const tac__export *export, const char *name, bool is_bench) {
    return (export->bench != NULL) == is_bench && (!name || strcmp(export->name, name) == 0);
}

static bool is_among(const tac__export *export, const tac__export *others, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (is_named(&others[i], export->name, export->bench != NULL))
            return true;
    return false;
}

static tac_status check_export(const registry *self, const tac__library *library, size_t index,
                               tac_error *error) {
    const tac__export *export = &library->exports.items[index];
    bool is_twice = is_among(export, library->exports.items, index);
    for (const tac__library *other = self->libraries; other; other = other->next)
        if (strcmp(other->name, library->name) == 0)
            is_twice |= is_among(export, other->exports.items, other->exports.count);
    if (is_twice)
        return tac__error_set(error, TAC_ERR_NAME, "there is a %s %s%s%s already",
                              noun_for(export->bench), library->name, *library->name ? "." : "",
                              export->name);
    if (export->has_globals && !library->path)
        return tac__error_set(error, TAC_ERR_ARGUMENT,
                              "%s keeps globals, so it must be in a library that can be copied",
                              export->name);
    return TAC_OK;
}

tac_status tac__library_add(tac_sim *sim, const tac__library *library, tac_error *error) {
    tac__bench *bench = tac__bench_of(tac__model_of(sim));
    registry *self = registry_for(bench);
    tac__library *copy = tac__arena_new(&bench->arena, tac__library);
    if (!self || !copy)
        return tac__error_no_memory(error);
    for (size_t i = 0; i < library->exports.count; i++)
        if (check_export(self, library, i, error))
            return error->status;
    *copy = *library;
    tac__library **last = &self->libraries;
    while (*last)
        last = &(*last)->next;
    *last = copy;
    return TAC_OK;
}

tac_status tac__offer(tac_sim *sim, const tac__export *items, size_t count) {
    tac_status status = tac__require_host(tac__model_of(sim), "offer a type");
    tac_error error;
    if (!status &&
        tac__library_add(sim, &(tac__library){"", .exports = {"", items, count}}, &error))
        return tac__report_error(sim, &error);
    return status;
}

/* Finding. */

static tac_status refuse_unknown(const tac__bench *bench, const char *name, bool is_bench,
                                 tac_error *error) {
    const char *noun = noun_for(is_bench);
    if (!tac__libraries_of(bench))
        return tac__error_set(error, TAC_ERR_NAME, "no %s is known, since no library is loaded",
                              noun);
    if (!name)
        return tac__error_set(error, TAC_ERR_NAME, "no library that is loaded has a bench");
    tac__suggestion nearest = tac__suggestion_for(name, strlen(name));
    char names[TAC_MESSAGE_SIZE / 2] = "none";
    size_t used = 0;
    for (const tac__library *each = tac__libraries_of(bench); each; each = each->next) {
        for (size_t i = 0; i < each->exports.count; i++) {
            const tac__export *export = &each->exports.items[i];
            if (is_named(export, name, !is_bench))
                return tac__error_set(error, TAC_ERR_NAME, "%s is a %s, not a %s", name,
                                      noun_for(!is_bench), noun);
            if (!is_named(export, NULL, is_bench))
                continue;
            tac__suggestion_offer(&nearest, export->name);
            if (used < sizeof names)
                used += (size_t)snprintf(names + used, sizeof names - used, "%s%s",
                                         used ? ", " : "", export->name);
        }
    }
    if (nearest.name)
        return tac__error_set(error, TAC_ERR_NAME, "unknown %s \"%.80s\"; did you mean %s?", noun,
                              name, nearest.name);
    return tac__error_set(error, TAC_ERR_NAME, "unknown %s \"%.80s\"; there are: %s", noun, name,
                          names);
}

/* What follows the library's name and a dot, or else all of `name`. */
static const char *name_within(const tac__library *library, const char *name) {
    size_t length = strlen(library->name);
    bool is_qualified = name && strncmp(name, library->name, length) == 0 && name[length] == '.';
    return is_qualified ? name + length + 1 : name;
}

static tac_status refuse_ambiguous(const tac__bench *bench, const char *name, bool is_bench,
                                   tac_error *error) {
    char names[TAC_MESSAGE_SIZE / 2] = "";
    size_t used = 0;
    for (const tac__library *each = tac__libraries_of(bench); each; each = each->next)
        for (size_t i = 0; i < each->exports.count && used < sizeof names; i++)
            if (is_named(&each->exports.items[i], name_within(each, name), is_bench))
                used +=
                    (size_t)snprintf(names + used, sizeof names - used, "%s%s.%s",
                                     used ? " or " : "", each->name, each->exports.items[i].name);
    return tac__error_set(error, TAC_ERR_NAME, "say which %s: %s", noun_for(is_bench), names);
}

tac_status tac__offering_find(const tac__bench *bench, const char *name, bool is_bench,
                              tac__offering *entry, tac_error *error) {
    *entry = (tac__offering){0};
    for (const tac__library *each = tac__libraries_of(bench); each; each = each->next) {
        const char *own = name_within(each, name);
        for (size_t i = 0; i < each->exports.count; i++) {
            const tac__export *export = &each->exports.items[i];
            if (!is_named(export, own, is_bench))
                continue;
            if (entry->export)
                return refuse_ambiguous(bench, name, is_bench, error);
            *entry = (tac__offering){each, export};
        }
    }
    return entry->export ? TAC_OK : refuse_unknown(bench, name, is_bench, error);
}
