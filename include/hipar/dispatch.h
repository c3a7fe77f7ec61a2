/* Launching kernels, and asking for their limits.
 *
 *     hp_launch(queue, &kernel, range, arguments...)
 *     hp_launch_with(queue, &kernel, range, &options, wait_list, &event, arguments...)
 *
 * Both take 0 to 64 arguments, evaluate each once, and forward to hp_launch_args(). Buffers and numbers go bare; the
 * rest takes hp_arg_struct(), hp_arg_pointer() or hp_arg_local(). */
#ifndef HIPAR_DISPATCH_H
#define HIPAR_DISPATCH_H

#include <hipar/arguments.h>
#include <hipar/segments.h>

/** Declares a kernel that HP_KERNEL defines in another file. */
#ifdef HPI_IMAGE
#define HP_DECLARE_KERNEL(name) \
    namespace hpi_kernels { \
    extern const hp_kernel name; \
    } \
    static_assert(true)
#else
#define HP_DECLARE_KERNEL(name) HPI_LINKAGE const hp_kernel name HPI_KERNEL_LABEL(name)
#endif

enum { HP_MAX_USES = 64 };

/* ---- Ranges ---- */

enum hpi_range_kind { HPI_RANGE_GROUPS = 1, HPI_RANGE_ELEMENTS = 2, HPI_RANGE_SEGMENTS = 3 };

/** What a launch runs over. Counts may be zero; a negative one, or a product past INT64_MAX, is refused. */
typedef struct hp_range {
    int64_t hpi_kind;
    int64_t hpi_counts[3];
    hp_segments *hpi_segments;
} hp_range;

static inline hp_range hpi_range(int64_t kind, int64_t x, int64_t y, int64_t z)
{
    const hp_range range = {kind, {x, y, z}, HPI_NULL};
    return range;
}

#define HPI_RANGE_3(kind, x, y, z) hpi_range(kind, HPI_CAST(int64_t, x), HPI_CAST(int64_t, y), HPI_CAST(int64_t, z))
#define HPI_RANGE_2(kind, x, y) HPI_RANGE_3(kind, x, y, 1)
#define HPI_RANGE_1(kind, x) HPI_RANGE_3(kind, x, 1, 1)
#define HPI_RANGE_PICK(x, y, z, form, ...) form
#define HPI_RANGE_OF(kind, ...) HPI_RANGE_PICK(__VA_ARGS__, HPI_RANGE_3, HPI_RANGE_2, HPI_RANGE_1, ~)(kind, __VA_ARGS__)

/** hp_groups(x[, y[, z]]): that many groups. */
#define hp_groups(...) HPI_RANGE_OF(HPI_RANGE_GROUPS, __VA_ARGS__)

/** hp_elements(x[, y[, z]]): enough groups to cover that many elements. A group covers what its kernel declares, or
 *  else one element an item. Elementwise kernels take only this range. */
#define hp_elements(...) HPI_RANGE_OF(HPI_RANGE_ELEMENTS, __VA_ARGS__)

/** The range of a kernel over segments. */
static inline hp_range hp_segments_range(hp_segments *segments)
{
    const hp_range range = {HPI_RANGE_SEGMENTS, {0, 0, 0}, segments};
    return range;
}

/* ---- Launches ---- */

/** A buffer that a kernel reaches without an argument of its own, as through a pointer in a struct. */
typedef struct hp_buffer_use {
    hp_buffer *buffer;
    hp_access access;
} hp_buffer_use;

typedef struct hp_launch_options {
    size_t size;
    const hp_buffer_use *uses; /* ordered between queues like arguments */
    size_t use_count;          /* at most HP_MAX_USES */
    int group[3];              /* the shape, where the kernel leaves it open. All zero: the library's; else zero is 1 */
    int wave_width;            /* the sub-group width that the caller depends on */
    const hp_hint *hints;
    size_t hint_count;
    unsigned *applied_hints; /* receives the keys that took effect, its arguments' included; zero while recording */
} hp_launch_options;

/** Checks the arguments against the kernel's parameters and submits it. A number converts to its parameter's type if
 *  it is in range, and for an integer type whole. A buffer that the kernel writes may not overlap another argument,
 *  unless the kernel allows it. Values are copied before the call returns. A kernel's first launch on a device loads
 *  it; after that a launch allocates only an event that is asked for, and the queue's scratch when that must grow. */
HP_API hp_status hp_launch_args(hp_queue *queue, const hp_kernel *kernel, hp_range range,
                                const hp_launch_options *options, hp_wait_list wait, hp_event **event,
                                const hp_arg *args, size_t count);

#ifdef __cplusplus
extern "C++" {
template <class... Args>
hp_status hp_launch_with(hp_queue *queue, const hp_kernel *kernel, hp_range range, const hp_launch_options *options,
                         hp_wait_list wait, hp_event **event, Args... args)
{
    const hp_arg list[] = {hp_arg_of(args)..., hp_arg()};
    return hp_launch_args(queue, kernel, range, options, wait, event, list, sizeof...(Args));
}

template <class... Args>
hp_status hp_launch(hp_queue *queue, const hp_kernel *kernel, hp_range range, Args... args)
{
    return hp_launch_with(queue, kernel, range, nullptr, HP_NO_WAIT, nullptr, args...);
}
}
#else
#define hp_launch_with(queue, kernel, range, options, wait, ...) \
    hp_launch_args(queue, kernel, range, options, wait, HPI_ARGS_HEAD(__VA_ARGS__, ~), HPI_ARGS_TAIL(__VA_ARGS__))
#define hp_launch(queue, kernel, ...) \
    hp_launch_args(queue, kernel, HPI_ARGS_HEAD(__VA_ARGS__, ~), NULL, HP_NO_WAIT, NULL, HPI_ARGS_TAIL(__VA_ARGS__))
#endif

/* ---- A kernel's own limits ---- */

typedef struct hp_kernel_info {
    size_t size; /* set by the caller */
    const char *name;
    size_t static_local_bytes; /* zero on the host, where local arrays are ordinary variables */
    size_t max_local_bytes;    /* left for hp_arg_local() arrays; each starts at a multiple of 16 */
    size_t spill_bytes;        /* memory that an item uses beside its registers */
    int group[3];              /* the kernel's shape, or the one that the library chooses */
    int cover[3];              /* elements that a group of that shape covers, at most */
    int max_group;             /* items */
    int registers;             /* for an item; zero where there is no such count */
    int resident_groups;       /* of that shape on one compute unit, with no hp_arg_local() arrays */
    int argument_count;
} hp_kernel_info;

/** Loads `kernel` on `device` as its first launch would, and fills the first `info->size` bytes of `*info`. */
HP_API hp_status hp_kernel_get_info(const hp_kernel *kernel, hp_device *device, hp_kernel_info *info);

#endif
