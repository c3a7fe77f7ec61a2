/* Programs launch the same kernels on the same ranges and buffers again and again. So a launch is prepared in a slot of
 * a table, and the next like it finds its checks done and its plan made, and binds only its numbers and structs.
 * Invariant: a dispatch depends on nothing else than its slot's key, and handles and loaded kernels, which never
 * change, are known there by numbers that are never used again. */
#include "launch.h"
#include "memory/buffer.h"
#include "unwritten.h"

enum { SLOT_BITS = 8, MOST_ARGUMENTS = 24 };

typedef struct hpi_settled {
    _Alignas(64) atomic_flag taken;
    uint64_t kernel; /* zero if it holds nothing */
    size_t binding_count;
    hp_range range;
    hp_arg args[MOST_ARGUMENTS]; /* with a buffer's number in its place */
    hpi_dispatch dispatch;
    hpi_binding bindings[MOST_ARGUMENTS + 2];
    hpi_block block;
} hpi_settled;

static hpi_settled slots[1 << SLOT_BITS];

static inline uint64_t mixed(uint64_t hash, uint64_t word)
{
    return (hash + word) * UINT64_C(0x9e3779b97f4a7c15);
}

/* Zero for one that must be refused. */
static inline uint64_t number_of(const hp_buffer *buffer)
{
    return buffer && !hpi_buffer_is_mapped(buffer) ? buffer->number : 0;
}

static inline hpi_settled *slot_for(const hpi_loaded *kernel, const hp_range *range, const hp_arg *args, size_t count)
{
    const hpi_bounds *axes = &range->hpi_axes;
    uint64_t hash = mixed(kernel->number, (uint64_t)axes->count[0] + ((uint64_t)axes->first[0] << 8) +
                                              ((uint64_t)axes->count[1] << 16) + ((uint64_t)axes->first[1] << 24) +
                                              ((uint64_t)axes->count[2] << 32) + ((uint64_t)axes->first[2] << 40));
    for (size_t i = 0; i < count; i++)
        if (args[i].hpi_kind == HPI_ARG_BUFFER)
            hash = mixed(hash, (uintptr_t)args[i].hpi_value.buffer);
    return &slots[hash >> (64 - SLOT_BITS)];
}

static inline bool binds_again(hpi_settled *slot, const hpi_loaded *kernel, const hp_arg *args, size_t count)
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
        if (parameter->kind == HPI_VALUE ? !hpi_value_convert(now, parameter, slot->block.bytes + parameter->offset)
                                         : now->hpi_value.natural != before->hpi_value.natural)
            return false;
    }
    return true;
}

__attribute__((noinline)) static hp_status settle(hpi_settled *slot, const hp_kernel *kernel, const hpi_loaded *loaded,
                                                  const hp_range *range, const hp_arg *args, size_t count)
{
    const hpi_launch_request request = {.kernel = kernel, .range = *range, .args = args, .count = count};
    slot->kernel = 0;
    HPI_TRY(hpi_launch_prepare_in(&request, loaded, &slot->block, slot->bindings, &slot->dispatch));
    HPI_TRY(hpi_check_tallies_written(&slot->dispatch, NULL, 0));
    slot->kernel = loaded->number;
    slot->binding_count = slot->dispatch.binding_count;
    slot->range = *range;
    slot->dispatch.bounds = &slot->range.hpi_axes;
    for (size_t i = 0; i < count; i++) {
        slot->args[i] = args[i];
        if (args[i].hpi_kind == HPI_ARG_BUFFER)
            slot->args[i].hpi_value.natural = args[i].hpi_value.buffer->number;
    }
    return HP_OK;
}

bool hpi_launch_settled(hp_queue *queue, const hp_kernel *kernel, const hp_range *range, const hp_arg *args,
                        size_t count, hp_status *out)
{
    const hpi_loaded *loaded = hpi_kernel_find(kernel, queue->device);
    if (!loaded || count != loaded->argument_count || count > MOST_ARGUMENTS || !args || range->hpi_segments)
        return false;
    hpi_settled *slot = slot_for(loaded, range, args, count);
    if (atomic_flag_test_and_set_explicit(&slot->taken, memory_order_acquire))
        return false;
    const bool is_alike = slot->kernel == loaded->number &&
                          memcmp(&slot->range, range, offsetof(hp_range, hpi_axes.rank)) == 0 &&
                          binds_again(slot, loaded, args, count);
    hp_status status = is_alike ? HP_OK : settle(slot, kernel, loaded, range, args, count);
    if (status == HP_OK) {
        slot->dispatch.binding_count = slot->binding_count;
        status = hpi_launch_run(queue, &slot->dispatch, args, HP_NO_WAIT, NULL);
    }
    atomic_flag_clear_explicit(&slot->taken, memory_order_release);
    *out = status;
    return true;
}
