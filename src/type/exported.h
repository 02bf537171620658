/* Describes a type of the public API under the one name by which TAC_TYPE() finds it. */
#ifndef TACTUS_TYPE_EXPORTED_H
#define TACTUS_TYPE_EXPORTED_H

#include <tactus/type.h>

#define TAC__EXPORT_STRUCT(Name, ...)                                          \
    TAC__STRUCT(local_##Name, Name, false, __VA_ARGS__);                       \
    const tac_type TAC__DESCRIPTION(Name) = {.name = #Name,                    \
                                             .kind = TAC_KIND_STRUCT,          \
                                             .size = sizeof(Name),             \
                                             .alignment = alignof(Name),       \
                                             .count = TAC__COUNT(__VA_ARGS__), \
                                             .fields = TAC__FIELDS(local_##Name)}

#endif
