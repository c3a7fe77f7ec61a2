/* A chain is a run of held loop nests that one kernel can do.
 *
 * Loops that meet only at the same cell are called in turn by one thread. Otherwise a group takes a tile of cells, and
 * the loops are its phases. One whose results are read at an offset runs over a halo too, into windows in local memory.
 */
#ifndef HIPAR_BATCH_CHAIN_H
#define HIPAR_BATCH_CHAIN_H

#include "batch.h"
#include "compile/compile.h"

enum { HPI_MOST_LOOPS = 12, HPI_MOST_ARRAYS = 40, HPI_MOST_FUSED_ARGUMENTS = 60, HPI_TILE_AXES = 3 };

/* From `low` to `high`, both included. */
typedef struct hpi_span {
    int64_t low, high;
} hpi_span;

/* What one loop does with one array. */
typedef struct hpi_touch {
    unsigned flags;                  /* HPI_READS and HPI_WRITES; zero if it has no argument for it that it uses */
    hpi_span reach[HP_MAX_RANK];     /* from the cell, along each of the nest's axes */
    bool writes_at_offset, is_fixed; /* the latter: it must have the array in its own memory */
} hpi_touch;

/* Memory that arguments see with the same indices. */
typedef struct hpi_array {
    const hpi_view *view;
    hp_shape shape;
    int loop, argument; /* the first that has it */
    size_t element_bytes;
    unsigned flags; /* of all the parameters */
    /* A regular array has the nest's axis `index[a]` along its own axis a, or with HPI_AT_CONSTANT the `fields[a]`. */
    bool is_touched, is_regular;
    int index[HP_MAX_RANK];
    hpi_span fields[HP_MAX_RANK];
    int writer;      /* the loop that alone writes it, before any other touches it, if it can lie in a window; or -1 */
    bool is_covered; /* the writer always stores all of its own cell's fields */
    bool is_dead;    /* nothing needs its contents after the chain */
    bool needs_window, has_window;
} hpi_array;

typedef struct hpi_loop {
    const hpi_held *step;
    short arrays[HPI_MAX_PARAMETERS]; /* for each argument, or -1 */
    hpi_touch touches[HPI_MOST_ARRAYS];
    hpi_span halo[HPI_TILE_AXES];
    bool joins_phase; /* of the loop before it */
} hpi_loop;

typedef struct hpi_chain {
    const hpi_batch *batch;
    bool is_for_cpu;
    int loop_count, array_count, axes;
    hpi_loop loops[HPI_MOST_LOOPS];
    hpi_array arrays[HPI_MOST_ARRAYS];
    hpi_bounds range;        /* that holds all the loops' */
    int tile[HPI_TILE_AXES]; /* the cells that a group owns; zeros where a thread takes a cell */
} hpi_chain;

static inline const hpi_bounds *hpi_range_of(const hpi_loop *loop)
{
    return &loop->step->step.launch.range.hpi_axes;
}

static inline bool hpi_have_one_range(const hpi_loop *a, const hpi_loop *b)
{
    return memcmp(hpi_range_of(a), hpi_range_of(b), offsetof(hpi_bounds, rank)) == 0;
}

/* The length of an array's window along its own axis. */
static inline int64_t hpi_window_length(const hpi_chain *chain, const hpi_array *array, int axis)
{
    const int d = array->index[axis];
    const hpi_span *span = d >= 0 ? &chain->loops[array->writer].halo[d] : &array->fields[axis];
    return span->high - span->low + (d >= 0 ? chain->tile[d] : 1);
}

static inline int64_t hpi_field_count(const hpi_array *array)
{
    int64_t count = 1;
    for (int a = 0; a < HP_MAX_RANK; a++)
        count *= array->index[a] >= 0 ? 1 : array->fields[a].high - array->fields[a].low + 1;
    return count;
}

/* ---- chain.c ---- */

/* Why a step can be in no chain, or NULL. */
const char *hpi_why_never_fused(const hpi_held *step);

/* Reads the steps from `first` to `end` - 1, of which any that are no loops are discards. Gives why one kernel cannot
 * do them, or NULL. */
const char *hpi_chain_read(const hpi_batch *batch, size_t first, size_t end, hpi_chain *out);

/* ---- cost.c: times are in the bytes that memory would move meanwhile ---- */

/* Chooses the tile and the windows. Gives INFINITY if no tile fits. */
double hpi_chain_lay_out(hpi_chain *chain);
double hpi_chain_cost_apart(const hpi_chain *chain);

/* ---- source.c ---- */

/* One of the fused kernel's arguments is this one of the batch's. */
typedef struct hpi_fused_argument {
    size_t held;
    bool is_raw;
} hpi_fused_argument;

typedef struct hpi_fusion {
    const char *name, *text;
    hp_range range;
    size_t count;
    hpi_fused_argument arguments[HPI_MOST_FUSED_ARGUMENTS];
} hpi_fusion;

/* The texts last as long as the arena, which notes it if memory runs out. */
void hpi_chain_write(hpi_build *arena, const hpi_chain *chain, hpi_fusion *out);

#endif
