/* heat [PICTURE.ppm [SIDE]]: heat spreads in a cube with cold walls, by a plain loop nest with ghost cells. Times it
 * in a batch and without, beside a copy of the field, and writes a picture of a slice, by default to heat.ppm. */
#include "example.h"

#include <math.h>

HP_DECLARE_KERNEL(diffuse);

static const double rate = 0.125;

/* Each step multiplies a product of sines by a known factor, so a sum of them gives the exact field at any step. */
static double *exact_field(int n, int step)
{
    static const int waves[][3] = {{1, 1, 1}, {3, 2, 1}, {4, 7, 3}};
    const double angle = acos(-1) / (n + 1);
    double *field = allocate((size_t)n * n * n, sizeof *field), *along_x = allocate(n, sizeof *along_x);

    for (int w = 0; w < 3; w++) {
        const double kx = waves[w][0] * angle, ky = waves[w][1] * angle, kz = waves[w][2] * angle;
        const double height = pow(1 + rate * (2 * (cos(kx) + cos(ky) + cos(kz)) - 6), step) / (w + 1);
        for (int x = 0; x < n; x++)
            along_x[x] = height * sin(kx * (x + 1));
        for (int z = 0; z < n; z++) {
            for (int y = 0; y < n; y++) {
                const double across = sin(ky * (y + 1)) * sin(kz * (z + 1));
                for (int x = 0; x < n; x++)
                    field[(z * n + y) * n + x] += along_x[x] * across;
            }
        }
    }
    free(along_x);
    return field;
}

/* An even number of steps, which leaves the result in fields[0]. In a batch, the field between two steps need never
 * reach memory. Only its inside is given up, since its walls are read again. */
static hp_status run(hp_queue *queue, hp_buffer *fields[3], hp_buffer *between, int n, int steps, bool batches,
                     int *done)
{
    const hp_range inside = hp_between(0, n, 0, n, 0, n);
    for (int step = 0; step < steps; step += 2) {
        MUST(batches ? hp_queue_begin_batch(queue) : HP_OK);
        MUST(hp_launch(queue, &diffuse, inside, fields[0], fields[1], rate));
        MUST(hp_launch(queue, &diffuse, inside, fields[1], fields[2], rate));
        MUST(hp_buffer_discard(queue, between));
        MUST(batches ? hp_queue_end_batch(queue) : HP_OK);
        hp_buffer *const latest = fields[2];
        fields[2] = fields[0], fields[0] = latest;
    }
    *done += steps;
    return HP_OK;
}

/* It moves the same bytes as that many steps. */
static hp_status copy(hp_queue *queue, hp_buffer *fields[3], int times)
{
    hp_status status = HP_OK;
    for (int i = 0; i < times && status == HP_OK; i++)
        status = hp_buffer_copy_async(queue, fields[2], 0, fields[0], 0, hp_buffer_bytes(fields[0]), HP_NO_WAIT, NULL);
    return status;
}

int main(int argc, char **argv)
{
    char *rest = "";
    const long side = argc > 2 ? strtol(argv[2], &rest, 10) : 8;
    if (argc > 3 || *rest || side < 8 || side > 1000)
        fail("usage: %s [PICTURE.ppm [SIDE]], with a side from 8 to 1000", argv[0]);
    hp_queue *queue = open_queue();
    const int n = argc > 2 ? (int)side : size_for(queue, 18, 120, 256), cells = n * n * n,
              timed = size_for(queue, 2, 6, 40);

    double *field = exact_field(n, 0);
    /* The walls are the cells at -1 and n, which stay at zero. */
    const hp_shape shape = hp_shape_between(-1, n + 1, -1, n + 1, -1, n + 1);
    const hp_box inside = hp_box_between(0, n, 0, n, 0, n);
    hp_buffer *fields[3], *between;
    for (int i = 0; i < 3; i++) {
        fields[i] = new_array(queue, sizeof(double), shape, NULL);
        MUST(hp_buffer_fill(queue, fields[i], 0, hp_buffer_bytes(fields[i]), &(double){0}, sizeof(double)));
    }
    MUST(hp_buffer_write_box(queue, fields[0], inside, field, HP_PACKED));
    MUST(hp_buffer_view_box(fields[1], inside, &between));
    int steps = 0;
    double apart, seconds, copying;
    TIME(queue, copying, copy(queue, fields, timed));
    TIME(queue, apart, run(queue, fields, between, n, timed, false, &steps));
    TIME(queue, seconds, run(queue, fields, between, n, timed, true, &steps));
    MUST(hp_buffer_read_box(queue, fields[0], inside, field, HP_PACKED));

    printf("%d steps on %d^3 cells\n", steps, n);
    print_rate("a step, with no batch", apart / timed, 2.0 * cells * sizeof(double), "GB/s");
    print_rate("a step, two to a batch", seconds / timed, 2.0 * cells * sizeof(double), "GB/s");
    print_rate("a copy of the field", copying / timed, 2.0 * (double)hp_buffer_bytes(fields[0]), "GB/s");
    write_picture(argc > 1 ? argv[1] : "heat.ppm", &field[n / 2 * n * n], n);

    double *expected = exact_field(n, steps);
    bool right = true;
    for (int i = 0; i < cells; i++)
        right &= fabs(field[i] - expected[i]) < 1e-11;

    hp_buffer_destroy(between);
    for (int i = 0; i < 3; i++)
        hp_buffer_destroy(fields[i]);
    free(expected);
    free(field);
    return finish(queue, right);
}
