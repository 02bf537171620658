/* The calls that change a list, and report their caller's mistakes. */
#include <tactus/list.h>

#include "model/report.h"
#include "type/list.h"
#include "type/type.h"

static tac_status refuse_index(const void *self, const tac_type *type, size_t index, size_t count) {
    return tac__report(tac__model_of(self), TAC_ERR_RANGE,
                       "index %zu is past the end of a %s, which has %zu items", index, type->name,
                       count);
}

/* The item may come from the list itself, so it is retained before anything is released. */
static tac_status put(const void *self, void *list, const tac_type *element, size_t index,
                      const void *item, bool replaces) {
    tac__list changed = tac__list_load(list);
    tac__value_retain(element, item);
    if (!tac__list_open(&changed, element, index, replaces ? 0 : 1)) {
        tac__value_release(element, item);
        return tac__report_memory(tac__model_of(self));
    }
    char *place = changed.items + index * element->size;
    if (replaces)
        tac__value_release(element, place);
    memcpy(place, item, element->size);
    memcpy(list, &changed, sizeof changed);
    return TAC_OK;
}

tac_status tac__list_insert(const void *self, void *list, const tac_type *type, size_t index,
                            const void *item) {
    size_t count = tac__list_load(list).count;
    return index <= count ? put(self, list, type->element, index, item, false)
                          : refuse_index(self, type, index, count);
}

tac_status tac__list_set(const void *self, void *list, const tac_type *type, size_t index,
                         const void *item) {
    size_t count = tac__list_load(list).count;
    return index < count ? put(self, list, type->element, index, item, true)
                         : refuse_index(self, type, index, count);
}

tac_status tac__list_remove(const void *self, void *list, const tac_type *type, size_t index) {
    tac__list changed = tac__list_load(list);
    if (index >= changed.count)
        return refuse_index(self, type, index, changed.count);
    if (!tac__list_unshare(&changed, type->element))
        return tac__report_memory(tac__model_of(self));
    tac__list_close(&changed, index);
    memcpy(list, &changed, sizeof changed);
    return TAC_OK;
}

bool tac__list_pop(void *list, const tac_type *type, bool is_last, void *item) {
    tac__list rest = tac__list_load(list);
    size_t size = type->element->size;
    if (rest.count == 0)
        return false;
    rest.count--;
    if (item) {
        memcpy(item, rest.items + (is_last ? rest.count * size : 0), size);
        tac__value_retain(type->element, item);
    }
    rest.items += is_last ? 0 : size;
    memcpy(list, &rest, sizeof rest);
    return true;
}

void tac__list_assign(void *list, const void *other) {
    tac__list given = other ? tac__list_load(other) : (tac__list){0};
    tac__list_retain(given);
    tac__list_release(tac__list_load(list));
    memcpy(list, &given, sizeof given);
}

void tac_release_value(const tac_type *type, void *value) {
    tac__value_release(type, value);
}
