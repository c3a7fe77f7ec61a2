/* bfs [FILE.mtx]: breadth-first search from the node with the most edges, with one item a node and with the balanced
 * loop. An entry is an edge from its row to its column. With no file it makes a power-law graph. */
#include "matrix_market.h"

#include <string.h>

HP_DECLARE_KERNEL(expand_balanced);
HP_DECLARE_KERNEL(expand_by_node);

typedef struct search {
    device_csr graph;
    int source;
    hp_buffer *depths, *frontiers[2], *length;
} search;

static hp_status run(hp_queue *queue, const search *s, bool balanced)
{
    const int zero = 0, unreached = -1;
    MUST(hp_buffer_fill(queue, s->depths, 0, hp_buffer_bytes(s->depths), &unreached, sizeof(int)));
    MUST(hp_buffer_write(queue, s->depths, s->source * sizeof(int), sizeof(int), &zero));
    MUST(hp_buffer_write(queue, s->frontiers[0], 0, sizeof(int), &s->source));

    for (int depth = 1, length = 1; length > 0; depth++) {
        hp_buffer *frontier = s->frontiers[1 - depth % 2], *next = s->frontiers[depth % 2];
        MUST(hp_buffer_fill_async(queue, s->length, 0, sizeof(int), &zero, sizeof(int), HP_NO_WAIT, NULL));
        if (balanced) {
            MUST(hp_segments_set_active(s->graph.rows, frontier, length, NULL));
            MUST(hp_launch(queue, &expand_balanced, hp_segments_range(s->graph.rows), s->graph.columns, depth,
                           s->depths, next, s->length));
        } else {
            MUST(hp_launch(queue, &expand_by_node, hp_elements(length), frontier, s->graph.offsets, s->graph.columns,
                           depth, s->depths, next, s->length));
        }
        download(queue, s->length, &length);
    }
    return HP_OK;
}

static int busiest_node(const csr *graph)
{
    int best = 0;
    for (int node = 1; node < graph->rows; node++)
        if (graph->offsets[node + 1] - graph->offsets[node] > graph->offsets[best + 1] - graph->offsets[best])
            best = node;
    return best;
}

/* Fills `depths`, prints what the search reaches, and gives the number of edges that it follows. */
static int search_on_host(const csr *graph, int source, int *depths)
{
    int *order = allocate(graph->rows, sizeof *order), reached = 1, edges = 0;
    for (int node = 0; node < graph->rows; node++)
        depths[node] = node == source ? 0 : -1;
    order[0] = source;
    for (int i = 0; i < reached; i++) {
        for (int k = graph->offsets[order[i]]; k < graph->offsets[order[i] + 1]; k++, edges++) {
            if (depths[graph->columns[k]] == -1) {
                depths[graph->columns[k]] = depths[order[i]] + 1;
                order[reached++] = graph->columns[k];
            }
        }
    }
    printf("nodes %d edges %d source %d reached %d depth %d\n", graph->rows, graph->entries, source + 1, reached,
           depths[order[reached - 1]]);
    free(order);
    return edges;
}

int main(int argc, char **argv)
{
    if (argc > 2)
        fail("usage: %s [FILE.mtx]", argv[0]);
    hp_queue *queue = open_queue();
    csr graph = argc > 1 ? matrix_market_load(argv[1]) : csr_power_law(size_for(queue, 1000, 200000, 1000000));
    if (graph.rows != graph.cols || graph.rows == 0)
        fail("a graph needs a square matrix with at least one row, but this is %d by %d", graph.rows, graph.cols);

    const size_t bytes = graph.rows * sizeof(int);
    search s = {.graph = csr_upload(queue, &graph, 0),
                .source = busiest_node(&graph),
                .depths = new_buffer(queue, bytes, NULL),
                .frontiers = {new_buffer(queue, bytes, NULL), new_buffer(queue, bytes, NULL)},
                .length = new_buffer(queue, sizeof(int), NULL)};
    int *expected = allocate(bytes, 1), *depths = allocate(bytes, 1);
    const int edges = search_on_host(&graph, s.source, expected);

    bool right = true;
    for (int balanced = 0; balanced <= 1; balanced++) {
        double seconds;
        TIME(queue, seconds, run(queue, &s, balanced));
        print_rate(balanced ? "balanced" : "one item a node", seconds, edges, "G edges/s");
        download(queue, s.depths, depths);
        right &= memcmp(depths, expected, bytes) == 0;
    }

    hp_buffer_destroy(s.length);
    hp_buffer_destroy(s.frontiers[1]);
    hp_buffer_destroy(s.frontiers[0]);
    hp_buffer_destroy(s.depths);
    device_csr_destroy(&s.graph);
    free(depths);
    free(expected);
    csr_free(&graph);
    return finish(queue, right);
}
