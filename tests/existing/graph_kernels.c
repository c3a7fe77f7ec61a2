#include <hipar/kernel.h>

#include "program/graph.h"

HP_KERNEL(sums_along, HP_RANGE(i), HP_IN(Node, nodes), HP_OUT(int, sums))
{
    sums[i] = sum_along(&nodes[i]);
}

HP_KERNEL(adds_to_next, HP_RANGE(i), HP_IN_ALIASED(Node, nodes), HP_VALUE(int, amount))
{
    add_to_next(&nodes[i], amount);
}

HP_KERNEL(turns, HP_RANGE(i), HP_INOUT(Node, nodes))
{
    turn(&nodes[i]);
}

HP_KERNEL(visits, HP_RANGE(i), HP_INOUT(Node, nodes))
{
    nodes[i].visits++;
}

HP_KERNEL(copies, HP_RANGE(i), HP_OUT(Node, to), HP_IN(Node, from))
{
    to[i] = from[i];
}

HP_KERNEL(visits_next, HP_RANGE(i), HP_IN(Node, nodes))
{
    hp_atomic_add(&nodes[i].next->visits, 1);
}
