/* Regions that share no byte, among which one that overlaps another is found in logarithmic time. */
#ifndef HIPAR_REGION_SET_H
#define HIPAR_REGION_SET_H

#include "region.h"

/* A set is a pointer to its root, or NULL. Its members are their owners' memory, so nothing is allocated. */
typedef struct hpi_region_node {
    struct hpi_region_node *sides[2];
    hpi_region region;
    hpi_region hull; /* of this node and all below it */
} hpi_region_node;

/* False, and no change, if `region`, which is not empty, overlaps a member. */
bool hpi_region_set_add(hpi_region_node **set, hpi_region_node *node, const hpi_region *region);
void hpi_region_set_remove(hpi_region_node **set, const hpi_region_node *node);

/* The member that starts first among those that overlap `region`, or NULL. */
const hpi_region_node *hpi_region_set_find(const hpi_region_node *set, const hpi_region *region);

#endif
