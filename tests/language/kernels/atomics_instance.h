/* Included once for each type T. BITS(step) keeps a step that only integers have. */

/* One item's operations, with the default order and scope. */
HP_FUNCTION void HP_INSTANCE(step_through_)(T *cell, T *old)
{
    hp_atomic_store(cell, 10);
    old[0] = hp_atomic_add(cell, 5);
    old[1] = hp_atomic_min(cell, 20);
    old[2] = hp_atomic_min(cell, 12);
    old[3] = hp_atomic_max(cell, 3);
    old[4] = hp_atomic_max(cell, 30);
    old[5] = hp_atomic_compare_exchange(cell, 31, 1);
    old[6] = hp_atomic_compare_exchange(cell, 30, 40);
    old[7] = hp_atomic_exchange(cell, 12);
    old[8] = hp_atomic_load(cell);
    BITS(old[9] = hp_atomic_and(cell, 6));
    BITS(old[10] = hp_atomic_or(cell, 5));
    BITS(old[11] = hp_atomic_xor(cell, 3));
}

HP_KERNEL(HP_INSTANCE(in_turn_), HP_GROUP(g, 2), HP_INOUT(T, cell), HP_OUT(T, old))
{
    hp_local T shared;
    hp_once(g) {
        HP_INSTANCE(step_through_)(cell, old);
        HP_INSTANCE(step_through_)(&shared, old + IN_TURN_STEPS);
    }
}

/* Items contend for three sets of cells: two of the launch, and one in each group's local memory. */
HP_KERNEL(HP_INSTANCE(contend_), HP_GROUP(g, 100), HP_IN(T, values), HP_IN(T, addends), HP_INOUT(T, cells),
          HP_OUT(T, old))
{
    hp_local T shared[CELLS];
    const int64_t first = hp_group_first(g, 0), n = hp_launch_extent(g, 0);
    T *const own_cells = cells + (2 + hp_group_id(g, 0)) * CELLS;
    hp_for_each(g, i, CELLS)
        shared[i] = own_cells[i];
    hp_for_items(g, it) {
        const int64_t i = first + it.x;
        CONTEND(cells, old + i * OLD_VALUES, (T)(i + 1), HP_SCOPE_DEVICE);
        CONTEND(cells + CELLS, old + (n + i) * OLD_VALUES, (T)(i + 1), HP_SCOPE_SYSTEM);
        CONTEND(shared, old + (2 * n + i) * OLD_VALUES, (T)(it.x + 1), HP_SCOPE_GROUP);
    }
    hp_for_each(g, i, CELLS)
        own_cells[i] = shared[i];
}

#undef T
#undef HP_SUFFIX
