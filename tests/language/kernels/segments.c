/* Balanced loops over segments. */
#include <hipar/kernel.h>

#include "segments.h"

/* NOLINTBEGIN(readability-duplicate-include) */
#define I int32_t
#define HP_SUFFIX 32
#include "segments_instance.h"
#define I int64_t
#define HP_SUFFIX 64
#include "segments_instance.h"
/* NOLINTEND(readability-duplicate-include) */

HP_KERNEL(sum_rows, HP_SEGMENTS(row, int), HP_IN(double, values, HP_STREAMING), HP_OUT(double, sums),
          HP_SEGMENT_REDUCE(hp_sum, double, sum))
{
    hp_each_entry(k)
        hp_part(sum) += values[k];
    hp_each_segment()
        sums[row] = hp_part(sum);
}
