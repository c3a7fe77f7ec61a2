#include "trial.h"

#include "memory/buffer.h"

#include <hipar/lang/halves.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char call[] = "hp_tune";

/* The index of the parameter that argument `position` goes to, if the kernel writes it; else -1. */
static int written_parameter(const hpi_loaded *kernel, size_t position)
{
    if (position >= kernel->argument_count)
        return -1;
    const hpi_parameter *parameter = hpi_parameter_of(kernel, position);
    return parameter->kind == HPI_POINTER && (parameter->flags & HPI_WRITES) ? kernel->takers[position] : -1;
}

static hp_box whole(const hp_buffer *buffer)
{
    return hpi_box_with_bounds(hpi_bounds_of_shape(&buffer->shape));
}

/* With the same pitches and the same alignment, on which speed depends. */
static hp_status create_like(hp_queue *queue, const hp_buffer *original, hp_buffer **out)
{
    const hp_buffer_options options = {.size = sizeof options, .memory = original->storage->memory.kind};
    const size_t offset = (uintptr_t)original->address % HPI_BUFFER_ALIGNMENT, bytes = hpi_buffer_bytes(original);
    hp_buffer *storage;
    HPI_TRY(hp_buffer_create(queue, offset + bytes, &options, &storage));
    const hp_status status = original->shaped
                                 ? hp_buffer_view_shaped(storage, offset, original->element_bytes, original->shape, out)
                                 : hp_buffer_view(storage, offset, bytes, out);
    hp_buffer_destroy(storage);
    if (status == HP_OK)
        (*out)->type = original->type;
    return status;
}

static hp_status substitute(hpi_trial *trial, const hpi_loaded *kernel, size_t position, hp_arg *arg)
{
    const int written = written_parameter(kernel, position);
    *arg = trial->args[position];
    if (arg->hpi_kind >= HPI_ARG_RESULT)
        return hpi_fail(HP_ERROR_INVALID, "%s: trials cannot share hp_arg_result(); pass a buffer", call);
    if (written >= 0 && arg->hpi_kind == HPI_ARG_POINTER && arg->hpi_value.pointer)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s writes %s, and a plain pointer cannot be copied; pass a buffer", call,
                        kernel->name, kernel->labels[written].name);
    if (written < 0 || arg->hpi_kind != HPI_ARG_BUFFER || !arg->hpi_value.buffer)
        return HP_OK;
    for (int row = 0; row < kernel->facts.link_count && arg->hpi_value.buffer->storage->mirror; row++)
        if (kernel->links[row].from == (int)position && kernel->links[row].to >= 0)
            return hpi_fail(HP_ERROR_INVALID, "%s: %s writes %s and follows its pointers, which a copy would lack",
                            call, kernel->name, kernel->labels[written].name);
    hp_buffer *original = arg->hpi_value.buffer, **copy = &trial->stand_ins[position].copy;
    HPI_TRY(hpi_buffer_check(call, original, kernel->device));
    if (!*copy)
        HPI_TRY(create_like(trial->queue, original, copy));
    arg->hpi_value.buffer = *copy;
    return hp_buffer_copy_box_async(trial->queue, *copy, whole(original), original, whole(original), HP_NO_WAIT, NULL);
}

/* A GPU's memory is in the process's address space too. */
static bool holds_address(const hp_arg *arg)
{
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (size_t at = 0; arg->hpi_kind == HPI_ARG_BYTES && arg->hpi_value.pointer && at + sizeof page <= arg->hpi_bytes;
         at += sizeof page) {
        uintptr_t word;
        memcpy(&word, (const char *)arg->hpi_value.pointer + at, sizeof word);
        if (word > UINT32_MAX && msync((void *)(word - word % page), 1, MS_ASYNC) == 0)
            return true;
    }
    return false;
}

/* The lint says which kernels store through a pointer that they load. Without it, any address in a struct may be one.
 */
static hp_status check_stores(const hpi_trial *trial, const hpi_loaded *kernel)
{
    bool stores = hpi_was_found(kernel, HPI_FOUND_STORES);
    for (size_t i = 0; !hpi_was_found(kernel, HPI_FOUND_SEEN) && i < trial->count; i++)
        stores |= holds_address(&trial->args[i]);
    if (stores)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: %s may write through a pointer held in a struct or a buffer, and that memory cannot be "
                        "copied; pass it as a buffer of its own",
                        call, kernel->name);
    return HP_OK;
}

hp_status hpi_trial_run(hpi_trial *trial, const hp_kernel *kernel, const hp_launch_options *options, double *seconds)
{
    const hpi_loaded *loaded;
    hp_arg args[HPI_MAX_PARAMETERS];
    HPI_TRY(hpi_kernel_load(call, kernel, hp_queue_device(trial->queue), &loaded));
    HPI_TRY(check_stores(trial, loaded));
    for (size_t i = 0; i < trial->count; i++)
        HPI_TRY(substitute(trial, loaded, i, &args[i]));
    hp_event *start = NULL, *end = NULL;
    hp_status status = hp_queue_mark(trial->queue, HP_NO_WAIT, &start);
    if (status == HP_OK)
        status = hp_launch_args(trial->queue, kernel, trial->range, options, HP_NO_WAIT, &end, args, trial->count);
    if (status == HP_OK)
        status = hp_queue_wait(trial->queue);
    if (status == HP_OK)
        status = hp_event_elapsed(start, end, seconds);
    hp_event_destroy(start);
    hp_event_destroy(end);
    return status;
}

static double real_at(const char *bytes, hp_type type)
{
    const size_t size = type.bytes;
    if (hpi_is_sixteen_bit_real(type)) {
        uint16_t bits;
        memcpy(&bits, bytes, sizeof bits);
        return type.hpi_kind == HPI_HALF ? hpi_value_of_half(bits) : hpi_value_of_bfloat16(bits);
    }
    float narrow;
    double wide;
    memcpy(size == sizeof narrow ? (void *)&narrow : &wide, bytes, size == sizeof narrow ? sizeof narrow : sizeof wide);
    return size == sizeof narrow ? narrow : wide;
}

static bool agree(double actual, double expected, double tolerance)
{
    if (!isfinite(actual) || !isfinite(expected))
        return isnan(actual) && isnan(expected);
    return fabs(actual - expected) <= tolerance * (fabs(expected) > 1 ? fabs(expected) : 1);
}

static bool report_difference(const hpi_loaded *kernel, int index, const char *actual, const char *expected,
                              size_t bytes, double tolerance)
{
    const hpi_parameter *parameter = &kernel->parameters[index];
    const size_t size = parameter->size ? parameter->size : 1;
    const hp_type type = {size, (int)parameter->number};
    for (size_t at = 0; at + size <= bytes; at += size) {
        if (memcmp(actual + at, expected + at, size) == 0)
            continue;
        if (!hpi_is_any_real(type)) {
            hpi_set_message("element %zu of %s differs from the first candidate's", at / size,
                            kernel->labels[index].name);
            return true;
        }
        const double got = real_at(actual + at, type), wanted = real_at(expected + at, type);
        if (!agree(got, wanted, tolerance)) {
            hpi_set_message("element %zu of %s is %.17g, but the first candidate's is %.17g", at / size,
                            kernel->labels[index].name, got, wanted);
            return true;
        }
    }
    return false;
}

hp_status hpi_trial_compare(hpi_trial *trial, const hp_kernel *kernel, double tolerance, bool *differs)
{
    const hpi_loaded *loaded;
    HPI_TRY(hpi_kernel_load(call, kernel, hp_queue_device(trial->queue), &loaded));
    *differs = false;
    for (size_t i = 0; i < trial->count && !*differs; i++) {
        hpi_stand_in *stand_in = &trial->stand_ins[i];
        const int written = written_parameter(loaded, i);
        if (written < 0 || !stand_in->copy)
            continue;
        const hp_box box = whole(stand_in->copy);
        const size_t bytes = (size_t)(box.nx * box.ny * box.nz * box.outer[0] * box.outer[1] * box.outer[2]) *
                             stand_in->copy->element_bytes;
        char *actual = malloc(bytes + 1);
        if (!actual)
            return hpi_fail_memory(call);
        const hp_status status = hp_buffer_read_box(trial->queue, stand_in->copy, box, actual, HP_PACKED);
        if (status == HP_OK && !stand_in->expected) {
            stand_in->expected = actual;
            continue;
        }
        *differs = status == HP_OK && report_difference(loaded, written, actual, stand_in->expected, bytes, tolerance);
        free(actual);
        HPI_TRY(status);
    }
    return HP_OK;
}

void hpi_trial_finish(hpi_trial *trial)
{
    for (size_t i = 0; i < trial->count; i++) {
        hp_buffer_destroy(trial->stand_ins[i].copy);
        free(trial->stand_ins[i].expected);
    }
}
