/* Kernels that leave the striding, and any combining or balancing, to the library. */
#include <hipar/kernel.h>

HP_KERNEL(map, HP_RANGE(i), HP_OUT(int, out), HP_IN(int, in))
{
    out[i] = in[i] + 1;
}

HP_KERNEL(reduce, HP_RANGE(i), HP_REDUCE(hp_sum, float, total), HP_IN(float, in))
{
    hp_part(total) += in[i];
}

HP_KERNEL(dot, HP_RANGE(i), HP_REDUCE(hp_sum, double, total), HP_IN(double, a), HP_IN(double, b))
{
    hp_part(total) += a[i] * b[i];
}

HP_KERNEL(scan, HP_RANGE(i), HP_EXCLUSIVE_SCAN(hp_sum, int, sums), HP_IN(int, in))
{
    hp_part(sums) += in[i];
}

HP_KERNEL(spmv, HP_SEGMENTS(row, int), HP_SEGMENT_REDUCE(hp_sum, float, sum), HP_OUT(float, y, HP_STREAMING),
          HP_IN(int, columns, HP_STREAMING), HP_IN(float, values, HP_STREAMING), HP_IN(float, x))
{
    hp_each_entry(k)
        hp_part(sum) += values[k] * x[columns[k]];
    hp_each_segment()
        y[row] = hp_part(sum);
}

HP_KERNEL(spmv_unhinted, HP_SEGMENTS(row, int), HP_SEGMENT_REDUCE(hp_sum, float, sum), HP_OUT(float, y),
          HP_IN(int, columns), HP_IN(float, values), HP_IN(float, x))
{
    hp_each_entry(k)
        hp_part(sum) += values[k] * x[columns[k]];
    hp_each_segment()
        y[row] = hp_part(sum);
}

HP_KERNEL(spmv_doubles, HP_SEGMENTS(row, int), HP_SEGMENT_REDUCE(hp_sum, double, sum), HP_OUT(double, y),
          HP_IN(int, columns), HP_IN(double, values), HP_IN(double, x))
{
    hp_each_entry(k)
        hp_part(sum) += values[k] * x[columns[k]];
    hp_each_segment()
        y[row] = hp_part(sum);
}

#define GATHER(name, stream_hint, table_hint) \
    HP_KERNEL(name, HP_RANGE(i), HP_OUT(float, out, stream_hint), HP_IN(int, indices, stream_hint), \
              HP_IN(float, table, table_hint)) \
    { \
        out[i] = table[indices[i]]; \
    }

GATHER(gather, 0, 0)
GATHER(gather_streaming, HP_STREAMING, 0)
GATHER(gather_reused, 0, HP_REUSED)
GATHER(gather_low_latency, 0, HP_LOW_LATENCY)
