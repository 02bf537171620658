#include "model/islands.h"

#include <stdlib.h>

/* Finding. While this runs, a model's `island` is the index of an earlier model of its island. */

static tac__model *first_of_island(const tac__bench *bench, tac__model *model) {
    while (model->island != model->index) {
        tac__model *earlier = bench->models.items[model->island];
        model->island = earlier->island;
        model = earlier;
    }
    return model;
}

static void join(const tac__bench *bench, tac__model *a, tac__model *b) {
    if (a->island == b->island)
        return;
    a = first_of_island(bench, a);
    b = first_of_island(bench, b);
    a->island = b->island = TAC__MIN(a->index, b->index);
}

/* Far ahead, since a model's neighbours are usually among those made soon after it. */
static void prefetch_ahead_of(const tac__bench *bench, size_t index, size_t lines) {
    enum { AHEAD = 768 };
    for (size_t line = 0; line < lines && index + AHEAD < bench->models.count; line++)
        __builtin_prefetch(bench->models.items[index + AHEAD] + line);
}

size_t tac__islands_find(tac__bench *bench) {
    tac__model **models = bench->models.items;
    for (size_t i = 0; i < bench->models.count; i++) {
        prefetch_ahead_of(bench, i, 4);
        for (tac__wire_cursor at = tac__wires_from(models[i], TAC__OUTPUTS | TAC__REQUESTS);
             tac__next_wire(&at);)
            if (tac__wire_joins(at.wire))
                join(bench, models[i], at.wire.to->model);
    }
    uint32_t count = 0;
    for (size_t i = 0; i < bench->models.count; i++) {
        prefetch_ahead_of(bench, i, 1);
        uint32_t earlier = models[i]->island;
        models[i]->island = earlier == i ? count++ : models[earlier]->island;
    }
    return count;
}

/* Dealing. */

bool tac__island_graph_list(tac__island_graph *islands, tac__models models) {
    for (tac__wire_cursor at = tac__wires_of(models, TAC__OUTPUTS); tac__next_wire(&at);) {
        tac__link *link = tac__link_in(at.wire);
        if (!link || link->hop.shard >= TAC__FIRST_PEER || (link->to->info->kind & TAC__SINKS))
            continue;
        tac__island_edge edge = {at.from->port.model->island, link->to->model->island, link};
        if (!tac__vector_push(NULL, &islands->edges, edge))
            return false;
    }
    return true;
}

/* Island i's neighbours are from `starts[i]` to `starts[i + 1]`. */
typedef struct {
    uint32_t *starts, *neighbours;
} adjacency;

static void fill_adjacency(const tac__island_graph *islands, adjacency *graph) {
    const tac__island_edge *edges = islands->edges.items;
    for (size_t i = 0; i < islands->edges.count; i++) {
        graph->starts[edges[i].from]++;
        graph->starts[edges[i].to]++;
    }
    for (size_t i = 1; i <= islands->count; i++)
        graph->starts[i] += graph->starts[i - 1];
    for (size_t i = 0; i < islands->edges.count; i++) {
        graph->neighbours[--graph->starts[edges[i].from]] = edges[i].to;
        graph->neighbours[--graph->starts[edges[i].to]] = edges[i].from;
    }
}

/* Breadth first, so that neighbours end up close together however they were numbered. */
static void walk_graph(const adjacency *graph, size_t count, bool *is_met, uint32_t *order) {
    size_t met = 0;
    uint32_t first_unmet = 0;
    for (size_t visited = 0; visited < count; visited++) {
        if (visited == met) {
            while (is_met[first_unmet])
                first_unmet++;
            is_met[first_unmet] = true;
            order[met++] = first_unmet;
        }
        uint32_t island = order[visited];
        for (size_t i = graph->starts[island]; i < graph->starts[island + 1]; i++) {
            uint32_t neighbour = graph->neighbours[i];
            if (!is_met[neighbour]) {
                is_met[neighbour] = true;
                order[met++] = neighbour;
            }
        }
    }
}

static bool order_by_nearness(const tac__island_graph *islands, uint32_t *order) {
    adjacency neighbourhood = {calloc(islands->count + 1, sizeof(uint32_t)),
                               calloc(2 * islands->edges.count + 1, sizeof(uint32_t))};
    bool *is_met = calloc(islands->count, sizeof(bool));
    bool fits = neighbourhood.starts && neighbourhood.neighbours && is_met;
    if (fits) {
        fill_adjacency(islands, &neighbourhood);
        walk_graph(&neighbourhood, islands->count, is_met, order);
    }
    free(is_met);
    free(neighbourhood.neighbours);
    free(neighbourhood.starts);
    return fits;
}

/* Cuts `order`, or the order of creation, into stretches. Returns how many edges that cuts. */
static size_t cut(const tac__island_graph *islands, const uint32_t *order, unsigned parts,
                  unsigned first_home, uint16_t *homes) {
    double total = islands->head_start;
    for (size_t i = 0; i < islands->count; i++)
        total += islands->weights[i];
    double before = islands->head_start;
    for (size_t i = 0; i < islands->count; i++) {
        size_t island = order ? order[i] : i;
        double weight = islands->weights[island];
        if (weight > 0) {
            unsigned part = (unsigned)((before + weight / 2) / total * parts);
            homes[island] = (uint16_t)(first_home + TAC__MIN(part, parts - 1));
        }
        before += weight;
    }
    size_t crossings = 0;
    for (size_t i = 0; i < islands->edges.count; i++)
        if (homes[islands->edges.items[i].from] != homes[islands->edges.items[i].to])
            crossings++;
    return crossings;
}

/* People usually create neighbours together, and then that order is the better one. */
bool tac__island_graph_deal(const tac__island_graph *islands, unsigned parts, unsigned first_home,
                            uint16_t *homes) {
    size_t by_creation = cut(islands, NULL, parts, first_home, homes);
    if (by_creation == 0)
        return true;
    uint32_t *order = calloc(islands->count, sizeof *order);
    bool fits = order && order_by_nearness(islands, order);
    if (fits && cut(islands, order, parts, first_home, homes) >= by_creation)
        cut(islands, NULL, parts, first_home, homes);
    free(order);
    return fits;
}

tac_time tac__island_graph_lookahead(const tac__island_graph *islands, const uint16_t *homes) {
    tac_time least = TAC_TIME_MAX;
    for (size_t i = 0; i < islands->edges.count; i++) {
        const tac__island_edge *edge = &islands->edges.items[i];
        if (homes[edge->from] != homes[edge->to])
            least = TAC__MIN(least, edge->link->latency);
    }
    return least;
}
