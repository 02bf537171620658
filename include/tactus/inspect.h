/** @file
 * Listing models and ports, and finding them by path. For the host, between steps.
 */
#ifndef TACTUS_INSPECT_H
#define TACTUS_INSPECT_H

#include <tactus/model.h>
#include <tactus/sim.h>

TAC__BEGIN_API

/** What there is to know of a port. */
typedef struct tac_port_view {
    const void *model;          /**< The model that it is a member of. */
    const char *name;           /**< The member's name. */
    bool is_in_array;           /**< Whether the member is an array. */
    size_t index;               /**< Its place in that array. */
    tac_port_kind kind;         /**< What it is for. */
    const tac_type *type;       /**< The type of its value or request; NULL if undescribed. */
    const tac_type *reply_type; /**< The type of its reply; NULL if undescribed. */
    tac__port *port;            /**< Private. */
} tac_port_view;

/** How many models there are, submodels included. */
size_t tac_model_count(const tac_sim *sim);

/** The model with this index of creation, or NULL past the last. */
const void *tac_model_at(const tac_sim *sim, size_t index);

/** The name of the model's type. */
const char *tac_model_type(const void *model);

/** The model that added this one, or NULL. */
const void *tac_model_parent(const void *model);

/** The model at `path`, or NULL. */
const void *tac_find_model(const tac_sim *sim, const char *path);

/** The model at `path` as a `Model *`, or NULL if there is none of that type. */
#define tac_find(sim, Model, path) ((Model *)tac__find(sim, TAC__DECLARATION(Model), path))

/** Describes the model's port number `index`, counting each of an array. False past the last. */
bool tac_port_at(const void *model, size_t index, tac_port_view *view);

/** Describes the port at a path such as `"sat.wheels.torque[2]"`. False if there is none. */
bool tac_find_port(const tac_sim *sim, const char *path, tac_port_view *view);

/** Makes a port variable of the host's stand for the port at `path`, so that it can be connected,
 * watched, scheduled on or processed. Returns a status. Kinds must agree, and so must
 * descriptions, field by field. Of an undescribed struct only the size can be compared.
 */
#define tac_bind(sim, path, handle)                                                     \
    __extension__({                                                                     \
        typedef TAC__VALUE_OF(handle) tac__Value;                                       \
        typedef TAC__REPLY_OF(handle) tac__Reply;                                       \
        static_assert(!TAC__IS(handle, TAC__SINKS | TAC_PORT_OBSERVABLE),               \
                      "tac_bind needs a port with no storage");                         \
        const tac__layout tac__layouts[] = {TAC__LAYOUT(tac__Value, value),             \
                                            TAC__LAYOUT(tac__Reply, reply)};            \
        tac__bind(sim, path, memset(handle, 0, sizeof *(handle)), TAC__KIND_OF(handle), \
                  tac__layouts);                                                        \
    })

void *tac__find(const tac_sim *sim, tac__declaration *declare, const char *path);
tac_status tac__bind(tac_sim *sim, const char *path, void *handle, unsigned kind,
                     const tac__layout layouts[2]);

/** @cond */
#define tac_model_type(model) tac_model_type(TAC__AS_MODEL(model))
#define tac_model_parent(model) tac_model_parent(TAC__AS_MODEL(model))
#define tac_port_at(model, ...) tac_port_at(TAC__AS_MODEL(model), __VA_ARGS__)
/** @endcond */

TAC__END_API

#endif
