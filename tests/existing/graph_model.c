#include "graph_model.h"

#include "program/graph.h"

#include <string.h>

HP_DECLARE_KERNEL(sums_along);
HP_DECLARE_KERNEL(adds_to_next);
HP_DECLARE_KERNEL(turns);
HP_DECLARE_KERNEL(visits);
HP_DECLARE_KERNEL(copies);

enum { ARRAYS = 3, LENGTH = 4 };

/* The arrays lie end to end, and each has a mirror of its own. */
typedef struct graph {
    Node nodes[ARRAYS][LENGTH];
    int values[ARRAYS][LENGTH];
} graph;

typedef struct model {
    hp_queue *queue;
    uint64_t state;
    int failures;
    graph *mirrored, *plain;
    hp_buffer *nodes[ARRAYS], *values[ARRAYS], *sums;
} model;

#define RETRY(m, call) \
    do { \
        const hp_status first_try = (call); \
        if (first_try != HP_OK) { \
            (m)->failures++; \
            CHECK_STATUS(first_try, HP_ERROR_OUT_OF_MEMORY); \
            CHECK_OK(call); \
        } \
    } while (0)

static int below(model *m, int count)
{
    m->state = m->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((m->state >> 33) % (unsigned)count);
}

static void *twin_of(const model *m, const void *plain)
{
    return plain ? (char *)m->mirrored + ((const char *)plain - (const char *)m->plain) : NULL;
}

static Node twin_node(const model *m, Node node)
{
    node.next = twin_of(m, node.next), node.other = twin_of(m, node.other), node.values = twin_of(m, node.values);
    return node;
}

static Node *any_node(model *m)
{
    return below(m, 5) ? &m->plain->nodes[below(m, ARRAYS)][below(m, LENGTH)] : NULL;
}

static void rewire(model *m, int a, int i)
{
    Node *node = &m->plain->nodes[a][i];
    const int first = below(m, LENGTH);
    node->next = any_node(m), node->other = any_node(m), node->log = stderr;
    node->count = below(m, LENGTH - first + 1);
    node->values = node->count ? &m->plain->values[below(m, ARRAYS)][first] : NULL;
    m->mirrored->nodes[a][i] = twin_node(m, *node);
}

static void check_nodes(const model *m, const Node *nodes, int a)
{
    for (int i = 0; i < LENGTH; i++) {
        const Node expected = twin_node(m, m->plain->nodes[a][i]);
        CHECK(nodes[i].next == expected.next && nodes[i].other == expected.other);
        CHECK(nodes[i].values == expected.values && nodes[i].log == stderr);
        CHECK_EQ(nodes[i].visits, expected.visits);
    }
}

static void check_all(const model *m)
{
    for (int a = 0; a < ARRAYS; a++) {
        check_nodes(m, m->mirrored->nodes[a], a);
        CHECK_ARRAY_EQ(m->mirrored->values[a], m->plain->values[a], LENGTH);
    }
}

static void check_sums(model *m, int a)
{
    int sums[LENGTH];
    RETRY(m, hp_buffer_read(m->queue, m->sums, 0, sizeof sums, sums));
    for (int i = 0; i < LENGTH; i++)
        CHECK_EQ(sums[i], sum_along(&m->plain->nodes[a][i]));
}

static void mirror_nodes(model *m, int a)
{
    RETRY(m, hp_buffer_create_mirror(m->queue, hp_type_of(Node), hp_shape_of(LENGTH), m->mirrored->nodes[a], NULL,
                                     &m->nodes[a]));
}

static void mirror_values(model *m, int a)
{
    RETRY(m, hp_buffer_create_mirror(m->queue, hp_type_of(int), hp_shape_of(LENGTH), m->mirrored->values[a], NULL,
                                     &m->values[a]));
}

static void launch(model *m, int a, int b)
{
    Node *nodes = m->plain->nodes[a];
    const hp_range all = hp_elements(LENGTH);
    const hp_arg argument = below(m, 3) ? hp_arg_of(m->nodes[a]) : hp_arg_pointer(m->mirrored->nodes[a]);
    switch (below(m, 6)) {
    case 0:
        RETRY(m, hp_launch(m->queue, &adds_to_next, all, argument, b + 1));
        for (int i = 0; i < LENGTH; i++)
            add_to_next(&nodes[i], b + 1);
        break;
    case 1:
        RETRY(m, hp_launch(m->queue, &turns, all, argument));
        for (int i = 0; i < LENGTH; i++)
            turn(&nodes[i]);
        break;
    case 2:
        RETRY(m, hp_launch(m->queue, &visits, all, argument));
        for (int i = 0; i < LENGTH; i++)
            nodes[i].visits++;
        break;
    case 3:
        RETRY(m, hp_launch(m->queue, &copies, hp_elements(1), argument, m->nodes[b]));
        nodes[0] = m->plain->nodes[b][0];
        break;
    default:
        RETRY(m, hp_launch(m->queue, &sums_along, all, argument, m->sums));
        check_sums(m, a);
    }
}

static void take_step(model *m)
{
    const int a = below(m, ARRAYS), b = (a + 1 + below(m, ARRAYS - 1)) % ARRAYS, i = below(m, LENGTH);
    Node read[LENGTH];
    switch (below(m, 16)) {
    case 0:
        RETRY(m, hp_buffer_use_on_host(m->queue, m->nodes[a], HP_ACCESS_READ_WRITE, NULL));
        rewire(m, a, i);
        break;
    case 1:
        RETRY(m, hp_buffer_use_on_host(m->queue, m->values[a], HP_ACCESS_READ_WRITE, NULL));
        m->mirrored->values[a][i] = m->plain->values[a][i] = below(m, 100);
        break;
    case 2:
        RETRY(m, hp_queue_use_on_host(m->queue, i % 2 ? HP_ACCESS_READ : HP_ACCESS_READ_WRITE));
        check_all(m);
        break;
    case 3:
        RETRY(m, hp_buffer_read(m->queue, m->nodes[a], 0, sizeof read, read));
        check_nodes(m, read, a);
        break;
    case 4:
        RETRY(m, hp_buffer_copy(m->queue, m->nodes[a], 0, m->nodes[b], 0, sizeof(Node)));
        m->plain->nodes[a][0] = m->plain->nodes[b][0];
        break;
    case 5:
        hp_buffer_destroy(m->nodes[a]);
        mirror_nodes(m, a);
        break;
    case 6:
        hp_buffer_destroy(m->values[a]);
        mirror_values(m, a);
        break;
    default:
        launch(m, a, b);
    }
}

int run_graph_model(hp_queue *queue, uint64_t seed, int steps)
{
    model state = {.queue = queue,
                   .state = seed,
                   .mirrored = test_alloc(sizeof(graph)),
                   .plain = test_alloc(sizeof(graph))},
          *m = &state;
    RETRY(m, hp_buffer_create(queue, LENGTH * sizeof(int), NULL, &m->sums));
    for (int a = 0; a < ARRAYS; a++) {
        for (int i = 0; i < LENGTH; i++) {
            m->mirrored->values[a][i] = m->plain->values[a][i] = below(m, 100);
            rewire(m, a, i);
        }
        mirror_nodes(m, a);
        mirror_values(m, a);
    }
    for (int step = 0; step < steps; step++) {
        test_context("seed %llu, step %d", (unsigned long long)seed, step);
        take_step(m);
    }
    for (int a = 0; a < ARRAYS; a++) {
        hp_buffer_destroy(m->values[a]);
        hp_buffer_destroy(m->nodes[a]);
    }
    hp_buffer_destroy(m->sums);
    check_all(m);
    return m->failures;
}
