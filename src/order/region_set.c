/* A treap in the order of the regions' first addresses, whose hashes are the priorities. A search leaves out each
 * subtree whose hull it misses. Hulls keep the gaps between rows, so that holds for the columns of one array too. */
#include "region_set.h"

static uint64_t priority(const hpi_region_node *node)
{
    uint64_t hash = node->region.begin;
    for (int round = 0; round < 3; round++)
        hash = (hash ^ hash >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return hash;
}

static hpi_region_node *updated(hpi_region_node *node)
{
    node->hull = node->region;
    for (int side = 0; side < 2; side++)
        if (node->sides[side])
            node->hull = hpi_regions_hull(&node->hull, &node->sides[side]->hull);
    return node;
}

const hpi_region_node *hpi_region_set_find(const hpi_region_node *set, const hpi_region *region)
{
    if (!set || !hpi_regions_overlap(&set->hull, region))
        return NULL;
    const hpi_region_node *low = hpi_region_set_find(set->sides[0], region);
    return low ? low : hpi_regions_overlap(&set->region, region) ? set : hpi_region_set_find(set->sides[1], region);
}

static hpi_region_node *with(hpi_region_node *tree, hpi_region_node *node)
{
    if (!tree)
        return updated(node);
    const int side = node->region.begin > tree->region.begin;
    hpi_region_node *below = tree->sides[side] = with(tree->sides[side], node);
    if (priority(below) <= priority(tree))
        return updated(tree);
    tree->sides[side] = below->sides[!side];
    below->sides[!side] = updated(tree);
    return updated(below);
}

static hpi_region_node *joined(hpi_region_node *low, hpi_region_node *high)
{
    if (!low || !high)
        return low ? low : high;
    if (priority(low) > priority(high)) {
        low->sides[1] = joined(low->sides[1], high);
        return updated(low);
    }
    high->sides[0] = joined(low, high->sides[0]);
    return updated(high);
}

static hpi_region_node *without(hpi_region_node *tree, const hpi_region_node *node)
{
    if (tree == node)
        return joined(node->sides[0], node->sides[1]);
    const int side = node->region.begin > tree->region.begin;
    tree->sides[side] = without(tree->sides[side], node);
    return updated(tree);
}

bool hpi_region_set_add(hpi_region_node **set, hpi_region_node *node, const hpi_region *region)
{
    if (hpi_region_set_find(*set, region))
        return false;
    *node = (hpi_region_node){.region = *region};
    *set = with(*set, node);
    return true;
}

void hpi_region_set_remove(hpi_region_node **set, const hpi_region_node *node)
{
    *set = without(*set, node);
}
