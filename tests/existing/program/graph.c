#include "graph.h"

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

int sum_along(const Node *node)
{
    int sum = 0;
    for (int step = 0; node && step < 5; step++, node = node->next)
        for (int k = 0; k < node->count; k++)
            sum += node->values[k] + node->visits;
    return sum;
}

void add_to_next(const Node *node, int amount)
{
    if (node->next && node->next->count) {
#pragma omp atomic
        node->next->values[0] += amount;
    }
}

void turn(Node *node)
{
    Node *was = node->next;
    node->next = node->other;
    node->other = was;
}
