/* Running a pass, and following what its threads say they are doing. */
#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A GPU's limit in y and z. Larger grids go in pieces, as they do there. */
enum { GRID_PIECE = 65535 };

hpi_run hpi_now;

void *hpi_need(void *memory)
{
    if (!memory) {
        hpi_find_no_memory();
        hpi_abandon();
    }
    return memory;
}

void *hpi_make_room(void *items, size_t count, size_t *room, size_t item_bytes)
{
    if (count < *room)
        return items;
    items = hpi_need(realloc(items, (2 * count + 4) * item_bytes));
    *room = 2 * count + 4;
    return items;
}

/* ---- Keeping a pass for later ---- */

static const char *keep_text(char **room, const char *text)
{
    const char *kept = *room;
    *room = stpcpy(*room, text) + 1;
    return kept;
}

/* Gives each run-time-sized array a slot of its own. Their bindings come in the order of the parameters, with the
 * copies of reductions last. */
static void spread_sized_locals(const hpi_signature *signature, char *block)
{
    const hpi_parameter *parameters = (const hpi_parameter *)(signature + 1);
    hpi_u32 offset = 0;
    for (hpi_u32 i = 0; i < signature->parameter_count; i++) {
        if (parameters[i].kind == HPI_LOCAL) {
            memcpy(block + parameters[i].offset, &offset, sizeof offset);
            offset += HPI_CHECK_SLOT_BYTES;
        }
    }
    for (hpi_u32 i = 0; i < signature->parameter_count; i++) {
        if (parameters[i].kind == HPI_COPIES) {
            ((hpi_copies *)(block + parameters[i].offset))->offset = offset;
            offset += HPI_CHECK_SLOT_BYTES;
        }
    }
}

hpi_kept_pass *hpi_pass_create(const hpi_dispatch *dispatch, const hpi_pass *which, int wave_width)
{
    const size_t head_bytes =
        sizeof(hpi_kept_pass) + dispatch->binding_count * (sizeof(hpi_binding) + sizeof(hp_shape));
    const size_t block_offset = (head_bytes + HPI_MAX_ALIGNMENT - 1) / HPI_MAX_ALIGNMENT * HPI_MAX_ALIGNMENT;
    size_t bytes = block_offset + dispatch->block_bytes + strlen(dispatch->name) + 1;
    for (size_t i = 0; i < dispatch->binding_count; i++)
        bytes += strlen(dispatch->bindings[i].name) + 1;
    hpi_kept_pass *pass = malloc(bytes);
    if (!pass)
        return NULL;
    hpi_binding *bindings = (hpi_binding *)(pass + 1);
    hp_shape *shapes = (hp_shape *)(bindings + dispatch->binding_count);
    memset(shapes, 0, dispatch->binding_count * sizeof *shapes);
    for (size_t i = 0; i < dispatch->shaped_count; i++)
        shapes[dispatch->shaped[i].binding] = *dispatch->shaped[i].shape;
    *pass = (hpi_kept_pass){.kernel = *(const hpi_check_kernel *)dispatch->function,
                            .dispatch = *dispatch,
                            .which = *which,
                            .signature = *dispatch->signature,
                            .wave_width = wave_width,
                            .shapes = shapes};
    char *block = memcpy((char *)pass + block_offset, dispatch->block, dispatch->block_bytes);
    char *text = block + dispatch->block_bytes;
    spread_sized_locals(dispatch->signature, block);
    for (size_t i = 0; i < dispatch->binding_count; i++) {
        bindings[i] = dispatch->bindings[i];
        bindings[i].name = keep_text(&text, bindings[i].name);
    }
    pass->dispatch.name = keep_text(&text, dispatch->name);
    pass->dispatch.signature = &pass->signature;
    pass->dispatch.block = (hpi_launch *)block;
    pass->dispatch.bindings = bindings;
    return pass;
}

/* ---- Groups ---- */

static void forget_local_memory(void)
{
    for (hpi_local *local = hpi_now.in_use; local; local = local->next_in_use) {
        hpi_block_forget(&local->block);
        local->in_use = false;
    }
    hpi_now.in_use = NULL;
}

static void begin_group(int64_t index)
{
    forget_local_memory();
    hpi_progress_reset();
    hpi_now.barrier = ++hpi_now.clock;
    *HPI_PUSH(hpi_now.groups) = (hpi_group){.began = hpi_now.clock, .index = index};
}

/* check:64 takes the groups backwards, since a GPU promises no order. */
static void run_groups(void)
{
    const hpi_dispatch *dispatch = &hpi_now.pass->dispatch;
    const int64_t *grid = hpi_now.pass->which.grid, count = grid[0] * grid[1] * grid[2];
    hpi_now.fibers = hpi_need(calloc((size_t)hpi_now.threads, sizeof *hpi_now.fibers));
    hpi_areas_open();
    for (int64_t round = 0; round < count; round++) {
        int64_t rest = hpi_link.wave_width == 32 ? round : count - 1 - round;
        begin_group(rest);
        for (int axis = 0; axis < 3; rest /= grid[axis++]) {
            hpi_link.group[axis] = (unsigned)(rest % grid[axis] % GRID_PIECE);
            dispatch->block->base[axis] = rest % grid[axis] - hpi_link.group[axis];
        }
        hpi_run_threads();
    }
}

static void free_run(void)
{
    forget_local_memory();
    for (int i = 0; hpi_now.fibers && i < hpi_now.threads; i++) {
        hpi_fiber *fiber = &hpi_now.fibers[i];
        while (fiber->privates.count)
            free(fiber->privates.items[--fiber->privates.count].block.written);
        free(fiber->privates.items);
        free(fiber->flights.items);
    }
    for (size_t i = 0; i < hpi_now.sized.count; i++)
        free(hpi_now.sized.locals[i].block.written);
    free(hpi_now.sized.locals);
    free(hpi_now.sized.begin);
    free(hpi_now.fibers);
    free(hpi_now.groups.items);
    free(hpi_now.areas.items);
    hpi_races_free();
}

void hpi_pass_run(const hpi_kept_pass *pass, hpi_verdict *verdict)
{
    const int *shape = pass->dispatch.shape;
    hpi_now = (hpi_run){.pass = pass, .threads = shape[0] * shape[1] * shape[2]};
    memcpy(hpi_link.shape, shape, sizeof hpi_link.shape);
    hpi_link.wave_width = pass->wave_width;
    pass->dispatch.block->fault->arrived = 0; /* which a pass that was stopped may have left */
    hpi_meetings_reset();
    hpi_touches_reset();
    hpi_places_reset();
    if (!hpi_run_abandonable(run_groups))
        hpi_find_no_memory();
    hpi_deliver(verdict);
    free_run();
}

/* ---- What the threads say ---- */

static void take_role(enum hpi_role role, uint32_t item, uint32_t team)
{
    hpi_touch *self = &hpi_me()->self;
    hpi_progress_add((uint64_t)team << 32 | item, role);
    self->role = role;
    self->item = item;
    self->team = team;
}

static void item(int64_t index)
{
    hpi_settle_index();
    take_role(HPI_AS_ITEM, (uint32_t)index, hpi_me()->self.team);
}

static void range_item(int64_t element)
{
    hpi_settle_index();
    if (element < 0)
        take_role(HPI_AS_THREAD, 0, 0);
    else
        take_role(HPI_AS_ELEMENT, (uint32_t)element, (uint32_t)(element >> 32));
}

static void segment_item(int64_t segment, int64_t entry)
{
    hpi_settle_index();
    if (segment < 0)
        take_role(HPI_AS_THREAD, 0, 0);
    else
        take_role(HPI_AS_ENTRY, (uint32_t)entry, (uint32_t)segment);
}

/* The teams of a team count as that one. */
static void team(unsigned index)
{
    if (hpi_me()->phases == 1)
        take_role(HPI_AS_THREAD, 0, index + 1);
}

static void check_outside_phase(bool of_team, const char *what, const char *site)
{
    char who[HPI_PHRASE];
    if (hpi_me()->self.role != HPI_AS_THREAD || (!of_team && hpi_me()->phases))
        HPI_STOP(HPI_AT_SITE(site), HPI_NOWHERE, "%s reaches this %s inside a phase; move it between phases",
                 hpi_say_me(who), what);
}

static void phase_begin(uint64_t mask, int64_t count, const char *site)
{
    static const char what[] = "phase";
    check_outside_phase(mask != 0, what, site);
    hpi_meet(mask, &count, sizeof count, what, site);
    hpi_me()->phases++;
    hpi_me()->phase_began = hpi_now.clock;
}

static void phase_end(void)
{
    hpi_settle_index();
    hpi_fiber *me = hpi_me();
    take_role(HPI_AS_THREAD, 0, --me->phases ? me->self.team : 0);
}

static void same(uint64_t mask, const void *value, size_t bytes, const char *site)
{
    static const char what[] = "call";
    check_outside_phase(mask != 0, what, site);
    hpi_meet(mask, value, bytes, what, site);
    hpi_me()->phase_began = hpi_now.clock;
}

/* A barrier stands before each but a worker's first, so the first thread to come acts for all. */
static void next_group(int64_t x, int64_t y, int64_t z)
{
    const hpi_i64 *groups = hpi_now.pass->dispatch.block->groups;
    if (++hpi_me()->logical_groups > hpi_now.logical_groups) {
        hpi_now.logical_groups++;
        begin_group((z * groups[1] + y) * groups[0] + x);
    }
}

/* A declaration's variables fill the slots after its marker. */
static void local_begin(const void *marker, const char *site)
{
    static const char what[] = "hp_local";
    check_outside_phase(false, what, site);
    if (!hpi_meet(0, NULL, 0, what, site))
        return;
    const hpi_slots *slots = &hpi_now.pass->kernel.module->slots;
    for (const hpi_local *local = hpi_slot_at((uintptr_t)marker) + 1;
         local < slots->locals + slots->count && local->is_declared; local++)
        if (local->in_use)
            hpi_block_forget(&local->block);
}

static void watch_privates(hpi_fiber *me)
{
    uintptr_t low = UINTPTR_MAX, high = 0;
    for (size_t i = 0; i < me->privates.count; i++) {
        const hpi_block *block = &me->privates.items[i].block;
        low = (uintptr_t)block->begin < low ? (uintptr_t)block->begin : low;
        high = (uintptr_t)block->begin + block->bytes > high ? (uintptr_t)block->begin + block->bytes : high;
    }
    me->seen.watched = low;
    me->seen.watched_bytes = high ? high - low : 0;
}

static void private_begin(void *slots, size_t bytes, const char *name)
{
    hpi_fiber *me = hpi_me();
    hpi_private *variable = HPI_PUSH(me->privates);
    *variable = (hpi_private){{slots, bytes, malloc(bytes / 8 + 1)}, name};
    hpi_need(variable->block.written);
    hpi_block_forget(&variable->block);
    watch_privates(me);
}

static void private_end(void)
{
    hpi_fiber *me = hpi_me();
    free(me->privates.items[--me->privates.count].block.written);
    watch_privates(me);
}

static void fence(bool beyond_group)
{
    hpi_me()->fenced = ++hpi_now.clock;
    if (beyond_group)
        hpi_this_group()->fenced = hpi_now.clock;
}

static void tile(size_t element_bytes)
{
    hpi_me()->tile_element_bytes = element_bytes;
}

/* The pass goes on, since later ones need the partition. */
static void bad_segment(const hpi_frame *frame, int64_t segment, int64_t start, int64_t end, int64_t entries)
{
    hpi_find(HPI_AT_PLACE(hpi_place_of(frame)), HPI_NOWHERE,
             "segment %" PRId64 " starts at %" PRId64 " and ends at %" PRId64
             "; offsets must not fall, or leave the %" PRId64 " entries",
             segment, start, end, entries);
}

static void bad_element(const hpi_frame *frame, const void *array, const int64_t *at, const int64_t *size)
{
    char who[HPI_PHRASE], name[HPI_PHRASE], element[HPI_PHRASE], extents[HPI_PHRASE];
    const int rank = size[2] != 1 || at[2] ? 3 : size[1] != 1 || at[1] ? 2 : 1;
    for (int d = 0, used = 0; d < rank; d++)
        used += snprintf(extents + used, sizeof extents - (size_t)used, "%s%" PRId64, d ? " x " : "", size[d]);
    HPI_STOP(HPI_AT_PLACE(hpi_place_of(frame)), HPI_NOWHERE,
             "out of bounds: %s takes element %s of an array of %s in %s", hpi_say_me(who),
             hpi_say_indices(element, at, size, rank), extents, hpi_say_name(name, hpi_owner_near((uintptr_t)array)));
}

static void bad_indices(const hpi_frame *frame, const void *array, const int64_t *at, const int64_t *first,
                        const int64_t *size, int rank)
{
    char who[HPI_PHRASE], name[HPI_PHRASE], element[HPI_PHRASE];
    int bad = 0;
    while (bad < rank - 1 && (uint64_t)at[bad] - (uint64_t)first[bad] < (uint64_t)size[bad])
        bad++;
    HPI_STOP(HPI_AT_PLACE(hpi_place_of(frame)), HPI_NOWHERE,
             "out of bounds: %s takes element %s of an array in %s, whose axis %d runs from %" PRId64 " to %" PRId64,
             hpi_say_me(who), hpi_say_indices(element, at, size, rank),
             hpi_say_name(name, hpi_owner_near((uintptr_t)array)), bad, first[bad], first[bad] + size[bad] - 1);
}

static void fault(const hpi_frame *frame, const char *deed)
{
    char who[HPI_PHRASE];
    HPI_STOP(HPI_AT_PLACE(hpi_place_of(frame)), HPI_NOWHERE, "%s %s", hpi_say_me(who), deed);
}

hpi_check_link hpi_link = {
    .touch = hpi_judge_touch,
    .fence = fence,
    .copy_start = hpi_copy_start,
    .copy_commit = hpi_copy_commit,
    .copy_wait = hpi_copy_wait,
    .barrier = hpi_barrier,
    .shuffle = hpi_shuffle,
    .ballot = hpi_ballot,
    .same = same,
    .phase_begin = phase_begin,
    .phase_end = phase_end,
    .item = item,
    .team = team,
    .range_item = range_item,
    .segment_item = segment_item,
    .next_group = next_group,
    .local_begin = local_begin,
    .private_begin = private_begin,
    .private_end = private_end,
    .raise = hpi_find_fault,
    .bad_segment = bad_segment,
    .bad_element = bad_element,
    .bad_index = hpi_bad_index,
    .fault = fault,
    .settle_index = hpi_settle_index,
    .tile = tile,
    .bad_indices = bad_indices,
};
