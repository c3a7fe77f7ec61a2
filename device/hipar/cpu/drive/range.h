/* Runs one piece of a row of an HP_RANGE kernel on a CPU, as loops that the compiler can vectorise. */
#ifndef HIPAR_CPU_DRIVE_RANGE_H
#define HIPAR_CPU_DRIVE_RANGE_H
#pragma GCC system_header

#include <hipar/cpu/drive/workers.h>

/* Where x is known to fit an int, a body that copies it to one still has a plain stride. */
enum { HPI_NARROW_X = 1 << 30 };

HPI_INLINE bool hpi_is_narrow(int64_t x)
{
    return x >= -HPI_NARROW_X && x <= HPI_NARROW_X;
}

/* A loop over cells. Where the lint has found them apart, gcc need not prove that. */
#ifdef __clang__
#define HPI_OVER_CELLS(run, ...) __VA_ARGS__
#else
#define HPI_OVER_CELLS(run, ...) \
    if ((run).findings & HPI_FOUND_APART) { \
        _Pragma("GCC ivdep") __VA_ARGS__; \
    } else { \
        __VA_ARGS__; \
    }
#endif

/* Item i goes to strand i, if there are strands. */
HPI_INLINE void hpi_visit_cell(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_location cell, int i, bool narrow)
{
    kernel->body(run.work, run.block, run.strands, true, kernel->has_strands ? i : 0,
                 narrow ? (int64_t)((int)cell.inner.x + i) : cell.inner.x + i, cell.inner.y, cell.inner.z, cell.outer);
}

HPI_INLINE void hpi_visit_run(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_location cell, int length, bool narrow)
{
    HPI_OVER_CELLS(run, HPI_ROLLED for (int i = 0; i < length; ++i) hpi_visit_cell(kernel, run, cell, i, narrow));
}

HPI_INLINE void hpi_visit_strip(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_location cell, bool narrow)
{
    HPI_OVER_CELLS(run, for (int i = 0; i < HPI_STRANDS; ++i) hpi_visit_cell(kernel, run, cell, i, narrow));
}

/* A reduction takes whole strips of strands, so that its parts stay in vector registers. */
HPI_INLINE void hpi_visit_strips(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_location cell, int length)
{
    for (; length >= HPI_STRANDS; length -= HPI_STRANDS, cell.inner.x += HPI_STRANDS) {
        if (!(run.findings & HPI_FOUND_WIDE) && hpi_is_narrow(cell.inner.x))
            hpi_visit_strip(kernel, run, cell, true);
        else
            hpi_visit_strip(kernel, run, cell, false);
    }
    hpi_visit_run(kernel, run, cell, length % HPI_STRANDS, false);
}

HPI_INLINE void hpi_visit_inner(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_location cell, int64_t x)
{
    if (x < HPI_INNER_X)
        __builtin_unreachable();
    kernel->body(run.work, run.block, run.strands, true, 0, x, cell.inner.y, cell.inner.z, cell.outer);
}

/* Past the first few cells a test such as x > 0 folds away. That leaves one test of x, at which gcc splits the loop, so
 * the interior has no masks. A body with no such test needs no split. */
HPI_INLINE void hpi_visit_row(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_location cell, int length)
{
    if (kernel->has_strands)
        return hpi_visit_strips(kernel, run, cell, length);
    const bool stays_wide = run.findings & HPI_FOUND_WIDE;
    if (stays_wide && !(run.findings & HPI_FOUND_EDGES))
        return hpi_visit_run(kernel, run, cell, length, false);
    const int64_t first = cell.inner.x;
    if ((run.findings & (HPI_FOUND_SEEN | HPI_FOUND_EDGES)) == HPI_FOUND_SEEN)
        return hpi_is_narrow(first) ? hpi_visit_run(kernel, run, cell, length, true)
                                    : hpi_visit_run(kernel, run, cell, length, false);
    const bool fits = length >= HPI_CPU_SPLIT_ROW && (stays_wide ? first >= -HPI_NARROW_X : hpi_is_narrow(first));
    const int head = fits ? (int)hp_clamp(HPI_INNER_X - first, 0, length) : length;
    hpi_visit_run(kernel, run, cell, head, false);
    const int64_t start = hp_max(first, HPI_INNER_X), end = first + length;
    if (head == length)
        return;
    /* The split needs a counter of the type that the body compares, and a copy to an int needs an int. */
    if (stays_wide) {
        HPI_OVER_CELLS(run, HPI_ROLLED for (int64_t x = start; x < end; ++x) hpi_visit_inner(kernel, run, cell, x));
    } else {
        const int from = hp_max((int)first, HPI_INNER_X);
        HPI_OVER_CELLS(run, HPI_ROLLED for (int x = from; x < (int)end; ++x) hpi_visit_inner(kernel, run, cell, x));
    }
}

/* Past this test, the compiler knows that the body's loops are entered. */
HPI_INLINE void hpi_visit_piece(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_location cell, int length)
{
    if (!kernel->enters_loops || kernel->enters_loops(run.work, run.block))
        return hpi_visit_row(kernel, run, cell, length);
    HPI_ROLLED
    for (int i = 0; i < length; ++i)
        kernel->body(run.work, run.block, run.strands, true, kernel->has_strands ? i % HPI_STRANDS : 0,
                     cell.inner.x + i, cell.inner.y, cell.inner.z, cell.outer);
}

#endif
