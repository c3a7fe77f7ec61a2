/* The functions of solvers.h for the type HPI_T, which C++ tells by `like`. */
#define HPI_AT(m, x, y) HPI_ENTRY_OF(HPI_T, m, x, y)

HPI_INLINE bool HPI_TYPED(hpi_is_pivot)(HPI_T size)
{
    return size >= HPI_LEAST_NORMAL && size < (HPI_T)INFINITY;
}

/* An item keeps each column. The quotients are corrected, so that a row that is a multiple of another ends as zeros. */
HPI_FUNCTION int HPI_TYPED(hpi_lu_in_registers)(hp_group g, HPI_UNUSED HPI_T *like, hpi_matrix a, int *pivots)
{
    enum { hpi_most = HPI_ROWS_IN_REGISTERS(g) };
    const int n = (int)a.rows;
    int failed = 0;
    hp_private(g, HPI_T[hpi_most], column, hpi_most);
    hp_private(g, int, largest, hpi_most);
    hp_private(g, int, swapped, hpi_most);
    hp_for_each_nowait(g, x, hpi_most) {
        hp_mine(swapped) = 0;
        HPI_UNROLL
        for (int y = 0; y < hpi_most; ++y)
            hp_mine(column)[y] = x < n && y < n ? HPI_AT(a, x, y) : 0;
    }
    HPI_UNROLL
    for (int k = 0; k < hpi_most; ++k) {
        if (k >= n)
            continue;
        hp_for_each_nowait(g, x, hpi_most) {
            HPI_T top = hp_mine(column)[k];
            hp_mine(largest) = k;
            HPI_UNROLL
            for (int y = k + 1; y < hpi_most; ++y)
                if (hp_abs(hp_mine(column)[y]) > hp_abs(top))
                    top = hp_mine(column)[y], hp_mine(largest) = y;
        }
        const int row = hp_broadcast(g, largest, k);
        hp_for_each_nowait(g, x, hpi_most) {
            HPI_T *const own = hp_mine(column);
            const HPI_T former = own[k];
            HPI_UNROLL
            for (int y = k + 1; y < hpi_most; ++y) {
                own[k] = y == row ? own[y] : own[k];
                own[y] = y == row ? former : own[y];
            }
            if (x != k)
                continue;
            hp_mine(swapped) = row;
            const HPI_T inverse = 1 / own[k];
            HPI_UNROLL
            for (int y = k + 1; y < hpi_most; ++y)
                own[y] = hp_fma(hp_fma(-own[y] * inverse, own[k], own[y]), inverse, own[y] * inverse);
        }
        const HPI_T pivot = hp_broadcast(g, column, k)[k];
        failed = failed || HPI_TYPED(hpi_is_pivot)(hp_abs(pivot)) ? failed : k + 1;
        HPI_T factors[hpi_most];
        HPI_UNROLL
        for (int y = k + 1; y < hpi_most; ++y)
            factors[y] = hp_broadcast(g, column, k)[y];
        hp_for_each_nowait(g, x, hpi_most) {
            const HPI_T above = x > k ? hp_mine(column)[k] : 0;
            HPI_UNROLL
            for (int y = k + 1; y < hpi_most; ++y)
                hp_mine(column)[y] -= factors[y] * above;
        }
    }
    hp_for_each(g, x, n) {
        pivots[x] = hp_mine(swapped);
        HPI_UNROLL
        for (int y = 0; y < hpi_most; ++y)
            if (y < n)
                HPI_AT(a, x, y) = hp_mine(column)[y];
    }
    return failed;
}

HPI_FUNCTION int HPI_TYPED(hpi_lu)(hp_group g, HPI_T *like, hpi_matrix a, hpi_matrix same, int *pivots,
                                   const char *misfit)
{
    if (!hpi_system_fits(a, same, misfit))
        return -1;
    const int n = (int)a.rows;
    if (HPI_ROWS_IN_REGISTERS(g) > 1 && n <= HPI_ROWS_IN_REGISTERS(g))
        return HPI_TYPED(hpi_lu_in_registers)(g, like, a, pivots);
    int failed = 0;
    HPI_NO_UNROLL
    for (int k = 0; k < n; ++k) {
        HPI_TYPE_OF(hp_indexed(*like, 0)) best = hp_indexed((HPI_T)0, k);
        hp_reduce(g, hp_argmax, best)
            hp_for_each(g, i, n - k)
                hp_part(best) = hp_argmax(hp_part(best), hp_indexed(hp_abs(HPI_AT(a, k, k + i)), k + i));
        failed = failed || HPI_TYPED(hpi_is_pivot)(best.value) ? failed : k + 1;
        hp_for_each(g, x, n) {
            const HPI_T former = HPI_AT(a, x, k);
            HPI_AT(a, x, k) = HPI_AT(a, x, best.index);
            HPI_AT(a, x, best.index) = former;
            if (x == k)
                pivots[k] = (int)best.index;
        }
        hp_for_each(g, y, n - k - 1)
            HPI_AT(a, k, k + 1 + y) /= HPI_AT(a, k, k);
        hp_for_each_2d(g, x, y, n - k - 1, n - k - 1)
            HPI_AT(a, k + 1 + x, k + 1 + y) -= HPI_AT(a, k, k + 1 + y) * HPI_AT(a, k + 1 + x, k);
    }
    return failed;
}

HPI_FUNCTION int HPI_TYPED(hpi_cholesky)(hp_group g, HPI_UNUSED HPI_T *like, hpi_matrix a, hpi_matrix same,
                                         HPI_UNUSED int none, const char *misfit)
{
    if (!hpi_system_fits(a, same, misfit))
        return -1;
    const int n = (int)a.rows;
    int failed = 0;
    HPI_NO_UNROLL
    for (int k = 0; k < n; ++k) {
        const HPI_T pivot = hp_uniform(g, HPI_AT(a, k, k));
        const HPI_T root = HPI_TYPED(hpi_is_pivot)(pivot) ? hp_sqrt(pivot) : (HPI_T)NAN;
        failed = failed || HPI_TYPED(hpi_is_pivot)(pivot) ? failed : k + 1;
        hp_for_each(g, y, n - k)
            HPI_AT(a, k, k + y) = y ? HPI_AT(a, k, k + y) / root : root;
        hp_for_each_2d(g, x, y, n - k - 1, n - k - 1)
            if (x <= y)
                HPI_AT(a, k + 1 + x, k + 1 + y) -= HPI_AT(a, k, k + 1 + y) * HPI_AT(a, k, k + 1 + x);
    }
    return failed;
}

/* For few columns: an item keeps each row of one, and the rows that are solved are broadcast in turn. */
HPI_FUNCTION void HPI_TYPED(hpi_substitute_together)(hp_group g, hpi_matrix t, HPI_T *b, int64_t pitch,
                                                     const int *pivots, int flags)
{
    const int n = (int)t.rows;
    hp_private(g, HPI_T, rest, HP_MAX_SOLVED_ROWS);
    hp_private(g, HPI_T, inverse, HP_MAX_SOLVED_ROWS);
    hp_private(g, HPI_T, solved, HP_MAX_SOLVED_ROWS);
    hp_for_each(g, y, n) {
        int from = y;
        for (int k = n - 1; pivots && k >= 0; --k)
            from = from == k ? pivots[k] : from == pivots[k] ? k : from;
        hp_mine(rest) = *HPI_MOVED(b, from * pitch);
        hp_mine(inverse) = flags & HP_UNIT_DIAGONAL ? 1 : 1 / HPI_AT(t, y, y);
        hp_mine(solved) = hp_mine(rest) * hp_mine(inverse);
    }
    for (int step = 0; step < n - 1; ++step) {
        const int k = flags & HP_LOWER ? step : n - 1 - step;
        const HPI_T known = hp_broadcast(g, solved, k);
        hp_for_each_nowait(g, y, n) {
            if (flags & HP_LOWER ? y > k : y < k)
                hp_mine(rest) -= HPI_AT(t, k, y) * known;
            hp_mine(solved) = hp_mine(rest) * hp_mine(inverse);
        }
    }
    hp_for_each(g, y, n)
        *HPI_MOVED(b, y * pitch) = hp_mine(solved);
}

/* Swaps the rows of `b` first, if there are pivots. */
HPI_FUNCTION void HPI_TYPED(hpi_substitute)(hp_group g, HPI_UNUSED HPI_T *like, hpi_matrix t, hpi_matrix b,
                                            const int *pivots, int flags)
{
    const int n = (int)t.rows;
    if (HPI_ITEMS_SHARE_A_COLUMN(g, b.columns)) {
        HPI_NO_UNROLL
        for (int x = 0; x < b.columns; ++x)
            HPI_TYPED(hpi_substitute_together)(g, t, &HPI_AT(b, x, 0), b.y_bytes, pivots, flags);
        return;
    }
    hp_for_each(g, x, b.columns) {
        for (int k = 0; pivots && k < n; ++k) {
            const HPI_T former = HPI_AT(b, x, k);
            HPI_AT(b, x, k) = HPI_AT(b, x, pivots[k]);
            HPI_AT(b, x, pivots[k]) = former;
        }
        HPI_NO_UNROLL
        for (int step = 0; step < n; ++step) {
            const int y = flags & HP_LOWER ? step : n - 1 - step, first = flags & HP_LOWER ? 0 : y + 1;
            HPI_T rest = HPI_AT(b, x, y);
            for (int k = first; k < first + step; ++k)
                rest -= HPI_AT(t, k, y) * HPI_AT(b, x, k);
            HPI_AT(b, x, y) = flags & HP_UNIT_DIAGONAL ? rest : rest / HPI_AT(t, y, y);
        }
    }
}

/* Gives what a solver does, from the diagonal and the pivots. */
HPI_FUNCTION int HPI_TYPED(hpi_inspect)(hp_group g, HPI_UNUSED HPI_T *like, hpi_matrix t, hpi_matrix b,
                                        const int *pivots, int flags, const char *misfit)
{
    if (!hpi_system_fits(t, b, misfit) ||
        !hpi_holds((flags & (HP_LOWER | HP_UPPER)) && (t.first != b.first || !t.rows), misfit))
        return -1;
    int first = INT_MAX;
    hp_reduce(g, hp_min, first)
        hp_for_each(g, k, t.rows) {
            if (pivots && (pivots[k] < k || pivots[k] >= t.rows))
                hp_part(first) = -1;
            else if (!(flags & HP_UNIT_DIAGONAL) && !HPI_TYPED(hpi_is_pivot)(hp_abs(HPI_AT(t, k, k))))
                hp_part(first) = hp_min(hp_part(first), k + 1);
        }
    hpi_holds(first > 0, misfit);
    return first == INT_MAX ? 0 : first;
}

HPI_FUNCTION int HPI_TYPED(hpi_solve_triangular)(hp_group g, HPI_T *like, hpi_matrix a, hpi_matrix b, int flags,
                                                 const char *misfit)
{
    const int failed = HPI_TYPED(hpi_inspect)(g, like, a, hpi_as_columns(b, a), NULL, flags, misfit);
    const bool transposes = flags & HP_TRANSPOSED_A;
    if (failed >= 0)
        HPI_TYPED(hpi_substitute)
    (g, like, hpi_transposed(a, transposes), hpi_as_columns(b, a), NULL, transposes ? flags ^ HP_LOWER : flags);
    return failed;
}

HPI_FUNCTION int HPI_TYPED(hpi_solve_lu)(hp_group g, HPI_T *like, hpi_matrix a, hpi_matrix b, const int *pivots,
                                         const char *misfit)
{
    const int failed = HPI_TYPED(hpi_inspect)(g, like, a, hpi_as_columns(b, a), pivots, HP_UPPER, misfit);
    if (failed >= 0) {
        HPI_TYPED(hpi_substitute)(g, like, a, hpi_as_columns(b, a), pivots, HP_LOWER | HP_UNIT_DIAGONAL);
        HPI_TYPED(hpi_substitute)(g, like, a, hpi_as_columns(b, a), NULL, HP_UPPER);
    }
    return failed;
}

HPI_FUNCTION int HPI_TYPED(hpi_solve_cholesky)(hp_group g, HPI_T *like, hpi_matrix a, hpi_matrix b, HPI_UNUSED int none,
                                               const char *misfit)
{
    const int failed = HPI_TYPED(hpi_solve_triangular)(g, like, a, b, HP_LOWER, misfit);
    if (failed >= 0)
        HPI_TYPED(hpi_substitute)(g, like, hpi_transposed(a, true), hpi_as_columns(b, a), NULL, HP_UPPER);
    return failed;
}

#undef HPI_AT
#undef HPI_TYPED
#undef HPI_LEAST_NORMAL
#undef HPI_T
