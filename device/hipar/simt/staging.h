/* How the slices of floats and doubles lie in the stages of stages.h. */
#ifndef HIPAR_SIMT_STAGING_H
#define HIPAR_SIMT_STAGING_H

#include <hipar/simt/products.h>
#include <hipar/simt/stages.h>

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
    static constexpr bool pays = stages > 1 && Columns *Rows >= HPI_LEAST_STAGED_CELLS, by_slices = false;
    static constexpr int unrolled =
        !HPI_CHECKS && HPI_TUNED_FOR_AMD && !hpi_matrix_unit_for<Type>().lanes ? HPI_AMD_UNROLLED_STEPS : depth;

    template <class Product>
    static HPI_METHOD void add_all(const Product &product, unsigned rank, Type (&sums)[Product::slots],
                                   const hpi_matrix &given, const hpi_matrix &b, const char *site)
    {
        const hpi_matrix a = hpi_transposed(given, transposes);
        const auto fetch_any = [&](Type *to, int from) HPI_ALWAYS {
            of_a::fetch_elements(rank, to, a, transposes ? 0 : from, transposes ? from : 0);
            of_b::fetch_elements(rank, to + of_a::cells, b, 0, from);
        };
        const auto are_whole = [&]() HPI_ALWAYS {
            return of_a::suits(a) && of_b::suits(b) && given.rows == height && b.columns == width;
        };
        const auto start_whole = [&]() HPI_ALWAYS {
            return hpi_next_slices{of_a::own_first(rank, a) + ahead * given.x_bytes,
                                   of_b::own_first(rank, b) + ahead * b.y_bytes, depth * given.x_bytes,
                                   depth * b.y_bytes};
        };
        const auto fetch_whole = [&](Type *to, const hpi_next_slices &next) HPI_ALWAYS {
            of_a::fetch_whole(rank, to, next.a, a);
            of_b::fetch_whole(rank, to + of_a::cells, next.b, b);
        };
        const auto add = [&](const Type *a_cells) HPI_ALWAYS {
            const Type *const b_cells = a_cells + of_a::cells;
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
        };
        hpi_multiply_in_stages<hpi_staging>(hpi_scratch<Type, stages * cells>(), (int)given.columns, fetch_any,
                                            are_whole, start_whole, fetch_whole, add, site);
    }
};

#endif
