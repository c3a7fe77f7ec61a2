/* Products on a CPU. A panel of B is packed, and a few rows of C stay in vector registers along all of it. */
#ifndef HIPAR_CPU_MATRICES_H
#define HIPAR_CPU_MATRICES_H
#pragma GCC system_header

#define HPI_DEFINE_PRODUCT(T, s) \
    typedef T hpi_lanes_##s __attribute__((vector_size(HPI_PANEL_BYTES / 2), aligned(sizeof(T)))); \
    enum { hpi_panel_##s = HPI_PANEL_BYTES / sizeof(T) }; \
    HPI_INLINE void hpi_pack_panel_##s(hpi_lanes_##s(*panel)[2], hpi_matrix b) \
    { \
        for (int k = 0; k < b.rows; ++k) \
            if (b.columns == hpi_panel_##s && b.x_bytes == sizeof(T)) \
                for (int half = 0; half < 2; ++half) \
                    panel[k][half] = (&HPI_ENTRY_OF(hpi_lanes_##s, b, 0, k))[half]; \
            else \
                for (int x = 0; x < hpi_panel_##s; ++x) \
                    ((T *)panel[k])[x] = x < b.columns ? HPI_ENTRY_OF(T, b, x, k) : 0; \
    } \
    HPI_INLINE void hpi_multiply_panel_##s(hpi_matrix c, hpi_matrix a, hpi_lanes_##s(*panel)[2], bool adds) \
    { \
        hpi_lanes_##s sums[HPI_PANEL_ROWS][2] = {{{0}}}; \
        for (int k = 0; k < a.columns; ++k) \
            HPI_UNROLL for (int y = 0; y < HPI_PANEL_ROWS; ++y) \
            { \
                const T factor = HPI_ENTRY_OF(T, a, k, hp_min(y, c.rows - 1)); \
                sums[y][0] += factor * panel[k][0], sums[y][1] += factor * panel[k][1]; \
            } \
        HPI_UNROLL for (int y = 0; y < HPI_PANEL_ROWS; ++y) \
        { \
            hpi_lanes_##s *const row = &HPI_ENTRY_OF(hpi_lanes_##s, c, 0, y); \
            const hpi_lanes_##s both[2] = {sums[y][0], sums[y][1]}; \
            if (y < c.rows && c.columns == hpi_panel_##s) \
                row[0] = adds ? row[0] + sums[y][0] : sums[y][0], row[1] = adds ? row[1] + sums[y][1] : sums[y][1]; \
            else if (y < c.rows) \
                for (int x = 0; x < c.columns; ++x) \
                    ((T *)row)[x] = adds ? ((T *)row)[x] + ((const T *)both)[x] : ((const T *)both)[x]; \
        } \
    } \
    HPI_INLINE void hpi_multiply_##s(hpi_matrix c, hpi_matrix a, hpi_matrix b, int flags, const char *misfit) \
    { \
        hpi_lanes_##s panel[HPI_PANEL_DEPTH][2] HPI_LOCAL_VARIABLE; \
        a = hpi_transposed(a, flags & HP_TRANSPOSED_A), b = hpi_transposed(b, flags & HP_TRANSPOSED_B); \
        if (!hpi_product_fits(c, a, b, misfit)) \
            return; \
        for (int64_t k = 0; k == 0 || k < a.columns; k += HPI_PANEL_DEPTH) \
            for (int64_t x = 0; x < c.columns; x += hpi_panel_##s) { \
                hpi_pack_panel_##s(panel, hpi_box_in(b, x, k, hpi_panel_##s, HPI_PANEL_DEPTH)); \
                for (int64_t y = 0; y < c.rows; y += HPI_PANEL_ROWS) \
                    hpi_multiply_panel_##s(hpi_box_in(c, x, y, hpi_panel_##s, HPI_PANEL_ROWS), \
                                           hpi_box_in(a, k, y, HPI_PANEL_DEPTH, HPI_PANEL_ROWS), panel, \
                                           k || (flags & HP_ADD)); \
            } \
    }

/* The box that starts at multiples of its size, and is cut at the matrix's ends. */
HPI_INLINE hpi_matrix hpi_box_in(hpi_matrix m, int64_t x, int64_t y, int columns, int rows)
{
    const hpi_matrix box = {&HPI_ENTRY_OF(char, m, x, y),
                            m.columns && m.columns % columns == 0 ? columns : hp_min(m.columns - x, columns),
                            m.rows && m.rows % rows == 0 ? rows : hp_min(m.rows - y, rows),
                            m.x_bytes,
                            m.y_bytes,
                            m.transposed};
    return box;
}

HPI_DEFINE_PRODUCT(float, f)
HPI_DEFINE_PRODUCT(double, d)

/* Squares of sixteen-bit factors become floats first. */
#define HPI_DEFINE_PRODUCT_OF_HALVES(T, s) \
    HPI_INLINE hpi_matrix hpi_widened_##s(float *room, hpi_matrix box) \
    { \
        const hpi_matrix stored = hpi_transposed(box, box.transposed); \
        for (int y = 0; y < stored.rows; ++y) { \
            const T *const row = &HPI_ENTRY_OF(const T, stored, 0, y); \
            for (int x = 0; x < stored.columns; ++x) \
                room[y * HPI_WIDENED_SIDE + x] = hpi_float_of_##s(row[x]); \
        } \
        const hpi_matrix wide = { \
            (char *)room, stored.columns, stored.rows, sizeof *room, HPI_WIDENED_SIDE * sizeof *room, 0}; \
        return hpi_transposed(wide, box.transposed); \
    } \
    HPI_INLINE void hpi_multiply_##s(hpi_matrix c, hpi_matrix a, hpi_matrix b, int flags, const char *misfit) \
    { \
        enum { side = HPI_WIDENED_SIDE }; \
        float room[2][side * side] HPI_LOCAL_VARIABLE; \
        a = hpi_transposed(a, flags & HP_TRANSPOSED_A), b = hpi_transposed(b, flags & HP_TRANSPOSED_B); \
        if (!hpi_product_fits(c, a, b, misfit)) \
            return; \
        for (int64_t k = 0; k == 0 || k < a.columns; k += side) \
            for (int64_t x = 0; x < c.columns; x += side) { \
                const hpi_matrix right = hpi_widened_##s(room[0], hpi_box_in(b, x, k, side, side)); \
                for (int64_t y = 0; y < c.rows; y += side) \
                    hpi_multiply_f(hpi_box_in(c, x, y, side, side), \
                                   hpi_widened_##s(room[1], hpi_box_in(a, k, y, side, side)), right, \
                                   k || (flags & HP_ADD) ? HP_ADD : 0, misfit); \
            } \
    }

enum { HPI_WIDENED_SIDE = 64 };
HPI_DEFINE_PRODUCT_OF_HALVES(hp_half, h)
HPI_DEFINE_PRODUCT_OF_HALVES(hp_bfloat16, bf)

/* clang-format off */
#define HPI_FOR_MATRICES(function, pointer) _Generic(pointer, float *: function##_f, double *: function##_d)
#define HPI_MULTIPLY(g, c, a, b, flags) \
    __extension__({ \
        __auto_type const hpi_c = &*HPI_CELLS(HPI_BASE(c)); \
        const hp_shape hpi_size = HPI_OF(g, hp_array_shape(c)); \
        typedef HPI_TYPE_OF(*HPI_BASE(a)) hpi_factor; \
        static_assert(__builtin_types_compatible_p(__typeof__(hpi_c), HPI_SUM_OF(hpi_factor) *) && \
                      __builtin_types_compatible_p(hpi_factor, HPI_TYPE_OF(*HPI_BASE(b))), HPI_BAD_ELEMENTS); \
        _Generic(*HPI_BASE(a), float: hpi_multiply_f, double: hpi_multiply_d, hp_half: hpi_multiply_h, hp_bfloat16: hpi_multiply_bf)( \
            hpi_matrix_of((char *)hpi_c + hpi_bytes_to_origin(hpi_size, sizeof *hpi_c), hpi_plain_of(hpi_size), sizeof *hpi_c), \
            HPI_MATRIX(a), HPI_MATRIX(b), flags, HPI_MISFIT); \
    })
#define HPI_SOLVER(form, function, g, a, b, more) \
    HPI_FOR_MATRICES(function, HPI_SOLVED_TYPE(a, b))(g, NULL, HPI_MATRIX(a), HPI_MATRIX(b), more, HPI_UNSOLVABLE(form))
/* clang-format on */

#define HPI_PRIVATE_MATRIX(g, T, name, columns, rows, size) \
    struct { \
        static_assert((columns) > 0 && (columns) <= 256 && (rows) > 0 && (rows) <= 256, HPI_BAD_MATRIX); \
        int hpi_room; \
        HPI_SUM_OF(T) hpi_slot[(columns) * (rows)] HPI_LOCAL_VARIABLE; \
    } name = {0}; \
    HPI_UNUSED const hp_shape HPI_SHAPE_BY_NAME(name) = \
        hpi_shape_with(HPI_OF(g, size), (columns) * (int64_t)sizeof *(name).hpi_slot)

#define HPI_FOR_MATRIX(g, name, x, y) \
    HPI_FOR_BOX(g, 1, 2, x, y, hpi_z, HPI_BOX(HPI_SHAPE_BY_NAME(name).nx, HPI_SHAPE_BY_NAME(name).ny, 1)) \
    HPI_WITH(__typeof__(&*(name).hpi_slot), hpi_cell_of_##name, \
             HPI_MOVED((name).hpi_slot, y *HPI_SHAPE_BY_NAME(name).row_bytes) + x)

#define HPI_ROWS_IN_REGISTERS(g) 1
#define HPI_ITEMS_SHARE_A_COLUMN(g, columns) false

#endif
