/* Which memory an address belongs to, and what a report calls it. */
#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static hpi_region region_of(const hpi_block *block)
{
    return (hpi_region){.begin = (uintptr_t)block->begin, .end = (uintptr_t)block->begin + block->bytes};
}

/* All that is known of the program's own memory is how far it can be read and written without a crash. */
static void find_mapping(hpi_binding *binding)
{
    const uintptr_t address = binding->region.begin;
    hpi_region run = {0};
    FILE *maps = fopen("/proc/self/maps", "re");
    uintptr_t begin, end;
    char rights[5];
    while (maps && fscanf(maps, "%" SCNxPTR "-%" SCNxPTR " %4s%*[^\n]", &begin, &end, rights) == 3) {
        if (rights[0] != 'r' || (rights[1] != 'w' && (binding->flags & HPI_WRITES)))
            continue;
        if (begin != run.end && begin > address)
            break;
        run = (hpi_region){.begin = begin == run.end ? run.begin : begin, .end = end};
    }
    if (maps)
        fclose(maps);
    binding->region = address < run.end ? run : (hpi_region){.begin = address, .end = address};
}

static hpi_area *add_area(const hpi_binding *binding, const hp_shape *shape)
{
    hpi_area *area = HPI_PUSH(hpi_now.areas);
    const uintptr_t origin = binding->region.begin;
    const hpi_block *block = hpi_block_at((const void *)origin);
    *area = (hpi_area){.binding = *binding,
                       .origin = origin,
                       .block = block,
                       .shape = shape && shape->rank && shape->nx ? shape : NULL,
                       .sides = hpi_sides_for(block, hpi_now.pass->number),
                       .may_race = binding->flags & HPI_WRITES};
    if (binding->kind == HPI_BINDING_POINTER && area->block)
        area->binding.region = region_of(area->block);
    else if (binding->kind == HPI_BINDING_POINTER)
        find_mapping(&area->binding);
    return area;
}

static void open_sized_locals(const hpi_dispatch *dispatch)
{
    hpi_slots *slots = &hpi_now.sized;
    size_t count = 0;
    for (size_t i = 0; i < dispatch->binding_count; i++)
        count += dispatch->bindings[i].kind == HPI_BINDING_LOCAL;
    if (!count)
        return;
    /* The first slot stays empty, for indices below zero. */
    slots->locals = hpi_need(calloc(count + 1, sizeof *slots->locals));
    slots->begin = hpi_need(malloc((count + 1) * HPI_CHECK_SLOT_BYTES));
    slots->count = 1;
    hpi_link.sized_local = (char *)slots->begin + HPI_CHECK_SLOT_BYTES;
    for (const hpi_binding *b = dispatch->bindings; b < dispatch->bindings + dispatch->binding_count; b++) {
        if (b->kind != HPI_BINDING_LOCAL)
            continue;
        const size_t bytes = b->region.end - b->region.begin;
        const hpi_block block = {slots->begin + slots->count * HPI_CHECK_SLOT_BYTES, bytes,
                                 hpi_need(malloc(bytes / 8 + 1))};
        hpi_block_forget(&block);
        slots->locals[slots->count++] = (hpi_local){.block = block,
                                                    .name = b->name,
                                                    .name_length = (int)strlen(b->name),
                                                    .element_bytes = b->element_bytes,
                                                    .is_workers = b->flags & HPI_TALLIED};
    }
}

/* Mirrors share no address. */
static int compare_areas(const void *first, const void *second)
{
    const hpi_region *a = &((const hpi_area *)first)->binding.region, *b = &((const hpi_area *)second)->binding.region;
    return (a->begin >= b->end) - (b->begin >= a->end);
}

void hpi_areas_open(void)
{
    const hpi_dispatch *dispatch = &hpi_now.pass->dispatch;
    open_sized_locals(dispatch);
    for (const hpi_binding *b = dispatch->bindings; b < dispatch->bindings + dispatch->binding_count; b++)
        if (b->kind == HPI_BINDING_LINK && (b->flags & (HPI_READS | HPI_WRITES)))
            add_area(b, NULL);
    hpi_now.link_count = hpi_now.areas.count;
    if (hpi_now.link_count)
        qsort(hpi_now.areas.items, hpi_now.link_count, sizeof(hpi_area), compare_areas);
    for (size_t i = 0; i < dispatch->binding_count; i++)
        if (dispatch->bindings[i].kind <= HPI_BINDING_SCRATCH && dispatch->bindings[i].kind != HPI_BINDING_LOCAL)
            add_area(&dispatch->bindings[i], &hpi_now.pass->shapes[i]);
    hpi_area *const areas = hpi_now.areas.items, *const end = areas + hpi_now.areas.count;
    for (hpi_area *a = areas + hpi_now.link_count; a < end; a++)
        for (hpi_area *b = areas; b < end; b++)
            if (a->binding.region.begin < b->binding.region.end && b->binding.region.begin < a->binding.region.end) {
                a->may_race |= b->binding.flags & HPI_WRITES;
                b->may_race |= a->binding.flags & HPI_WRITES;
            }
}

static hpi_local *slot_in(const hpi_slots *slots, uintptr_t address)
{
    const size_t index = (address - (uintptr_t)slots->begin) / HPI_CHECK_SLOT_BYTES;
    return index < slots->count && slots->locals[index].block.begin ? &slots->locals[index] : NULL;
}

hpi_local *hpi_slot_at(uintptr_t address)
{
    hpi_local *local = slot_in(&hpi_now.pass->kernel.module->slots, address);
    return local ? local : slot_in(&hpi_now.sized, address);
}

static bool holds(const hpi_region *region, uintptr_t address, size_t bytes)
{
    const size_t offset = address - region->begin, length = region->end - region->begin;
    bool inside = offset < length && bytes <= length - offset;
    for (const hpi_stripe *stripe = region->stripes; stripe < region->stripes + region->stripe_count; stripe++)
        inside &= offset % stripe->period + bytes <= stripe->length;
    return inside;
}

static bool block_holds(const hpi_block *block, uintptr_t address, size_t bytes)
{
    const hpi_region region = region_of(block);
    return holds(&region, address, bytes);
}

/* A kernel may follow a pointer in a struct to a buffer that its launch does not name. */
static const hpi_area *add_unnamed(uintptr_t address, size_t bytes)
{
    const hpi_block *block = hpi_block_at((const void *)address);
    if (!block || !block_holds(block, address, bytes))
        return NULL;
    for (size_t i = 0; i < hpi_now.areas.count; i++)
        if (hpi_now.areas.items[i].block == block)
            return NULL;
    return add_area(&(hpi_binding){.name = "a buffer that the launch does not name",
                                   .kind = HPI_BINDING_BUFFER,
                                   .flags = HPI_READS | HPI_WRITES,
                                   .region = region_of(block)},
                    NULL);
}

hpi_owner hpi_owner_of(uintptr_t address, size_t bytes)
{
    const hpi_fiber *me = hpi_me();
    if (address - me->seen.stack < me->seen.stack_bytes) {
        for (size_t i = 0; i < me->privates.count; i++)
            if (block_holds(&me->privates.items[i].block, address, bytes))
                return (hpi_owner){.private = &me->privates.items[i]};
        return (hpi_owner){0};
    }
    hpi_local *local = hpi_slot_at(address);
    if (local)
        return (hpi_owner){.local = block_holds(&local->block, address, bytes) && !local->is_marker ? local : NULL};
    const hpi_area *found = NULL;
    for (size_t i = hpi_now.link_count; i < hpi_now.areas.count; i++) {
        const hpi_area *area = &hpi_now.areas.items[i];
        if (!holds(&area->binding.region, address, bytes))
            continue;
        found = area;
        if (!area->may_race || (area->binding.flags & HPI_WRITES))
            return (hpi_owner){.area = area};
    }
    const hpi_area key = {.binding.region = {.begin = address, .end = address + 1}};
    const hpi_area *link =
        hpi_now.link_count ? bsearch(&key, hpi_now.areas.items, hpi_now.link_count, sizeof key, compare_areas) : NULL;
    found = link && holds(&link->binding.region, address, bytes) ? link : found;
    return (hpi_owner){.area = found ? found : add_unnamed(address, bytes)};
}

const char *hpi_stray_near(uintptr_t address)
{
    const hpi_dispatch *dispatch = &hpi_now.pass->dispatch;
    const hpi_binding *nearest = NULL;
    for (const hpi_binding *b = dispatch->bindings; b < dispatch->bindings + dispatch->binding_count; b++)
        if (b->kind == HPI_BINDING_STRAY && (!nearest || imaxabs((intmax_t)(address - b->region.begin)) <
                                                             imaxabs((intmax_t)(address - nearest->region.begin))))
            nearest = b;
    return nearest ? nearest->name : NULL;
}

hpi_owner hpi_owner_near(uintptr_t address)
{
    const hpi_owner exact = hpi_owner_of(address, 1);
    if (exact.area || exact.local || exact.private)
        return exact;
    /* A slot's last quarter is nearer to the next variable. */
    hpi_local *local = hpi_slot_at(address + HPI_CHECK_SLOT_BYTES / 4);
    if (local && !local->is_marker)
        return (hpi_owner){.local = local};
    hpi_owner nearest = {0};
    uintptr_t least = UINTPTR_MAX;
    for (const hpi_area *area = hpi_now.areas.items; area < hpi_now.areas.items + hpi_now.areas.count; area++) {
        const hpi_region *region = &area->binding.region;
        const uintptr_t distance = address < region->begin  ? region->begin - address
                                   : address >= region->end ? address - region->end
                                                            : 0;
        if (distance < least && distance < HPI_FAR_MARGIN + (region->end - region->begin) / 2) {
            least = distance;
            nearest.area = area;
        }
    }
    return nearest;
}

size_t hpi_element_bytes(hpi_owner owner)
{
    if (hpi_me()->tile_element_bytes)
        return hpi_me()->tile_element_bytes;
    return owner.area ? owner.area->binding.element_bytes : owner.local ? owner.local->element_bytes : 0;
}

const char *hpi_say_name(char phrase[HPI_PHRASE], hpi_owner owner)
{
    if (owner.area)
        snprintf(phrase, HPI_PHRASE, strchr(owner.area->binding.name, ' ') ? "%s" : "'%s'", owner.area->binding.name);
    else if (owner.local)
        snprintf(phrase, HPI_PHRASE, "local '%.*s'", owner.local->name_length, owner.local->name);
    else if (owner.private)
        snprintf(phrase, HPI_PHRASE, "private '%s'", owner.private->name);
    else
        snprintf(phrase, HPI_PHRASE, "memory that is no argument's");
    return phrase;
}

static int64_t divide_down(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

const char *hpi_say_indices(char phrase[HPI_PHRASE], const int64_t *at, const int64_t *size, int rank)
{
    while (rank > 1 && size[rank - 1] == 1 && !at[rank - 1])
        rank--;
    for (int d = 0, used = 0; d < rank; d++)
        used += snprintf(phrase + used, (size_t)(HPI_PHRASE - used), "%s%" PRId64 "%s",
                         d          ? ", "
                         : rank > 1 ? "("
                                    : "",
                         at[d], d && d == rank - 1 ? ")" : "");
    return phrase;
}

/* The element of an array that lies `offset` bytes from its first, as hp_at() would name it. */
static void say_in_shape(char phrase[HPI_PHRASE], const hpi_area *area, int64_t offset, const char *name)
{
    const hp_shape *s = area->shape;
    const int64_t size[] = {s->nx, s->ny, s->nz, s->outer[0], s->outer[1], s->outer[2]};
    const int64_t pitch[] = {(int64_t)area->binding.element_bytes,
                             s->row_bytes,
                             s->slice_bytes,
                             s->outer_bytes[0],
                             s->outer_bytes[1],
                             s->outer_bytes[2]};
    int64_t at[HP_MAX_RANK];
    int bad = -1;
    for (int d = HP_MAX_RANK - 1; d >= 0; d--) {
        const int64_t steps = d && (size[d] == 1 || !pitch[d]) ? 0 : divide_down(offset, pitch[d]);
        offset -= steps * pitch[d];
        at[d] = s->origin[d] + steps;
        bad = steps < 0 || steps >= size[d] ? d : bad;
    }
    char indices[HPI_PHRASE], limits[HPI_PHRASE / 4] = "";
    if (bad >= 0)
        snprintf(limits, sizeof limits, ", whose axis %d runs from %" PRId64 " to %" PRId64, bad, s->origin[bad],
                 s->origin[bad] + size[bad] - 1);
    snprintf(phrase, HPI_PHRASE, "element %.160s of %.200s%s", hpi_say_indices(indices, at, size, HP_MAX_RANK), name,
             limits);
}

/* Whether indices say more than a count from the first element does. */
static bool has_own_indices(const hp_shape *shape)
{
    bool found = shape && (shape->ny != 1 || shape->nz != 1 || shape->rank > 3);
    for (int d = 0; shape && d < HP_MAX_RANK; d++)
        found |= shape->origin[d] != 0;
    return found;
}

const char *hpi_say_element(char phrase[HPI_PHRASE], hpi_owner owner, uintptr_t address, size_t bytes)
{
    char name[HPI_PHRASE], length[HPI_PHRASE / 4] = "";
    hpi_say_name(name, owner);
    if (!owner.area && !owner.local) {
        snprintf(phrase, HPI_PHRASE, owner.private ? "%.400s" : "%.400s, at %#" PRIxPTR, name, address);
        return phrase;
    }
    const hpi_region region = owner.area ? owner.area->binding.region : region_of(&owner.local->block);
    const uintptr_t origin = owner.area ? owner.area->origin : region.begin;
    /* A wide access is blamed on the first of its elements that lies past the end. */
    const bool straddles = address < region.end && bytes > region.end - address;
    if (owner.area && has_own_indices(owner.area->shape)) {
        say_in_shape(phrase, owner.area, (int64_t)((straddles ? region.end : address) - origin), name);
        return phrase;
    }
    /* Where the type is not known, the access is taken to be of one element. */
    const size_t known = hpi_element_bytes(owner);
    const int64_t size = (int64_t)(known ? known : bytes), offset = (int64_t)(address - origin);
    const size_t within = address - region.begin;
    const bool in_gap = !holds(&region, address, bytes) && within < region.end - region.begin && region.stripe_count;
    if (in_gap && within % region.stripes[0].period + bytes > region.stripes[0].length)
        snprintf(length, sizeof length, ", which lies between the view's rows of %zu", region.stripes[0].length / size);
    else if (in_gap)
        snprintf(length, sizeof length, ", which lies between the view's slices");
    else if (!holds(&region, address, bytes))
        snprintf(length, sizeof length, ", which has %zu", (region.end - origin) / size);
    snprintf(phrase, HPI_PHRASE, "element %" PRId64 " of %.300s%s",
             divide_down(straddles ? (int64_t)(region.end - origin) : offset, size), name, length);
    return phrase;
}
