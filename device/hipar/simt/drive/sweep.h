/* Runs a nest with an ordered axis: a thread takes a line, step by step.
 *
 * Along x, neighbouring threads would then touch memory a row apart. So the group copies some steps of all its lines
 * into local memory, row by row. The threads run those steps on the copy, and the group writes back what they may have
 * changed. The body finds the copy through its own pointer, with a shape whose pitches are zero.
 * Invariant: between two tiles, the arrays hold the results of all the steps so far. */
#ifndef HIPAR_SIMT_DRIVE_SWEEP_H
#define HIPAR_SIMT_DRIVE_SWEEP_H

#include <hipar/simt/drive/workers.h>
#include <hipar/simt/sweep_windows.h>

/* The check device must see the body's own touches of an array, unless it is this driver that it checks. */
#if HPI_CHECKS && !defined(HPI_CHECK_STAGING)
constexpr bool hpi_stages_lines = false;
#else
constexpr bool hpi_stages_lines = true;
#endif

template <int... Places>
struct hpi_places {
};
template <int Count, int... Places>
struct hpi_places_below : hpi_places_below<Count - 1, Count - 1, Places...> {
};
template <int... Places>
struct hpi_places_below<0, Places...> {
    using type = hpi_places<Places...>;
};

template <int Place, class First, class... Rest>
HPI_INLINE const auto &hpi_given_at([[maybe_unused]] const First &first, [[maybe_unused]] const Rest &...rest)
{
    if constexpr (Place == 0)
        return first;
    else
        return hpi_given_at<Place - 1>(rest...);
}

/* The check device knows a line by the number of its lowest cell in the range. */
template <int Dimensions>
HPI_INLINE int64_t hpi_number_of_line(const hpi_nest &nest, const hpi_location &cell)
{
    const int64_t at[] = {cell.inner.x, cell.inner.y, cell.inner.z, cell.outer.x, cell.outer.y, cell.outer.z};
    return hpi_element_number<Dimensions>(nest, at);
}

/* The tile of one array, which is the kernel's parameter at `Place`. */
template <class Sweep, int Place, class Type>
struct hpi_staged_array {
    static constexpr int steps = Sweep::plan().steps, pitch = Sweep::plan().of[Place].pitch;
    static constexpr int low = Sweep::plan().of[Place].low, high = Sweep::plan().of[Place].high;
    static constexpr int written_low = Sweep::plan().of[Place].written_low;
    static constexpr int written_high = Sweep::plan().of[Place].written_high;
    static constexpr bool is_written = Sweep::plan().of[Place].is_written;
    static constexpr bool is_replaced = Sweep::plan().of[Place].is_replaced;
    static constexpr bool copies_ahead =
        sizeof(Type) == alignof(Type) && (sizeof(Type) == 4 || sizeof(Type) == 8 || sizeof(Type) == 16);

    /* A line's cell of the tile's first step. */
    static HPI_METHOD Type *row(int line)
    {
        HPI_LOCAL_STORAGE Type cells[HPI_STAGED_LINES * pitch];
        return cells + line * pitch - low;
    }

    /* The bytes from the array's pointer to each line's first element. */
    static constexpr int64_t absent = INT64_MIN;
    static HPI_METHOD int64_t *sources()
    {
        HPI_LOCAL_STORAGE int64_t offsets[HPI_STAGED_LINES];
        return offsets;
    }

    static HPI_METHOD void find(int line, bool exists, const hpi_location &cell, const hp_shape &s)
    {
        const auto has = [&](int axis, int64_t index, int64_t count)
                             HPI_ALWAYS { return (uint64_t)index - (uint64_t)s.origin[axis] < (uint64_t)count; };
        exists = exists && has(1, cell.inner.y, s.ny) && has(2, cell.inner.z, s.nz) &&
                 has(3, cell.outer.x, s.outer[0]) && has(4, cell.outer.y, s.outer[1]) &&
                 has(5, cell.outer.z, s.outer[2]);
        sources()[line] =
            exists ? hpi_offset(hpi_plain_of(s), hpi_point(s.origin[0], cell.inner.y, cell.inner.z), sizeof(Type)) +
                         hpi_bytes_to_block(s, cell.outer)
                   : absent;
    }

    /* Moves `count` columns from `start`, and at most `Most`, of the tile whose first step is at `x`. */
    template <bool Loads, int Most>
    static HPI_METHOD void move(const Type *array, const hp_shape &shape, int64_t x, int start, int count = Most)
    {
        constexpr int width = Most ? Most : 1,
                      rounds = (Most * HPI_STAGED_LINES + HPI_SWEEP_ITEMS - 1) / HPI_SWEEP_ITEMS;
        const int thread = hpi_thread_along(0, HPI_SWEEP_ITEMS);
        /* Where the width divides the group, a thread keeps its column. */
        const auto line_in = [&](int round) HPI_ALWAYS {
            return HPI_SWEEP_ITEMS % width ? (round * HPI_SWEEP_ITEMS + thread) / width
                                           : round * HPI_SWEEP_ITEMS / width + thread / width;
        };
        int64_t offsets[rounds + 1]; /* read first, since nothing moves past a copy */
        HPI_UNROLL
        for (int round = 0; round < rounds; ++round)
            offsets[round] = line_in(round) < HPI_STAGED_LINES ? sources()[line_in(round)] : absent;
        HPI_UNROLL
        for (int round = 0; round < rounds; ++round) {
            const int line = line_in(round);
            const int column = start + (HPI_SWEEP_ITEMS % width ? round * HPI_SWEEP_ITEMS + thread : thread) % width;
            const uint64_t along = (uint64_t)(x + column) - (uint64_t)shape.origin[0];
            if (column >= start + count || along >= (uint64_t)shape.nx || offsets[round] == absent)
                continue;
            Type *const element = (Type *)((const char *)array + offsets[round]) + along;
            if constexpr (!Loads)
                *element = row(line)[column];
            else if constexpr (copies_ahead)
                hpi_copy_start<sizeof(Type)>(row(line) + column, element);
            else
                row(line)[column] = *element;
        }
    }

    /* These are for a tile of `count` steps. */
    static HPI_METHOD void load(const Type *array, const hp_shape &shape, int64_t x, int count)
    {
        move<true, -low>(array, shape, x, low);
        if constexpr (!is_replaced)
            move<true, steps>(array, shape, x, 0, count);
        move<true, high>(array, shape, x, count);
    }

    static HPI_METHOD void store(const Type *array, const hp_shape &shape, int64_t x, int count)
    {
        if constexpr (is_written) {
            move<false, -written_low>(array, shape, x, written_low);
            move<false, steps>(array, shape, x, 0, count);
            move<false, written_high>(array, shape, x, count);
        }
    }
};

/* Calls act(tile, array, shape) if the parameter at `Place` is staged. */
template <class Sweep, int Place, class Act, class... Given>
HPI_INLINE void hpi_if_staged([[maybe_unused]] const Act &act, [[maybe_unused]] const Given &...given)
{
    if constexpr (Sweep::plan().of[Place].is_staged) {
        const auto *const array = hpi_given_at<Place>(given...);
        act(hpi_staged_array<Sweep, Place, HPI_TYPE_OF(*array)>(), array, hpi_given_at<Place + 1>(given...));
    }
}

/* What the body gets in the place of a parameter, on a line of the tile whose first step is at `x`. */
template <class Sweep, int Place, class Given>
HPI_INLINE decltype(auto) hpi_as_staged(const Given &given, [[maybe_unused]] int line, [[maybe_unused]] int64_t x)
{
    if constexpr (Sweep::plan().of[Place].is_staged) {
        return hpi_staged_array<Sweep, Place, HPI_TYPE_OF(*given)>::row(line) - x;
    } else if constexpr (Place > 0 && Sweep::plan().of[Place ? Place - 1 : 0].is_staged) {
        hp_shape shape = given;
        shape.row_bytes = shape.slice_bytes = shape.outer_bytes[0] = shape.outer_bytes[1] = shape.outer_bytes[2] = 0;
        return hpi_mapped_shape(shape);
    } else {
        return (given);
    }
}

template <class Kernel, class Sweep, int... Places, class... Given>
HPI_INLINE void hpi_sweep_by_tiles(const hpi_nest &nest, bool has_line, const hpi_location &start,
                                   hpi_places<Places...>, const Given &...given)
{
    constexpr int steps = Sweep::plan().steps;
    const int thread = hpi_thread_along(0, HPI_SWEEP_ITEMS);
    const auto each_array = [&](const auto &act) HPI_ALWAYS { (hpi_if_staged<Sweep, Places>(act, given...), ...); };
    if (thread < HPI_STAGED_LINES)
        each_array([&](auto tile, auto *, const hp_shape &shape)
                       HPI_ALWAYS { tile.find(thread, has_line, start, shape); });
    const int64_t tiles = (nest.count[0] - 1) / steps + 1;
    /* No barrier starts the loop, since clang 22 for gfx1100 leaves out the wait for the last trip's stores there. */
    hpi_barrier(Kernel::site);
    HPI_NO_UNROLL
    for (int64_t done = 0; done < tiles; ++done) {
        const int64_t before = (HPI_RUNS_DOWNWARDS(Sweep::order) ? tiles - 1 - done : done) * steps;
        const int64_t x = nest.first[0] + before;
        const int count = (int)hp_min(nest.count[0] - before, steps);
        each_array([&](auto tile, auto *array, const hp_shape &shape)
                       HPI_ALWAYS { tile.load(array, shape, x, count); });
        hpi_copy_commit();
        hpi_copy_wait<0>();
        hpi_barrier(Kernel::site);
        if (has_line) {
            HPI_NOTE(range_item, hpi_number_of_line<Kernel::dimensions>(nest, start));
            HPI_NO_UNROLL
            for (int step = 0; step < count; ++step) {
                hpi_location cell = start;
                cell.inner.x = x + (HPI_RUNS_DOWNWARDS(Sweep::order) ? count - 1 - step : step);
                Sweep::visit(cell, hpi_as_staged<Sweep, Places>(given, thread, x)...);
            }
            HPI_NOTE(range_item, -1);
        }
        hpi_barrier(Kernel::site);
        each_array([&](auto tile, auto *array, const hp_shape &shape)
                       HPI_ALWAYS { tile.store(array, shape, x, count); });
        hpi_barrier(Kernel::site);
    }
}

template <class Kernel, class Sweep, class... Given>
HPI_INLINE void hpi_drive_sweep(const hpi_launch &launch, const hpi_nest &nest, const Given &...given)
{
    constexpr int axis = HPI_ORDERED_AXIS(Sweep::order), lines = HPI_LINES_OF_A_GROUP(axis);
    const int thread = hpi_thread_along(0, HPI_SWEEP_ITEMS);
    const int64_t line = hpi_grid_index(launch, 0) * lines + thread;
    const bool has_line = thread < lines && line < hpi_count_lines(&nest, Kernel::dimensions, axis);
    const hpi_location start = hpi_lowest_on_line(&nest, Kernel::dimensions, axis, has_line ? line : 0);
    if constexpr (hpi_stages_lines && Sweep::plan().steps > 0) {
        hpi_sweep_by_tiles<Kernel, Sweep>(nest, has_line, start, typename hpi_places_below<sizeof...(Given)>::type(),
                                          given...);
    } else if (has_line) {
        [[maybe_unused]] constexpr int unrolled = Kernel::unrolls ? HPI_SWEEP_UNROLLED_STEPS : 1;
        HPI_NOTE(range_item, hpi_number_of_line<Kernel::dimensions>(nest, start));
        HPI_UNROLL_BY(unrolled)
        for (int64_t step = 0; step < nest.count[axis]; ++step)
            Sweep::visit(hpi_cell_on_line(&nest, Sweep::order, start, step), given...);
        HPI_NOTE(range_item, -1);
    }
}

/* clang-format off */
#define HPI_SIZED(kind, flags, number, T) {kind, flags, (int)sizeof(T)},

/* What HP_KERNEL adds for such a nest: its plan, and its body as a function of the parameters. */
#define HPI_DEFINE_SWEEP(k, ...) \
    struct hpi_sweep_of_##k { \
        static constexpr int order = hpi_ordering_##k; \
        static constexpr HPI_DEVICE hpi_windows<hpi_parameters_##k> plan() \
        { \
            const hpi_parameter_size hpi_sizes[] = {HPI_EACH(HPI_ABOUT, HPI_SIZED, __VA_ARGS__){0, 0, 0}}; \
            const int hpi_words[] = {HPI_FOUND(k, HPI_OPEN)}; \
            return hpi_plan_windows<hpi_parameters_##k>(hpi_sizes, hpi_words, hpi_dimensions_##k, hpi_ordering_##k); \
        } \
        static HPI_METHOD void visit(const hpi_location &hpi_cell HPI_EACH(HPI_REFERRED, HPI_CHOICES(hpi_mapped_shape, __VA_ARGS__), __VA_ARGS__)) \
        { \
            HPI_UNUSED const hpi_known<> hpi_known_here = {}; \
            hpi_partial_##k hpi_parts; \
            hpi_body_##k<0, int64_t>(0, hpi_cell.inner.x, hpi_cell.inner.y, hpi_cell.inner.z, hpi_cell.outer.x, hpi_cell.outer.y, \
                            hpi_cell.outer.z HPI_EACH(HPI_ARGUMENT, k, __VA_ARGS__), hpi_links_##k(hpi_parts)); \
        } \
    };
#define HPI_RUN_SWEEP(k, ...) \
    if constexpr (Mapping == HPI_BY_STRETCH) \
        hpi_drive_sweep<hpi_constants_##k, hpi_sweep_of_##k>(hpi_head.launch, hpi_nest_in(hpi_head) HPI_EACH(HPI_PASSED, k, __VA_ARGS__));
/* clang-format on */

#endif
