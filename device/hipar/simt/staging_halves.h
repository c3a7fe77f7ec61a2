/* How the slices of sixteen-bit factors lie in the stages of stages.h. An asynchronous copy moves no element so small,
 * so each slice lies as its array does. B is taken as its transpose, and then both have lines of terms. */
#ifndef HIPAR_SIMT_STAGING_HALVES_H
#define HIPAR_SIMT_STAGING_HALVES_H

#include <hipar/simt/products.h>
#include <hipar/simt/stages.h>

/* A slice is runs of 16 bytes. Its rows are the terms of a line, or if it is transposed one term of a panel of lines.
 * The runs of each 128 bytes are twisted, so that eight rows meet in no bank. That is the layout which
 * hpi_multiply_slices() reads. AMD's lanes read single elements, whose twisted addresses would take too many registers,
 * so there each row is padded by a run instead. */
template <class Type, int Threads, int Lines>
struct hpi_slice_of_halves {
    static constexpr int run = 8, depth = 32, panel = 64;
    static constexpr int runs = hpi_parts(Lines, panel) * panel * depth / run;
    static constexpr int cells = runs * (HPI_CHECKS || HPI_TUNED_FOR_AMD ? run + run * run / depth : run);

    static HPI_METHOD int term_of(const hpi_matrix &m, unsigned i)
    {
        return (int)(m.transposed ? i / (panel / run) % depth : i % (depth / run) * run);
    }

    static HPI_METHOD int line_of(const hpi_matrix &m, unsigned i)
    {
        return (int)(m.transposed ? i / (panel / run * depth) * panel + i % (panel / run) * run : i / (depth / run));
    }

    static HPI_METHOD int cell_of_run(const hpi_matrix &m, unsigned i)
    {
        if (HPI_TUNED_FOR_AMD)
            return (int)(i + (m.transposed ? i / (panel / run) : i / (depth / run))) * run;
        return (int)(i ^ (i / 8 & (m.transposed ? 7 : 3))) * run;
    }

    static HPI_METHOD int cell(const hpi_matrix &m, unsigned k, unsigned line)
    {
        if (HPI_TUNED_FOR_AMD)
            return (int)(m.transposed ? (line / panel * depth + k) * (panel + run) + line % panel
                                      : line * (depth + run) + k);
        return (int)(m.transposed ? (line / panel * depth + k) * panel + (line % panel ^ k % 8 * run)
                                  : line * depth + (k ^ line / 2 % 4 * run));
    }

    /* Whether each thread's runs lie at fixed distances from its first, and need no test. */
    static HPI_METHOD bool suits(const hpi_matrix &m)
    {
        return Threads >= 64 && !(Threads & (Threads - 1)) && m.rows == Lines &&
               (!m.transposed || Lines % panel == 0) &&
               ((int64_t)m.first | (m.transposed ? m.x_bytes : m.y_bytes)) % 16 == 0;
    }

    static HPI_METHOD int64_t bytes_to(const hpi_matrix &m, unsigned i)
    {
        return term_of(m, i) * m.x_bytes + line_of(m, i) * m.y_bytes;
    }

    static HPI_METHOD void fetch_whole(unsigned rank, Type *to, const char *own, const hpi_matrix &m)
    {
        constexpr int used = Lines * depth / run;
        HPI_UNROLL
        for (int done = 0; done < used; done += Threads)
            if (done + Threads <= used || done + (int)rank < used)
                hpi_copy_start<16>(to + cell_of_run(m, rank) + cell_of_run(m, done), own + bytes_to(m, done));
    }

    /* Whole runs are still copied at once, if they are aligned. The slice has zeros past the factor. */
    static HPI_METHOD void fetch_any(unsigned rank, Type *to, const hpi_matrix &m, int first)
    {
        const int terms = (int)m.columns - first, lines = (int)m.rows;
        HPI_NO_UNROLL
        for (unsigned i = rank; i < runs; i += Threads) {
            const int k = term_of(m, i), line = line_of(m, i);
            const int inside = k >= terms || line >= lines ? 0 : m.transposed ? lines - line : terms - k;
            const Type *const from = inside ? &HPI_ENTRY_OF(Type, m, first + k, line) : nullptr;
            if (inside >= run && (uintptr_t)from % 16 == 0) {
                hpi_copy_start<16>(to + cell_of_run(m, i), from);
                continue;
            }
            HPI_UNROLL
            for (int j = 0; j < run; ++j)
                to[cell_of_run(m, i) + j] = j < inside ? from[j] : Type();
        }
    }

#ifdef HPI_LOADS_SQUARES
    /* Sixteen terms of 4 * Count lines, in the order of the unit's values. */
    template <int Count>
    static HPI_METHOD void load(unsigned *pairs, const Type *slice, const hpi_matrix &m, int k, int line, int lane,
                                const char *site)
    {
        const int square = (int)((unsigned)lane / 8 % Count), row = (int)((unsigned)lane % 8);
        const int later = Count == 4 ? square / 2 : square, lower = Count == 4 ? square % 2 : 0;
        k += later * 8, line = hp_min(line, Lines - 4 * Count) + lower * 8;
        unsigned got[Count]; /* in the order of the instruction's registers, which saves moving them */
        hpi_load_squares<Count>(got, slice, m.transposed ? cell(m, k + row, line) : cell(m, k, line + row),
                                m.transposed, lane, site);
        HPI_UNROLL
        for (int i = 0; i < Count; ++i)
            pairs[i] = got[Count == 4 ? i % 2 * 2 + i / 2 : i];
    }
#endif
};

template <class Type, int Threads, int Columns, int Rows>
struct hpi_staging_of_halves {
    static constexpr int width = hpi_parts(Columns, 16) * 16, height = hpi_parts(Rows, 16) * 16;
    using of_a = hpi_slice_of_halves<Type, Threads, height>;
    using of_b = hpi_slice_of_halves<Type, Threads, width>;
    static constexpr bool by_slices = hpi_takes_slices(Threads, Columns, Rows);
    static constexpr int depth = of_a::depth, cells = of_a::cells + of_b::cells, room = HPI_STAGING_BYTES / (2 * cells);
    static constexpr int stages = room < HPI_MOST_STAGES && !by_slices ? room : HPI_MOST_STAGES;
    static constexpr int ahead = (stages - 1) * depth;
    static constexpr bool pays = stages > 1 && Columns *Rows >= HPI_LEAST_STAGED_CELLS;

    static HPI_METHOD Type *all_stages()
    {
#ifdef HPI_MULTIPLIES_SLICES
        if constexpr (by_slices)
            return hpi_room_for_slices<Type, stages * cells>();
        else
#endif
            return hpi_scratch<Type, stages * cells>();
    }

    template <class Product>
    static HPI_METHOD void add_step(const Product &product, float (&sums)[Product::slots], const Type *a_cells,
                                    const hpi_matrix &a, const hpi_matrix &b, int done, const char *site)
    {
        const Type *const b_cells = a_cells + of_a::cells;
#ifdef HPI_LOADS_SQUARES
        if (const hpi_product_plan plan = product.planned(); plan.unit.lanes == 32 && plan.unit.m == 8) {
            unsigned left[Product::slots], right[Product::slots];
            HPI_UNROLL
            for (int i = 0; i < plan.wide; ++i)
                of_b::template load<4>(right + 4 * i, b_cells, b, done, product.left_of(i), product.lane, site);
            HPI_UNROLL
            for (int i = 0; i < plan.high; ++i)
                of_a::template load<2>(left + 2 * i, a_cells, a, done, product.top_of(i), product.lane, site);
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
    static HPI_METHOD void add_slices(const Product &product, float (&sums)[Product::slots], const Type *a_cells,
                                      const hpi_matrix &a, const hpi_matrix &b, const char *site)
    {
#ifdef HPI_MULTIPLIES_SLICES
        if constexpr (by_slices)
            hpi_multiply_slices<Threads / 2, Columns, Rows>(
                sums, a_cells, a.transposed, a_cells + of_a::cells + product.x / 4 * of_b::panel * depth, b.transposed);
#endif
        HPI_UNROLL_BY(2)
        for (int done = 0; done < depth && !by_slices; done += product.planned().unit.k)
            if (product.works())
                add_step(product, sums, a_cells, a, b, done, site);
    }

    template <class Product>
    static HPI_METHOD void add_all(const Product &product, unsigned rank, float (&sums)[Product::slots],
                                   const hpi_matrix &a, const hpi_matrix &given, const char *site)
    {
        const hpi_matrix b = hpi_transposed(given, true);
        hpi_multiply_in_stages<hpi_staging_of_halves>(
            all_stages(), (int)a.columns,
            [&](Type *to, int from) HPI_ALWAYS {
                of_a::fetch_any(rank, to, a, from);
                of_b::fetch_any(rank, to + of_a::cells, b, from);
            },
            [&]() HPI_ALWAYS { return of_a::suits(a) && of_b::suits(b); },
            [&]() HPI_ALWAYS {
                return hpi_next_slices{a.first + ahead * a.x_bytes + of_a::bytes_to(a, rank),
                                       b.first + ahead * b.x_bytes + of_b::bytes_to(b, rank), depth * a.x_bytes,
                                       depth * b.x_bytes};
            },
            [&](Type *to, const hpi_next_slices &next) HPI_ALWAYS {
                of_a::fetch_whole(rank, to, next.a, a);
                of_b::fetch_whole(rank, to + of_a::cells, next.b, b);
            },
            [&](const Type *a_cells) HPI_ALWAYS { add_slices(product, sums, a_cells, a, b, site); }, site);
    }
};

#endif
