/* The tensor contraction of spectral-element codes: interpolates each element from its nodes to its quadrature points,
 * one axis at a time. */
#include "tensor.h"
#include "example.h"

#include <math.h>

HP_DECLARE_KERNEL(interpolate);

/* Lagrange's polynomials on the nodes, at the points. */
static basis lagrange(const double *nodes, const double *points)
{
    basis along;
    for (int i = 0; i < NODES; i++) {
        for (int k = 0; k < NODES; k++) {
            along.weights[i][k] = 1;
            for (int m = 0; m < NODES; m++)
                if (m != k)
                    along.weights[i][k] *= (points[i] - nodes[m]) / (nodes[k] - nodes[m]);
        }
    }
    return along;
}

/* Value i of a field that is another polynomial in each element, and that interpolation must therefore reproduce. */
static double field(const double *places, int i)
{
    const int element = i / ELEMENT, x = i % NODES, y = i / NODES % NODES, z = i / (NODES * NODES) % NODES;
    const double base = 0.5 * places[x] - 0.3 * places[y] + 0.2 * places[z] + 0.001 * (element % 101);
    double value = 1;
    for (int power = 0; power < ORDER; power++)
        value *= base;
    return value;
}

int main(void)
{
    hp_queue *queue = open_queue();
    const int elements = size_for(queue, 5000, 4000000, 20000000) / ELEMENT + 1, n = elements * ELEMENT;

    /* Chebyshev's points, with and without the ends. */
    double nodes[NODES], points[NODES];
    for (int i = 0; i < NODES; i++) {
        nodes[i] = cos(acos(-1) * i / ORDER);
        points[i] = cos(acos(-1) * (i + 0.5) / NODES);
    }
    const basis along = lagrange(nodes, points);

    double *values = allocate(n, sizeof *values);
    for (int i = 0; i < n; i++)
        values[i] = field(nodes, i);
    hp_buffer *in = new_buffer(queue, n * sizeof *values, values), *out = new_buffer(queue, n * sizeof *values, NULL);

    double seconds;
    TIME(queue, seconds, hp_launch(queue, &interpolate, hp_groups(elements), hp_arg_struct(along), in, out));
    download(queue, out, values);

    printf("%d elements of order %d\n", elements, ORDER);
    print_rate("interpolation", seconds, 2.0 * n * sizeof *values, "GB/s");

    bool right = true;
    for (int i = 0; i < n; i++)
        right &= fabs(values[i] - field(points, i)) < 1e-12;

    hp_buffer_destroy(out);
    hp_buffer_destroy(in);
    free(values);
    return finish(queue, right);
}
