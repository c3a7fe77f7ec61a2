#ifndef LANGUAGE_MATRICES_H
#define LANGUAGE_MATRICES_H

/* C has m rows and n columns. `slip` makes B too long. */
typedef struct product {
    int m, n, k, flags, slip;
} product;

/* No `sides` means one, given as a row. Any other `method` is the flags of a triangular solve. */
typedef struct systems {
    int n, sides, method;
} systems;

enum { BY_LU = 1, BY_CHOLESKY };
enum { STAGED_COLUMNS = 50, STAGED_ROWS = 61, SYSTEM_COUNT = 4 };

#endif
