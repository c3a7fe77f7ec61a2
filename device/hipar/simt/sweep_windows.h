/* Which arrays a sweep along x stages in local memory, and how much of each. The facts must show that every cell stays
 * on its own line of such an array, within a few steps of itself. Any other array is used where it lies. */
#ifndef HIPAR_SIMT_SWEEP_WINDOWS_H
#define HIPAR_SIMT_SWEEP_WINDOWS_H

#include <hipar/detail/counts.h>
#include <hipar/tuning/sweeps.h>

/* Offsets along x from a cell, with both ends included. */
struct hpi_window {
    bool is_staged, is_written;
    bool is_replaced; /* each cell writes all of its element, and reads only those of earlier steps */
    int bytes;        /* of an element */
    int low, high, written_low, written_high;
    int pitch; /* of its tile, in elements. It is odd, so that neighbouring lines start in different banks */
};

/* There is a window for each parameter. A tile holds `steps` cells of each line, which is zero if nothing is staged. */
template <int Parameters>
struct hpi_windows {
    int steps;
    hpi_window of[Parameters + 1];
};

struct hpi_parameter_size {
    int kind, flags, bytes;
};

/* `words` are the kernel's facts, as facts.h lays them out. */
constexpr HPI_DEVICE hpi_window hpi_window_of(const int *words, int argument, int bytes, int dimensions, bool downwards)
{
    constexpr int head = sizeof(hpi_facts) / sizeof(int), row = sizeof(hpi_access) / sizeof(int);
    hpi_window window = {false, false, false, bytes, 0, 0, 0, 0, 0};
    bool needs_old = false;
    for (int i = 0; i < words[offsetof(hpi_facts, access_count) / sizeof(int)]; ++i) {
        const int *const access = words + head + i * row, *const along = access + 3;
        const int flags = access[1], low = along[1], high = along[2];
        if (access[0] != argument)
            continue;
        bool fits = access[2] == dimensions &&
                    !(flags & (HPI_ACCESS_ATOMIC | HPI_ACCESS_SKIPS_Y | HPI_ACCESS_SKIPS_Z)) && along[0] == 0 &&
                    low >= -HPI_MOST_STAGED_REACH && high <= HPI_MOST_STAGED_REACH;
        for (int d = 1; d < dimensions; ++d)
            fits = fits && along[3 * d] == d && along[3 * d + 1] == 0 && along[3 * d + 2] == 0;
        if (!fits)
            return {};
        window.is_staged = true;
        window.low = low < window.low ? low : window.low;
        window.high = high > window.high ? high : window.high;
        needs_old = needs_old || ((flags & HPI_READS) && (downwards ? low <= 0 : high >= 0));
        if (flags & HPI_WRITES) {
            window.is_written = true;
            window.written_low = low < window.written_low ? low : window.written_low;
            window.written_high = high > window.written_high ? high : window.written_high;
            window.is_replaced =
                window.is_replaced || (flags & (HPI_ACCESS_ALWAYS | HPI_ACCESS_PART)) == HPI_ACCESS_ALWAYS;
        }
    }
    window.is_replaced = window.is_replaced && !needs_old && window.written_low == 0 && window.written_high == 0;
    return window;
}

template <int Parameters>
constexpr HPI_DEVICE hpi_windows<Parameters> hpi_plan_windows(const hpi_parameter_size *parameters, const int *words,
                                                              int dimensions, int order)
{
    hpi_windows<Parameters> plan = {};
    if (HPI_ORDERED_AXIS(order) != 0 || !(words[0] & HPI_FOUND_MOVABLE))
        return plan;
    int largest = 0;
    for (int i = 0, argument = 0; i < Parameters; argument += parameters[i++].kind != HPI_SHAPE) {
        if (parameters[i + 1].kind == HPI_SHAPE && !(parameters[i].flags & HPI_ALIASED))
            plan.of[i] = hpi_window_of(words, argument, parameters[i].bytes, dimensions, HPI_RUNS_DOWNWARDS(order));
        largest = plan.of[i].is_staged && plan.of[i].bytes > largest ? plan.of[i].bytes : largest;
    }
    for (plan.steps = HPI_MOST_STAGED_STEPS; plan.steps > 1 && plan.steps * largest >= HPI_LEAST_STAGED_ROW_BYTES;
         plan.steps /= 2) {
        int bytes = 0;
        for (int i = 0; i < Parameters; ++i) {
            plan.of[i].pitch = (plan.steps + plan.of[i].high - plan.of[i].low) | 1;
            bytes += plan.of[i].is_staged ? HPI_STAGED_LINES * plan.of[i].pitch * plan.of[i].bytes : 0;
        }
        if (plan.steps * largest <= HPI_STAGED_ROW_BYTES && bytes <= HPI_STAGED_BYTES)
            return plan;
    }
    return {};
}

#endif
