/* What tensor.c and its kernel share. */
#ifndef TENSOR_H
#define TENSOR_H

/* The order of the polynomials. Known at compile time, it lets the contractions unroll into registers. */
#ifndef ORDER
#define ORDER 7
#endif

enum { NODES = ORDER + 1, ELEMENT = NODES * NODES * NODES };

/* weights[i][k] is the share of node k's value in the value at point i, along one axis. */
typedef struct basis {
    double weights[NODES][NODES];
} basis;

#endif
