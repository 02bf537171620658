/** @file
 * A growing list of described values, for a model's state or a message.
 *
 * Read a list through `list.items[i]` and `list.count`, and change it with the calls here. All
 * zeros is the empty list. It is saved, traced and compared like any described value.
 *
 * A model owns the lists in its TAC_STATE, and needs no TAC_DROP for them. Whoever makes any other
 * list, or takes one from a sink, ends with tac_list_clear().
 *
 * Sending a list copies nothing, and changing it afterwards leaves the message as it was. A list
 * that a handler receives is borrowed, as ::tac_bytes are: read it or pop from it, but to keep it
 * or to change it otherwise, first tac_list_assign() it to a list of your own.
 *
 * `self` is the acting model, or for the host the simulation. If memory runs out, or an index is
 * past the end, that is its mistake: the call returns the status, and the list is unchanged.
 */
#ifndef TACTUS_LIST_H
#define TACTUS_LIST_H

#include <tactus/detail/typed.h>

TAC__BEGIN_API

/** Declares and describes `Name`, a list of `Element`: any type that TAC_TYPE() takes. */
#define TAC_LIST(Name, Element)                                                               \
    typedef struct Name {                                                                     \
        alignas(tac__list) const Element *items;                                              \
        size_t count;                                                                         \
        struct tac__list_store *tac__store;                                                   \
    } Name;                                                                                   \
    static const tac_type TAC__DESCRIPTION(Name) TAC__UNUSED = TAC__LIST_TYPE(Name, Element); \
    TAC__FINISH(TAC__DESCRIPTION(Name), Name)

/** `tac_list_push(self, &list, item)` adds a copy of the item at the end, in constant time. */
#define tac_list_push(self, list, ...) \
    TAC__LIST_PUT(tac__list_insert, self, list, tac__changed->count, __VA_ARGS__)

/** `tac_list_insert(self, &list, index, item)` adds it before `index`, which may be the count. */
#define tac_list_insert(self, list, index, ...) \
    TAC__LIST_PUT(tac__list_insert, self, list, index, __VA_ARGS__)

/** `tac_list_set(self, &list, index, item)` replaces the item at `index`. */
#define tac_list_set(self, list, index, ...) \
    TAC__LIST_PUT(tac__list_set, self, list, index, __VA_ARGS__)

/** Removes the item at `index`, and moves up those after it. */
#define tac_list_remove(self, list, index) \
    tac__list_remove(TAC__AS_MODEL(self), TAC__LIST_AND_TYPE(list), index)

/** Moves the first item into `*item` and returns true, or returns false if there is none. It takes
 * constant time. With a NULL `item` it is dropped. The taker releases any bytes or lists in it.
 */
#define tac_list_pop_first(list, item) TAC__LIST_POP(list, item, false)

/** tac_list_pop_first(), from the other end. */
#define tac_list_pop_last(list, item) TAC__LIST_POP(list, item, true)

/** `tac_list_assign(&list, other)` gives a list the items of another, in constant time. */
#define tac_list_assign(list, ...)                                      \
    __extension__({                                                     \
        TAC__FITTED(TAC__VALUE_TYPE(*(list)), tac__other, __VA_ARGS__); \
        tac__list_assign(TAC__LIST(list), &tac__other);                 \
    })

/** Empties a list, and frees its memory. */
#define tac_list_clear(list) tac__list_assign(TAC__LIST(list), NULL)

/** Releases all bytes and lists in a value of that `type`, such as one that tac_load_list() or
 * tac_line_take() has handed over. The value must not be used again. Any thread.
 */
void tac_release_value(const tac_type *type, void *value);

#define TAC__LIST_TYPE(Name, Element)                                                          \
    {                                                                                          \
#Name, TAC_KIND_LIST, false, false, sizeof(Name), alignof(Name), 0, TAC_TYPE(Element), \
            NULL, NULL                                                                         \
    }

/* The address of a list, which the compiler checks by a member that only a list has. */
#define TAC__LIST(list) ((void)sizeof(&(list)->tac__store), (list))
#define TAC__LIST_ITEM(list) TAC__VALUE_TYPE(*(list)->items)
#define TAC__LIST_AND_TYPE(list)                                            \
    TAC__LIST(list), __extension__({                                        \
        typedef TAC__VALUE_TYPE(*(list)) tac__List;                         \
        static_assert(TAC__IS_DESCRIBED(tac__List), "this is no TAC_LIST"); \
        TAC__TYPE_OF(tac__List);                                            \
    })

#define TAC__LIST_PUT(function, self, list, index, ...)                                     \
    __extension__({                                                                         \
        __typeof__(list) tac__changed = (list);                                             \
        TAC__FITTED(TAC__LIST_ITEM(list), tac__item, __VA_ARGS__);                          \
        function(TAC__AS_MODEL(self), TAC__LIST_AND_TYPE(tac__changed), index, &tac__item); \
    })

#define TAC__LIST_POP(list, item, is_last)                           \
    __extension__({                                                  \
        static_assert(TAC__MAY_POINT_TO(item, TAC__LIST_ITEM(list)), \
                      "this does not point to an item of the list"); \
        tac__list_pop(TAC__LIST_AND_TYPE(list), is_last, item);      \
    })

tac_status tac__list_insert(const void *self, void *list, const tac_type *type, size_t index,
                            const void *item);
tac_status tac__list_set(const void *self, void *list, const tac_type *type, size_t index,
                         const void *item);
tac_status tac__list_remove(const void *self, void *list, const tac_type *type, size_t index);
bool tac__list_pop(void *list, const tac_type *type, bool is_last, void *item);
void tac__list_assign(void *list, const void *other);

TAC__END_API

#endif
