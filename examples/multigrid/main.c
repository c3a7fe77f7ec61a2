/* usage: mpirun -n RANKS example-multigrid [N]
 *
 * Solves Poisson's equation by V-cycles, on any number of ranks. Each rank has a block of every level, and indexes it
 * as a part of the whole grid. openmp.c is the same solver for one CPU. */
#include "example.h"
#include "kernels.h"
#include "problem.h"

#include <hipar/mpi.h>
#include <string.h>

typedef struct level {
    int64_t first[3], end[3];
    hp_range cells;
    hp_buffer *u, *f, *spare;
    hp_exchange *exchange;
    double h2;
} level;

static hp_queue *queue;
static MPI_Comm grid;

/* The blocks are those of the coarsest level, refined. The host uses only the finest u and f. */
static level create_level(int n, bool is_finest)
{
    int ranks[3], periodic[3], own[3];
    MPI_Cart_get(grid, 3, ranks, periodic, own);
    level l = {.h2 = 1.0 / n / n};
    for (int d = 0; d < 3; d++) {
        l.first[d] = (int64_t)(COARSEST * own[d] / ranks[d]) * (n / COARSEST);
        l.end[d] = (int64_t)(COARSEST * (own[d] + 1) / ranks[d]) * (n / COARSEST);
    }
    const int64_t *a = l.first, *b = l.end;
    const hp_shape shape = hp_shape_between(a[0] - 1, b[0] + 1, a[1] - 1, b[1] + 1, a[2] - 1, b[2] + 1);
    hp_buffer **const fields[] = {&l.u, &l.f, &l.spare};
    for (int i = 0; i < 3; i++)
        MUST(is_finest && i < 2 ? hp_buffer_create_mirror(queue, hp_type_of(double), shape, NULL, NULL, fields[i])
                                : hp_buffer_create_typed(queue, hp_type_of(double), shape, NULL, fields[i]));
    l.cells = hp_between(a[0], b[0], a[1], b[1], a[2], b[2]);
    MUST(hp_exchange_create(queue, grid, hp_box_between(a[0], b[0], a[1], b[1], a[2], b[2]), &l.u,
                            &(hp_faces){.all.rule = HP_GHOSTS_NEGATED}, 1, &l.exchange));
    return l;
}

static void exchange(const level *l, hp_buffer *field)
{
    MUST(hp_exchange_begin(queue, l->exchange, &field, 1));
    MUST(hp_exchange_end(queue, l->exchange, &field, 1));
}

static void relax(const level *l, int sweeps)
{
    for (int i = 0; i < sweeps; i++) {
        hp_buffer *from = i % 2 ? l->spare : l->u, *to = i % 2 ? l->u : l->spare;
        exchange(l, from);
        MUST(hp_call(queue, smooth, l->cells, to, from, l->f, l->h2));
    }
}

static void find_residual(const level *l)
{
    exchange(l, l->u);
    MUST(hp_call(queue, residual, l->cells, l->spare, l->u, l->f, l->h2));
}

static void cycle(const level *l, int coarser)
{
    relax(l, coarser ? SWEEPS : COARSEST_SWEEPS);
    if (!coarser)
        return;
    find_residual(l);
    MUST(hp_call(queue, coarsen, l[1].cells, l[1].u, l[1].f, l->spare));
    cycle(l + 1, coarser - 1);
    exchange(l + 1, l[1].u);
    MUST(hp_call(queue, correct, l->cells, l->u, l[1].u));
    relax(l, SWEEPS);
}

static double largest_residual(const level *l)
{
    double largest;
    MUST(hp_queue_begin_batch(queue));
    find_residual(l);
    MUST(hp_call(queue, measure, l->cells, l->spare, hp_arg_result(&largest)));
    MUST(hp_queue_end_batch(queue));
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, grid);
    return largest;
}

#define FOR_CELLS(l) \
    for (int64_t z = (l)->first[2]; z < (l)->end[2]; z++) \
        for (int64_t y = (l)->first[1]; y < (l)->end[1]; y++) \
            for (int64_t x = (l)->first[0]; x < (l)->end[0]; x++)

static int64_t offset(const level *l, int64_t x, int64_t y, int64_t z)
{
    const int64_t *a = l->first, *b = l->end;
    return ((z - a[2] + 1) * (b[1] - a[1] + 2) + y - a[1] + 1) * (b[0] - a[0] + 2) + x - a[0] + 1;
}

/* Also adds up a checksum of the field's bits, which does not depend on the blocks. */
static outcome solve(int n, uint64_t *checksum)
{
    level levels[MOST_LEVELS], *const top = levels;
    int count = 0;
    for (; count == 0 || n >> count >= COARSEST; count++)
        levels[count] = create_level(n >> count, count == 0);
    void *f, *u;
    MUST(hp_buffer_use_on_host(queue, top->f, HP_ACCESS_WRITE, &f));
    FOR_CELLS(top)
        ((double *)f)[offset(top, x, y, z)] = source(x, y, z, n);
    MUST(hp_buffer_fill(queue, top->u, 0, hp_buffer_bytes(top->u), &(double){0}, sizeof(double)));

    const double before = largest_residual(top), start = MPI_Wtime();
    for (int i = 0; i < CYCLES; i++) {
        MUST(hp_queue_begin_batch(queue));
        cycle(top, count - 1);
        MUST(hp_queue_end_batch(queue));
    }
    outcome o = {.rate = pow(largest_residual(top) / before, 1.0 / CYCLES)};
    o.seconds = MPI_Wtime() - start;

    MUST(hp_buffer_use_on_host(queue, top->u, HP_ACCESS_READ, &u));
    FOR_CELLS(top) {
        const double *cell = (double *)u + offset(top, x, y, z);
        uint64_t bits;
        memcpy(&bits, cell, sizeof bits);
        *checksum += bits * (uint64_t)(2 * ((z * n + y) * n + x) + 1);
        o.error = hp_max(o.error, fabs(*cell - solution(x, y, z, n)));
    }
    MPI_Allreduce(MPI_IN_PLACE, &o.error, 1, MPI_DOUBLE, MPI_MAX, grid);
    for (level *l = levels; l < levels + count; l++) {
        hp_exchange_destroy(l->exchange);
        hp_buffer_destroy(l->u);
        hp_buffer_destroy(l->f);
        hp_buffer_destroy(l->spare);
    }
    return o;
}

int main(int argc, char **argv)
{
    int threading, size, rank, ranks[3] = {0}, periodic[3] = {0};
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Dims_create(size, 3, ranks);
    MPI_Cart_create(MPI_COMM_WORLD, 3, ranks, periodic, 1, &grid);
    MPI_Comm_rank(grid, &rank);
    queue = open_queue();
    const long n = argc > 1 ? strtol(argv[1], NULL, 10) : size_for(queue, 16, 64, 256);
    if (!is_a_size(n))
        fail("N is a power of two, from 16 to 2048");

    uint64_t checksum = 0;
    const outcome coarse = solve((int)n / 2, &checksum), fine = solve((int)n, &checksum);
    MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UINT64_T, MPI_SUM, grid);
    if (rank == 0)
        printf("ranks: %d; blocks: %d x %d x %d\nchecksum %016lx\n", size, ranks[0], ranks[1], ranks[2], checksum);
    const int status = finish(queue, judge(coarse, fine, (int)n, rank == 0));
    MPI_Comm_free(&grid);
    MPI_Finalize();
    return status;
}
