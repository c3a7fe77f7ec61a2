/* Programs launch the same kernels on the same ranges and buffers again and again. So a launch is prepared in a slot of
 * a table, and the next like it finds its checks done and its plan made, and binds only its numbers and structs.
 * Invariant: a dispatch depends on nothing else than its slot's key, and handles and loaded kernels, which never
 * change, are known there by numbers that are never used again. */
#include "linked.h"
#include "memory/buffer.h"
#include "unwritten.h"

enum { SLOT_BITS = 8, MOST_ARGUMENTS = 24 };

/* What a request has from its options, with no padding. Its uses count among its arguments. */
typedef struct options_key {
    int group[3], mapping, priority, occupancy;
    unsigned wanted, use_count;
    uint64_t uses[MOST_ARGUMENTS]; /* a buffer's number, and below that its access */
} options_key;

typedef struct plan_slot {
    _Alignas(64) atomic_flag taken;
    uint64_t kernel; /* zero if it holds nothing */
    size_t binding_count;
    hp_range range;
    bool has_options;
    options_key options;
    hp_arg args[MOST_ARGUMENTS]; /* with a buffer's number in its place */
    hpi_dispatch dispatch;
    hpi_binding bindings[MOST_ARGUMENTS + 2];
    hpi_block block;
} plan_slot;

static plan_slot slots[1 << SLOT_BITS];

static inline uint64_t mixed(uint64_t hash, uint64_t word)
{
    return (hash + word) * UINT64_C(0x9e3779b97f4a7c15);
}

/* Zero for one that must be refused. */
static inline uint64_t number_of(const hp_buffer *buffer)
{
    return buffer && !hpi_buffer_is_mapped(buffer) ? buffer->number : 0;
}

static inline plan_slot *slot_for(const hpi_loaded *kernel, const hp_range *range, const hp_arg *args, size_t count,
                                  uint64_t salt)
{
    const hpi_bounds *axes = &range->hpi_axes;
    uint64_t hash =
        mixed(kernel->number + salt, (uint64_t)axes->count[0] + ((uint64_t)axes->first[0] << 8) +
                                         ((uint64_t)axes->count[1] << 16) + ((uint64_t)axes->first[1] << 24) +
                                         ((uint64_t)axes->count[2] << 32) + ((uint64_t)axes->first[2] << 40));
    for (size_t i = 0; i < count; i++)
        if (args[i].hpi_kind == HPI_ARG_BUFFER)
            hash = mixed(hash, (uintptr_t)args[i].hpi_value.buffer);
    return &slots[hash >> (64 - SLOT_BITS)];
}

static inline bool binds_again(plan_slot *slot, const hpi_loaded *kernel, const hp_arg *args, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const hp_arg *now = &args[i], *before = &slot->args[i];
        if (now->hpi_kind != before->hpi_kind || now->hpi_hints != before->hpi_hints ||
            now->hpi_bytes != before->hpi_bytes)
            return false;
        if (now->hpi_kind == HPI_ARG_BUFFER) {
            if (number_of(now->hpi_value.buffer) != before->hpi_value.natural)
                return false;
            continue;
        }
        const hpi_parameter *parameter = hpi_parameter_of(kernel, i);
        char *const place = slot->block.bytes + parameter->offset;
        int factor;
        if (parameter->kind != HPI_VALUE ? now->hpi_value.natural != before->hpi_value.natural
            : kernel->is_factor[i]
                ? !hpi_value_convert(now, parameter, &factor) || memcmp(&factor, place, sizeof factor) != 0
                : !hpi_value_convert(now, parameter, place))
            return false;
    }
    return true;
}

static hp_status prepare(plan_slot *slot, const hpi_loaded *loaded, const hpi_launch_request *request,
                         const options_key *options)
{
    slot->kernel = 0;
    HPI_TRY(hpi_launch_prepare_in(request, loaded, &slot->block, slot->bindings, &slot->dispatch));
    HPI_TRY(hpi_check_tallies_written(&slot->dispatch, NULL, 0));
    slot->kernel = loaded->number;
    slot->binding_count = slot->dispatch.binding_count;
    slot->range = request->range;
    slot->dispatch.bounds = &slot->range.hpi_axes;
    slot->has_options = options;
    if (options)
        slot->options = *options;
    for (size_t i = 0; i < request->count; i++) {
        slot->args[i] = request->args[i];
        if (request->args[i].hpi_kind == HPI_ARG_BUFFER)
            slot->args[i].hpi_value.natural = request->args[i].hpi_value.buffer->number;
    }
    return HP_OK;
}

/* Apart, so that a launch that finds its plan makes no request. */
__attribute__((noinline)) static hp_status prepare_plain(plan_slot *slot, const hp_kernel *kernel,
                                                         const hpi_loaded *loaded, const hp_range *range,
                                                         const hp_arg *args, size_t count)
{
    const hpi_launch_request request = {.kernel = kernel, .range = *range, .args = args, .count = count};
    return prepare(slot, loaded, &request, NULL);
}

/* NULL if the launch cannot have a slot now. */
static inline plan_slot *take_slot(const hpi_loaded *loaded, const hp_range *range, const hp_arg *args, size_t count,
                                   uint64_t salt)
{
    if (!loaded || count != loaded->argument_count || count > MOST_ARGUMENTS || (count && !args) ||
        range->hpi_segments || range->hpi_kind == HPI_RANGE_COUNTED)
        return NULL;
    plan_slot *slot = slot_for(loaded, range, args, count, salt);
    return atomic_flag_test_and_set_explicit(&slot->taken, memory_order_acquire) ? NULL : slot;
}

static inline bool is_alike(plan_slot *slot, const hpi_loaded *loaded, const hp_range *range, const hp_arg *args,
                            size_t count)
{
    return slot->kernel == loaded->number &&
           memcmp(&slot->range, range, offsetof(hp_range, hpi_axes.rank) + sizeof range->hpi_axes.rank) == 0 &&
           binds_again(slot, loaded, args, count);
}

static inline hp_status run(hp_queue *queue, plan_slot *slot, hpi_links *links, const hp_arg *args, hp_wait_list wait,
                            hp_event **event)
{
    slot->dispatch.binding_count = slot->binding_count;
    return links ? hpi_links_run(queue, links, &slot->dispatch, args, wait, event)
                 : hpi_launch_run(queue, &slot->dispatch, args, wait, event);
}

bool hpi_launch_again(hp_queue *queue, const hp_kernel *kernel, const hp_range *range, hp_wait_list wait,
                      hp_event **event, const hp_arg *args, size_t count, hp_status *out)
{
    const hpi_loaded *loaded = hpi_kernel_find(kernel, queue->device);
    plan_slot *slot = loaded && !hpi_has_links(loaded, args, count) ? take_slot(loaded, range, args, count, 0) : NULL;
    if (!slot)
        return false;
    const hp_status status = !slot->has_options && is_alike(slot, loaded, range, args, count)
                                 ? HP_OK
                                 : prepare_plain(slot, kernel, loaded, range, args, count);
    *out = status == HP_OK ? run(queue, slot, NULL, args, wait, event) : status;
    atomic_flag_clear_explicit(&slot->taken, memory_order_release);
    return true;
}

__attribute__((noinline)) static hp_status check_afresh(const hpi_loaded *kernel, const hpi_launch_request *request)
{
    hpi_dispatch_room room;
    hpi_dispatch dispatch;
    HPI_TRY(hpi_launch_prepare_in(request, kernel, &room.block, room.bindings, &dispatch));
    return hpi_check_tallies_written(&dispatch, NULL, 0);
}

hp_status hpi_launch_check(const hpi_loaded *kernel, const hpi_launch_request *request)
{
    plan_slot *slot = take_slot(kernel, &request->range, request->args, request->count, 0);
    if (!slot)
        return check_afresh(kernel, request);
    const hp_status status =
        !slot->has_options && is_alike(slot, kernel, &request->range, request->args, request->count)
            ? HP_OK
            : prepare(slot, kernel, request, NULL);
    atomic_flag_clear_explicit(&slot->taken, memory_order_release);
    return status;
}

/* Gives the key's hash, or zero if the options have no key. */
static uint64_t make_key(const hpi_launch_request *request, options_key *key)
{
    const int *group = request->group;
    const hpi_hints *hints = request->hints;
    if (request->use_count > MOST_ARGUMENTS || request->count + request->use_count > MOST_ARGUMENTS ||
        (request->use_count && !request->uses))
        return 0;
    *key = (options_key){{group[0], group[1], group[2]},
                         (int)request->mapping,
                         hints->priority,
                         hints->occupancy,
                         hints->wanted,
                         (unsigned)request->use_count,
                         {0}};
    uint64_t hash = mixed(mixed((uint64_t)group[0] << 32 | (unsigned)group[1], request->mapping), hints->wanted);
    for (size_t i = 0; i < request->use_count; i++) {
        const hp_buffer_use *use = &request->uses[i];
        if ((unsigned)use->access > HP_ACCESS_READ_WRITE)
            return 0;
        hash = mixed(hash, key->uses[i] = number_of(use->buffer) << 2 | use->access);
    }
    return hash | 1;
}

bool hpi_launch_again_with(hp_queue *queue, const hpi_launch_request *request, hp_wait_list wait, hp_event **event,
                           unsigned *applied_hints, hp_status *out)
{
    options_key key;
    const bool has_options = request->hints;
    const uint64_t hash = has_options ? make_key(request, &key) : 0;
    const hpi_loaded *loaded = hash || !has_options ? hpi_kernel_find(request->kernel, queue->device) : NULL;
    plan_slot *slot = take_slot(loaded, &request->range, request->args, request->count, hash);
    if (!slot)
        return false;
    const bool found = slot->has_options == has_options &&
                       (!has_options || memcmp(&slot->options, &key, sizeof key) == 0) &&
                       is_alike(slot, loaded, &request->range, request->args, request->count);
    const hp_status status = found ? HP_OK : prepare(slot, loaded, request, has_options ? &key : NULL);
    slot->dispatch.hints.applied = 0;
    *out = status == HP_OK ? run(queue, slot, request->links, request->args, wait, event) : status;
    if (*out == HP_OK && applied_hints)
        *applied_hints = slot->dispatch.hints.applied;
    atomic_flag_clear_explicit(&slot->taken, memory_order_release);
    return true;
}
