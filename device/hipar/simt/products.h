/* One thread's part of a matrix product. A worker is a wave with a matrix unit, or else one thread, and keeps blocks of
 * C that have its unit's size. The workers form a grid, and their blocks interleave along both axes. */
#ifndef HIPAR_SIMT_PRODUCTS_H
#define HIPAR_SIMT_PRODUCTS_H

/* What a product of such factors is summed in. */
template <class Type>
using hpi_sum_of = typename hpi_choice<hpi_is_half<Type>, float, Type>::type;

struct hpi_product_plan {
    hpi_matrix_unit unit;
    int across, down; /* workers */
    int wide, high;   /* blocks of each */
    int values;       /* of a block, in each lane */
};

constexpr HPI_DEVICE int hpi_parts(int total, int part)
{
    return (total + part - 1) / part;
}

/* Whether four waves together multiply whole slices of sixteen-bit factors. They then stand side by side. */
constexpr HPI_DEVICE bool hpi_takes_slices([[maybe_unused]] int threads, [[maybe_unused]] int columns,
                                           [[maybe_unused]] int rows)
{
#ifdef HPI_MULTIPLIES_SLICES
    return threads > 0 && threads % 128 == 0 && columns % (threads / 2) == 0 && rows % 128 == 0 &&
           columns * rows <= 128 * threads;
#else
    return false;
#endif
}

/* Takes the grid whose workers have the fewest blocks, and then the fewest elements to load. */
constexpr HPI_DEVICE hpi_product_plan hpi_plan_product(hpi_matrix_unit offered, int bytes, int threads, int columns,
                                                       int rows)
{
    const hpi_matrix_unit unit =
        offered.lanes && threads >= offered.lanes ? offered : hpi_matrix_unit HPI_UNIT_PLAIN(16 / bytes);
    hpi_product_plan best = {};
    const int fewest = unit.k == 16 && hpi_takes_slices(threads, columns, rows) ? threads / unit.lanes : 1;
    for (int across = fewest, least = INT_MAX; across * unit.lanes <= threads; across *= 2) {
        const int down = threads / unit.lanes / across;
        const int wide = hpi_parts(columns, across * unit.n), high = hpi_parts(rows, down * unit.m);
        if (const int cost = wide * high * 1024 + wide * unit.n + high * unit.m; cost < least)
            least = cost, best = {unit, across, down, wide, high, unit.m * unit.n / unit.lanes};
    }
    return best;
}

/* The check device learns its unit and its wave's width only as it runs, and so has room for any. */
template <class Type>
constexpr HPI_DEVICE int hpi_product_slots(int threads, int columns, int rows)
{
#if HPI_CHECKS
    const hpi_matrix_unit units[] = {{}, HPI_UNIT_SM_80, HPI_UNIT_SM_90, HPI_UNIT_MFMA_DOUBLE, HPI_UNIT_WMMA_HALF};
#else
    const hpi_matrix_unit units[] = {hpi_matrix_unit_for<Type>()};
#endif
    int most = 0;
    for (const hpi_matrix_unit &unit : units)
        for (int doubled = 0; doubled <= HPI_CHECKS; ++doubled) {
            const hpi_product_plan plan =
                hpi_plan_product(unit, sizeof(hpi_sum_of<Type>), threads << doubled, columns, rows);
            most = plan.wide * plan.high * plan.values > most ? plan.wide * plan.high * plan.values : most;
        }
    return most;
}

/* Where thread `rank` of `threads` stands in a product of up to Columns by Rows. On a GPU, `threads` is Threads. */
template <class Type, int Threads, int Columns, int Rows>
struct hpi_product {
    using sum = hpi_sum_of<Type>;
    static constexpr int slots = hpi_product_slots<Type>(Threads, Columns, Rows);
    int threads;
    int lane, x, y; /* in its worker, and that worker's in the grid */

    /* Each function asks anew, since clang unrolls a loop for good before it knows its caller's constants. */
    HPI_METHOD hpi_product_plan planned() const
    {
#if HPI_CHECKS
        return hpi_plan_product(hpi_matrix_unit_for<Type>(), sizeof(sum), threads, Columns, Rows);
#else
        constexpr hpi_product_plan known =
            hpi_plan_product(hpi_matrix_unit_for<Type>(), sizeof(sum), Threads, Columns, Rows);
        return known;
#endif
    }

    /* Without a unit, 32 threads take 8 by 4 places, in an order that lets pairs share their reads of local memory. */
    HPI_METHOD hpi_product(unsigned rank, int count) : threads(count)
    {
        const hpi_product_plan plan = planned();
        lane = (int)(rank % plan.unit.lanes);
        const unsigned worker = rank / plan.unit.lanes, octets = plan.across / 8;
        const bool in_pairs = plan.unit.lanes == 1 && octets > 0 && plan.down % 4 == 0;
        x = (int)(in_pairs ? worker / 32 % octets * 8 + worker / 2 % 8 : worker % plan.across);
        y = (int)(in_pairs ? worker / 32 / octets * 4 + worker / 16 % 2 * 2 + worker % 2 : worker / plan.across);
    }

    HPI_METHOD bool works() const
    {
        const hpi_product_plan plan = planned();
        return (!HPI_CHECKS && plan.across * plan.down * plan.unit.lanes == Threads) || y < plan.down;
    }

    HPI_METHOD int row_in(const hpi_fragment &f, int value) const
    {
        return HPI_PLACE_DIGIT(f.row_of_lane, lane) + HPI_PLACE_DIGIT(f.row_of_value, value);
    }

    HPI_METHOD int column_in(const hpi_fragment &f, int value) const
    {
        return HPI_PLACE_DIGIT(f.column_of_lane, lane) + HPI_PLACE_DIGIT(f.column_of_value, value);
    }

    HPI_METHOD int top_of(int block) const
    {
        const hpi_product_plan plan = planned();
        return (block * plan.down + y) * plan.unit.m;
    }

    HPI_METHOD int left_of(int block) const
    {
        const hpi_product_plan plan = planned();
        return (block * plan.across + x) * plan.unit.n;
    }

    HPI_METHOD int used_slots() const
    {
        const hpi_product_plan plan = planned();
        return plan.wide * plan.high * plan.values;
    }

    HPI_METHOD int row_of(int slot) const
    {
        const hpi_product_plan plan = planned();
        return top_of(slot / plan.values / plan.wide) + row_in(plan.unit.c, slot % plan.values);
    }

    HPI_METHOD int column_of(int slot) const
    {
        const hpi_product_plan plan = planned();
        return left_of(slot / plan.values % plan.wide) + column_in(plan.unit.c, slot % plan.values);
    }

    /* Keeps an index from passing `count`, with no test where the blocks end there. */
    HPI_METHOD int row_within(int row, int count) const
    {
        const hpi_product_plan plan = planned();
        return count == plan.high * plan.down * plan.unit.m ? row : hp_min(row, count - 1);
    }

    HPI_METHOD int column_within(int column, int count) const
    {
        const hpi_product_plan plan = planned();
        return count == plan.wide * plan.across * plan.unit.n ? column : hp_min(column, count - 1);
    }

    /* A unit takes sixteen-bit factors in pairs. These are those of each of a worker's blocks. */
    HPI_METHOD void add_pairs(sum (&sums)[slots], const unsigned *a, const unsigned *b, const char *site) const
    {
        const hpi_product_plan plan = planned();
        const int of_a = HPI_VALUES_OF(plan.unit.a) / 2, of_b = HPI_VALUES_OF(plan.unit.b) / 2;
        HPI_UNROLL
        for (int i = 0; i < plan.high * plan.wide; ++i)
            hpi_matrix_step_of_halves<Type>(sums + i * plan.values, a + i / plan.wide * of_a, b + i % plan.wide * of_b,
                                            site);
    }

    template <class Left, class Right>
    HPI_METHOD void add_halves(sum (&sums)[slots], const Left &a_at, const Right &b_at, const char *site) const
    {
        const hpi_product_plan plan = planned();
        const hpi_matrix_unit &unit = plan.unit;
        const int of_a = HPI_VALUES_OF(unit.a), of_b = HPI_VALUES_OF(unit.b);
        unsigned a[slots] = {}, b[slots] = {};
        HPI_UNROLL
        for (int i = 0; i < plan.wide * of_b; ++i) {
            const Type factor = b_at(left_of(i / of_b) + column_in(unit.b, i % of_b), row_in(unit.b, i % of_b));
            b[i / 2] |= (unsigned)factor.bits << i % 2 * 16;
        }
        HPI_UNROLL
        for (int i = 0; i < plan.high * of_a; ++i) {
            const Type factor = a_at(column_in(unit.a, i % of_a), top_of(i / of_a) + row_in(unit.a, i % of_a));
            a[i / 2] |= (unsigned)factor.bits << i % 2 * 16;
        }
        add_pairs(sums, a, b, site);
    }

    /* Adds the unit's depth of terms, from a_at(k, row) and b_at(column, k). */
    template <class Left, class Right>
    HPI_METHOD void add(sum (&sums)[slots], const Left &a_at, const Right &b_at, const char *site) const
    {
        if constexpr (!hpi_is_half<Type>)
            add_reals(sums, a_at, b_at, site);
        else if (planned().unit.lanes > 1)
            add_halves(sums, a_at, b_at, site);
        else
            add_reals(
                sums, [&](int k, int row) HPI_ALWAYS { return hp_float_of(a_at(k, row)); },
                [&](int column, int k) HPI_ALWAYS { return hp_float_of(b_at(column, k)); }, site);
    }

    template <class Left, class Right>
    HPI_METHOD void add_reals(sum (&sums)[slots], const Left &a_at, const Right &b_at, const char *site) const
    {
        const hpi_product_plan plan = planned();
        const hpi_matrix_unit &unit = plan.unit;
        const int of_a = HPI_VALUES_OF(unit.a), of_b = HPI_VALUES_OF(unit.b);
        sum a[slots], b[slots];
        HPI_UNROLL
        for (int i = 0; i < plan.wide * of_b; ++i)
            b[i] = b_at(left_of(i / of_b) + column_in(unit.b, i % of_b), row_in(unit.b, i % of_b));
        HPI_UNROLL
        for (int i = 0; i < plan.high * of_a; ++i)
            a[i] = a_at(column_in(unit.a, i % of_a), top_of(i / of_a) + row_in(unit.a, i % of_a));
        if (!hpi_is_half<Type> && unit.lanes > 1) {
            HPI_UNROLL
            for (int i = 0; i < plan.high * plan.wide; ++i)
                hpi_matrix_step(sums + i * plan.values, a + i / plan.wide * of_a, b + i % plan.wide * of_b, site);
            return;
        }
        /* Turning at the end of a row reuses the operand there. */
        HPI_UNROLL
        for (int i = 0; i < plan.high * plan.wide * plan.values; ++i) {
            const int width = plan.wide * unit.n, row = i / width, column = row % 2 ? width - 1 - i % width : i % width;
            const int block = row / unit.m * plan.wide + column / unit.n;
            sums[block * plan.values + row % unit.m * unit.n + column % unit.n] += a[row] * b[column];
        }
    }

    /* Reads both factors where they are. Places past their rows and columns repeat the last, and are never used. */
    HPI_METHOD void add_all(sum (&sums)[slots], const hpi_matrix &a, const hpi_matrix &b, const char *site) const
    {
        const hpi_product_plan plan = planned();
        const int depth = (int)a.columns;
        HPI_UNROLL_BY(4)
        for (int first = 0; first < depth; first += plan.unit.k) {
            const bool whole = depth % plan.unit.k == 0;
            add(
                sums,
                [&](int k, int row) HPI_ALWAYS {
                    return whole || first + k < depth ? HPI_ENTRY_OF(Type, a, first + k, row_within(row, (int)a.rows))
                                                      : Type();
                },
                [&](int column, int k) HPI_ALWAYS {
                    return whole || first + k < depth
                               ? HPI_ENTRY_OF(Type, b, column_within(column, (int)b.columns), first + k)
                               : Type();
                },
                site);
        }
    }
};

#endif
