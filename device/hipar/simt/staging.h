/* A group's long product. Slices of both factors go through local memory, the next ones while one is multiplied.
 * Invariant: the barrier that shows a slice to all also frees the stage that was multiplied before it. */
#ifndef HIPAR_SIMT_STAGING_H
#define HIPAR_SIMT_STAGING_H

#include <hipar/simt/products.h>

/* A slice of Wide by High. So that a matrix unit's loads meet in no bank, its rows are padded, or else `Twisted`: the
 * halves of every other pair of rows change places. */
template <class Type, int Threads, int Wide, int High, int Padding, bool Twisted>
struct hpi_slice {
    static constexpr int run = 16 / sizeof(Type), runs = Wide / run, pitch = Wide + Padding, cells = High * pitch;

    static HPI_METHOD int cell(int x, int y)
    {
        return y * pitch + (Twisted ? x ^ (y & 2) * (Wide / 4) : x);
    }

    /* Whether slices that end before the factor's depth does can be copied with no test. */
    static HPI_METHOD bool suits(const hpi_matrix &m)
    {
        return Threads % runs == 0 && m.x_bytes == sizeof(Type) && ((int64_t)m.first | m.y_bytes) % 16 == 0;
    }

    static HPI_METHOD const char *own_run(unsigned rank, const hpi_matrix &m, int left, int top)
    {
        return (const char *)&HPI_ENTRY_OF(Type, m, left + rank % runs * run, top + rank / runs);
    }

    static HPI_METHOD void fetch_runs(unsigned rank, Type *to, const char *own, int64_t y_bytes)
    {
        HPI_UNROLL
        for (int y = 0; y < High; y += hp_max(Threads / runs, 1))
            if (High * runs % Threads == 0 || y + (int)(rank / runs) < High)
                hpi_copy_start<16>(to + cell((int)(rank % runs * run), y + (int)(rank / runs)), own + y * y_bytes);
    }

    /* With zeros past the factor. */
    static HPI_METHOD void fetch_elements(unsigned rank, Type *to, const hpi_matrix &m, int left, int top)
    {
        const bool turned = m.x_bytes != sizeof(Type);
        HPI_NO_UNROLL
        for (unsigned i = rank; i < Wide * High; i += Threads) {
            const int x = (int)(turned ? i / High : i % Wide), y = (int)(turned ? i % High : i / Wide);
            if (left + x < (int)m.columns && top + y < (int)m.rows)
                hpi_copy_start<sizeof(Type)>(to + cell(x, y), &HPI_ENTRY_OF(Type, m, left + x, top + y));
            else
                to[cell(x, y)] = 0;
        }
    }
};

template <class Type, int Threads, int Columns, int Rows>
struct hpi_staging {
    static constexpr int run = 16 / sizeof(Type), depth = HPI_STAGE_DEPTH_BYTES / sizeof(Type);
    static constexpr int width = hpi_parts(Columns, run) * run;
    static constexpr bool twisted = sizeof(Type) == 8;
    using of_a = hpi_slice<Type, Threads, depth, Rows, twisted ? 0 : run, twisted>;
    using of_b = hpi_slice<Type, Threads, width, depth, 4, false>;
    static constexpr int cells = of_a::cells + of_b::cells, room = HPI_STAGING_BYTES / (cells * sizeof(Type));
    static constexpr int stages = room < 3 ? room : 3, ahead = (stages - 1) * depth;
    static constexpr bool pays = stages > 1 && Columns *Rows >= HPI_LEAST_STAGED_CELLS;

    template <class Product>
    static HPI_METHOD void add_all(const Product &product, unsigned rank, Type (&sums)[Product::slots],
                                   const hpi_matrix &a, const hpi_matrix &b, const char *site)
    {
        Type *const all = hpi_scratch<Type, stages * cells>();
        const int terms = (int)a.columns;
        int first = 0, stage = 0, freed = (stages - 1) * cells;
        const auto fetch_any = [&](Type *to, int from) HPI_ALWAYS {
            if (from < terms) {
                of_a::fetch_elements(rank, to, a, from, 0);
                of_b::fetch_elements(rank, to + of_a::cells, b, 0, from);
            }
        };
        const auto step = [&](const auto &fetch) HPI_ALWAYS {
            hpi_copy_wait<stages - 2>();
            hpi_barrier(site);
            fetch(all + freed, first + ahead);
            hpi_copy_commit();
            const Type *const a_cells = all + stage, *const b_cells = a_cells + of_a::cells;
            HPI_UNROLL
            for (int done = 0; done < depth; done += product.planned().unit.k)
                if (product.works())
                    product.add(
                        sums,
                        [&](int k, int row)
                            HPI_ALWAYS { return a_cells[of_a::cell(done + k, product.row_within(row, Rows))]; },
                        [&](int column, int k)
                            HPI_ALWAYS { return b_cells[of_b::cell(product.column_within(column, width), done + k)]; },
                        site);
            first += depth, freed = stage, stage = stage < (stages - 1) * cells ? stage + cells : 0;
        };
        HPI_NO_UNROLL
        for (int early = 0; early < stages - 1; ++early) {
            fetch_any(all + early * cells, early * depth);
            hpi_copy_commit();
        }
        if (of_a::suits(a) && of_b::suits(b) && a.rows == Rows && b.columns == width) {
            const char *own_a = of_a::own_run(rank, a, ahead, 0), *own_b = of_b::own_run(rank, b, 0, ahead);
            HPI_NO_UNROLL
            for (; first + ahead + depth <= terms; own_a += depth * sizeof(Type), own_b += depth * b.y_bytes)
                step([&](Type *to, int) HPI_ALWAYS {
                    of_a::fetch_runs(rank, to, own_a, a.y_bytes);
                    of_b::fetch_runs(rank, to + of_a::cells, own_b, b.y_bytes);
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
