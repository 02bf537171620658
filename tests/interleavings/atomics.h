/* Makes each atomic operation a point at which the scheduler may switch threads. */
#ifndef TESTS_INTERLEAVINGS_ATOMICS_H
#define TESTS_INTERLEAVINGS_ATOMICS_H

#include <stdatomic.h>

void maybe_switch(void);

#undef atomic_load
#undef atomic_store
#undef atomic_exchange
#undef atomic_fetch_add
#undef atomic_fetch_sub

#define IN_ORDER(operation, ...) (maybe_switch(), operation(__VA_ARGS__, memory_order_seq_cst))
#define atomic_load(object) IN_ORDER(atomic_load_explicit, object)
#define atomic_store(object, value) IN_ORDER(atomic_store_explicit, object, value)
#define atomic_exchange(object, value) IN_ORDER(atomic_exchange_explicit, object, value)
#define atomic_fetch_add(object, value) IN_ORDER(atomic_fetch_add_explicit, object, value)
#define atomic_fetch_sub(object, value) IN_ORDER(atomic_fetch_sub_explicit, object, value)

#endif
