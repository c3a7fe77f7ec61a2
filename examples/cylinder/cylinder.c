/* cylinder [PICTURE.ppm]: flow past a cylinder at a Reynolds number of 100, by the lattice-Boltzmann method, stored in
 * floats and then in halves. Checks how often it sheds vortices, and writes a picture, by default to cylinder.ppm. */
#include "cylinder.h"
#include "example.h"

HP_DECLARE_KERNEL(start_float);
HP_DECLARE_KERNEL(advance_float);
HP_DECLARE_KERNEL(measure_float);
HP_DECLARE_KERNEL(start_half);
HP_DECLARE_KERNEL(advance_half);
HP_DECLARE_KERNEL(measure_half);

typedef struct storage {
    const char *name;
    hp_type type;
    const hp_kernel *start, *advance, *measure;
} storage;

typedef struct lattice {
    int diameter, nx, ny, steps;
    flow flow;
} lattice;

/* Measured in an unbounded stream: the frequency, times the diameter, over the speed. Walls raise it a little. */
static const double strouhal = 0.165;

/* Leaves the momentum across the stream in `across`, and gives the Strouhal number of the second half of the run. */
static double simulate(hp_queue *queue, const storage *s, const lattice *l, float *across)
{
    const hp_range all = hp_elements(l->nx, l->ny), inside = hp_between(1, l->nx - 1, 1, l->ny - 1);
    const int x = (int)l->flow.centre_x + 2 * l->diameter, y = l->ny / 2, between_probes = 2 * l->diameter;
    hp_buffer *f[2], *mirror;
    MUST(hp_buffer_create_mirror(queue, hp_type_of(float), hp_shape_of(l->nx, l->ny), across, NULL, &mirror));
    /* The rim keeps the free stream. The inside starts askew, so that the shedding soon begins. */
    for (int i = 0; i < 2; i++) {
        MUST(hp_buffer_create_typed(queue, s->type, hp_shape_of(l->nx, l->ny, SPEEDS), NULL, &f[i]));
        MUST(hp_launch(queue, s->start, all, f[i], l->flow.speed, 0));
    }
    MUST(hp_launch(queue, s->start, hp_between(x - 2 * l->diameter, x, y - l->diameter, y + l->diameter), f[0],
                   l->flow.speed, l->flow.speed / 2));

    double before = 0, first = 0, last = 0;
    int rises = 0;
    for (int step = 1; step <= l->steps; step++) {
        MUST(hp_launch(queue, s->advance, inside, f[step % 2], f[1 - step % 2], hp_arg_struct(l->flow)));
        if (step % between_probes || 2 * step < l->steps)
            continue;
        float now;
        MUST(hp_launch(queue, s->measure, hp_between(x, x + 1, y, y + 1), mirror, f[step % 2]));
        MUST(hp_buffer_read_box(queue, mirror, hp_box_between(x, x + 1, y, y + 1), &now, HP_PACKED));
        if (before < 0 && now >= 0) {
            last = step - between_probes * (double)now / (now - before);
            first = rises++ ? first : last;
        }
        before = now;
    }
    MUST(hp_launch(queue, s->measure, all, mirror, f[l->steps % 2]));

    double seconds;
    TIME(queue, seconds, hp_launch(queue, s->advance, inside, f[1], f[0], hp_arg_struct(l->flow)));
    print_rate(s->name, seconds, (double)l->nx * l->ny, "G cells/s");
    hp_buffer_destroy(mirror);
    hp_buffer_destroy(f[0]);
    hp_buffer_destroy(f[1]);
    return rises < 2 ? 0 : (rises - 1) / (last - first) * l->diameter / l->flow.speed;
}

int main(int argc, char **argv)
{
    if (argc > 2)
        fail("usage: %s [PICTURE.ppm]", argv[0]);
    hp_queue *queue = open_queue();
    const int diameter = size_for(queue, 2, 10, 64), nx = 20 * diameter, ny = 12 * diameter;
    const float speed = 0.1F, viscosity = speed * (float)diameter / 100;
    const bool sheds = diameter >= 10;
    const lattice l = {diameter,
                       nx,
                       ny,
                       sheds ? 600 * diameter : 4,
                       {speed, 1 / (3 * viscosity + 0.5F), 5.0F * (float)diameter, (float)ny / 2, (float)diameter / 2}};
    const storage kinds[] = {{"a step in floats", hp_type_of(float), &start_float, &advance_float, &measure_float},
                             {"a step in halves", hp_type_of(hp_half), &start_half, &advance_half, &measure_half}};
    float *across[2];
    double numbers[2];
    for (int i = 0; i < 2; i++)
        numbers[i] = simulate(queue, &kinds[i], &l, across[i] = allocate((size_t)nx * ny, sizeof(float)));

    double *shades = allocate((size_t)ny * ny, sizeof *shades), largest = 0, difference = 0;
    for (int i = 0; i < ny * ny; i++) {
        const int cell = i / ny * nx + 4 * diameter + i % ny;
        shades[i] = 0.6 + across[1][cell] / speed;
        largest = hp_max(largest, hp_abs(across[0][cell]));
        difference = hp_max(difference, hp_abs(across[1][cell] - across[0][cell]));
    }
    write_picture(argc > 1 ? argv[1] : "cylinder.ppm", shades, ny);
    bool right = largest > speed / 10 && difference < largest / 100;
    if (sheds) {
        printf("Strouhal number: %.4f in floats, %.4f in halves; %.3f in experiments\n", numbers[0], numbers[1],
               strouhal);
        /* On a fine lattice a step changes little, so a half's rounding shows more. */
        right = fabs(numbers[0] / strouhal - 1) < 0.1 && fabs(numbers[1] / numbers[0] - 1) < 0.03;
    } else {
        printf("this size is too small to shed vortices, so the two fields are only compared\n");
    }
    free(shades);
    free(across[0]);
    free(across[1]);
    return finish(queue, right);
}
