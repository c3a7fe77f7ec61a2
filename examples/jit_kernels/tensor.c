/* A tensor contraction, compiled for the polynomial order on the command line: example-jit_tensor [ORDER] */
#include "contraction_source.h"
#include "example.h"

#include <math.h>

enum { MAX_ORDER = 15, MAX_NODES = MAX_ORDER + 1 };

static int read_order(int argc, char **argv)
{
    char *end = NULL;
    const long order = argc > 1 ? strtol(argv[1], &end, 10) : 5;
    if (argc > 2 || (end && *end) || order < 1 || order > MAX_ORDER)
        fail("usage: %s [ORDER], from 1 to %d", argv[0], MAX_ORDER);
    return (int)order;
}

/* Each element is a multiple of line[x] * line[y] * line[z]. The result is then the same, of the matrix times line. */
static double field(const double *line, int nodes, int i)
{
    return line[i % nodes] * line[i / nodes % nodes] * line[i / nodes / nodes % nodes] *
           (1 + i / nodes / nodes / nodes % 7);
}

int main(int argc, char **argv)
{
    const int order = read_order(argc, argv), nodes = order + 1, cube = nodes * nodes * nodes;
    hp_queue *queue = open_queue();

    char define[32];
    snprintf(define, sizeof define, "ORDER=%d", order);
    const char *const defines[] = {define, NULL};
    const hp_module_options options = {.size = sizeof options, .defines = defines, .name = "contraction.c"};
    hp_module *module;
    const hp_kernel *contract;
    MUST(hp_module_compile(queue, contraction_source, &options, &module));
    MUST(hp_module_get_kernel(module, "contract", &contract));
    printf("order %d: %s\n", order, hp_module_was_cached(module) ? "loaded from the cache" : "compiled");

    double weights[MAX_NODES * MAX_NODES], line[MAX_NODES], product[MAX_NODES] = {0};
    for (int k = 0; k < nodes; k++) {
        line[k] = random_real();
        for (int i = 0; i < nodes; i++) {
            weights[i * nodes + k] = random_real() / nodes;
            product[i] += weights[i * nodes + k] * line[k];
        }
    }
    const int elements = size_for(queue, 2000, 2000000, 20000000) / cube + 1, n = elements * cube;
    double *values = allocate(n, sizeof *values);
    for (int i = 0; i < n; i++)
        values[i] = field(line, nodes, i);
    hp_buffer *matrix = new_buffer(queue, sizeof *weights * nodes * nodes, weights);
    hp_buffer *in = new_buffer(queue, n * sizeof *values, values), *out = new_buffer(queue, n * sizeof *values, NULL);

    double seconds;
    TIME(queue, seconds, hp_launch(queue, contract, hp_groups(elements), matrix, in, out));
    print_rate("contraction", seconds, 2.0 * n * sizeof *values, "GB/s");

    download(queue, out, values);
    bool right = true;
    for (int i = 0; i < n; i++)
        right &= fabs(values[i] - field(product, nodes, i)) < 1e-12;

    hp_buffer_destroy(out);
    hp_buffer_destroy(in);
    hp_buffer_destroy(matrix);
    hp_module_destroy(module);
    free(values);
    return finish(queue, right);
}
