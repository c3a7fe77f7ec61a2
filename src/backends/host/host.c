/* The host backend: work runs inside the call that submits it, on the caller's OpenMP team. */
#define _GNU_SOURCE
#include "backends/backend.h"
#include "stack.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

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

/* OpenMP's threads do not survive a fork, and the child would wait for them. So it runs on one. */
static atomic_bool forking_with_threads;
static bool lost_threads;

static void before_fork(void)
{
    struct stat tasks;
    forking_with_threads = stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink > 3;
}

static void in_child(void)
{
    lost_threads |= forking_with_threads;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, NULL, in_child);
}

static int thread_count(void)
{
#ifdef _OPENMP
    return lost_threads ? 1 : omp_get_max_threads();
#else
    return 1;
#endif
}

typedef void share_function(const void *context, size_t first, size_t last);

/* Gives each thread one contiguous share of `count`, as schedule(static) would, so pages stay with their threads. */
static void share_out(size_t count, bool worthwhile, share_function *run, const void *context)
{
#ifdef _OPENMP
    if (worthwhile && count > 1 && thread_count() > 1) {
#pragma omp parallel
        {
            const size_t threads = (size_t)omp_get_num_threads(), thread = (size_t)omp_get_thread_num();
            const size_t each = count / threads, extra = count % threads;
            const size_t first = thread * each + (thread < extra ? thread : extra);
            if (each || thread < extra)
                run(context, first, first + each + (thread < extra));
        }
        return;
    }
#endif
    (void)worthwhile;
    run(context, 0, count);
}

static hp_status open_host(const hpi_services *services, hp_device_info *devices, int *count)
{
    static const char *const targets[HPI_CPU_LEVELS] = {"baseline", "avx2", "avx512"};
    core = services;
    devices[0] = (hp_device_info){.name = "host",
                                  .model = "this machine's processors",
                                  .target = targets[cpu_level()],
                                  .kind = HP_DEVICE_HOST,
                                  .compute_units = thread_count(),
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

static void copy_bytes(const void *context, size_t first, size_t last)
{
    const hpi_copy *copy = context;
    memcpy((char *)copy->to + first, (const char *)copy->from + first, last - first);
}

static void copy_rows(const void *context, size_t first, size_t last)
{
    const hpi_copy *copy = context;
    for (size_t row = first; row < last; row++) {
        const size_t y = row % copy->rows, z = row / copy->rows;
        memcpy((char *)copy->to + z * copy->to_pitch.slice_bytes + y * copy->to_pitch.row_bytes,
               (const char *)copy->from + z * copy->from_pitch.slice_bytes + y * copy->from_pitch.row_bytes,
               copy->width);
    }
}

static hp_status copy_box(int device, void *stream, const hpi_copy *copy)
{
    const size_t rows = copy->rows * copy->slices;
    share_out(rows > 1 ? rows : copy->width, rows * copy->width >= PARALLEL_BYTES, rows > 1 ? copy_rows : copy_bytes,
              copy);
    return HP_OK;
}

typedef struct filling {
    char *to;
    const void *pattern;
    size_t pattern_bytes;
} filling;

/* Doubles what is written up to a block that stays in cache, and then repeats that block. */
static void fill_patterns(const void *context, size_t first, size_t last)
{
    const filling *job = context;
    char *to = job->to + first * job->pattern_bytes;
    const size_t bytes = (last - first) * job->pattern_bytes;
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
    share_out(bytes / pattern_bytes, bytes >= PARALLEL_BYTES, fill_patterns, &job);
    return HP_OK;
}

typedef struct running {
    const hpi_dispatch *dispatch;
    const int64_t *grid;
    atomic_bool *lacks_stack;
} running;

typedef struct share {
    const running *pass;
    size_t first, last;
} share;

static void run_share(const void *context)
{
    const share *own = context;
    const hpi_dispatch *dispatch = own->pass->dispatch;
    const int64_t *grid = own->pass->grid;
    /* On the thread's stack, like the kernel's static local arrays: a launch must not allocate. */
    void *local = __builtin_alloca_with_align(dispatch->local_bytes + 1, (size_t)8 * CACHE_LINE);
    const hpi_cpu_work work = {dispatch->block,
                               local,
                               {grid[0], grid[1], grid[2]},
                               (hpi_i64)own->first,
                               (hpi_i64)own->last,
                               {dispatch->shape[0], dispatch->shape[1], dispatch->shape[2]}};
    const unsigned modes = hpi_arithmetic_begin();
    (*(const hpi_cpu_entry *)dispatch->function)(&work);
    hpi_arithmetic_end(modes);
}

static size_t stack_needed(const hpi_dispatch *dispatch)
{
    return (dispatch->stack_bytes ? dispatch->stack_bytes : UNKNOWN_STACK_BYTES) + dispatch->local_bytes;
}

static void run_groups(const void *context, size_t first, size_t last)
{
    const running *pass = context;
    if (!hpi_run_with_stack(stack_needed(pass->dispatch), run_share, &(share){pass, first, last}))
        *pass->lacks_stack = true;
}

#ifdef _OPENMP
/* Equal numbers of entries take unequal times, since short segments cost more. So a thread keeps the first half of its
 * share, and the other halves go in pieces to whichever threads are free. */
static void share_out_segments(const running *pass)
{
    enum { PIECES = 16, KEPT = PIECES / 2 };
#pragma omp parallel
    {
        const size_t count = (size_t)pass->grid[0], threads = (size_t)omp_get_num_threads(), all = threads * PIECES;
        const size_t own = (size_t)omp_get_thread_num() * PIECES;
        run_groups(pass, count * own / all, count * (own + KEPT) / all);
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < threads * (PIECES - KEPT); i++) {
            const size_t piece = i % threads * PIECES + KEPT + i / threads;
            run_groups(pass, count * piece / all, count * (piece + 1) / all);
        }
    }
}
#endif

static void run_pass(const running *pass)
{
#ifdef _OPENMP
    const hpi_dispatch *dispatch = pass->dispatch;
    if (dispatch->signature->form == HPI_FORM_SEGMENTS && dispatch->block->pass == HPI_PASS_RUN && pass->grid[0] > 1 &&
        thread_count() > 1) {
        share_out_segments(pass);
        return;
    }
#endif
    share_out((size_t)(pass->grid[0] * pass->grid[1] * pass->grid[2]), true, run_groups, pass);
}

static hp_status launch(int device, void *stream, hpi_dispatch *dispatch, const hpi_pass *pass)
{
    atomic_bool lacks_stack = false;
    run_pass(&(running){dispatch, pass->grid, &lacks_stack});
    if (lacks_stack)
        return core->fail(HP_ERROR_OUT_OF_MEMORY, "%s: a host thread cannot have the %zu bytes of stack that it needs",
                          dispatch->name, stack_needed(dispatch));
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
