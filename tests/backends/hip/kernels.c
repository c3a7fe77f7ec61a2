#include <hipar/kernel.h>

HP_KERNEL(increase, HP_RANGE(i), HP_INOUT(int, data), HP_VALUE(int, amount))
{
    hp_assert(amount != 0);
    data[i] += amount;
}

HP_KERNEL(sum_up, HP_RANGE(i), HP_IN(int, data), HP_REDUCE(hp_sum, int, sum))
{
    hp_part(sum) += data[i];
}

/* With 1 KiB of static local memory, and as much more as the launch asks for. */
HP_KERNEL(mirror, HP_GROUP(g, 256), HP_INOUT(int, data), HP_LOCAL(char, spare))
{
    hp_local int tile[256];
    hp_for_items(g, it)
        tile[it.x] = data[it.x];
    hp_for_items(g, it)
        data[it.x] = tile[255 - it.x];
}

HP_KERNEL(idle, HP_GROUP(g))
{
}

HP_KERNEL(set_bit, HP_RANGE(i), HP_IN(int, bits), HP_INOUT(int, word))
{
    hp_atomic_or(word, 1 << bits[i]);
}

typedef struct holder {
    int *word;
} holder;

HP_KERNEL(set_bit_indirectly, HP_RANGE(i), HP_VALUE(holder, held))
{
    hp_atomic_or(held.word, 1 << i);
}
