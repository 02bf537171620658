/* The storage of lists. Copies of a list share a store, and whichever is changed first leaves it,
 * so sending a list copies nothing. Any thread may retain or release one. */
#ifndef TACTUS_TYPE_LIST_H
#define TACTUS_TYPE_LIST_H

#include <tactus/type.h>

void tac__list_retain(tac__list list);
void tac__list_release(tac__list list);
size_t tac__list_references(tac__list list);

/* Gives the list a store of its own, so that its elements may be written. False on no memory. */
bool tac__list_unshare(tac__list *list, const tac_type *element);

/* Adds `count` zeroed elements before `index`, and returns the first. NULL on no memory. */
void *tac__list_open(tac__list *list, const tac_type *element, size_t index, size_t count);

/* Releases an element of a list that is not shared, and closes the gap. */
void tac__list_close(tac__list *list, size_t index);

/* A model owns the lists in its state: it retains those that it is made with, and they are cleared
 * when it is dropped. Its bytes are its own affair. `type` may be NULL. */
void tac__value_retain_lists(const tac_type *type, const void *value);
void tac__value_clear_lists(const tac_type *type, void *value);

#endif
