/* Each line is a fault. It is refused with its cause, or the simulation runs soundly with it. */
#include <stdlib.h>
#include <tactus/tactus.h>

typedef enum { COUNT, TEXT } Kind;
TAC_ENUM(Kind, COUNT, TEXT);

typedef struct {
    Kind kind;
    union {
        uint64_t count;
        tac_bytes text;
    };
} Body;
TAC_UNION(Body, (kind, Kind), (COUNT, count), (TEXT, text));

typedef struct {
    char name[4];
    float at[2];
    Body body;
} Note;
TAC_STRUCT(Note, name, at, (body, Body));

typedef struct {
    TAC_INPUT(int) tick;
    TAC_INPUT(Note) in;
    TAC_OUTPUT(Note) out;
    TAC_OUTPUT(int) n[2];
} Node;

TAC_HANDLER(Node, tick, int count) {
    Body text = {TEXT, .text = tac_bytes_of(self, "text", 4)};
    tac_send(&self->out, (Note){.body = count % 2 ? text : (Body){COUNT, .count = 1}});
    tac_send(&self->n[1], count);
}

TAC_HANDLER(Node, in, Note note) {
    if (note.body.kind == TEXT && note.body.text.size && note.body.text.data[note.body.text.size])
        abort();
}

TAC_MODEL(Node, TAC_PORTS(tick, (in, Note), (out, Note), n));

static tac_sim *started_bench(void) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = 1});
    Node *a = tac_add(sim, Node, "a");
    Node *b = tac_add(sim, Node, "b");
    TAC_SLOT(Note) slot;
    tac_connect(&a->out, &b->in);
    tac_watch(&b->out, &slot);
    tac_set_latency(tac_connect(&a->n[1], &b->tick), TAC_MS(1));
    for (int i = 1; i <= 3; i++)
        tac_schedule(&a->tick, tac_at(TAC_SECONDS(i)), i);
    tac_start(sim);
    return sim;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tac_sim *sim = started_bench();
    char *text = strndup((const char *)data, size);
    for (char *rest = text; rest;)
        if (tac_add_fault(sim, "%s", strsep(&rest, "\n")) && !strstr(tac_sim_error(sim), "fault"))
            abort();
    tac_status status = tac_run(sim);
    if (status != TAC_IDLE && status != TAC_ERR_RANGE) /* a delay may pass the end of time */
        abort();
    free(text);
    tac_sim_free(sim);
    return 0;
}
