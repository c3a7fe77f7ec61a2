/* spectral [ORDER]: Poisson's equation on the unit square by spectral elements, at each even order up to ORDER. The
 * error falls faster than any power of the order. */
#include "spectral.h"
#include "example.h"

enum { ELEMENTS = 2, MOST_SIDE = ELEMENTS * (MOST_NODES - 1) + 1 };
static const double pi = 3.141592653589793;

typedef struct rule {
    double nodes[MOST_NODES], weights[MOST_NODES], derivative[MOST_NODES * MOST_NODES];
} rule;

/* The Legendre polynomial of this order, and in `lower` that of the order before. */
static double legendre(int order, double x, double *lower)
{
    double value = x;
    *lower = 1;
    for (int k = 2; k <= order; k++) {
        const double next = ((2 * k - 1) * x * value - (k - 1) * *lower) / k;
        *lower = value, value = next;
    }
    return value;
}

/* Gauss and Lobatto's rule on [-1, 1], by Newton's method from Chebyshev's nodes. */
static rule rule_of(int order)
{
    rule r;
    double values[MOST_NODES], lower;
    for (int i = 0; i <= order; i++) {
        r.nodes[i] = -cos(pi * i / order);
        for (int turn = 0; turn < 30; turn++) {
            values[i] = legendre(order, r.nodes[i], &lower);
            r.nodes[i] -= (r.nodes[i] * values[i] - lower) / ((order + 1) * values[i]);
        }
        r.weights[i] = 2 / (order * (order + 1) * values[i] * values[i]);
    }
    for (int i = 0; i <= order; i++) {
        double *const row = &r.derivative[i * (order + 1)];
        row[i] = 0;
        for (int j = 0; j <= order; j++)
            if (j != i)
                row[j] = values[i] / (values[j] * (r.nodes[i] - r.nodes[j])), row[i] -= row[j];
    }
    return r;
}

/* Conjugate gradients. `residual` starts as the right-hand side, and `u` as zeros. */
static void solve(hp_queue *queue, const rule *r, int n, hp_buffer *u, hp_buffer *residual)
{
    static const double zeros[MOST_SIDE * MOST_SIDE];
    const hp_shape shape = hp_buffer_shape(u);
    const hp_range inside = hp_between(1, shape.nx - 1, 1, shape.ny - 1);
    hp_buffer *derivative = new_array(queue, sizeof(double), hp_shape_of(n, n), r->derivative);
    hp_buffer *weights = new_buffer(queue, n * sizeof(double), r->weights);
    hp_buffer *direction = new_array(queue, sizeof(double), shape, zeros),
              *image = new_array(queue, sizeof(double), shape, NULL);
    double square, before = INFINITY, curvature;
    MUST(hp_launch(queue, &dot, inside, residual, residual, hp_arg_result(&square)));
    for (int turn = 0; turn < 1000 && square > 1e-26; turn++) {
        MUST(hp_launch(queue, &combine, inside, direction, square / before, residual, 1.0));
        MUST(hp_buffer_fill_async(queue, image, 0, hp_buffer_bytes(image), "", 1, HP_NO_WAIT, NULL));
        MUST(hp_launch(queue, &apply, hp_groups(ELEMENTS, ELEMENTS), image, direction, derivative, weights));
        MUST(hp_launch(queue, &dot, inside, direction, image, hp_arg_result(&curvature)));
        MUST(hp_launch(queue, &combine, inside, u, 1.0, direction, square / curvature));
        MUST(hp_launch(queue, &combine, inside, residual, 1.0, image, -square / curvature));
        before = square;
        MUST(hp_launch(queue, &dot, inside, residual, residual, hp_arg_result(&square)));
    }
    hp_buffer_destroy(image);
    hp_buffer_destroy(direction);
    hp_buffer_destroy(weights);
    hp_buffer_destroy(derivative);
}

/* The largest, where the solution is sin(pi x) sin(2 pi y). */
static double error_at(hp_queue *queue, int order)
{
    const rule r = rule_of(order);
    const int side = ELEMENTS * order + 1;
    double places[MOST_SIDE], masses[MOST_SIDE] = {0}, field[MOST_SIDE * MOST_SIDE] = {0}, error = 0;
    for (int element = 0; element < ELEMENTS; element++)
        for (int i = 0; i <= order; i++) {
            places[element * order + i] = (element + (r.nodes[i] + 1) / 2) / ELEMENTS;
            masses[element * order + i] += r.weights[i] / (2 * ELEMENTS);
        }
    hp_buffer *u = new_array(queue, sizeof(double), hp_shape_of(side, side), field);
    for (int i = 0; i < side * side; i++)
        field[i] = 5 * pi * pi * sin(pi * places[i % side]) * sin(2 * pi * places[i / side]) * masses[i % side] *
                   masses[i / side];
    hp_buffer *source = new_array(queue, sizeof(double), hp_shape_of(side, side), field);
    solve(queue, &r, order + 1, u, source);
    download(queue, u, field);
    for (int i = 0; i < side * side; i++)
        error = hp_max(error, fabs(field[i] - sin(pi * places[i % side]) * sin(2 * pi * places[i / side])));
    hp_buffer_destroy(source);
    hp_buffer_destroy(u);
    return error;
}

int main(int argc, char **argv)
{
    hp_queue *queue = open_queue();
    char *end = "";
    const long last = argc > 1 ? strtol(argv[1], &end, 10) : size_for(queue, 6, 12, 12);
    if (argc > 2 || *end || last < 4 || last >= MOST_NODES)
        fail("usage: %s [ORDER], where ORDER is from 4 to %d", argv[0], MOST_NODES - 1);
    bool right = true;
    double before = 1;
    for (int order = 4; order <= last; order += 2) {
        const double error = error_at(queue, order);
        printf("order %2d: error %.2e\n", order, error);
        right &= error < fmax(before / 50, 1e-11);
        before = error;
    }
    return finish(queue, right);
}
