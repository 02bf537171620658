#include "study/columns.h"

#include "os/libc.h"

#include <math.h>
#include <search.h>
#include <string.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(((const tac__column *)a)->name, ((const tac__column *)b)->name);
}

tac__column *tac__columns_find(const tac__columns *columns, const char *name) {
    tac__column **found = tfind(&(tac__column){.name = name}, &columns->by_name, compare_names);
    return found ? *found : NULL;
}

static tac__column *add(tac__columns *columns, const char *name) {
    tac__arena *arena = &columns->arena;
    tac__column *column = tac__arena_new(arena, tac__column);
    char *kept = tac__arena_take(arena, strlen(name) + 1, 1);
    double *values = tac__arena_take(arena, columns->length * sizeof *values, alignof(double));
    if (!column || !kept || !values)
        return NULL;
    *column = (tac__column){memcpy(kept, name, strlen(name) + 1), columns->list.count, values};
    for (size_t i = 0; i < columns->length; i++)
        values[i] = NAN;
    bool is_listed = tac__vector_push(NULL, &columns->list, column) &&
                     tsearch(column, &columns->by_name, compare_names);
    return is_listed ? column : NULL;
}

tac__column *tac__columns_get(tac__columns *columns, const char *name) {
    tac__column *column = tac__columns_find(columns, name);
    return column ? column : add(columns, name);
}

void tac__columns_free(tac__columns *columns) {
    tac__tree_free(columns->by_name);
    tac__vector_free(NULL, &columns->list);
    tac__arena_free(&columns->arena);
    *columns = (tac__columns){0};
}
