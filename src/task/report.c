/* Who waits for what. */
#include "ranks/ranks.h"
#include "task/container.h"
#include "task/resource.h"

#include <inttypes.h>
#include <stdarg.h>

enum { MOST_HOLDERS_NAMED = 4 };

typedef struct {
    tac__relay relay;
    FILE *file;
    size_t count;
} listing;

TAC__PRINTF(2, 3) static void add(tac__buffer *out, const char *format, ...) {
    char text[TAC_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tac__buffer_add_text(out, text);
}

static void write_holders(tac__buffer *out, tac__resource *resource) {
    tac__waitlist_sort(&resource->core.givers);
    tac__place *place = resource->core.givers.first;
    if (!place)
        add(out, ", whose capacity is %" PRIu64, resource->capacity);
    for (size_t i = 0; place && i < MOST_HOLDERS_NAMED; i++, place = place->child) {
        const tac__task *holder = tac__claim_at(place)->task;
        add(out, "%s%s", i ? " and " : ", held by ",
            holder ? tac__task_name(holder).text : "a handler's claim");
    }
    if (place)
        tac__buffer_add_text(out, " and others");
}

static void write_claim(tac__buffer *out, const tac__claim *claim) {
    if (claim->next) { /* they are in reverse order */
        write_claim(out, claim->next);
        tac__buffer_add_text(out, ", or");
    }
    if (!claim->port) {
        if (claim->want == TAC__TO_JOIN)
            add(out, " for the end of %s",
                tac__task_name(TAC__CONTAINER(claim->list, tac__task, joiners)).text);
        else
            tac__buffer_add_text(out, " for a condition");
        return;
    }
    const tac__port_path path = tac__path_of(claim->port);
    switch (claim->want) {
    case TAC__TO_GET:
        add(out, " to %s from %s", claim->port->info->kind == TAC_PORT_STORE ? "get" : "receive",
            path.text);
        break;
    case TAC__TO_PUT:
        add(out, " to put into %s", path.text);
        break;
    case TAC__TO_ACQUIRE:
        add(out, " to acquire %" PRIu64 " of %s", claim->number, path.text);
        write_holders(out, (tac__resource *)claim->port);
        break;
    default:
        add(out, " to %s %g %s %s, which has %g", claim->want == TAC__TO_FILL ? "fill" : "drain",
            claim->amount, claim->want == TAC__TO_FILL ? "into" : "from", path.text,
            ((const tac__container *)claim->port)->amount);
    }
}

static void write_task(tac__task *task, void *out) {
    if (task->state != TAC__WAITING)
        return;
    add(out, "%s %s", tac__task_name(task).text, task->claims ? "waits" : "sleeps");
    if (task->claims)
        write_claim(out, task->claims);
    if (task->deadline != TAC_FOREVER)
        add(out, "%s until %s", task->claims ? "," : "", tac_time_text(task->deadline).text);
    tac__buffer_add_char(out, '\n');
}

static void write_model(tac__relay *relay, tac__model *model, tac__buffer *out) {
    (void)relay;
    tac__tasks_visit(model, write_task, out);
}

static void print_model(tac__relay *relay, tac__model *model, const char *text, size_t size) {
    (void)model;
    listing *self = (listing *)relay;
    for (size_t i = 0; i < size; i++)
        self->count += text[i] == '\n';
    if (self->file && size)
        fwrite(text, 1, size, self->file);
}

size_t tac_write_waits(tac_sim *sim, FILE *file) {
    const tac__bench *bench = &sim->bench;
    if (bench->stage == TAC__RUNNING) {
        tac__require_host(tac__model_of(sim), "list the tasks that wait");
        return 0;
    }
    listing self = {{write_model, print_model, false}, file, 0};
    tac__ranks *ranks = tac__ranks_of(bench);
    if (ranks) {
        ranks->relay(ranks, &self.relay);
        return self.count;
    }
    tac__buffer text = {0};
    for (size_t i = 0; i < bench->models.count; i++) {
        text.size = 0;
        write_model(&self.relay, bench->models.items[i], &text);
        print_model(&self.relay, NULL, text.data, text.size);
    }
    if (text.status)
        tac__report_memory(tac__model_of(sim));
    tac__buffer_free(&text);
    return self.count;
}
