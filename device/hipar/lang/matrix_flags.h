/* The flags of products and solvers, which host code may choose for a kernel. */
#ifndef HIPAR_LANG_MATRIX_FLAGS_H
#define HIPAR_LANG_MATRIX_FLAGS_H

/** The product is added to `c`. Without this, `c` is never read. */
#define HP_ADD 0x8000
/** The array holds the transpose of the factor. */
#define HP_TRANSPOSED_A 0x10000
#define HP_TRANSPOSED_B 0x20000

/** Which triangle of the array is read, and whether its diagonal counts as ones. */
#define HP_LOWER 0x40000
#define HP_UPPER 0x80000
#define HP_UNIT_DIAGONAL 0x100000

#endif
