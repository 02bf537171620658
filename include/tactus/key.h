/** @file
 * The handle by which a scheduled event is cancelled. It may be copied on any thread.
 */
#ifndef TACTUS_KEY_H
#define TACTUS_KEY_H

#include <stdint.h>

/** Names a scheduled event. A plain value: all zeros names nothing, and a stale key is harmless. */
typedef struct tac_key {
    uint64_t model;  /**< The index of the model that the event is for. */
    uint64_t serial; /**< Counts that model's keys, from 1. */
} tac_key;

#endif
