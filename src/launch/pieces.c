/* How finely a CPU cuts a nest, and whether its threads may take each other's work. A light body needs long pieces, to
 * hide their starts. A heavy one needs many, so that a few cells reach every thread.
 * Invariant: nothing here depends on the number of threads or on time, so neither does a result. */
#include "launch.h"

#include <hipar/tuning/cpu.h>

static bool is_even(const hpi_loaded *kernel)
{
    return kernel->signature->dimensions && hpi_was_found(kernel, HPI_FOUND_SEEN) &&
           (hpi_was_found(kernel, HPI_FOUND_ONE_PATH) ||
            (!hpi_was_found(kernel, HPI_FOUND_INNER_LOOP) && kernel->facts.work <= HPI_CPU_LIGHT_WORK));
}

/* A copy of an array belongs to a thread, and a selection draws its tiles by ticket. */
bool hpi_may_balance(const hpi_loaded *kernel)
{
    return !kernel->tally_count && kernel->signature->form != HPI_FORM_SELECT && !is_even(kernel);
}

int64_t hpi_piece_cells(const hpi_loaded *kernel, int64_t cells, int64_t most)
{
    if (!hpi_was_found(kernel, HPI_FOUND_SEEN))
        return most;
    const bool even = is_even(kernel), folds = kernel->signature->partial_bytes;
    const int64_t hiding = hpi_was_found(kernel, HPI_FOUND_INNER_LOOP)
                               ? 1
                               : (folds ? HPI_CPU_WORKER_WORK : HPI_CPU_PIECE_WORK) / hpi_max(kernel->facts.work, 1);
    const int64_t vector = hpi_min(cells / (even ? HPI_CPU_FEW_EVEN_PIECES : HPI_CPU_FEW_UNEVEN_PIECES),
                                   folds ? HPI_STRANDS : HPI_CPU_VECTOR_CELLS);
    const int64_t many = even ? HPI_CPU_EVEN_PIECES : folds ? HPI_CPU_WORKERS : HPI_CPU_UNEVEN_PIECES;
    const int64_t wanted = hpi_max(hpi_max(cells / many, vector), hpi_max(hiding, 1));
    return wanted >= most ? most : INT64_C(1) << (63 - __builtin_clzl((uint64_t)wanted));
}
