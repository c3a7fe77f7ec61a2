/* Launching kernels, and asking for their limits.
 *
 *     hp_launch(queue, &kernel, range, arguments...)
 *     hp_launch_with(queue, &kernel, range, &options, wait_list, &event, arguments...)
 *     hp_call(queue, kernel, range, arguments...)
 *
 * All take 0 to 64 arguments, evaluate each once, and forward to hp_launch_args(). Buffers and numbers go bare; the
 * rest takes hp_arg_struct(), hp_arg_pointer(), hp_arg_local() or hp_arg_result(). */
#ifndef HIPAR_DISPATCH_H
#define HIPAR_DISPATCH_H

#include <hipar/arguments.h>
#include <hipar/lists.h>
#include <hipar/segments.h>

enum { HP_MAX_USES = 64 };

/* ---- Ranges ---- */

enum hpi_range_kind {
    HPI_RANGE_GROUPS = 1,
    HPI_RANGE_ELEMENTS = 2,
    HPI_RANGE_SEGMENTS = 3,
    HPI_RANGE_BETWEEN = 4,
    HPI_RANGE_COUNTED = 5
};

/** What a launch runs over. Counts may be zero; a negative one, or a product past INT64_MAX, is refused. */
typedef struct hp_range {
    int64_t hpi_kind;
    hp_segments *hpi_segments; /* or the hp_buffer that has the count */
    hpi_bounds hpi_axes;
} hp_range;

static inline hp_range hpi_range(int64_t kind, hp_segments *segments, hpi_bounds axes)
{
    const hp_range range = {kind, segments, axes};
    return range;
}

/** hp_groups(x[, y[, z]]): that many groups. */
#define hp_groups(...) hpi_range(HPI_RANGE_GROUPS, HPI_NULL, HPI_COUNTS(__VA_ARGS__))

/** hp_elements(x[, y[, z ...]]): the elements with indices from zero, along up to six axes for an HP_RANGE kernel and
 *  three for an HP_GROUP. A group covers what its kernel declares, or else one element an item. */
#define hp_elements(...) hpi_range(HPI_RANGE_ELEMENTS, HPI_NULL, HPI_COUNTS(__VA_ARGS__))

/** hp_between(first, end, ...): like hp_elements(), with a first index and an end, of any sign, for each axis, x first.
 *  A pair with end <= first makes it empty. */
#define hp_between(...) hpi_range(HPI_RANGE_BETWEEN, HPI_NULL, HPI_BETWEEN(__VA_ARGS__))

/** hp_counted(count, bound): like hp_elements(n), where n is the one int64_t in the buffer `count` when the launch
 * runs. The arguments must suit `bound`, and an n outside 0 to `bound` is a fault. For an HP_RANGE of one index, with
 * no scan or ordered axis. */
#define hp_counted(count, bound) hpi_counted(count, HPI_COUNTS(bound))
static inline hp_range hpi_counted(hp_buffer *count, hpi_bounds axes)
{
    void *const address = count;
    return hpi_range(HPI_RANGE_COUNTED, HPI_CAST(hp_segments *, address), axes);
}

/** The range of a kernel over segments. */
static inline hp_range hp_segments_range(hp_segments *segments)
{
    return hpi_range(HPI_RANGE_SEGMENTS, segments, HPI_COUNTS(0, 0, 0));
}

/** How the cells of an HP_RANGE kernel go to a GPU's threads. The host has one way, and takes any of these for it. */
typedef enum hp_mapping {
    HP_MAPPING_AUTO = 0, /* the library chooses */
    HP_MAPPING_STRETCHES =
        1,                  /* a group takes a stretch of the flattened range, with 64-bit offsets; serves any launch */
    HP_MAPPING_CELLS = 2,   /* a thread takes one cell; this and the rest have 32-bit indices */
    HP_MAPPING_COLUMNS = 3, /* a thread takes a column of cells, which share their loads */
    HP_MAPPING_VECTORS = 4  /* the column is 16 bytes wide; for aligned rows of small elements, with no reduction */
} hp_mapping;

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
    hp_mapping mapping; /* a property. For any but the stretches, `group` is then a group's threads along x and y */
} hp_launch_options;

/** Checks the arguments against the kernel's parameters and submits it. A number converts to its parameter's type if it
 *  is in range, and for an integer type whole. A buffer that the kernel writes may not overlap another argument, unless
 *  the kernel allows it. A range that would pass an argument's ends is refused, where the lint could tell. Values are
 *  copied before the call returns. A kernel's first launch on a device loads it; after that a launch allocates only an
 *  event that is asked for, and the queue's scratch when that must grow. */
HP_API hp_status hp_launch_args(hp_queue *queue, const hp_kernel *kernel, hp_range range,
                                const hp_launch_options *options, hp_wait_list wait, hp_event **event,
                                const hp_arg *args, size_t count) HPI_SECOND_LAYOUT(hp_launch_args);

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

/** hp_launch() for a kernel whose head the compiler has seen, in HP_DECLARE_KERNEL or HP_KERNEL. It does not compile
 *  with too few or too many arguments, or with a number and a buffer in each other's place. */
#define hp_call(queue, kernel, ...) hp_launch(queue, HPI_CHECKED(kernel, __VA_ARGS__), __VA_ARGS__)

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
    unsigned mappings;  /* a bit, 1 << mapping, for each that the kernel has here */
    hp_mapping mapping; /* the one that a large range with aligned rows takes; the trace tells each launch's own */
    int reach_known;    /* the lint saw the kernel, so a launch that would pass an argument's ends can be refused */
} hp_kernel_info;

/** Loads `kernel` on `device` as its first launch would, and fills the first `info->size` bytes of `*info`. */
HP_API hp_status hp_kernel_get_info(const hp_kernel *kernel, hp_device *device, hp_kernel_info *info);

#endif
