/* Products and private matrices, where an item is a thread. */
#ifndef HIPAR_SIMT_MATRICES_H
#define HIPAR_SIMT_MATRICES_H

#include <hipar/simt/staging.h>
#include <hipar/simt/staging_halves.h>

template <class Group, class Type, int Columns, int Rows>
struct hpi_private_matrix {
    static_assert(hpi_is_real<hpi_sum_of<Type>>, HPI_BAD_ELEMENTS);
    static_assert(Columns > 0 && Columns <= 256 && Rows > 0 && Rows <= 256, HPI_BAD_MATRIX);
    static_assert(Group::hpi_items > 0, "a private matrix takes a team, or a group whose kernel fixes its shape");
    using product = hpi_product<Type, Group::hpi_items ? Group::hpi_fewest_threads : 1, Columns, Rows>;
    hpi_sum_of<Type> sums[product::slots] = {};
};

template <class Group>
HPI_INLINE void hpi_agree([[maybe_unused]] const Group &g, [[maybe_unused]] hpi_matrix m,
                          [[maybe_unused]] const char *site)
{
    HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, (const char *)&m, sizeof m, site);
}

template <class Left, class Right>
constexpr bool hpi_are_one_type = false;
template <class Type>
inline constexpr bool hpi_are_one_type<Type, Type> = true;

template <class Type, class Left, class Right>
constexpr bool hpi_are_factors_of_type = hpi_is_real<hpi_sum_of<Type>> &&hpi_are_one_type<Type, hpi_plain_t<Left>>
    &&hpi_are_one_type<Type, hpi_plain_t<Right>>;

template <class Type>
constexpr bool hpi_is_const = false;
template <class Type>
inline constexpr bool hpi_is_const<const Type> = true;

/* Factors that the kernel cannot write are in global memory, or are taken to be. */
template <class Group, class Type, int Columns, int Rows, class Left, class Right>
HPI_INLINE void hpi_multiply_into(const Group &g, hpi_private_matrix<Group, Type, Columns, Rows> &c,
                                  const hp_shape &size, Left *, hpi_matrix a, Right *, hpi_matrix b, int flags,
                                  const char *misfit, const char *site)
{
    static_assert(hpi_are_factors_of_type<Type, Left, Right>, HPI_BAD_PRIVATE_TYPE);
    using staging = typename hpi_choice<hpi_is_half<Type>, hpi_staging_of_halves<Type, Group::hpi_items, Columns, Rows>,
                                        hpi_staging<Type, Group::hpi_items, Columns, Rows>>::type;
    if (!hpi_product_fits({nullptr, size.nx, size.ny, 0, 0, 0}, a, b, misfit))
        return;
    const typename hpi_private_matrix<Group, Type, Columns, Rows>::product product(g.hpi_self.index, g.hpi_threads);
    HPI_UNROLL
    for (int slot = 0; slot < product.slots; ++slot)
        c.sums[slot] = flags & HP_ADD ? c.sums[slot] : 0;
    if constexpr (!Group::hpi_is_team && hpi_is_const<Left> && hpi_is_const<Right> && staging::pays)
        staging::add_all(product, g.hpi_self.index, c.sums, a, b, site);
    else if (product.works())
        product.add_all(c.sums, a, b, site);
}

/* Crews of `threads` take squares of C in turn. A lane's neighbouring elements are stored at once. */
template <class Factor, int Threads, int Side, class Group>
HPI_INLINE void hpi_multiply_squares(const Group &g, int threads, hpi_matrix c, hpi_matrix a, hpi_matrix b, bool adds,
                                     const char *site)
{
    using Type = hpi_sum_of<Factor>;
    constexpr int run = 16 / sizeof(Type);
    const hpi_product<Factor, Threads, Side, Side> product((unsigned)g.hpi_self.index % threads, threads);
    const int crews = g.hpi_threads / threads,
              crew = Group::hpi_is_team ? 0 : (int)((unsigned)g.hpi_self.index / threads);
    const int64_t across = hpi_parts((int)c.columns, Side), squares = across * hpi_parts((int)c.rows, Side);
    const bool has_runs = product.planned().unit.c.column_of_value.base == run && c.columns % run == 0;
    HPI_NO_UNROLL
    for (int64_t square = crew; square < squares && crew < crews && product.works(); square += crews) {
        const int64_t down = squares <= INT_MAX ? (unsigned)square / (unsigned)across : square / across;
        const int64_t left = (square - down * across) * Side, top = down * Side;
        const int columns = c.columns % Side ? (int)hp_min(c.columns - left, Side) : Side;
        const int rows = c.rows % Side ? (int)hp_min(c.rows - top, Side) : Side;
        Type sums[product.slots] = {};
        product.add_all(sums, {a.first + top * a.y_bytes, a.columns, rows, a.x_bytes, a.y_bytes, a.transposed},
                        {b.first + left * b.x_bytes, columns, b.rows, b.x_bytes, b.y_bytes, b.transposed}, site);
        const bool by_runs = has_runs && !adds && ((int64_t)c.first | c.y_bytes) % 16 == 0;
        HPI_UNROLL
        for (int slot = 0; slot < product.used_slots(); ++slot) {
            const int x = product.column_of(slot), y = product.row_of(slot);
            if (x >= columns || y >= rows)
                continue;
            Type &cell = HPI_ENTRY_OF(Type, c, left + x, top + y);
            if (!by_runs) {
                cell = adds ? cell + sums[slot] : sums[slot];
            } else if (slot % run == 0) {
                hpi_wide bytes;
                HPI_COPY_BYTES((void *)&bytes, sums + slot, sizeof bytes);
                *(hpi_wide *)&cell = bytes;
            }
        }
    }
}

/* A crew is a team, a whole wave, or in a smaller group one thread. */
template <class Group, class Type, class Left, class Right>
HPI_INLINE void hpi_multiply_into(const Group &g, Type *base, const hp_shape &shape, Left *, hpi_matrix a, Right *,
                                  hpi_matrix b, int flags, const char *misfit, const char *site)
{
    using Factor = hpi_plain_t<Left>;
    static_assert(hpi_are_factors_of_type<Factor, Left, Right> && hpi_are_one_type<Type, hpi_sum_of<Factor>>,
                  HPI_BAD_ELEMENTS);
    const hpi_matrix c =
        hpi_matrix_of(hpi_moved(base, hpi_bytes_to_origin(shape, sizeof(Type))), hpi_plain_of(shape), sizeof(Type));
    constexpr int fewest = Group::hpi_is_team ? Group::hpi_fewest_threads : HPI_MIN_WAVE;
    const int threads = Group::hpi_is_team ? g.hpi_threads : hpi_wave_width();
    hpi_agree(g, c, site);
    if (!hpi_product_fits(c, a, b, misfit))
        return;
    if constexpr (!Group::hpi_is_team) {
        if (g.hpi_threads < threads)
            return hpi_multiply_squares<Factor, 1, 4>(g, 1, c, a, b, flags & HP_ADD, site);
    }
    if constexpr (fewest >= 32) {
        if (c.columns >= 32 && c.rows >= 32 && c.columns * c.rows >= 32 * 32 * (g.hpi_threads / threads))
            return hpi_multiply_squares<Factor, fewest, 32>(g, threads, c, a, b, flags & HP_ADD, site);
    }
    hpi_multiply_squares<Factor, fewest,
                         fewest >= 16  ? 16
                         : fewest >= 4 ? 8
                                       : 4>(g, threads, c, a, b, flags & HP_ADD, site);
}

template <class Group, class Result, class Left, class Right>
HPI_INLINE void hpi_multiply(const Group &g, Result &&c, const hp_shape &shape, Left *a_type, hpi_matrix a,
                             Right *b_type, hpi_matrix b, int flags, const char *misfit, const char *site)
{
    a = hpi_transposed(a, flags & HP_TRANSPOSED_A), b = hpi_transposed(b, flags & HP_TRANSPOSED_B);
    hpi_agree(g, a, site);
    hpi_agree(g, b, site);
    hpi_multiply_into(g, c, shape, a_type, a, b_type, b, flags, misfit, site);
    if (!(flags & HP_NOWAIT))
        hpi_sync(g, site);
}

#define HPI_MULTIPLY(g, c, a, b, flags) \
    hpi_multiply(g, HPI_BASE(c), hp_array_shape(c), HPI_BASE(a), HPI_MATRIX(a), HPI_BASE(b), HPI_MATRIX(b), flags, \
                 HPI_MISFIT, HPI_SITE)

#define HPI_PRIVATE_MATRIX(g, T, name, columns, rows, size) \
    hpi_private_matrix<HPI_TYPE_OF(g), T, columns, rows> name; \
    HPI_UNUSED const hp_shape HPI_SHAPE_BY_NAME(name) = hpi_shape_with(size, 0)

template <class Group, class Matrix>
struct hpi_matrix_phase : hpi_phase_end<Group, true> {
    const typename Matrix::product product;
    const int nx, ny;
    int slot = 0;

    HPI_METHOD hpi_matrix_phase(const Group &group, const hp_shape &size, const char *where)
        : hpi_phase_end<Group, true>(group, size.nx * size.ny, where), product(group.hpi_self.index, group.hpi_threads),
          nx((int)size.nx), ny((int)size.ny)
    {
    }

    HPI_METHOD bool inside() const
    {
        return product.works() && product.column_of(slot) < nx && product.row_of(slot) < ny;
    }

    HPI_METHOD int enter() const
    {
        HPI_NOTE(item, product.row_of(slot) * nx + product.column_of(slot));
        return product.column_of(slot);
    }
};

/* clang-format off */
#define HPI_FOR_MATRIX(g, name, x, y) \
    HPI_WITH(hpi_matrix_phase<HPI_TYPE_OF(g), HPI_TYPE_OF(name)> hpi_phase(g, HPI_SHAPE_BY_NAME(name), HPI_SITE)) \
    HPI_UNROLL for (; hpi_phase.slot != hpi_phase.product.used_slots(); ++hpi_phase.slot) \
    if (!hpi_phase.inside()) {} else \
    HPI_WITH(const int x = hpi_phase.enter(), y = hpi_phase.product.row_of(hpi_phase.slot)) \
    HPI_WITH(auto *const hpi_cell_of_##name = &(name).sums[hpi_phase.slot])
/* clang-format on */

/* What algorithms/solvers.h needs: the rows that a team factors in registers, and the way to its functions. */
#define HPI_ROWS_IN_REGISTERS(g) \
    (!HPI_TYPE_OF(g)::hpi_is_team ? 1 : HPI_TYPE_OF(g)::hpi_items < 16 ? HPI_TYPE_OF(g)::hpi_items : 16)
#define HPI_ITEMS_SHARE_A_COLUMN(g, columns) (hp_group_items(g) >= 4 * (columns))
#define HPI_SOLVER(form, function, g, a, b, more) \
    (hpi_agree(g, HPI_MATRIX(a), HPI_SITE), hpi_agree(g, HPI_MATRIX(b), HPI_SITE), \
     function(g, HPI_SOLVED_TYPE(a, b), HPI_MATRIX(a), HPI_MATRIX(b), more, HPI_UNSOLVABLE(form)))

#endif
