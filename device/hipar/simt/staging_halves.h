/* A group's long product of sixteen-bit factors, in stages as in staging.h. An asynchronous copy moves no element so
 * small, so each slice lies as its array does. B is taken as its transpose, and then both have lines of terms. */
#ifndef HIPAR_SIMT_STAGING_HALVES_H
#define HIPAR_SIMT_STAGING_HALVES_H

#include <hipar/simt/products.h>

/* Its rows are padded by a run, so that eight of them meet in no bank. */
template <class Type, int Threads, int Lines>
struct hpi_slice_of_halves {
    static constexpr int run = 8, depth = HPI_STAGE_DEPTH_BYTES / 2, runs = Lines * depth / run;
    static constexpr int cells = Lines * depth + run * (Lines > depth ? Lines : depth);

    static HPI_METHOD int cell(const hpi_matrix &m, int k, int line)
    {
        return m.transposed ? k * (Lines + run) + line : line * (depth + run) + k;
    }

    static HPI_METHOD bool suits(const hpi_matrix &m)
    {
        return m.rows == Lines && ((int64_t)m.first | (m.transposed ? m.x_bytes : m.y_bytes)) % 16 == 0;
    }

    static HPI_METHOD void fetch_whole(unsigned rank, Type *to, const hpi_matrix &m, int first)
    {
        HPI_UNROLL
        for (int done = 0; done < runs; done += Threads) {
            const unsigned i = done + rank;
            const int k = (int)(m.transposed ? i / (Lines / run) : i % (depth / run) * run);
            const int line = (int)(m.transposed ? i % (Lines / run) * run : i / (depth / run));
            if (done + Threads <= runs || i < runs)
                hpi_copy_start<16>(to + cell(m, k, line), &HPI_ENTRY_OF(Type, m, k, line) + first * (m.x_bytes / 2));
        }
    }

    /* Whole runs are still copied at once, if they are aligned. The slice has zeros past the factor. */
    static HPI_METHOD void fetch_any(unsigned rank, Type *to, const hpi_matrix &m, int first)
    {
        const int terms = (int)m.columns - first, lines = (int)m.rows;
        HPI_NO_UNROLL
        for (unsigned i = rank; i < runs; i += Threads) {
            const int k = (int)(m.transposed ? i / (Lines / run) : i % (depth / run) * run);
            const int line = (int)(m.transposed ? i % (Lines / run) * run : i / (depth / run));
            const int inside = k >= terms || line >= lines ? 0 : m.transposed ? lines - line : terms - k;
            const Type *const from = inside ? &HPI_ENTRY_OF(Type, m, first + k, line) : nullptr;
            if (inside >= run && (uintptr_t)from % 16 == 0) {
                hpi_copy_start<16>(to + cell(m, k, line), from);
                continue;
            }
            HPI_UNROLL
            for (int j = 0; j < run; ++j)
                to[cell(m, k, line) + j] = j < inside ? from[j] : Type();
        }
    }

#ifdef HPI_LOADS_SQUARES
    /* Sixteen terms of 4 * Count lines, in the order of the unit's values. */
    template <int Count>
    static HPI_METHOD void load(unsigned *pairs, const Type *slice, const hpi_matrix &m, int k, int line, int lane,
                                const char *site)
    {
        const int square = (int)((unsigned)lane / 8 % Count), row = (int)((unsigned)lane % 8);
        k += square % 2 * 8, line = hp_min(line, Lines - 4 * Count) + square / 2 * 8;
        hpi_load_squares<Count>(pairs, slice, m.transposed ? cell(m, k + row, line) : cell(m, k, line + row),
                                m.transposed, lane, site);
    }
#endif
};

template <class Type, int Threads, int Columns, int Rows>
struct hpi_staging_of_halves {
    static constexpr int width = hpi_parts(Columns, 16) * 16, height = hpi_parts(Rows, 16) * 16;
    using of_a = hpi_slice_of_halves<Type, Threads, height>;
    using of_b = hpi_slice_of_halves<Type, Threads, width>;
    static constexpr int depth = of_a::depth, cells = of_a::cells + of_b::cells, room = HPI_STAGING_BYTES / (2 * cells);
    static constexpr int stages = room < HPI_MOST_STAGES ? room : HPI_MOST_STAGES, ahead = (stages - 1) * depth;
    static constexpr bool pays = stages > 1 && Columns *Rows >= HPI_LEAST_STAGED_CELLS;

    template <class Product>
    static HPI_METHOD void add_step(const Product &product, float (&sums)[Product::slots], const Type *a_cells,
                                    const hpi_matrix &a, const hpi_matrix &b, int done, const char *site)
    {
        const Type *const b_cells = a_cells + of_a::cells;
#ifdef HPI_LOADS_SQUARES
        if (const hpi_product_plan plan = product.planned(); plan.unit.lanes == 32 && plan.unit.n == 8) {
            unsigned left[Product::slots], right[Product::slots];
            HPI_UNROLL
            for (int i = 0; i < plan.wide; ++i)
                of_b::template load<2>(right + 2 * i, b_cells, b, done, product.left_of(i), product.lane, site);
            HPI_UNROLL
            for (int i = 0; i < plan.high; ++i)
                of_a::template load<4>(left + 4 * i, a_cells, a, done, product.top_of(i), product.lane, site);
            return product.add_pairs(sums, left, right, site);
        }
#endif
        product.add(
            sums,
            [&](int k, int row)
                HPI_ALWAYS { return a_cells[of_a::cell(a, done + k, product.row_within(row, height))]; },
            [&](int column, int k)
                HPI_ALWAYS { return b_cells[of_b::cell(b, done + k, product.column_within(column, width))]; },
            site);
    }

    template <class Product>
    static HPI_METHOD void add_all(const Product &product, unsigned rank, float (&sums)[Product::slots],
                                   const hpi_matrix &a, const hpi_matrix &given, const char *site)
    {
        Type *const all = hpi_scratch<Type, stages * cells>();
        const int terms = (int)a.columns;
        const hpi_matrix b = hpi_transposed(given, true);
        int first = 0, stage = 0, freed = (stages - 1) * cells;
        const auto fetch_any = [&](Type *to, int from) HPI_ALWAYS {
            if (from < terms) {
                of_a::fetch_any(rank, to, a, from);
                of_b::fetch_any(rank, to + of_a::cells, b, from);
            }
        };
        const auto step = [&](const auto &fetch) HPI_ALWAYS {
            hpi_copy_wait<stages - 2>();
            hpi_barrier(site);
            fetch(all + freed, first + ahead);
            hpi_copy_commit();
            HPI_UNROLL_BY(2)
            for (int done = 0; done < depth; done += product.planned().unit.k)
                if (product.works())
                    add_step(product, sums, all + stage, a, b, done, site);
            first += depth, freed = stage, stage = stage < (stages - 1) * cells ? stage + cells : 0;
        };
        HPI_NO_UNROLL
        for (int early = 0; early < stages - 1; ++early) {
            fetch_any(all + early * cells, early * depth);
            hpi_copy_commit();
        }
        if (of_a::suits(a) && of_b::suits(b)) {
            HPI_NO_UNROLL
            while (first + ahead + depth <= terms)
                step([&](Type *to, int from) HPI_ALWAYS {
                    of_a::fetch_whole(rank, to, a, from);
                    of_b::fetch_whole(rank, to + of_a::cells, b, from);
                });
        }
        HPI_NO_UNROLL
        while (first < terms)
            step(fetch_any);
        hpi_copy_wait<0>();
        hpi_barrier(site);
    }
};

#endif
