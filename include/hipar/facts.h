/* What the lint finds in a kernel: one table, which lies in the kernel's signature. Private, like abi.h, and stored
 * modules depend on it.
 *
 * The lint runs before the compilers, and writes a header that each of them reads first. For each kernel that has
 *
 *     #define HPI_FOUND_IN_name ~, (the fields of an hpi_facts, then those of each hpi_access, hpi_product_bound and
 * hpi_link_row)
 *
 * all as plain integers. Where the launch's values count a nest's loops, HPI_COUNTS_IN_name is a condition on the
 * body's parameters, under which those loops are likely to run. HPI_HAS_LONG_LOOPS says that some nest has a fixed loop
 * which compilers would not unroll by themselves, and HPI_APART_AT_line that the phases there may be vector code.
 * HPI_OWNED_IN_name_hpi_argument says that each cell of a nest with an inner loop reads and updates its own struct in
 * that argument, touches no other, and cannot tell where it lies. Facts may refuse a launch, or choose between codes
 * that mean the same. A kernel without them is still right. */
#ifndef HIPAR_FACTS_H
#define HIPAR_FACTS_H

#include <hipar/abi.h>

enum hpi_finding {
    HPI_FOUND_SEEN = 1,        /* the lint saw the kernel. Without this, only PRINTS and QUICK mean anything */
    HPI_FOUND_PRINTS = 2,      /* it may call hp_printf */
    HPI_FOUND_STORES = 4,      /* it may store through a pointer that is no argument */
    HPI_FOUND_WIDE = 8,        /* it converts no 64-bit integer to a narrower one, or to a real */
    HPI_FOUND_WHOLE_ROWS = 16, /* each cell always touches every array by its own x; with one index, every pointer */
    HPI_FOUND_INNER_LOOP = 32, /* it has a loop whose count is not a constant */
    HPI_FOUND_BRANCHES = 64,   /* it has a condition that may depend on a nest's first index */
    HPI_FOUND_EXTENT = 128,    /* it calls hp_group_extent */
    HPI_FOUND_SLOW_PATHS =
        256, /* it divides by a variable, or calls a maths function: a GPU's code for that branches */
    HPI_FOUND_JUMPS = HPI_FOUND_INNER_LOOP | HPI_FOUND_BRANCHES | HPI_FOUND_SLOW_PATHS,

    HPI_FOUND_QUICK = 512,     /* its head has HP_QUICK_MATHS; the compilers add this, with or without the lint */
    HPI_FOUND_ONE_PATH = 1024, /* none of a nest's conditions depends on the cell */
    HPI_FOUND_APART = 2048,    /* a nest keeps no variable in memory, and writes only numbers along x, with no atomic */
    HPI_FOUND_MOVABLE = 4096,  /* a nest cannot tell where its arrays lie, from a pitch or from addresses */
    HPI_FOUND_EDGES = 8192     /* a condition depends on a nest's first index itself, and not through memory */
};

typedef struct hpi_facts {
    int findings; /* hpi_finding */
    /* The body's weight. Each counts a function at every call of it, and stops at INT_MAX. */
    int size;  /* operations in its text; a division, a root or another maths function counts as its instructions do */
    int work;  /* the same for one cell, with each fixed loop's count as a factor */
    int loads; /* different elements of its arguments that a cell may read */
    int access_count, product_count, link_count;
} hpi_facts;

/* The values of `index` that are none of a nest's six. */
enum { HPI_AT_CONSTANT = -1, HPI_AT_ANYWHERE = -2 };

/* From the cell's own index number `index`, plus `low`, to the same plus `high`. */
typedef struct hpi_offsets {
    int index, low, high;
} hpi_offsets;

enum hpi_access_flag {
    /* HPI_READS and HPI_WRITES come first. */
    HPI_ACCESS_ATOMIC = 4,
    HPI_ACCESS_ALWAYS = 8,
    HPI_ACCESS_NARROW = 16, /* an index was computed in 32 bits, and may wrap */
    HPI_ACCESS_SAME = 32,   /* a write whose value is the same in every cell */
    HPI_ACCESS_PART = 64,   /* only a member of the element, so two such touches of one element need not meet */
    /* The body leaves that index out, and gives a later one, as in hp_at(hp_slice(u, z), x). */
    HPI_ACCESS_SKIPS_Y = 128,
    HPI_ACCESS_SKIPS_Z = 256
};

/* A box of an argument's elements, as one cell sees it.
 *
 * - Every touch that the body may make lies in a box that has its HPI_READS or HPI_WRITES.
 * - With HPI_ACCESS_ALWAYS, every cell touches the box at `low` and at `high` of each axis that is not HPI_AT_ANYWHERE.
 *   Where they are equal on all axes, that is one element. An argument that the kernel writes has such a box for each
 *   element that it always touches, up to HPI_MAX_EXACT_ACCESSES. */
typedef struct hpi_access {
    int argument; /* its place among the launch's, from zero */
    int flags;    /* hpi_access_flag */
    /* How many the body gives, of which the rest are the constant zero. None is a subscript on the pointer, whose
     * elements `along[0]` counts. It is HP_MAX_RANK where that is unknown, or where the body tests the array's shape.
     */
    int indices;
    hpi_offsets along[HP_MAX_RANK];
} hpi_access;

enum { HPI_MAX_EXACT_ACCESSES = 32 };

/* A nest that has any of these means the same with indices of type int, as long as their sum fits one. Each is `times`
 * the magnitudes of its factors: an index at its farthest, by its axis; or from HP_MAX_RANK on, one of the launch's
 * arguments, which is an int. Those that are negative are none. */
typedef struct hpi_product_bound {
    int times;
    int factors[HP_MAX_RANK];
} hpi_product_bound;

enum hpi_link_flag {
    /* HPI_READS and HPI_WRITES say what the kernel may do where the pointers lead. */
    HPI_LINK_ALWAYS = 4, /* every cell follows the first element's */
    HPI_LINK_STORED = 8  /* the kernel may store others in their places */
};

/* Pointers in a kernel's data, which it may read or replace. They lie in the memory `from`, and lead to the memory
 * `to`, or with -1 are not followed. Each is the place of one of the launch's arguments, or from HPI_MAX_PARAMETERS on
 * a number of its own. Every element has `count` of them. With none, the row only says that the kernel leaves that
 * memory's pointers alone. The signature's text ends in each row's path, from HPI_PATHS_IN_name. */
typedef struct hpi_link_row {
    int from, to, flags;
    int element_bytes, offset, count, stride;
} hpi_link_row;

#endif
