#include "model/class.h"

#include "model/members.h"
#include "model/port_array.h"
#include "model/query.h"
#include "model/wire.h"

tac__value_info tac__value_info_of(const tac__layout *layout) {
    tac__value_info info = {
        .size = layout->size,
        .alignment = layout->alignment,
        .type = layout->type,
        .is_small = TAC__IS_SMALL(layout->size, layout->alignment),
        .holds_references = tac__type_holds_references(layout->type),
        .plain_class = TAC__BOX_CLASSES,
    };
    if (!info.is_small && !info.holds_references)
        info.plain_class = (uint8_t)TAC__MIN(tac__box_class(info.size), TAC__BOX_CLASSES);
    return info;
}

void tac__declare_model(tac__class *class_, const tac__model_spec *spec) {
    class_->spec = *spec;
}

static tac__receiver *receiver_for(const tac__port_spec *spec) {
    if (spec->kind & TAC__OUTPUTS)
        return tac__send_when_due;
    return spec->kind == TAC_PORT_REPLIER ? tac__ask_when_due : spec->handler->receive;
}

void tac__declare_port(tac__class *class_, const tac__port_spec *spec) {
    tac__port_info *info = tac__arena_new(&class_->bench->arena, tac__port_info);
    if (!info) {
        class_->is_incomplete = true;
        return;
    }
    *info = (tac__port_info){
        .receive = receiver_for(spec),
        .discard = tac__discard_value,
        .kind = spec->kind,
        .value = tac__value_info_of(&spec->value),
        .reply = tac__value_info_of(&spec->reply),
        .handler = *spec->handler,
        .name = spec->name,
        .offset = spec->offset,
        .stride = spec->stride,
        .count = spec->count,
        .is_array = spec->is_array,
        .number = class_->bench->port_info_count++,
    };
    if (spec->count == 0)
        info->placeholder = tac__placeholder_new(class_, info);
    tac__port_info **last = &class_->ports;
    while (*last)
        last = &(*last)->next;
    *last = info;
    class_->kinds |= spec->kind;
    if (spec->kind != TAC_PORT_OUTPUT && !spec->handler->receive)
        class_->has_ports_to_check = true;
}

/* The struct may have been copied from a live model, so every field of the port is set. */
void tac__port_init(tac__model *model, const tac__port_info *info, tac__port *port) {
    *port = (tac__port){info, model};
    if (info->kind & TAC__SOURCES)
        *(tac__output *)port = (tac__output){.port = *port, .fanout = NULL};
    if (info->kind == TAC_PORT_TIMER)
        ((tac__timer *)port)->key = (tac_key){0};
    if (info->kind == TAC_PORT_REPLIER)
        ((tac__replier *)port)->asked = (tac__port){&tac__asked_info, model};
}

void tac__bind_ports(tac__model *model) {
    for (const tac__port_info *info = model->class_->ports; info; info = info->next) {
        char *member = (char *)tac__self_of(model) + info->offset;
        if (info->count == 0)
            memcpy(member, (const void *)&info->placeholder, sizeof(tac__port *));
        for (size_t i = 0; i < info->count; i++)
            tac__port_init(model, info, (tac__port *)(member + i * info->stride));
    }
}

tac__class *tac__class_for(tac__bench *bench, tac__declaration *declare, const void *context) {
    for (tac__class *known = bench->classes; known; known = known->next)
        if (known->declare == declare && known->context == context)
            return known;

    tac__class *made = tac__arena_new(&bench->arena, tac__class);
    if (!made)
        return NULL;
    *made = (tac__class){
        .bench = bench, .declare = declare, .context = context, .next = bench->classes};
    declare(made);
    if (made->finish && (made->is_incomplete || !made->finish(made)))
        return NULL;
    tac__members_merge(made);
    if (made->is_incomplete)
        return NULL;
    bench->classes = made;
    return made;
}
