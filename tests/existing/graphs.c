/* Graphs of mirrors, with cycles, and pointers that both sides change. */
#include "graph_model.h"
#include "program/graph.h"
#include "support.h"

HP_DECLARE_KERNEL(sums_along);
HP_DECLARE_KERNEL(turns);
HP_DECLARE_KERNEL(visits_next);

TEST_ON_DEVICES(graphs, agree_with_plain_memory)
{
    for (int round = 0; round < 10; round++)
        CHECK_EQ(run_graph_model(queue, test_random(), 80), 0);
}

TEST_ON_DEVICES(graphs, may_have_many_pointers)
{
    enum { NODES = 100000 };
    Node *nodes = MIRRORED(queue, Node, NODES);
    int *values = MIRRORED(queue, int, NODES);
    for (int i = 0; i < NODES; i++) {
        values[i] = i;
        nodes[i] = (Node){.next = &nodes[(i + 77777) % NODES], .values = &values[NODES - 1 - i], .count = 1};
    }
    const int expected = sum_along(&nodes[9]);
    hp_buffer *sums = test_buffer(queue, 10 * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &sums_along, hp_elements(10), hp_buffer_find_mirror(nodes), sums));
    CHECK_EQ(((int *)test_read(queue, sums, 10 * sizeof(int)))[9], expected);
}

TEST_ON_DEVICES(graphs, refuse_a_write_that_reaches_a_restrict_argument)
{
    Node *nodes = MIRRORED(queue, Node, 2);
    nodes[0].next = &nodes[1];
    CHECK_STATUS(hp_launch(queue, &visits_next, hp_elements(1), hp_buffer_find_mirror(nodes)), HP_ERROR_INVALID,
                 "nodes->next", "_ALIASED");
}

TEST_ON("check,amd,nvidia", graphs, refuse_a_recording_whose_pointers_would_be_wrong)
{
    Node *nodes = MIRRORED(queue, Node, 2);
    hp_buffer *mirror = hp_buffer_find_mirror(nodes), *out = test_buffer(queue, sizeof *nodes, NULL);
    nodes[0].next = &nodes[1];
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &turns, hp_elements(2), mirror));
    CHECK_STATUS(hp_recording_replay(queue, end_recording(queue), HP_NO_WAIT, NULL), HP_ERROR_UNSUPPORTED,
                 "store pointers");
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &sums_along, hp_elements(2), mirror, out));
    CHECK_OK(hp_buffer_copy_async(queue, out, 0, mirror, 0, sizeof *nodes, HP_NO_WAIT, NULL));
    CHECK_STATUS(hp_recording_replay(queue, end_recording(queue), HP_NO_WAIT, NULL), HP_ERROR_UNSUPPORTED,
                 "record them apart");
}
