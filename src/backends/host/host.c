/* The host backend: work runs inside the call that submits it, on the caller's OpenMP team. */
#define _GNU_SOURCE
#include "backends/backend.h"
#include "shares.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LOCAL_BYTES = 256 * 1024, CACHE_LINE = 64, PARALLEL_BYTES = 1 << 20, FILL_BLOCK = 16 * 1024 };
enum { UNKNOWN_STACK_BYTES = 1 << 20 };

static const hpi_services *core;

static enum hpi_cpu_level cpu_level(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2"))
        return HPI_CPU_BASE;
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    return wide ? HPI_CPU_AVX512 : HPI_CPU_AVX2;
#else
    return HPI_CPU_BASE;
#endif
}

static hp_status open_host(const hpi_services *services, hp_device_info *devices, int *count)
{
    static const char *const targets[HPI_CPU_LEVELS] = {"baseline", "avx2", "avx512"};
    core = services;
    devices[0] = (hp_device_info){.name = "host",
                                  .model = "this machine's processors",
                                  .target = targets[cpu_level()],
                                  .kind = HP_DEVICE_HOST,
                                  .compute_units = hpi_host_threads(),
                                  .max_group = HPI_MAX_GROUP,
                                  .wave_width = 1,
                                  .local_bytes = LOCAL_BYTES,
                                  .cache_line_bytes = CACHE_LINE,
                                  .memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE)};
    *count = 1;
    return HP_OK;
}

static hp_status allocate(int device, hp_memory memory, size_t bytes, void **out)
{
    if (posix_memalign(out, HPI_BUFFER_ALIGNMENT, bytes) != 0)
        return core->fail(HP_ERROR_OUT_OF_MEMORY, "host: cannot allocate %zu bytes", bytes);
    return HP_OK;
}

static void release(int device, hp_memory memory, void *address)
{
    free(address);
}

static hp_status stream_create(int device, void **out)
{
    *out = NULL;
    return HP_OK;
}

static void free_handle(int device, void *handle)
{
    free(handle);
}

static hp_status already_done(int device, void *handle)
{
    return HP_OK;
}

static hp_status stream_follow(int device, void *stream, void *event)
{
    return HP_OK;
}

static hp_status event_create(int device, bool timed, void **out)
{
    void *event = malloc(sizeof(struct timespec));
    if (!event)
        return core->fail(HP_ERROR_OUT_OF_MEMORY, "host: cannot allocate an event");
    *out = event;
    return HP_OK;
}

static hp_status event_record(int device, void *stream, void *event)
{
    clock_gettime(CLOCK_MONOTONIC, event);
    return HP_OK;
}

static hp_status event_query(int device, void *event, bool *done)
{
    *done = true;
    return HP_OK;
}

static hp_status event_elapsed(int device, void *start, void *end, double *seconds)
{
    const struct timespec *from = start, *to = end;
    *seconds = (double)(to->tv_sec - from->tv_sec) + 1e-9 * (double)(to->tv_nsec - from->tv_nsec);
    return HP_OK;
}

static void copy_bytes(const void *context, hpi_portion own)
{
    const hpi_copy *copy = context;
    memcpy((char *)copy->to + own.first, (const char *)copy->from + own.first, own.last - own.first);
}

static void copy_rows(const void *context, hpi_portion own)
{
    const hpi_copy *copy = context;
    for (size_t row = own.first; row < own.last; row++) {
        const size_t y = row % copy->rows, z = row / copy->rows;
        memcpy((char *)copy->to + z * copy->to_pitch.slice_bytes + y * copy->to_pitch.row_bytes,
               (const char *)copy->from + z * copy->from_pitch.slice_bytes + y * copy->from_pitch.row_bytes,
               copy->width);
    }
}

static hp_status copy_box(int device, void *stream, const hpi_copy *copy)
{
    const size_t rows = copy->rows * copy->slices;
    hpi_share_out(rows > 1 ? rows : copy->width, rows * copy->width >= PARALLEL_BYTES,
                  rows > 1 ? copy_rows : copy_bytes, copy);
    return HP_OK;
}

typedef struct filling {
    char *to;
    const void *pattern;
    size_t pattern_bytes;
} filling;

/* Doubles what is written up to a block that stays in cache, and then repeats that block. */
static void fill_patterns(const void *context, hpi_portion own)
{
    const filling *job = context;
    char *to = job->to + own.first * job->pattern_bytes;
    const size_t bytes = (own.last - own.first) * job->pattern_bytes;
    memcpy(to, job->pattern, job->pattern_bytes);
    for (size_t done = job->pattern_bytes, block = done; done < bytes; done += block) {
        if (done <= FILL_BLOCK)
            block = done;
        memcpy(to + done, to, block < bytes - done ? block : bytes - done);
    }
}

static hp_status fill(int device, void *stream, void *to, size_t bytes, const void *pattern, size_t pattern_bytes)
{
    char own[HP_MAX_PATTERN_BYTES]; /* the pattern may lie in the range that it fills */
    const filling job = {to, memcpy(own, pattern, pattern_bytes), pattern_bytes};
    hpi_share_out(bytes / pattern_bytes, bytes >= PARALLEL_BYTES, fill_patterns, &job);
    return HP_OK;
}

typedef struct running {
    const hpi_dispatch *dispatch;
    const int64_t *grid;
} running;

static void run_groups(const void *context, hpi_portion own)
{
    const running *pass = context;
    const hpi_dispatch *dispatch = pass->dispatch;
    const int64_t *grid = pass->grid;
    /* On the thread's stack, like the kernel's static local arrays: a launch must not allocate. */
    void *local = __builtin_alloca_with_align(dispatch->local_bytes + 1, (size_t)8 * CACHE_LINE);
    const hpi_cpu_work work = {dispatch->block,
                               local,
                               {grid[0], grid[1], grid[2]},
                               (hpi_i64)own.first,
                               (hpi_i64)own.last,
                               {dispatch->shape[0], dispatch->shape[1], dispatch->shape[2]},
                               (hpi_i64)(own.first - own.share_first),
                               (hpi_i64)(own.share_last - own.last)};
    const unsigned modes = hpi_arithmetic_begin();
    (*(const hpi_cpu_entry *)dispatch->function)(&work);
    hpi_arithmetic_end(modes);
}

static hp_status launch(int device, void *stream, hpi_dispatch *dispatch, const hpi_pass *pass)
{
    const size_t stack_bytes =
        (dispatch->stack_bytes ? dispatch->stack_bytes : UNKNOWN_STACK_BYTES) + dispatch->local_bytes;
    if (!hpi_share_out_groups((size_t)(pass->grid[0] * pass->grid[1] * pass->grid[2]),
                              dispatch->is_uneven && pass->kind == HPI_PASS_RUN, stack_bytes, run_groups,
                              &(running){dispatch, pass->grid}))
        return core->fail(HP_ERROR_OUT_OF_MEMORY, "%s: a host thread cannot have the %zu bytes of stack that it needs",
                          dispatch->name, stack_bytes);
    return HP_OK;
}

static hp_status kernel_load(int device, void *module, const char *symbol, const hpi_kernel_body *body,
                             enum hpi_mapping mapping, void **function, hpi_kernel_limits *limits)
{
    for (int level = cpu_level(); level >= 0; level--) {
        if (body->cpu[level]) {
            *function = (void *)&body->cpu[level];
            *limits = (hpi_kernel_limits){.max_group = HPI_MAX_GROUP};
            return HP_OK;
        }
    }
    return core->fail(HP_ERROR_IMAGE, "has no code that the host can run; build it with hipar-cc for the host too");
}

static hp_status kernel_residency(int device, void *function, int items, size_t local_bytes, int *groups)
{
    *groups = 1;
    return HP_OK;
}

const hpi_backend hpi_host_backend = {
    .version = HPI_VERSION,
    .synchronous = true,
    .open = open_host,
    .allocate = allocate,
    .release = release,
    .stream_create = stream_create,
    .stream_destroy = free_handle,
    .stream_wait = already_done,
    .stream_follow = stream_follow,
    .event_create = event_create,
    .event_destroy = free_handle,
    .event_record = event_record,
    .event_wait = already_done,
    .event_query = event_query,
    .event_elapsed = event_elapsed,
    .copy = copy_box,
    .fill = fill,
    .launch = launch,
    .kernel_load = kernel_load,
    .kernel_residency = kernel_residency,
};
