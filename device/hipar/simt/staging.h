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

    /* Whether a whole slice can be copied with no test: by runs, or else an element at a time, down its columns. */
    static HPI_METHOD bool suits(const hpi_matrix &m)
    {
        return m.transposed ? Threads % High == 0 : Threads % runs == 0 && ((int64_t)m.first | m.y_bytes) % 16 == 0;
    }

    static HPI_METHOD const char *own_first(unsigned rank, const hpi_matrix &m)
    {
        return (const char *)(m.transposed ? &HPI_ENTRY_OF(Type, m, rank / High, rank % High)
                                           : &HPI_ENTRY_OF(Type, m, rank % runs * run, rank / runs));
    }

    static HPI_METHOD void fetch_whole(unsigned rank, Type *to, const char *own, const hpi_matrix &m)
    {
        if (m.transposed) {
            HPI_UNROLL
            for (int x = 0; x < Wide; x += hp_max(Threads / High, 1))
                if (High * Wide % Threads == 0 || x + (int)(rank / High) < Wide)
                    hpi_copy_start<sizeof(Type)>(to + cell(x + (int)(rank / High), (int)(rank % High)),
                                                 own + x * m.x_bytes);
            return;
        }
        HPI_UNROLL
        for (int y = 0; y < High; y += hp_max(Threads / runs, 1))
            if (High * runs % Threads == 0 || y + (int)(rank / runs) < High)
                hpi_copy_start<16>(to + cell((int)(rank % runs * run), y + (int)(rank / runs)), own + y * m.y_bytes);
    }

    /* With zeros past the factor. */
    static HPI_METHOD void fetch_elements(unsigned rank, Type *to, const hpi_matrix &m, int left, int top)
    {
        HPI_NO_UNROLL
        for (unsigned i = rank; i < Wide * High; i += Threads) {
            const int x = (int)(m.transposed ? i / High : i % Wide), y = (int)(m.transposed ? i % High : i / Wide);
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
    static constexpr int width = hpi_parts(Columns, run) * run, height = hpi_parts(Rows, run) * run;
    /* Floats have A's columns as rows, so that plain multiply-adds load runs of both factors. */
    static constexpr bool transposes = sizeof(Type) == 4;
    using of_a = hpi_slice<Type, Threads, transposes ? height : depth, transposes ? depth : height,
                           transposes ? HPI_STAGE_PADDING : 0, !transposes>;
    using of_b = hpi_slice<Type, Threads, width, depth, HPI_STAGE_PADDING, false>;
    static constexpr int cells = of_a::cells + of_b::cells, room = HPI_STAGING_BYTES / (cells * sizeof(Type));
    static constexpr int stages = room < HPI_MOST_STAGES ? room : HPI_MOST_STAGES, ahead = (stages - 1) * depth;
    static constexpr bool pays = stages > 1 && Columns *Rows >= HPI_LEAST_STAGED_CELLS;
    static constexpr int unrolled =
        !HPI_CHECKS && HPI_TUNED_FOR_AMD && !hpi_matrix_unit_for<Type>().lanes ? HPI_AMD_UNROLLED_STEPS : depth;

    template <class Product>
    static HPI_METHOD void add_all(const Product &product, unsigned rank, Type (&sums)[Product::slots],
                                   const hpi_matrix &given, const hpi_matrix &b, const char *site)
    {
        Type *const all = hpi_scratch<Type, stages * cells>();
        const int terms = (int)given.columns;
        const hpi_matrix a = hpi_transposed(given, transposes);
        int first = 0, stage = 0, freed = (stages - 1) * cells;
        const auto fetch_any = [&](Type *to, int from) HPI_ALWAYS {
            if (from < terms) {
                of_a::fetch_elements(rank, to, a, transposes ? 0 : from, transposes ? from : 0);
                of_b::fetch_elements(rank, to + of_a::cells, b, 0, from);
            }
        };
        const auto step = [&](const auto &fetch) HPI_ALWAYS {
            hpi_copy_wait<stages - 2>();
            hpi_barrier(site);
            fetch(all + freed, first + ahead);
            hpi_copy_commit();
            const Type *const a_cells = all + stage, *const b_cells = a_cells + of_a::cells;
            HPI_UNROLL_BY(unrolled)
            for (int done = 0; done < depth; done += product.planned().unit.k)
                if (product.works())
                    product.add(
                        sums,
                        [&](int k, int row) HPI_ALWAYS {
                            row = product.row_within(row, height);
                            return a_cells[transposes ? of_a::cell(row, done + k) : of_a::cell(done + k, row)];
                        },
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
        if (of_a::suits(a) && of_b::suits(b) && given.rows == height && b.columns == width) {
            const char *own_a = of_a::own_first(rank, a) + ahead * given.x_bytes,
                       *own_b = of_b::own_first(rank, b) + ahead * b.y_bytes;
            HPI_NO_UNROLL
            for (; first + ahead + depth <= terms; own_a += depth * given.x_bytes, own_b += depth * b.y_bytes)
                step([&](Type *to, int) HPI_ALWAYS {
                    of_a::fetch_whole(rank, to, own_a, a);
                    of_b::fetch_whole(rank, to + of_a::cells, own_b, b);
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
