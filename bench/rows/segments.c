/* Rows that multiply a sparse matrix by a vector, for three kinds of row length and two of column. */
#include "../bench.h"

#include <math.h>
#include <stdlib.h>

HP_DECLARE_KERNEL(spmv);
HP_DECLARE_KERNEL(spmv_unhinted);
HP_DECLARE_KERNEL(spmv_doubles);

typedef enum lengths { SHORT, SKEWED, LONG } lengths;

typedef struct reference_row {
    double sum, tolerance;
    int32_t first, length;
} reference_row;

static void make_offset(const bench_job *job, int buffer, int64_t row, void *element)
{
    *(int32_t *)element = row < job->n ? ((const reference_row *)job->reference)[row].first : (int32_t)job->entries;
}

static void make_random_column(const bench_job *job, int buffer, int64_t k, void *element)
{
    *(int32_t *)element = (int32_t)(random_bits(buffer, k) % SEGMENT_COLUMNS);
}

static void make_banded_column(const bench_job *job, int buffer, int64_t k, void *element)
{
    *(int32_t *)element = (int32_t)(((uint64_t)k / 64 + random_bits(buffer, k) % 256) % SEGMENT_COLUMNS);
}

static const bench_element offsets = {sizeof(int32_t), make_offset};
static const bench_element random_columns = {sizeof(int32_t), make_random_column};
static const bench_element banded_columns = {sizeof(int32_t), make_banded_column};

/* Scaling changes the number of rows, and the lengths of skewed rows with it, so that the shortest stay at 1. */
static void choose_lengths(bench_job *job, reference_row *rows, lengths kind, double scale)
{
    for (int64_t j = 0; j < job->n; j++) {
        const int64_t place = kind == SKEWED ? (int64_t)(random_bits(OFFSETS, j) % (uint64_t)(j + 1)) : j;
        rows[j].length = rows[place].length;
        rows[place].length = kind == SHORT ? 16 : kind == LONG ? 2048 : (int32_t)(5000000 * scale / (double)(j + 4));
    }
    for (int64_t row = 0; row < job->n; row++) {
        rows[row].first = (int32_t)job->entries;
        job->entries += rows[row].length;
    }
}

static void compute_reference(const bench_job *job, reference_row *rows, const bench_element *columns)
{
#pragma omp parallel for schedule(dynamic, 256)
    for (int64_t r = 0; r < job->n; r++) {
        reference_row *const row = &rows[r];
        double sum = 0;
        for (int64_t k = row->first; k < row->first + row->length; k++) {
            int32_t column;
            columns->make(job, COLUMNS, k, &column);
            sum += (double)random_float(VALUES, k) * random_float(X, column);
        }
        row->sum = sum;
        row->tolerance = 2e-7 * (row->length + 4);
    }
}

static void describe_rows(bench_job *job, unsigned flags)
{
    const hp_segments_description description = {.size = sizeof description,
                                                 .index_bytes = sizeof(int32_t),
                                                 .count = job->n,
                                                 .entries = job->entries,
                                                 .offsets = job->buffers[OFFSETS],
                                                 .flags = flags};
    if (job_sound(job))
        job_try(job, hp_segments_create(job->queue, &description, &job->segments));
}

static void prepare(bench_job *job, lengths kind, const bench_element *columns, double factor, unsigned flags)
{
    const double scale = factor * (double)job_size(job, 1024, 256, 1) / 1024;
    job->n = (int64_t)(scale * (kind == LONG ? 1 << 15 : 1 << 22));
    reference_row *const rows = job_add_reference(job, (size_t)job->n * sizeof *rows);
    if (!rows)
        return;
    choose_lengths(job, rows, kind, scale);
    compute_reference(job, rows, columns);
    job->bytes = 8.0 * (double)(job->entries + job->n);
    job_add_buffer(job, &random_floats, hp_shape_of(job->n, 1, 1));
    job_add_input(job, &offsets, hp_shape_of(job->n + 1, 1, 1));
    job_add_input(job, columns, hp_shape_of(job->entries, 1, 1));
    job_add_input(job, &random_floats, hp_shape_of(job->entries, 1, 1));
    job_add_input(job, &random_floats, hp_shape_of(job->columns = SEGMENT_COLUMNS, 1, 1));
    describe_rows(job, flags);
}

static hp_status launch(bench_job *job, const hp_kernel *kernel)
{
    hp_buffer *const *const buffers = job->buffers;
    return hp_launch(job->queue, kernel, hp_segments_range(job->segments), buffers[Y], buffers[COLUMNS],
                     buffers[VALUES], buffers[X]);
}

static bool is_right(const bench_job *job, const void *output, int64_t i)
{
    const reference_row *const row = (const reference_row *)job->reference + i;
    return fabs(((const float *)output)[i] - row->sum) < row->tolerance;
}

#define SIZED(name, kind, columns, factor, flags) \
    static void prepare_##name(bench_job *job) \
    { \
        prepare(job, kind, &(columns), factor, 0); \
    } \
    static const bench_workload name = {prepare_##name, launch, is_right, REPEATABLE | (flags), NULL}
#define MATRIX(name, kind, columns) \
    SIZED(name, kind, columns, 1, 0); \
    SIZED(tenth_##name, kind, columns, 0.1, 0); \
    SIZED(tenfold_##name, kind, columns, 10, ONLY_IF_NAMED)

MATRIX(random_short, SHORT, random_columns);
MATRIX(random_skewed, SKEWED, random_columns);
MATRIX(random_long, LONG, random_columns);
MATRIX(banded_short, SHORT, banded_columns);
MATRIX(banded_skewed, SKEWED, banded_columns);
MATRIX(banded_long, LONG, banded_columns);

static void prepare_kept(bench_job *job)
{
    prepare(job, SKEWED, &banded_columns, 0.1, HP_SEGMENTS_KEEP_PARTITION);
}

/* A 7-point matrix on a cube. The reference has its offsets, and then its columns. */
static void make_listed(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(int32_t *)element = ((const int32_t *)job->reference)[buffer == COLUMNS ? job->n + 1 + i : i];
}

static void prepare_cube(bench_job *job)
{
    static const bench_element listed = {sizeof(int32_t), make_listed};
    const int64_t side = job_size(job, 64, 0, 12), steps[] = {-side * side, -side, -1, 0, 1, side, side * side};
    job->columns = job->n = side * side * side;
    int32_t *const starts = job_add_reference(job, (size_t)(8 * job->n + 1) * sizeof *starts);
    if (!starts || side < 1)
        return;
    for (int64_t row = 0; row < job->n; starts[++row] = (int32_t)job->entries)
        for (int k = 0; k < 7; k++)
            if (!steps[k] || row / llabs(steps[k]) % side != (steps[k] < 0 ? 0 : side - 1))
                starts[job->n + 1 + job->entries++] = (int32_t)(row + steps[k]);
    job_add_buffer(job, &random_doubles, hp_shape_of(job->n));
    job_add_input(job, &listed, hp_shape_of(job->n + 1));
    job_add_input(job, &listed, hp_shape_of(job->entries));
    job_add_input(job, &random_doubles, hp_shape_of(job->entries));
    job_add_input(job, &random_doubles, hp_shape_of(job->n));
    describe_rows(job, HP_SEGMENTS_KEEP_PARTITION);
}

static bool is_cubes_product(const bench_job *job, const void *output, int64_t i)
{
    const int32_t *const starts = job->reference;
    double sum = 0;
    for (int64_t k = starts[i]; k < starts[i + 1]; k++)
        sum += random_double(VALUES, k) * random_double(X, starts[job->n + 1 + k]);
    return fabs(((const double *)output)[i] - sum) < 1e-14;
}

static const bench_workload kept = {prepare_kept, launch, is_right, REPEATABLE, NULL};
static const bench_workload cube = {prepare_cube, launch, is_cubes_product, REPEATABLE, NULL};

/* clang-format off */
#define ROW(size, name, target) \
    {#size "segments_" #name, target, &size##name, WITH(spmv), AGAINST("cuSPARSE", LIBRARIES, spmv)}
#define ROWS(size, target) \
    ROW(size, random_short, target), ROW(size, random_skewed, target), ROW(size, random_long, target), \
    ROW(size, banded_short, target), ROW(size, banded_skewed, target), ROW(size, banded_long, target)
/* clang-format on */

/* Time is linear in the entries where the rate is the same at every size. */
const bench_row segment_rows[] = {
    ROWS(, 1.00),
    {"solver_small", 1.00, &cube, WITH(spmv_doubles), AGAINST("cuSPARSE, preprocessed", LIBRARIES, kept_double_spmv)},
    {"solver_skewed", 1.00, &kept, WITH(spmv_unhinted), AGAINST("cuSPARSE, preprocessed", LIBRARIES, kept_spmv)},
    ROWS(tenth_, 0),
    ROWS(tenfold_, 0),
    {"access_streaming_segments", 0, &banded_skewed, WITH(spmv), AGAINST_KERNEL("no hint", spmv_unhinted)},
    {"cpu_segments_skewed", 1.00, &random_skewed, WITH(spmv), LOOP(spmv)},
    {"cpu_tenth_segments_skewed", 0, &tenth_random_skewed, WITH(spmv), LOOP(spmv)},
    {"cpu_tenfold_segments_skewed", 0, &tenfold_random_skewed, WITH(spmv), LOOP(spmv)},
    {0},
};
