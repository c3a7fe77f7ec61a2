#ifndef HIPAR_TEST_GRAPH_MODEL_H
#define HIPAR_TEST_GRAPH_MODEL_H

#include "test.h"

/** Takes random steps on a graph of mirrors, and the same on plain memory. A call that runs out of memory is tried once
 *  more. Gives how many did. */
int run_graph_model(hp_queue *queue, uint64_t seed, int steps);

#endif
