/* Include this once for each WIDTH, with its own HP_SUFFIX. */

/* Replaces each of a ring's RING values with the sum of the WIDTH values that start there. */
HP_FUNCTION void HP_INSTANCE(sum_windows)(hp_group g, int *ring)
{
    hp_local int unrolled[RING + WIDTH - 1];

    hp_for_each(g, i, RING + WIDTH - 1)
        unrolled[i] = ring[i % RING];
    hp_for_each(g, i, RING) {
        int sum = 0;
        for (int k = 0; k < WIDTH; k++)
            sum += unrolled[i + k];
        ring[i] = sum;
    }
}

#undef WIDTH
#undef HP_SUFFIX
