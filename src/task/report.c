/* Who waits for what. */
#include "task/container.h"
#include "task/resource.h"

#include <inttypes.h>

enum { MOST_HOLDERS_NAMED = 4 };

typedef struct {
    FILE *file;
    size_t count;
} listing;

static void write_holders(FILE *file, tac__resource *resource) {
    tac__waitlist_sort(&resource->core.givers);
    tac__place *place = resource->core.givers.first;
    if (!place)
        fprintf(file, ", whose capacity is %" PRIu64, resource->capacity);
    for (size_t i = 0; place && i < MOST_HOLDERS_NAMED; i++, place = place->child) {
        const tac__task *holder = tac__claim_at(place)->task;
        fprintf(file, "%s%s", i ? " and " : ", held by ",
                holder ? tac__task_name(holder).text : "a handler's claim");
    }
    if (place)
        fputs(" and others", file);
}

static void write_claim(FILE *file, const tac__claim *claim) {
    if (claim->next) { /* they are in reverse order */
        write_claim(file, claim->next);
        fputs(", or", file);
    }
    const tac__port_path path = claim->port ? tac__path_of(claim->port) : (tac__port_path){""};
    switch (claim->want) {
    case TAC__TO_GET:
        fprintf(file, " to %s from %s",
                claim->port->info->kind == TAC_PORT_STORE ? "get" : "receive", path.text);
        break;
    case TAC__TO_PUT:
        fprintf(file, " to put into %s", path.text);
        break;
    case TAC__TO_ACQUIRE:
        fprintf(file, " to acquire %" PRIu64 " of %s", claim->number, path.text);
        write_holders(file, (tac__resource *)claim->port);
        break;
    case TAC__TO_DRAIN:
    case TAC__TO_FILL:
        fprintf(file, " to %s %g %s %s, which has %g",
                claim->want == TAC__TO_FILL ? "fill" : "drain", claim->amount,
                claim->want == TAC__TO_FILL ? "into" : "from", path.text,
                ((const tac__container *)claim->port)->amount);
        break;
    case TAC__TO_JOIN:
        fprintf(file, " for the end of %s",
                tac__task_name(TAC__CONTAINER(claim->list, tac__task, joiners)).text);
        break;
    default:
        fputs(" for a condition", file);
    }
}

static void write_task(tac__task *task, void *context) {
    listing *self = context;
    if (task->state != TAC__WAITING)
        return;
    self->count++;
    if (!self->file)
        return;
    fprintf(self->file, "%s %s", tac__task_name(task).text, task->claims ? "waits" : "sleeps");
    if (task->claims)
        write_claim(self->file, task->claims);
    if (task->deadline != TAC_FOREVER)
        fprintf(self->file, "%s until %s", task->claims ? "," : "",
                tac_time_text(task->deadline).text);
    fputc('\n', self->file);
}

size_t tac_write_waits(tac_sim *sim, FILE *file) {
    const tac__bench *bench = tac__bench_of(tac__model_of(sim));
    listing self = {file, 0};
    if (bench->stage == TAC__RUNNING)
        tac__require_host(tac__model_of(sim), "list the tasks that wait");
    for (size_t i = 0; bench->stage != TAC__RUNNING && i < bench->models.count; i++)
        tac__tasks_visit(bench->models.items[i], write_task, &self);
    return self.count;
}
