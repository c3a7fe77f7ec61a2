/* Kernels that show how the host's threads share a range. */
#include <hipar/kernel.h>

/* The address of a thread's own variable tells the threads apart. The lint does not see it. */
#ifdef HPI_LINT
#define THIS_THREAD 0
#else
static _Thread_local char own;
#define THIS_THREAD (int64_t)(uintptr_t) & own
#endif

HP_KERNEL(note_threads, HP_RANGE(x, y, z), HP_OUT_ARRAY(int64_t, who))
{
    hp_at(who, x, y, z) = THIS_THREAD;
}

HP_KERNEL(note_threads_and_count, HP_RANGE(x, y, z), HP_OUT_ARRAY(int64_t, who), HP_REDUCE(hp_sum, int64_t, count))
{
    hp_at(who, x, y, z) = THIS_THREAD;
    hp_part(count) += 1;
}

HP_FUNCTION double laboured(double value, int steps)
{
    for (int step = 0; step < steps; step++)
        value = value * 0.999 + 1;
    return value;
}

HP_KERNEL(note_threads_of_heavy, HP_RANGE(i), HP_OUT(int64_t, who), HP_INOUT(double, out), HP_VALUE(int, steps))
{
    out[i] = laboured(out[i], steps);
    who[i] = THIS_THREAD;
}

/* Cell zero ends only once cell `awaited` has, or else after a very long time. */
HP_KERNEL(hold_up, HP_RANGE(i), HP_INOUT(int, done), HP_VALUE(int, awaited))
{
    for (int64_t spins = 0; i == 0 && spins < INT64_C(1) << 35 && !hp_atomic_load(&done[awaited]); spins++) {
    }
    hp_atomic_store(&done[i], i > 0 || hp_atomic_load(&done[awaited]));
}

/* It reads much for each cell, so that its planes are cut into slabs. */
typedef struct load {
    int steps, padding[15];
} load;

HP_KERNEL(visit_unevenly, HP_RANGE(x, y, z), HP_INOUT_ARRAY(int, visits), HP_OUT_ARRAY(double, out),
          HP_IN(load, planes))
{
    hp_at(visits, x, y, z) += 1;
    hp_at(out, x, y, z) = laboured((double)x, planes[z].steps);
}

HP_KERNEL(sum_unevenly, HP_RANGE(i), HP_IN(double, terms), HP_VALUE(int64_t, heavy), HP_REDUCE(hp_sum, double, sum))
{
    hp_part(sum) += terms[i] * laboured(1, i < heavy ? 300 : 0);
}

HP_KERNEL(visit_groups_unevenly, HP_GROUP(g, 32), HP_INOUT(int, visits), HP_INOUT(double, out))
{
    const int64_t group = hp_group_id(g, 0);
    hp_once(g) {
        visits[group] += 1;
        out[group] = laboured(out[group], group < 100 ? 20000 : 0);
    }
}
