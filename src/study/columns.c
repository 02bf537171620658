#include "study/columns.h"

#include <math.h>
#include <string.h>

tac__column *tac__columns_find(const tac__columns *columns, const char *name) {
    return tac__names_find(&columns->by_name, name);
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
                     tac__names_add(&columns->by_name, kept, column);
    return is_listed ? column : NULL;
}

tac__column *tac__columns_get(tac__columns *columns, const char *name) {
    tac__column *column = tac__columns_find(columns, name);
    return column ? column : add(columns, name);
}

void tac__columns_free(tac__columns *columns) {
    tac__names_free(&columns->by_name);
    tac__vector_free(NULL, &columns->list);
    tac__arena_free(&columns->arena);
    *columns = (tac__columns){0};
}
