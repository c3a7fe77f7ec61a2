/* directions: heat spreads in a square plate with cold walls, by Peaceman and Rachford's alternating directions. Each
 * step is far longer than an explicit one could be. The result is compared with the heat equation's exact solution. */
#include "example.h"

#include <hipar/shared.h>
#include <math.h>

HP_DECLARE_KERNEL(eliminate_x);
HP_DECLARE_KERNEL(substitute_x);
HP_DECLARE_KERNEL(eliminate_y);
HP_DECLARE_KERNEL(substitute_y);

static const double end_time = 0.02;

/* Two waves in the unit square, each of which fades at its own rate. */
static double exact(int n, int cell, double time)
{
    const int row = cell / n;
    const double pi = acos(-1), x = pi * (cell % n + 1) / (n + 1), y = pi * (row + 1) / (n + 1);
    return sin(x) * sin(y) * exp(-2 * pi * pi * time) + 0.5 * sin(2 * x) * sin(y) * exp(-5 * pi * pi * time);
}

/* The matrix has 1 + 2 * rate on its diagonal, and -rate beside that. */
static hp_buffer *inverse_pivots(hp_queue *queue, int n, double rate)
{
    double *scale = allocate(n, sizeof *scale);
    for (int i = 0; i < n; i++)
        scale[i] = 1 / (1 + 2 * rate - rate * rate * (i ? scale[i - 1] : 0));
    hp_buffer *buffer = new_buffer(queue, n * sizeof *scale, scale);
    free(scale);
    return buffer;
}

int main(void)
{
    hp_queue *queue = open_queue();
    const int n = size_for(queue, 37, 500, 2000), steps = size_for(queue, 5, 50, 200);
    const double spacing = 1.0 / (n + 1), dt = end_time / steps, rate = dt / (2 * spacing * spacing);

    double *field = allocate((size_t)n * n, sizeof *field);
    for (int cell = 0; cell < n * n; cell++)
        field[cell] = exact(n, cell, 0);
    hp_buffer *fields[2], *scale = inverse_pivots(queue, n, rate);
    for (int i = 0; i < 2; i++) {
        fields[i] = new_array(queue, sizeof(double), hp_shape_between(-1, n + 1, -1, n + 1), NULL);
        MUST(hp_buffer_fill(queue, fields[i], 0, hp_buffer_bytes(fields[i]), &(double){0}, sizeof(double)));
    }
    hp_buffer *u = fields[0], *half = fields[1];
    MUST(hp_buffer_write_box(queue, u, hp_box_between(0, n, 0, n), field, HP_PACKED));

    const hp_range plate = hp_between(0, n, 0, n);
    for (int step = 0; step < steps; step++) {
        MUST(hp_launch(queue, &eliminate_x, plate, half, u, scale, rate));
        MUST(hp_launch(queue, &substitute_x, plate, half, scale, rate));
        MUST(hp_launch(queue, &eliminate_y, plate, u, half, scale, rate));
        MUST(hp_launch(queue, &substitute_y, plate, u, scale, rate));
    }
    MUST(hp_buffer_read_box(queue, u, hp_box_between(0, n, 0, n), field, HP_PACKED));

    /* The method is of second order in space and in time. */
    const double allowed = 2 * spacing * spacing + 20 * dt * dt;
    double worst = 0;
    for (int cell = 0; cell < n * n; cell++)
        worst = hp_max(worst, fabs(field[cell] - exact(n, cell, end_time)));
    printf("%d steps on %d^2 cells, each %.0f times the longest explicit one\n", steps, n, 8 * rate);
    printf("the largest error is %.1e, and the method allows %.1e\n", worst, allowed);

    hp_buffer_destroy(scale);
    hp_buffer_destroy(half);
    hp_buffer_destroy(u);
    free(field);
    return finish(queue, worst < allowed);
}
