/* How hipar-bench calls a baseline, and the constants of the work that every side must agree on. */
#ifndef BENCH_BASELINE_H
#define BENCH_BASELINE_H

#include <stddef.h>
#include <stdint.h>

#define TRIAD_FACTOR 1.5
#define STENCIL_CENTRE 0.4
#define STENCIL_SIDE 0.1
#define BOX_WEIGHT(i, j, k) (1.0 / (8 << ((i) * (i) + (j) * (j) + (k) * (k))))
#define STAR_WEIGHT(r) (0.1F / (float)(r))

/* A D3Q19 lattice, and one population after a collision. */
enum { LATTICE_SPEEDS = 19 };
/* clang-format off */
#define LATTICE_VELOCITIES \
    {{0, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {1, 1, 0}, {-1, -1, 0}, {1, -1, 0}, \
     {-1, 1, 0}, {1, 0, 1}, {-1, 0, -1}, {1, 0, -1}, {-1, 0, 1}, {0, 1, 1}, {0, -1, -1}, {0, 1, -1}, {0, -1, 1}}
/* clang-format on */
#define LATTICE_WEIGHT(q) ((q) == 0 ? 1.0F / 3 : (q) < 7 ? 1.0F / 18 : 1.0F / 36)
#define LATTICE_RELAXED(q, f, density, along, speed2) \
    ((f) + 1.5F * (LATTICE_WEIGHT(q) * (density) * (1 + 3 * (along) + 4.5F * (along) * (along)-1.5F * (speed2)) - (f)))

/* The blocks of nest_rank5, and the long thin range of nest_thin. */
enum { GHOSTS = 2, FIELDS = 5, THIN_X = 3, THIN_Y = 5 };

/* The points along each side of a spectral element of order 7. */
enum { POINTS = 8 };

/* Of the rows for teams: the room for a softmax's row, and the side of a small matrix or tile. */
enum { SOFTMAX_WIDEST = 1024, SIDE = 16 };
#define SWEEP_WEIGHT 0.375F

enum { BASELINE_ARRAYS = 6, BINS = 256, TREE_GROUP = 256, TINY_ITEMS = 32, SEGMENT_COLUMNS = 1 << 20 };

/* The deposit: a particle's share for each corner of its cell. */
typedef struct particle {
    double x, y, z;
} particle;
#define CORNER_WEIGHT(c, u, v, w) \
    (((c) % 2 ? (u) : 1 - (u)) * ((c) / 2 % 2 ? (v) : 1 - (v)) * ((c) / 4 ? (w) : 1 - (w)))
enum { RANDOM_SEED = 42 };

/* The arrays of the sorts. A GPU's baseline goes from the second and the fourth to the others. */
enum { SORTED, KEYS, SORTED_VALUES, GIVEN_VALUES };

/* The arrays of the solves. The last has the address of each matrix, then of each side, then room for a status each. */
enum { SOLVED, FACTORED, GIVEN_SIDES, GIVEN_MATRICES, PIVOTS, ADDRESSES };

/* The arrays of a tridiagonal solve. */
enum { UNKNOWNS, RATIOS, LOWER, DIAGONAL, UPPER, RIGHT_SIDE };

/* A cell of the uneven rows takes one step if it is not among the first `heavy`. Each step is x = DECAY * x + 1. */
#define DECAY 0.9999999
#define STEPS_OF_CELL(i, heavy, steps) ((i) < (heavy) ? (steps) + (int)((i) % 2) : 1)

/* An atom, and its energy with a probe at a distance. */
typedef struct atom {
    float x, y, z, charge;
} atom;
#define PAIR_ENERGY(charge, distance) ((distance) < 0.5F ? (charge) * (3 - 2 * (distance)) : (charge) / (distance))
#define SOFTENING 0.01F

/* The walls of many fields. Each has WALL_DEPTH ghosts on each side, in rows of one pitch. A field is negated along the
 * axes on whose nodes it lies. */
enum { WALL_FIELDS = 15, WALL_DEPTH = 2 };
#define WALL_NODES(field) ((field) < 7 ? 0 : (field) < 11 ? 3 : 1 + (field) % 2)
#define WALL_PITCH(n) ((n) + 2 * WALL_DEPTH + 1)

/* The arrays of the segments rows. */
enum { Y, OFFSETS, COLUMNS, VALUES, X };

typedef struct baseline_call {
    void *stream;
    void *arrays[BASELINE_ARRAYS]; /* the output first */
    size_t output_bytes;
    int64_t n;       /* elements, or a side of a square or cube, or rows, or launches */
    int64_t entries; /* in all rows */
    int64_t columns;
    void *state; /* the baseline's own between calls, and how to free it */
    void (*release)(void *state);
} baseline_call;

enum { BENCH_PATH = 4200, CORPUS_AXES = 5, CORPUS_ARGUMENTS = 25 };

typedef union corpus_word {
    void *pointer;
    int as_int;
    float as_float;
    double as_double;
} corpus_word;

/** The `state` of a call to a body of the corpus. */
typedef struct corpus_call {
    int n[CORPUS_AXES];
    corpus_word words[CORPUS_ARGUMENTS];
    /* Plain HIP's grid, where its kernel is, and that kernel once it is found. */
    int groups[3], items[2];
    char file[BENCH_PATH], kernel[64];
    void *function;
} corpus_call;

/** Submits one run to the stream, or on a CPU does it. Gives NULL, or a message. */
typedef const char *baseline_function(baseline_call *call);

/** Selects a GPU, and loads the twins from two files, of which the second has fast maths. Gives NULL, or a message. */
typedef const char *baseline_opener(int device, const char *twins, const char *quick_twins);

#ifdef __cplusplus
#define BASELINE_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define BASELINE_EXPORT __attribute__((visibility("default")))
#endif

#define BASELINE(name) \
    BASELINE_EXPORT baseline_function baseline_##name; \
    const char *baseline_##name(baseline_call *call)

#endif
