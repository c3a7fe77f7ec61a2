/* What every driver shares on a CPU. A driver is what one thread does in a pass, as passes.h lays down.
 *
 * C has no templates. So a driver knows a kernel through a constant table of small functions, and is inlined with it:
 * an optimised build makes no call, and a debugger can still enter each. */
#ifndef HIPAR_CPU_DRIVE_WORKERS_H
#define HIPAR_CPU_DRIVE_WORKERS_H
#pragma GCC system_header

typedef struct hpi_cpu_kernel {
    int form, dimensions, order;
    bool folds, wide;                 /* it has parts; its segments' indices have 64 bits */
    bool has_strands;                 /* its body folds into those parts, as one with only tallies does not */
    hp_point shape;                   /* zeros: the launch's */
    size_t partial_bytes, read_bytes; /* the second is of one element of each argument that is read */
    size_t kept_bytes;                /* of what a selection keeps, which starts its partial; the flag comes next */

    /* Runs the body. `parts` is a partial, or if `spread` the strands. The position is a group's or an element's; for
     * segments it is the entry, the segment, and whether that closes. */
    void (*body)(const hpi_cpu_work *work, const void *block, void *parts, bool spread, int strand, int64_t x,
                 int64_t y, int64_t z, hp_point outer);
    /* Whether the loops in a nest's body are known to be entered. NULL where the lint could not tell how to ask. */
    bool (*enters_loops)(const hpi_cpu_work *work, const void *block);
    /* Stores the results of element `index`, or of the launch. */
    void (*store)(const void *block, int64_t index, const void *before, const void *after);
    /* Folds `before` into a scan's stored results. */
    void (*offset)(const void *block, int64_t index, const void *before);

    void (*reset)(void *partial);
    void (*copy)(void *to, const void *from);
    void (*fold)(void *to, const void *left, const void *right);
    void (*clear)(void *strands, int count);
    void (*gather)(void *total, void *strands, int count);
} hpi_cpu_kernel;

/* One thread's part in a pass, with variables of the kernel's own types. */
typedef struct hpi_cpu_run {
    const hpi_cpu_work *work;
    const hpi_launch *launch;
    const hpi_nest *nest;
    const void *block;
    void *strands;
    void *total, *own, *before, *earlier, *within; /* partials */
    int findings;                                  /* the lint's */
} hpi_cpu_run;

HPI_INLINE void hpi_visit_body(const hpi_cpu_kernel *kernel, hpi_cpu_run run, void *parts, bool spread, int strand,
                               int64_t x, int64_t y, int64_t z)
{
    kernel->body(run.work, run.block, parts, spread, strand, x, y, z, hpi_point(0, 0, 0));
}

HPI_INLINE void *hpi_worker_partial(const hpi_cpu_kernel *kernel, hpi_cpu_run run, int64_t worker)
{
    return (char *)run.launch->scratch + (size_t)worker * kernel->partial_bytes;
}

/* Cells from `index` to `end` of a box, taken in runs along x. */
typedef struct hpi_runs {
    int64_t index, end;
    hp_point at, box;
} hpi_runs;

HPI_INLINE hpi_runs hpi_runs_of(int64_t first, int64_t end, hp_point box, int dimensions)
{
    const hpi_runs runs = {first, end, first < end ? hpi_unflatten(first, box, dimensions) : box, box};
    return runs;
}

HPI_INLINE void hpi_runs_advance(hpi_runs *runs, int64_t cells, int dimensions)
{
    runs->index += cells;
    runs->at.x += cells;
    if (dimensions > 1 && runs->at.x == runs->box.x) {
        runs->at.x = 0;
        if (++runs->at.y == runs->box.y && dimensions > 2)
            runs->at.y = 0, ++runs->at.z;
    }
}

/* The cells from here to the end of the row, or of the runs. */
HPI_INLINE int64_t hpi_row_left(const hpi_runs *runs, int dimensions)
{
    const int64_t left = runs->end - runs->index;
    return dimensions > 1 ? hp_min(left, runs->box.x - runs->at.x) : left;
}

/* Like hpi_share(), but any run of parts has its due of the remainder. There are fewer than 2^31 parts. */
HPI_INLINE int64_t hpi_fair_share(int64_t total, int64_t parts, int64_t index)
{
    return total == parts ? index : total / parts * index + total % parts * index / parts;
}

/* A kernel with no parts has no workers, so all of a thread's groups count as one worker's. */
HPI_INLINE int64_t hpi_workers_end(const hpi_cpu_kernel *kernel, hpi_cpu_run run)
{
    return kernel->folds ? run.work->last : run.work->first + 1;
}

/* A worker's first group, or the one after its last. */
HPI_INLINE int64_t hpi_group_bound(const hpi_cpu_kernel *kernel, hpi_cpu_run run, int64_t worker, bool end)
{
    if (!kernel->folds)
        return end ? run.work->last : run.work->first;
    return hpi_fair_share(hpi_volume(hpi_point_of(run.launch->groups)), run.launch->workers, worker + end);
}

/* Whether this is a reduction's last pass, which is then done. */
HPI_INLINE bool hpi_finish_reduction(const hpi_cpu_kernel *kernel, hpi_cpu_run run)
{
    if (!kernel->folds || run.launch->pass != HPI_PASS_FINISH)
        return false;
    kernel->reset(run.total);
    for (int64_t worker = 0; worker < run.launch->workers; ++worker)
        kernel->fold(run.total, run.total, hpi_worker_partial(kernel, run, worker));
    kernel->store(run.block, 0, run.total, run.total);
    return true;
}

#endif
