/* What the kernels over loop nests share with their tests. */
#ifndef LANGUAGE_NESTS_H
#define LANGUAGE_NESTS_H

#include <stdint.h>

/* Odd even in its low byte, so that a cell that is visited twice, or never, shows. */
#define CELL_CODE(x, y, z, a, b, c) \
    (2 * ((uint64_t)(x) + 37 * (uint64_t)(y) + 1013 * (uint64_t)(z) + 7 * (uint64_t)(a) + 59 * (uint64_t)(b) + \
          211 * (uint64_t)(c)) + \
     1)

typedef struct triple {
    uint32_t words[3];
} triple;

/* So large that a small plane of them is walked in several slabs. */
typedef struct bulky {
    uint64_t code, unused[511];
} bulky;

#endif
