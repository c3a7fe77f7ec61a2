/* A model of a chain's time, from its traffic, its halos and its size. It depends on the calls alone. */
#include "chain.h"

#include <math.h>

typedef struct machine {
    double launch;          /* what starting a kernel costs */
    double operation, load; /* of a cell */
    double tiled_traffic;   /* how much more slowly memory moves in tiles */
    int64_t local_bytes;    /* past which too few groups run at once, or the windows leave a core's cache */
    int64_t groups;         /* that keep it busy */
    int size, loads;        /* past which a fused body runs out of registers */
} machine;

static const machine gpu = {8e6, 0.25, 1.0, 1.1, 40 << 10, 528, 1500, 96},
                     cpu = {2e5, 0.12, 0.25, 1.05, 384 << 10, 32, 3000, 256};

/* Fusing must gain this much, since the model is rough. */
static const double margin = 1.08;

/* A GPU's are the sizes of the largest phase, whose rows then fill whole waves. A CPU's are those of the tile. */
static const int gpu_boxes[][HPI_TILE_AXES] = {{1024, 1, 1}, {256, 1, 1}, {32, 16, 1}, {64, 16, 1},
                                               {32, 8, 1},   {64, 8, 1},  {32, 8, 4},  {32, 8, 8},
                                               {32, 16, 8},  {32, 16, 4}, {64, 1, 8},  {16, 16, 8}};
static const int cpu_boxes[][HPI_TILE_AXES] = {{4096, 1, 1}, {1024, 1, 1},  {512, 32, 1}, {512, 16, 1},
                                               {512, 8, 1},  {256, 16, 1},  {128, 8, 1},  {512, 8, 8},
                                               {512, 4, 4},  {128, 16, 16}, {128, 8, 8}};

static const machine *machine_of(const hpi_chain *chain)
{
    return chain->is_for_cpu ? &cpu : &gpu;
}

static double cells_in(const hpi_bounds *range)
{
    double cells = 1;
    for (int d = 0; d < HP_MAX_RANK; d++)
        cells *= (double)range->count[d];
    return cells;
}

/* That one loop moves, to read an array or to write it. */
static double bytes_of(const hpi_loop *loop, const hpi_array *array)
{
    const double each =
        array->is_regular ? (double)hpi_field_count(array) : (double)hpi_max(loop->step->kernel->facts.loads, 1);
    return fmin(cells_in(hpi_range_of(loop)) * each * (double)array->element_bytes,
                (double)hpi_buffer_bytes(&array->view->handle));
}

static double work_of(const machine *m, const hpi_loop *loop)
{
    const hpi_facts *facts = &loop->step->kernel->facts;
    return m->operation * (facts->work + 4) + m->load * facts->loads;
}

static double together(double traffic, double work)
{
    return fmax(traffic, work) + 0.2 * fmin(traffic, work);
}

/* By itself, a light nest on a GPU may take a mapping whose cells share their loads. */
double hpi_chain_cost_apart(const hpi_chain *chain)
{
    const machine *m = machine_of(chain);
    double cost = 0;
    for (const hpi_loop *loop = chain->loops; loop < chain->loops + chain->loop_count; loop++) {
        double traffic = 0;
        for (int n = 0; n < chain->array_count; n++)
            traffic += __builtin_popcount(loop->touches[n].flags) * bytes_of(loop, &chain->arrays[n]);
        const bool shares = !chain->is_for_cpu && loop->step->kernel->entries[HPI_BY_COLUMN].function;
        cost += m->launch + together(traffic, cells_in(hpi_range_of(loop)) * work_of(m, loop) * (shares ? 0.6 : 1));
    }
    return cost;
}

static double fused_traffic(const hpi_chain *chain)
{
    double traffic = 0;
    for (int n = 0; n < chain->array_count; n++) {
        const hpi_array *array = &chain->arrays[n];
        double read = 0, written = 0;
        for (const hpi_loop *loop = chain->loops; loop < chain->loops + chain->loop_count; loop++) {
            const double bytes = bytes_of(loop, array);
            read = (loop->touches[n].flags & HPI_READS) && (written < 0.5 * bytes || !array->is_regular)
                       ? fmax(read, bytes)
                       : read;
            written = loop->touches[n].flags & HPI_WRITES ? fmax(written, bytes) : written;
        }
        read += array->has_window && !array->is_covered ? written : 0;
        traffic += read + (array->has_window && array->is_dead ? 0 : written);
    }
    return traffic;
}

static double cost_by_cells(const hpi_chain *chain)
{
    const machine *m = machine_of(chain);
    double work = 0;
    for (const hpi_loop *loop = chain->loops; loop < chain->loops + chain->loop_count; loop++)
        work += cells_in(hpi_range_of(loop)) * work_of(m, loop) +
                (cells_in(&chain->range) - cells_in(hpi_range_of(loop))) * 2;
    /* A cell for each thread has few loads in flight, if they are narrow. */
    return together(fmax(fused_traffic(chain), chain->is_for_cpu ? 0 : 16 * cells_in(&chain->range)), work);
}

static bool choose_tile(hpi_chain *chain, const int box[HPI_TILE_AXES])
{
    for (int d = 0; d < HPI_TILE_AXES; d++) {
        int64_t widest = 0;
        for (int j = 0; j < chain->loop_count; j++)
            widest = hpi_max(widest, chain->loops[j].halo[d].high - chain->loops[j].halo[d].low);
        const int64_t count = chain->range.count[d], most = chain->is_for_cpu ? box[d] : box[d] - widest;
        if (most < 1)
            return false;
        chain->tile[d] =
            (int)(chain->is_for_cpu ? hpi_divide_up(count, hpi_divide_up(count, most)) : hpi_min(count, most));
    }
    return true;
}

/* On a GPU, an item's column of cells shares most of its loads, if every loop is a small stencil. Beside other loops,
 * whose loads wait for memory, a column gains nothing. */
static bool shares_along_columns(const hpi_chain *chain)
{
    bool shares = !chain->is_for_cpu && chain->tile[2] > 2;
    for (const hpi_loop *loop = chain->loops; loop < chain->loops + chain->loop_count; loop++) {
        const hpi_loaded *kernel = loop->step->kernel;
        shares &= kernel->facts.loads >= 5 && kernel->facts.loads <= 8 && kernel->entries[HPI_BY_COLUMN].function;
    }
    return shares;
}

static double cost_by_tiles(const hpi_chain *chain)
{
    const machine *m = machine_of(chain);
    double groups = 1, work = 0, bytes = 0;
    for (int d = 0; d < HPI_TILE_AXES; d++)
        groups *= (double)hpi_divide_up(chain->range.count[d], chain->tile[d]);
    for (int j = 0; j < chain->loop_count; j++) {
        const hpi_loop *loop = &chain->loops[j];
        double cells = 1, each = work_of(m, loop) + 1;
        for (int d = 0; d < HPI_TILE_AXES; d++)
            cells *=
                (double)(chain->tile[d] + loop->halo[d].high - loop->halo[d].low + (chain->is_for_cpu && !d ? 16 : 0));
        for (const hpi_array *array = chain->arrays; array < chain->arrays + chain->array_count; array++)
            if (array->has_window && array->writer == j) {
                bytes += cells * (double)hpi_field_count(array) * (double)array->element_bytes;
                each += m->load * (double)hpi_field_count(array) * (array->is_dead ? 1 : 3);
            }
        work += (chain->is_for_cpu ? cells : 256 * ceil(cells / 256)) * each * (shares_along_columns(chain) ? 0.42 : 1);
    }
    if (bytes > (double)m->local_bytes)
        return INFINITY;
    const double short_rows = chain->is_for_cpu && chain->tile[0] < chain->range.count[0] ? 64.0 / chain->tile[0] : 0;
    return together(fused_traffic(chain) * (m->tiled_traffic + short_rows + 0.1 * bytes / (double)m->local_bytes),
                    work * fmax(groups, (double)m->groups));
}

static void give_windows(hpi_chain *chain, bool is_tiled)
{
    for (hpi_array *array = chain->arrays; array < chain->arrays + chain->array_count; array++)
        array->has_window =
            is_tiled && (array->needs_window || (array->writer >= 0 && array->is_dead && array->is_covered));
}

double hpi_chain_lay_out(hpi_chain *chain)
{
    const machine *m = machine_of(chain);
    bool needs_tiles = false, may_gain_from_tiles = false;
    int64_t size = 0, loads = 0;
    for (const hpi_loop *loop = chain->loops; loop < chain->loops + chain->loop_count; loop++) {
        size += loop->step->kernel->facts.size, loads += loop->step->kernel->facts.loads;
        /* A test in a CPU's loop keeps it from being vector code. */
        needs_tiles |= chain->is_for_cpu && !hpi_have_one_range(loop, chain->loops);
    }
    for (const hpi_array *array = chain->arrays; array < chain->arrays + chain->array_count; array++)
        needs_tiles |= array->needs_window, may_gain_from_tiles |= array->writer >= 0 && array->is_dead;
    if (size > m->size || loads > m->loads)
        return INFINITY;
    give_windows(chain, false);
    double least = needs_tiles ? INFINITY : cost_by_cells(chain);
    const int(*boxes)[HPI_TILE_AXES] = chain->is_for_cpu ? cpu_boxes : gpu_boxes, *best = NULL;
    const size_t count = (chain->is_for_cpu ? sizeof cpu_boxes : sizeof gpu_boxes) / sizeof *boxes;
    give_windows(chain, true);
    for (size_t i = 0; i < count && chain->axes <= HPI_TILE_AXES && (needs_tiles || may_gain_from_tiles); i++) {
        const double cost = choose_tile(chain, boxes[i]) ? cost_by_tiles(chain) : INFINITY;
        if (cost < least)
            least = cost, best = boxes[i];
    }
    memset(chain->tile, 0, sizeof chain->tile);
    give_windows(chain, best && choose_tile(chain, best));
    return m->launch + margin * least;
}
