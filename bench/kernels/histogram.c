/* A histogram of bytes. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

#ifndef ITEMS
#define ITEMS 1024
#define LOADS 2
#define COVER 16384
#define RESIDENT 2
#endif

enum { COPIES = 32, BATCH = LOADS * ITEMS };

/* Sixteen bytes, which an item loads at once. */
typedef struct chunk {
    _Alignas(16) uint32_t words[4];
} chunk;

/* Neighbouring items count in different copies of the bins, each in a bank of its own, so they never conflict. */
HP_KERNEL(histogram, HP_GROUP(g, ITEMS), HP_COVERS(COVER), HP_RESIDENT_GROUPS(RESIDENT), HP_INOUT(unsigned, counts),
          HP_IN(chunk, in))
{
    hp_local unsigned bins[BINS * COPIES];
    hp_private(g, chunk, loaded, BATCH);
    hp_for_each(g, i, BINS * COPIES)
        bins[i] = 0;

    const chunk *const mine = in + hp_group_first(g, 0);
    const int extent = hp_group_extent(g, 0);
    for (int first = 0; first < extent; first += BATCH) {
        const int count = hp_min(extent - first, (int)BATCH);
        hp_for_each_upto_nowait(g, i, count, BATCH)
            hp_mine(loaded) = mine[first + i];
        hp_for_each_upto_nowait(g, i, count, BATCH) {
            HP_UNROLL
            for (int byte = 0; byte < 16; byte++) {
                const unsigned bin = (hp_mine(loaded).words[byte / 4] >> (byte % 4 * 8)) % BINS;
                hp_atomic_add(&bins[bin * COPIES + (unsigned)i % COPIES], 1u, HP_SCOPE_GROUP);
            }
        }
    }
    hp_once(g) {
    }

    hp_for_each(g, bin, BINS) {
        unsigned sum = 0;
        HP_UNROLL
        for (int copy = 0; copy < COPIES; copy++)
            sum += bins[bin * COPIES + (bin + copy) % COPIES];
        hp_atomic_add(&counts[bin], sum);
    }
}
