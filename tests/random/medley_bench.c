/* Choosing the parts of a medley, and wiring them to its hubs. */
#include "parts/plants.h"
#include "random/kinds.h"
#include "random/medley.h"
#include "random/tasks.h"

#include <tactus/serial.h>
#ifdef TOY_CODE
#include <tactus/fmi.h>
#endif

enum { MOST_HUBS = 8 };

typedef struct {
    tac_sim *sim;
    uint64_t dice;
    size_t hub_count;
    uint64_t spread; /* so many wires in four have latency */
    bool has_faults, has_fmu;
    tac_text part, hub; /* the names of the part that is being added, and of its hub */
} Medley;

static uint64_t below(Medley *self, uint64_t bound) {
    return roll_below(&self->dice, bound);
}

static tac_duration beats(Medley *self, uint64_t most) {
    return BEAT * (1 + (tac_time)below(self, most));
}

/* Wires. */

static tac_text join(const char *first, const char *second) {
    tac_text text;
    snprintf(text.text, sizeof text.text, "%.20s%.20s", first, second);
    return text;
}

#define PART(rest) join(self->part.text, rest).text
#define HUB(rest) join(self->hub.text, rest).text

static void choose_hub(Medley *self) {
    self->hub = join(TAC_INDEXED("hub", below(self, self->hub_count)), "");
}

/* `own_fault` is one that suits the type, with %s for the wire; or NULL. */
static void wire(Medley *self, const char *from, const char *to, const char *own_fault) {
    static const char *const faults[] = {"drop %s p=0.3", "duplicate %s p=0.3", "freeze %s p=0.5",
                                         "delay %s p=0.5 by=250us", "delay %s jitter=1ms"};
    tac_set_latency(tac_connect_paths(self->sim, from, to),
                    below(self, 4) < self->spread ? beats(self, 4) : 0);
    if (!self->has_faults || below(self, 3))
        return;
    char ends[96];
    snprintf(ends, sizeof ends, "%s -> %s", from, to);
    tac_add_fault(self->sim, own_fault && below(self, 2) ? own_fault : faults[below(self, 5)],
                  ends);
}

/* Parts. */

static void add_neighbour(Medley *self) {
    self->part = self->hub;
    choose_hub(self);
    wire(self, PART(".word"), HUB(".word_in"), "flip %s bits=3");
    wire(self, PART(".list"), HUB(".list_in"), NULL);
    wire(self, PART(".frame"), HUB(".frame_in"), "flip %s member=data bytes=1 if.is_fd=true");
}

static tac_distribution any_time(Medley *self, uint64_t most_beats) {
    const double mean = tac_to_seconds(beats(self, most_beats));
    const tac_distribution times[] = {
        TAC_DISTRIBUTION(CONSTANT, mean), TAC_DISTRIBUTION(CONSTANT, mean),
        TAC_DISTRIBUTION(EXPONENTIAL, mean), TAC_DISTRIBUTION(PERT, 0, mean, 2 * mean),
        TAC_TRUNCATED(0, 3 * mean, NORMAL, mean, mean)};
    return times[below(self, 5)];
}

static PostServers *add_servers(Medley *self, const char *name) {
    static const double crews[] = {2, 0, 1};
    const tac_distribution service = any_time(self, 6);
    const tac_distribution longer = any_time(self, 12);
    const uint64_t capacity = 2 + below(self, 4);
#define ADD(...) tac_add(self->sim, PostServers, name, .service = service, __VA_ARGS__)
    switch (below(self, 5)) {
    case 0:
        return ADD(.count = 2, .capacity = capacity, .discipline = TAC_PREEMPTIVE);
    case 1:
        return ADD(.capacity = capacity, .shifts = TAC_TIMETABLE(5 * BEAT, crews));
    case 2:
        return ADD(.count = 2, .uptime = longer, .repair = service, .discipline = TAC_LAST_IN);
    case 3:
        return ADD(.batch_min = 2, .batch_max = 3, .patience = longer, .percentiles = true);
    default:
        return ADD(.capacity = capacity, .patience = longer, .discipline = TAC_BY_PRIORITY);
    }
}

static void add_stations(Medley *self) {
    static const double rates[] = {4, 0, 2};
    tac_add(self->sim, PostSource, PART("in"), .rates = TAC_TIMETABLE(6 * BEAT, rates));
    PostRouter *fork = tac_add(self->sim, PostRouter, PART("fork"), .ways = 2, .to_shortest = true);
    PostServers *last = add_servers(self, PART("last"));
    for (size_t i = 0; i < 2; i++) {
        PostServers *way = add_servers(self, TAC_INDEXED(self->part.text, i));
        tac_connect(&fork->out[i], &way->in);
        tac_connect(&way->load, &fork->load[i]);
        if (below(self, 2))
            tac_connect_blocking(way, last);
        else
            tac_set_latency(tac_connect(&way->out, &last->in), beats(self, 2) - BEAT);
    }
    wire(self, PART("in.out"), PART("fork.in"), NULL);
    wire(self, HUB(".job"), PART("fork.in"), "drop %s if.priority=1");
    wire(self, PART("last.rejected"), HUB(".job_in"), NULL);
    wire(self, PART("last.abandoned"), HUB(".job_in"), NULL);
    choose_hub(self);
    wire(self, PART("last.out"), HUB(".job_in"), "flip %s member=id");
}

static void add_plants(Medley *self) {
    tac_add(self->sim, Motor, PART("motor"));
    tac_add(self->sim, Ball, PART("ball"), .flight.value.speed = -400, .restitution = 1e-5,
            .least_speed = 1e-3, .mark = 1e-6);
    wire(self, HUB(".number"), PART("motor.drive"), "override %s value=12 if=0");
    wire(self, HUB(".pulse"), PART("motor.look"), NULL);
    wire(self, HUB(".number"), PART("ball.kick"), NULL);
    choose_hub(self);
    wire(self, PART("motor.speed"), HUB(".number_in"), "flip %s");
    wire(self, PART("ball.landed"), HUB(".number_in"), NULL);
    wire(self, PART("ball.passed"), HUB(".number_in"), NULL);
}

static void add_serial_line(Medley *self) {
    tac_add(self->sim, tac_uart, PART("near"), .baud = 40000); /* a character to a beat */
    tac_add(self->sim, tac_link, PART("link"), .bit_rate = 32000, .capacity = 2, .delay = BEAT);
    tac_add(self->sim, tac_uart, PART("far"), .baud = 57600, .fifo_size = 8);
    wire(self, HUB(".bytes"), PART("near.write"), NULL);
    wire(self, PART("near.tx"), PART("link.in"), NULL);
    wire(self, PART("link.out"), PART("far.rx"), "flip %s p=0.5 bits=2");
    wire(self, PART("link.out"), HUB(".bytes_in"), NULL);
    choose_hub(self);
    wire(self, PART("far.received"), HUB(".character_in"), "drop %s if=7");
    wire(self, PART("far.overrun"), HUB(".character_in"), NULL);
}

static void add_bus(Medley *self) {
    const size_t nodes = 2 + below(self, 3);
    tac_can_bus *bus = tac_add(self->sim, tac_can_bus, self->part.text, .nodes = nodes,
                               .bit_rate = 1e6, .bit_error_rate = 1e-3, .queue_size = 2);
    tac_can_accept(bus, 0, (tac_can_filter){.id = 1, .mask = 1});
    tac_can_keep_order(bus, 1);
    for (size_t i = 0; i < nodes; i++) {
        choose_hub(self);
        wire(self, HUB(".frame"), PART(TAC_INDEXED(".send", i)), NULL);
        wire(self, HUB(".disturbance"), PART(TAC_INDEXED(".disturb", i)), NULL);
        wire(self, PART(TAC_INDEXED(".receive", i)), HUB(".frame_in"), "freeze %s if.id=7");
    }
}

#ifdef TOY_CODE
static void add_fmu(Medley *self) {
    const size_t kind = below(self, TOY_KINDS);
    const double early_at = kind < TOY_THAT_RETURNS_EARLY ? 0 : tac_to_seconds(beats(self, 20));
    self->has_fmu = true;
    tac_add_fmu(self->sim, toy_of_kind(kind), self->part.text, beats(self, 4),
                {"early_at", TAC_VALUE(double, early_at)});
    wire(self, HUB(".number"), PART(".u"), NULL);
    wire(self, HUB(".bytes"), PART(kind ? ".blob_in" : ".text_in"), NULL);
    choose_hub(self);
    wire(self, PART(".y"), HUB(".number_in"), "flip %s");
    wire(self, PART(kind ? ".blob_out" : ".text_out"), HUB(".bytes_in"), NULL);
}
#endif

static void add_tasks(Medley *self, Forms forms) {
    const TaskPlan plan = task_plan_of(roll(&self->dice), BEAT);
    tasks_build(self->sim, &plan, forms);
    for (size_t i = 0; i < plan.count; i++) {
        self->part = join(TAC_INDEXED("yard", i), "");
        choose_hub(self);
        wire(self, HUB(".word"), PART(".in"), "flip %s");
        wire(self, HUB(".pulse"), PART(".poke"), NULL);
        wire(self, PART(".out"), HUB(".word_in"), NULL);
    }
}

bool medley_build(tac_sim *sim, uint64_t seed, bool has_stacks) {
    static void (*const parts[])(Medley *) = {
        add_neighbour, add_neighbour,   add_stations, add_stations,
        add_plants,    add_serial_line, add_bus,
#ifdef TOY_CODE
        add_fmu,
#endif
    };
    Medley medley = {sim, .dice = ~seed};
    Medley *self = &medley;
    self->hub_count = 1 + below(self, MOST_HUBS);
    self->spread = below(self, 5);
    self->has_faults = below(self, 2);
    const tac_time doom = below(self, 8) ? 0 : beats(self, MOST_BEATS);
    for (size_t i = 0; i < self->hub_count; i++)
        tac_add(sim, Hub, TAC_INDEXED("hub", i), .doom = below(self, 2) ? doom : 0);
    for (uint64_t left = 1 + below(self, 10); left; left--) {
        self->part = join("part", (char[]){(char)('A' + left), '\0'});
        choose_hub(self);
        parts[below(self, sizeof parts / sizeof *parts)](self);
    }
    if (has_stacks || below(self, 2))
        add_tasks(self, has_stacks ? BOTH_FORMS : ALL_FLAT);
    assert_string_equal(tac_sim_error(sim), "");
    return self->has_fmu;
}
