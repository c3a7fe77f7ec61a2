/* Folding on a CPU. A reduction runs as several strands, each with a cell of its own, which vectorise with no
 * reassociation. They are folded in a fixed tree. */
#ifndef HIPAR_CPU_FOLDS_H
#define HIPAR_CPU_FOLDS_H
#pragma GCC system_header

/* A sum that rounds gets as many strands as a GPU's group has threads, so that it is as accurate. */
/* clang-format off */
#define HPI_FEW_STRANDS(P, T, s, unused) P: HPI_STRANDS,
#define HPI_STRANDS_OF(value) \
    _Generic((value), HPI_EACH_INDEXED(HPI_FEW_STRANDS, ~) \
             default: __builtin_classify_type(value) < HPI_REAL_CLASS || sizeof(value) > 64 ? HPI_STRANDS : HPI_MOST_STRANDS)
/* clang-format on */
enum { HPI_REAL_CLASS = 8, HPI_STRUCT_CLASS = 12 };

#define HPI_ROOM_IN(cells) (int)(sizeof(cells) / sizeof *(cells))
#define HPI_STRANDS_IN_USE(cells, strands) ((strands) < HPI_ROOM_IN(cells) ? (strands) : HPI_ROOM_IN(cells))
#define HPI_RESET_CELLS(cells, strands, identity) \
    for (int hpi_i = 0; hpi_i < HPI_STRANDS_IN_USE(cells, strands); ++hpi_i) \
        (cells)[hpi_i] = identity;
/* The levels are spelt out, so that each is a loop of constant length. */
/* clang-format off */
#define HPI_FOLD_LEVEL(half, cells, strands, op) \
    if ((half) < HPI_STRANDS_IN_USE(cells, strands)) \
        HPI_ROLLED for (int hpi_i = 0; hpi_i < (half); ++hpi_i) \
            (cells)[hpi_i] = op((cells)[hpi_i], (cells)[hpi_i + (half)]);
#define HPI_FOLD_CELLS(cells, strands, op, total) \
    HPI_FOLD_LEVEL(128, cells, strands, op) HPI_FOLD_LEVEL(64, cells, strands, op) \
    HPI_FOLD_LEVEL(32, cells, strands, op) HPI_FOLD_LEVEL(16, cells, strands, op) \
    HPI_FOLD_LEVEL(8, cells, strands, op) HPI_FOLD_LEVEL(4, cells, strands, op) \
    HPI_FOLD_LEVEL(2, cells, strands, op) HPI_FOLD_LEVEL(1, cells, strands, op) \
    total = op(total, (cells)[0]);
/* clang-format on */
static_assert(HPI_MOST_STRANDS == 256, "each halving of the strands has a level");

#endif
