/* Rows that sort, bin, select, reduce into an array and draw random numbers. */
#include "../bench.h"

#include <hipar/shared.h>
#include <stdlib.h>

HP_DECLARE_KERNEL(select_even);
HP_DECLARE_KERNEL(bins);
HP_DECLARE_KERNEL(deposit);

/* ---- Sorts ---- */

typedef enum key_kind { RANDOM_KEYS, EQUAL_KEYS, SORTED_KEYS, CELLS } key_kind;
enum { PAIRS = 4, CELL_OFFSETS = 4 };

typedef struct sort_state {
    key_kind kind;
    hp_buffer *spare;
} sort_state;

/* Random keys are a permutation's first n, so a key tells its former index. */
static uint32_t scrambled(uint32_t x, uint32_t first, uint32_t second)
{
    x = (x ^ x >> 16) * first;
    x = (x ^ x >> 16) * second;
    return x ^ x >> 16;
}

static uint32_t key_at(const bench_job *job, int64_t i)
{
    const key_kind kind = ((const sort_state *)job->reference)->kind;
    const uint32_t random = scrambled((uint32_t)i, 0x45d9f3b, 0x45d9f3b);
    return kind == RANDOM_KEYS   ? random
           : kind == EQUAL_KEYS  ? 7
           : kind == SORTED_KEYS ? (uint32_t)i * 15
                                 : random % (uint32_t)job->entries;
}

static void make_key(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(uint32_t *)element = buffer == GIVEN_VALUES ? (uint32_t)i : key_at(job, i);
}

static void make_pair(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(uint64_t *)element = (uint64_t)i << 32 | key_at(job, i);
}

static void release_spare(bench_job *job)
{
    hp_buffer_destroy(((sort_state *)job->reference)->spare);
}

static void prepare_sort(bench_job *job, int64_t count, key_kind kind, int arrays)
{
    static const bench_element keys = {sizeof(uint32_t), make_key};
    sort_state *const state = job_add_reference(job, sizeof *state);
    if (!state)
        return;
    state->kind = kind;
    job->release = release_spare;
    job->n = job_size(job, count, count, 20000);
    job->type = kind == CELLS ? hp_type_of(int) : hp_type_of(unsigned);
    for (int i = 0; i < arrays; i++)
        (i % 2 ? job_add_input : job_add_buffer)(job, &keys, hp_shape_of(job->n));
}

/* hipar sorts in place. */
static hp_status unsort(bench_job *job)
{
    hp_status status = HP_OK;
    for (int i = 0; i + 1 < job->buffer_count && status == HP_OK; i += 2)
        status = hp_buffer_copy_async(job->queue, job->buffers[i], 0, job->buffers[i + 1], 0,
                                      hp_buffer_bytes(job->buffers[i]), HP_NO_WAIT, NULL);
    return status;
}

static hp_status sort(bench_job *job, const hp_kernel *none)
{
    return hp_keys_sort(job->queue, job->buffers[SORTED], job->buffers[SORTED_VALUES], NULL);
}

static hp_status sort_with_spare(bench_job *job, const hp_kernel *none)
{
    const hp_sort_options options = {.size = sizeof options, .spare = &((sort_state *)job->reference)->spare};
    return hp_keys_sort(job->queue, job->buffers[SORTED], job->buffers[SORTED_VALUES], &options);
}

/* Random keys that rise, and that are all among those given, are those given. */
static bool is_sorted(const bench_job *job, const void *output, int64_t i)
{
    const uint32_t *const keys = output;
    if (((const sort_state *)job->reference)->kind != RANDOM_KEYS)
        return keys[i] == key_at(job, i);
    return (i == 0 || keys[i - 1] < keys[i]) && scrambled(keys[i], 0x119de1f3, 0x119de1f3) < job->n;
}

#define SORT(name, count, kind, arrays, flags) \
    static void prepare_##name(bench_job *job) \
    { \
        prepare_sort(job, count, kind, arrays); \
    } \
    static const bench_workload name = {prepare_##name, sort, is_sorted, flags, unsort}

SORT(keys, 1 << 28, RANDOM_KEYS, 2, 0);
SORT(pairs, 1 << 28, RANDOM_KEYS, 4, 0);
SORT(few_pairs, 1 << 20, RANDOM_KEYS, 4, 0);
SORT(tenth_keys, (1 << 28) / 10, RANDOM_KEYS, 2, 0);
SORT(tenth_pairs, (1 << 28) / 10, RANDOM_KEYS, 4, 0);
SORT(equal_keys, 1 << 28, EQUAL_KEYS, 2, 0);
SORT(sorted_keys, 1 << 28, SORTED_KEYS, 2, 0);

static void prepare_host_pairs(bench_job *job)
{
    static const bench_element side_by_side = {sizeof(uint64_t), make_pair};
    prepare_sort(job, 1 << 26, RANDOM_KEYS, 4);
    job->type = hp_type_of(uint64_t);
    job_add_buffer(job, &side_by_side, hp_shape_of(job->n));
    job_add_input(job, &side_by_side, hp_shape_of(job->n));
}

static bool are_pairs_sorted(const bench_job *job, const void *none, int64_t i)
{
    const uint64_t *const both = hp_buffer_pointer(job->buffers[PAIRS]);
    return (i == 0 || (uint32_t)both[i - 1] < (uint32_t)both[i]) &&
           (uint32_t)both[i] == key_at(job, (int64_t)(both[i] >> 32));
}

static void prepare_bin(bench_job *job)
{
    job->entries = job_size(job, 1 << 18, 0, 1 << 10);
    prepare_sort(job, 1 << 26, CELLS, 4);
    job_add_buffer(job, &random_ints, hp_shape_of(job->entries + 1));
}

static hp_status bin(bench_job *job, const hp_kernel *none)
{
    return hp_cells_bin(job->queue, job->buffers[CELL_OFFSETS], job->buffers[SORTED], job->buffers[KEYS], NULL);
}

static hp_status bin_with_spare(bench_job *job, const hp_kernel *none)
{
    const hp_sort_options options = {.size = sizeof options, .spare = &((sort_state *)job->reference)->spare};
    return hp_cells_bin(job->queue, job->buffers[CELL_OFFSETS], job->buffers[SORTED], job->buffers[KEYS], &options);
}

static bool is_in_cell_order(const bench_job *job, const void *output, int64_t i)
{
    const uint32_t *const order = output;
    const uint64_t own = (uint64_t)key_at(job, order[i]) << 32 | order[i];
    return order[i] < job->n && (i == 0 || ((uint64_t)key_at(job, order[i - 1]) << 32 | order[i - 1]) < own);
}

/* ---- Selection ---- */

/* One of each pair is even, so the output's place tells which that must be. */
static void make_mixed_pair(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(int32_t *)element = random_int(buffer, i) / 2 * 2 + (int32_t)((random_bits(0, i / 2) + (uint64_t)i) % 2);
}

static void prepare_select(bench_job *job)
{
    static const bench_element mixed = {sizeof(int32_t), make_mixed_pair};
    job->n = job_size(job, 1 << 28, 0, 20000);
    job->bytes = 6.0 * (double)job->n;
    job_add_buffer(job, &random_ints, hp_shape_of(job->n / 2));
    job_add_input(job, &mixed, hp_shape_of(job->n));
    job_add_buffer(job, &random_doubles, hp_shape_of(1));
}

static hp_status launch_select(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[0], job->buffers[2], job->buffers[1]);
}

static bool is_selected(const bench_job *job, const void *output, int64_t i)
{
    return ((const int32_t *)output)[i] == random_int(1, 2 * i + (int64_t)(random_bits(0, i) % 2)) / 2 * 2;
}

/* ---- Reductions into an array ---- */

static hp_status clear(bench_job *job)
{
    return hp_buffer_fill_async(job->queue, job->buffers[0], 0, hp_buffer_bytes(job->buffers[0]), "", 1, HP_NO_WAIT,
                                NULL);
}

static void make_byte(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(uint8_t *)element = job->entries ? 7 : (uint8_t)random_bits(buffer, i);
}

static void prepare_bins(bench_job *job)
{
    static const bench_element bytes = {1, make_byte};
    job->n = job_size(job, 1 << 28, 1 << 26, 300000);
    job->bytes = (double)job->n;
    job_add_buffer(job, &random_ints, hp_shape_of(BINS));
    job_add_input(job, &bytes, hp_shape_of(job->n));
    uint32_t *const counts = job_add_reference(job, BINS * sizeof *counts);
    if (!counts)
        return;
#pragma omp parallel for reduction(+ : counts[:BINS])
    for (int64_t i = 0; i < job->n; i++)
        counts[job->entries ? 7 : (uint8_t)random_bits(1, i)]++;
}

static void prepare_one_bin(bench_job *job)
{
    job->entries = 1;
    prepare_bins(job);
}

static hp_status launch_whole(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[0], job->buffers[1]);
}

/* CUB clears its bins, so this does too. */
static hp_status launch_bins(bench_job *job, const hp_kernel *kernel)
{
    const hp_status status = clear(job);
    return status == HP_OK ? launch_whole(job, kernel) : status;
}

static bool is_count(const bench_job *job, const void *output, int64_t i)
{
    return ((const uint32_t *)output)[i] == ((const uint32_t *)job->reference)[i];
}

static void make_particle(const bench_job *job, int buffer, int64_t i, void *element)
{
    const int64_t side = job->entries - 1, cell = i * side * side * side / job->n, x = cell % side,
                  y = cell / side % side, z = cell / side / side;
    *(particle *)element =
        (particle){(double)x + 0.49 * (random_double(1, i) + 1), (double)y + 0.49 * (random_double(2, i) + 1),
                   (double)z + 0.49 * (random_double(3, i) + 1)};
}

static void prepare_deposit(bench_job *job)
{
    static const bench_element particles = {sizeof(particle), make_particle};
    const int64_t side = job->entries = job_size(job, 128, 0, 8);
    job->n = job_size(job, 1 << 26, 0, 1 << 14);
    job_add_buffer(job, &random_doubles, hp_shape_of(side, side, side));
    job_add_input(job, &particles, hp_shape_of(job->n));
    double *const grid = job_add_reference(job, (size_t)(side * side * side) * sizeof *grid);
    for (int64_t i = 0; grid && i < job->n; i++) {
        particle p;
        make_particle(job, 1, i, &p);
        const int x = (int)p.x, y = (int)p.y, z = (int)p.z;
        for (int c = 0; c < 8; c++)
            grid[((z + c / 4) * side + y + c / 2 % 2) * side + x + c % 2] +=
                CORNER_WEIGHT(c, p.x - x, p.y - y, p.z - z);
    }
}

static bool is_charge(const bench_job *job, const void *output, int64_t i)
{
    return fabs(((const double *)output)[i] - ((const double *)job->reference)[i]) < 1e-10;
}

/* ---- Random numbers ---- */

static void prepare_random(bench_job *job)
{
    job->n = job_size(job, 1 << 28, 0, 10000);
    job->bytes = (double)job->n * sizeof(float);
    job->type = hp_type_of(float);
    job_add_buffer(job, &random_floats, hp_shape_of(job->n));
}

static hp_status draw(bench_job *job, const hp_kernel *none)
{
    return hp_random_fill(job->queue, job->buffers[0], HP_RANDOM_UNIFORM, RANDOM_SEED, 0, 0);
}

static bool is_drawn(const bench_job *job, const void *output, int64_t i)
{
    hp_random random = hp_random_at(RANDOM_SEED, 0, (uint64_t)i);
    return ((const float *)output)[i] == hp_random_float(&random);
}

static bool is_from_0_to_1(const bench_job *job, const void *output, int64_t i)
{
    return ((const float *)output)[i] >= 0 && ((const float *)output)[i] <= 1;
}

static const bench_workload host_pairs = {prepare_host_pairs, sort, is_sorted, 0, unsort};
static const bench_workload cells = {prepare_bin, bin, is_in_cell_order, 0, NULL};
static const bench_workload halves = {prepare_select, launch_select, is_selected, 0, NULL};
static const bench_workload bytes = {prepare_bins, launch_bins, is_count, 0, NULL};
static const bench_workload equal_bytes = {prepare_one_bin, launch_bins, is_count, 0, NULL};
static const bench_workload host_bytes = {prepare_bins, launch_whole, is_count, 0, clear};
static const bench_workload charges = {prepare_deposit, launch_whole, is_charge, 0, clear};
static const bench_workload floats = {prepare_random, draw, is_drawn, 0, NULL};

#define CUB(name) AGAINST("CUB", LIBRARIES, cub_##name)

const bench_row algorithm_rows[] = {
    {"sort_keys", 1.10, &keys, {0}, CUB(sort_keys)},
    {"sort_pairs", 1.10, &pairs, {0}, CUB(sort_pairs)},
    {"sort_small", 1.10, &few_pairs, {0}, CUB(sort_pairs)},
    {"sort_keys_spare", 0, &keys, {.run = sort_with_spare}, CUB(sort_keys)},
    {"sort_pairs_spare", 0, &pairs, {.run = sort_with_spare}, CUB(sort_pairs)},
    {"sort_keys_tenth", 0, &tenth_keys, {0}, CUB(sort_keys)},
    {"sort_pairs_tenth", 0, &tenth_pairs, {0}, CUB(sort_pairs)},
    {"sort_keys_equal", 0, &equal_keys, {0}, CUB(sort_keys)},
    {"sort_keys_sorted", 0, &sorted_keys, {0}, CUB(sort_keys)},
    {"bin", 1.00, &cells, {0}, CUB(bin)},
    {"bin_spare", 0, &cells, {.run = bin_with_spare}, CUB(bin)},
    {"select", 1.05, &halves, WITH(select_even), CUB(select)},
    {"bins", 1.00, &bytes, WITH(bins), CUB(histogram)},
    {"bins_equal", 0, &equal_bytes, WITH(bins), CUB(histogram)},
    {"deposit", 1.00, &charges, WITH(deposit), TWIN(deposit)},
    {"random",
     1.05,
     &floats,
     {0},
     {.label = "cuRAND", .module = LIBRARIES, .symbol = "baseline_random", .is_right = is_from_0_to_1}},
    {"cpu_sort",
     0.50,
     &host_pairs,
     {0},
     {.label = "libstdc++", .module = STANDARD, .symbol = "baseline_parallel_sort", .is_right = are_pairs_sorted}},
    {"cpu_bins", 1.10, &host_bytes, WITH(bins), LOOP(bins)},
    {0},
};
