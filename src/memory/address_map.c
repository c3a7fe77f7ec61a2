/* The addresses of mirrors on their device, which may outlast the mirrors, and what the host calls them. */
#include "mirror.h"

#include <stdlib.h>

typedef struct range {
    uintptr_t begin, end, shift;
} range;

struct hpi_address_map {
    atomic_size_t holders;
    size_t count, room;
    range ranges[];
};

static bool add(hpi_address_map **map, range added)
{
    const size_t count = *map ? (*map)->count : 0;
    if (!*map || count == (*map)->room) {
        hpi_address_map *larger = realloc(*map, sizeof *larger + (2 * count + 4) * sizeof added);
        if (!larger)
            return false;
        atomic_init(&larger->holders, 1);
        larger->count = count, larger->room = 2 * count + 4;
        *map = larger;
    }
    (*map)->ranges[(*map)->count++] = added;
    return true;
}

bool hpi_address_map_add(hpi_address_map **map, const hpi_mirror *mirror)
{
    return !mirror || add(map, (range){mirror->whole.region.begin, mirror->whole.region.end, hpi_mirror_shift(mirror)});
}

bool hpi_address_map_add_pointer(hpi_address_map **map, uintptr_t host, uintptr_t given)
{
    const range *last = *map ? &(*map)->ranges[(*map)->count - 1] : NULL;
    if (host == given || (last && last->begin <= given && given <= last->end && last->shift == host - given))
        return true;
    const hpi_mirror *mirror = hpi_mirror_meeting(hpi_region_of_bytes((void *)host, 1));
    if (!mirror || hpi_mirror_shift(mirror) != host - given)
        mirror = hpi_mirror_meeting(hpi_region_of_bytes((void *)(host - 1), 1));
    return hpi_address_map_add(map, mirror);
}

static int compare_ranges(const void *first, const void *second)
{
    const range *a = first, *b = second;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

void hpi_address_map_sort(hpi_address_map *map)
{
    if (map)
        qsort(map->ranges, map->count, sizeof *map->ranges, compare_ranges);
}

hpi_address_map *hpi_address_map_hold(hpi_address_map *map)
{
    atomic_fetch_add(&map->holders, 1);
    return map;
}

void hpi_address_map_release(hpi_address_map *map)
{
    if (map && atomic_fetch_sub(&map->holders, 1) == 1)
        free(map);
}

static int place_address(const void *address, const void *element)
{
    const uintptr_t given = *(const uintptr_t *)address;
    const range *r = element;
    return (given >= r->end) - (given < r->begin);
}

/* A pointer may lie just past an array's end. */
uintptr_t hpi_address_on_host(const hpi_address_map *map, uintptr_t given)
{
    const range *found = bsearch(&given, map->ranges, map->count, sizeof *found, place_address);
    if (!found)
        found = bsearch(&(uintptr_t){given - 1}, map->ranges, map->count, sizeof *found, place_address);
    return found ? given + found->shift : given;
}
