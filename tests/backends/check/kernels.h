#ifndef HIPAR_TEST_CHECK_KERNELS_H
#define HIPAR_TEST_CHECK_KERNELS_H

typedef struct two_arrays {
    const int *from;
    int *to;
} two_arrays;

#endif
