#include "trace/described.h"

#include "model/report.h"
#include "type/type.h"

tac_status tac__require_described(const tac__port *port, const char *action) {
    const tac__port_info *info = port->info;
    if (tac__type_is_described(info->value.type) && tac__type_is_described(info->reply.type))
        return TAC_OK;
    bool is_query = info->kind & (TAC__REQUESTS | TAC_PORT_REPLIER);
    return tac__report(tac__root_of(tac__bench_of(port->model)), TAC_ERR_TYPE,
                       "cannot %s %s: describe its type, and list it in %s's TAC_PORTS as (%s, %s)",
                       action, tac__path_of(port).text, port->model->class_->spec.name, info->name,
                       is_query ? "Request, Reply" : "Type");
}
