/* heat_mpi [--gpu-aware] [NX NY NZ STEPS]: heat spreads in a box with cold walls, which the ranks share as slabs.
 * Checks the field against the exact one, and prints a checksum of its bits that no number of ranks may change. */
#include "slab.h"

#include <inttypes.h>
#include <math.h>
#include <mpi.h>
#include <string.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

enum { MAX_SIDE = 16384, MAX_STEPS = 100000000 };

static int number_from(const char *text, int most)
{
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > most)
        fail("'%s' is not a number from 1 to %d", text, most);
    return (int)number;
}

/* An MPI that cannot take device pointers crashes on them. Only some can say so beforehand. */
static void check_gpu_awareness(const hp_device_info *device)
{
    bool aware = true;
#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_HAVE_MPI_EXT_CUDA
    aware &= device->kind != HP_DEVICE_NVIDIA || MPIX_Query_cuda_support();
#endif
#if defined(OMPI_HAVE_MPI_EXT_ROCM) && OMPI_HAVE_MPI_EXT_ROCM
    aware &= device->kind != HP_DEVICE_AMD || MPIX_Query_rocm_support();
#endif
    if (!aware)
        fail("this MPI cannot reach the memory of %s; leave out --gpu-aware", device->name);
}

/* This rank's cells at `step`: two products of sines, each of which a step multiplies by a known factor. */
static double *exact_cells(const slab *s, int step)
{
    const double pi = acos(-1);
    double *cells = allocate((size_t)s->nx * s->ny * s->planes, sizeof *cells), *row = allocate(s->nx, sizeof *row);
    for (int wave = 1; wave <= 2; wave++) {
        const double kx = wave * pi / (s->nx + 1), ky = (3 - wave) * pi / (s->ny + 1), kz = wave * pi / (s->nz + 1);
        const double decay = pow(1 - 2 * RATE * (3 - cos(kx) - cos(ky) - cos(kz)), step);
        for (int x = 0; x < s->nx; x++)
            row[x] = sin(kx * (x + 1));
        for (int line = 0; line < s->ny * s->planes; line++) {
            const double height = decay * sin(ky * (line % s->ny + 1)) * sin(kz * (s->first + line / s->ny + 1));
            for (int x = 0; x < s->nx; x++)
                cells[(size_t)line * s->nx + x] += height * row[x];
        }
    }
    free(row);
    return cells;
}

static double run(const slab *s, int steps)
{
    hp_kernel_info loaded = {.size = sizeof loaded};
    MUST(hp_kernel_get_info(&advance, hp_queue_device(s->bulk), &loaded));
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int step = 0; step < steps; step++)
        slab_step(s, step);
    MUST(hp_queue_wait(s->urgent));
    MUST(hp_queue_wait(s->bulk));
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime() - start;
}

/* Whether every rank's cells are right. Whole numbers add up the same in any order, so the checksum is exact. */
static bool check(const slab *s, const double *cells, int steps, uint64_t *checksum)
{
    const size_t plane = (size_t)s->nx * s->ny;
    double *expected = exact_cells(s, steps);
    uint64_t sums[2] = {0, 0};
    for (size_t i = 0; i < plane * s->planes; i++) {
        uint64_t bits;
        memcpy(&bits, &cells[i], sizeof bits);
        sums[0] += bits * (2 * (plane * s->first + i) + 1);
        sums[1] += !(fabs(cells[i] - expected[i]) < 1e-11);
    }
    free(expected);
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    *checksum = sums[0];
    return sums[1] == 0;
}

int main(int argc, char **argv)
{
    int rank, ranks, threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const bool gpu_aware = argc > 1 && strcmp(argv[1], "--gpu-aware") == 0;
    char **numbers = argv + 1 + gpu_aware;
    if (*numbers && argc != 5 + gpu_aware)
        fail("usage: %s [--gpu-aware] [NX NY NZ STEPS]", argv[0]);

    hp_queue *queue = open_queue(); /* on the GPU that the rank's place in its node selects */
    if (gpu_aware)
        check_gpu_awareness(hp_device_get_info(hp_queue_device(queue)));
    int size[3];
    for (int d = 0; d < 3; d++)
        size[d] = *numbers ? number_from(numbers[d], MAX_SIDE) : size_for(queue, 10, 96, 384);
    const int steps = *numbers ? number_from(numbers[3], MAX_STEPS) : size_for(queue, 4, 20, 200);

    slab s = slab_create(queue, size, gpu_aware);
    const hp_box own = hp_box_between(0, s.nx, 0, s.ny, 0, s.planes);
    double *cells = exact_cells(&s, 0);
    MUST(hp_buffer_write_box(queue, s.fields[0].whole, own, cells, HP_PACKED));
    const double seconds = run(&s, steps);
    MUST(hp_buffer_read_box(queue, s.fields[steps % 2].whole, own, cells, HP_PACKED));
    uint64_t checksum;
    const bool right = check(&s, cells, steps, &checksum);
    free(cells);
    slab_destroy(&s);

    if (rank == 0) {
        printf("%d steps on %d x %d x %d cells; ranks: %d; halos: %s\n", steps, s.nx, s.ny, s.nz, ranks,
               gpu_aware ? "device pointers" : "through the host");
        print_rate("a step", seconds / steps, 2.0 * sizeof(double) * s.nx * s.ny * s.nz, "GB/s");
        printf("checksum %016" PRIx64 "\n", checksum);
    }
    const int status = finish(queue, right);
    MPI_Finalize();
    return status;
}
