/* plasma [PICTURE.ppm]: the two-stream instability, by particles in cells. Checks the wave's growth rate against
 * theory, and writes a picture of phase space, by default to plasma.ppm. */
#include "plasma.h"
#include "example.h"

#include <math.h>

enum { STEPS = 150, FIRST_FITTED = 50, LAST_FITTED = 85, STEPS_TO_A_SORT = 40 };
static const double step = 0.2;

static hp_buffer *typed(hp_queue *queue, hp_type type, hp_shape shape)
{
    hp_buffer *buffer;
    MUST(hp_buffer_create_typed(queue, type, shape, NULL, &buffer));
    return buffer;
}

static hp_buffer *cleared(hp_queue *queue, hp_buffer *buffer)
{
    MUST(hp_buffer_fill_async(queue, buffer, 0, hp_buffer_bytes(buffer), "", 1, HP_NO_WAIT, NULL));
    return buffer;
}

/* Gives the rate at which the field grew. */
static double run(hp_queue *queue, hp_buffer *electrons, hp_buffer *cells, int count)
{
    hp_buffer *density = typed(queue, hp_type_of(double), hp_shape_of(CELLS));
    hp_buffer *field = typed(queue, hp_type_of(double), hp_shape_of(CELLS));
    double energies[STEPS];
    MUST(hp_call(queue, start, hp_elements(count), electrons, count));
    for (int n = 0; n < STEPS; n++) {
        MUST(hp_queue_begin_batch(queue));
        /* In the order of their cells, neighbours in memory use the same nodes. */
        if (n > 0 && n % STEPS_TO_A_SORT == 0)
            MUST(hp_keys_sort(queue, cells, electrons, NULL));
        MUST(hp_call(queue, deposit, hp_elements(count), cleared(queue, density), electrons, (double)CELLS / count));
        MUST(hp_call(queue, solve, hp_elements(CELLS), field, density, hp_arg_result(&energies[n])));
        MUST(hp_call(queue, push, hp_elements(count), electrons, cells, field, step));
        MUST(hp_queue_end_batch(queue));
    }
    hp_buffer_destroy(field);
    hp_buffer_destroy(density);
    return log(energies[LAST_FITTED] / energies[FIRST_FITTED]) / (2 * step * (LAST_FITTED - FIRST_FITTED));
}

/* From the current in each cell. The beams' momenta cancel, and the field conserves their sum. */
static double mean_velocity(hp_queue *queue, hp_buffer *electrons, hp_buffer *cells, int count)
{
    hp_buffer *offsets = typed(queue, hp_type_of(int), hp_shape_of(CELLS + 1));
    hp_buffer *order = typed(queue, hp_type_of(int), hp_shape_of(count));
    hp_buffer *current = typed(queue, hp_type_of(double), hp_shape_of(CELLS));
    MUST(hp_cells_bin(queue, offsets, order, cells, NULL));
    const hp_segments_description lists = {
        .size = sizeof lists, .index_bytes = sizeof(int), .count = CELLS, .entries = count, .offsets = offsets};
    hp_segments *segments;
    MUST(hp_segments_create(queue, &lists, &segments));
    MUST(hp_call(queue, find_current, hp_segments_range(segments), current, order, electrons));
    double sums[CELLS], total = 0;
    download(queue, current, sums);
    for (int cell = 0; cell < CELLS; cell++)
        total += sums[cell];
    hp_segments_destroy(segments);
    hp_buffer_destroy(current);
    hp_buffer_destroy(order);
    hp_buffer_destroy(offsets);
    return total / count;
}

static void picture_of(hp_queue *queue, const char *path, hp_buffer *electrons, int count)
{
    static int counts[PIXELS * PIXELS];
    static double shades[PIXELS * PIXELS];
    hp_buffer *picture = typed(queue, hp_type_of(int), hp_shape_of(PIXELS, PIXELS));
    MUST(hp_call(queue, draw, hp_elements(count), cleared(queue, picture), electrons));
    download(queue, picture, counts);
    hp_buffer_destroy(picture);
    for (int i = 0; i < PIXELS * PIXELS; i++)
        shades[i] = 1.5 * sqrt(4.0 * PIXELS * counts[i] / count);
    write_picture(path, shades, PIXELS);
}

int main(int argc, char **argv)
{
    if (argc > 2)
        fail("usage: %s [PICTURE.ppm]", argv[0]);
    hp_queue *queue = open_queue();
    const int count = size_for(queue, 1 << 10, 1 << 17, 1 << 22);
    hp_buffer *electrons = typed(queue, hp_type_of(electron), hp_shape_of(count));
    hp_buffer *slow = typed(queue, hp_type_of(electron), hp_shape_of(count));
    hp_buffer *cells = typed(queue, hp_type_of(int), hp_shape_of(count));

    const double growth = run(queue, electrons, cells, count), drift = mean_velocity(queue, electrons, cells, count);
    int64_t slowed;
    MUST(hp_call(queue, keep_slow, hp_elements(count), slow, hp_arg_result(&slowed), electrons));
    printf("the wave grew at a rate of %.4f, and theory gives %.4f\n", growth, GROWTH);
    printf("it slowed %ld of %d electrons to half their speed; their mean velocity is %.1e\n", slowed, count, drift);
    picture_of(queue, argc > 1 ? argv[1] : "plasma.ppm", electrons, count);

    hp_buffer_destroy(cells);
    hp_buffer_destroy(slow);
    hp_buffer_destroy(electrons);
    return finish(queue, fabs(growth / GROWTH - 1) < 0.03 && fabs(drift) < 1e-3 && slowed > count / 10);
}
