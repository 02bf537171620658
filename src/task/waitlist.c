#include "task/waitlist.h"

/* Makes one heap of siblings: pairs them from the first, and then joins the pairs from the last. */
static tac__place *meld_siblings(tac__place *next) {
    tac__place *pairs = NULL;
    while (next) {
        tac__place *one = next;
        tac__place *other = one->sibling;
        next = other ? other->sibling : NULL;
        tac__place *pair = other ? tac__place_meld(one, other) : one;
        pair->sibling = pairs;
        pairs = pair;
    }
    tac__place *root = pairs;
    for (tac__place *pair = root->sibling; pair; pair = next) {
        next = pair->sibling;
        root = tac__place_meld(root, pair);
    }
    root->sibling = root->before = NULL;
    return root;
}

/* All that was under the place goes after its parent too, so it can stand in for it. */
void tac__waitlist_remove_any(tac__waitlist *list, tac__place *place) {
    tac__place *heir = place->child ? meld_siblings(place->child) : NULL;
    if (place == list->first) {
        list->first = heir;
        return;
    }
    tac__place *before = place->before;
    tac__place *after = place->sibling;
    if (heir) {
        heir->before = before;
        heir->sibling = after;
    }
    if (after)
        after->before = heir ? heir : before;
    *(before->child == place ? &before->child : &before->sibling) = heir ? heir : after;
}

void tac__waitlist_sort(tac__waitlist *list) {
    tac__waitlist sorted = {0};
    while (list->first) {
        tac__place *first = list->first;
        tac__waitlist_remove(list, first);
        tac__waitlist_add(&sorted, first);
    }
    *list = sorted;
}
