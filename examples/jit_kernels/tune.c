/* Tunes a stencil for this device, and prints the table of candidates: example-jit_tune [FILE]
 * With a file, the choice is kept there, and the next run times nothing. */
#include "example.h"
#include "stencil_source.h"

#include <math.h>

/* The first is a reasonable guess. The third has more items than any group can, and is skipped. */
static const hp_candidate candidates[] = {
    {"NX=32 NY=8 NZ=8 STAGED", {32, 8}}, {"NX=32 NY=8 NZ=8", {32, 8}},    {"NX=32 NY=8 NZ=8", {64, 32}},
    {"NX=64 NY=4 NZ=16", {64, 4}},       {"NX=128 NY=2 NZ=32", {128, 2}}, {"NX=128 NY=2 NZ=32", {128, 1}},
};
enum { CANDIDATES = sizeof candidates / sizeof *candidates };

static void print_table(const hp_tuning *tuning, size_t count)
{
    printf("  %-24s %-8s\n", "defines", "group");
    for (size_t i = 0; i < count; i++) {
        const hp_candidate_result *result = hp_tuning_result(tuning, i);
        printf("%c %-24s %3d x %-2d ", i == hp_tuning_choice(tuning) ? '*' : ' ', candidates[i].defines,
               candidates[i].group[0], candidates[i].group[1]);
        if (result->outcome == HP_CANDIDATE_TIMED)
            printf("%9.3f ms\n", result->seconds * 1e3);
        else
            printf("%s\n", result->outcome == HP_CANDIDATE_UNTRIED ? "not timed" : result->reason);
    }
}

static bool is_smoothed(const double *result, const double *field, int n)
{
    const ptrdiff_t row = n + 2, slice = row * row;
    bool right = true;
    for (int i = 0; i < n * n * n; i++) {
        const double *c = &field[(i / n / n + 1) * slice + (i / n % n + 1) * row + i % n + 1];
        right &= fabs(result[i] - (0.4 * *c + 0.1 * (c[-1] + c[1] + c[-row] + c[row] + c[-slice] + c[slice]))) < 1e-12;
    }
    return right;
}

int main(int argc, char **argv)
{
    hp_queue *queue = open_queue();
    const int n = size_for(queue, 12, 128, 384), cells = (n + 2) * (n + 2) * (n + 2);
    double *field = allocate(cells, sizeof *field), *result = allocate(cells, sizeof *result);
    for (int i = 0; i < cells; i++)
        field[i] = random_real();
    hp_buffer *in = new_array(queue, sizeof *field, hp_shape_of(n + 2, n + 2, n + 2), field);
    hp_buffer *out = new_array(queue, sizeof *field, hp_shape_of(n, n, n), NULL);

    const hp_tune_description description = {.size = sizeof description,
                                             .source = stencil_source,
                                             .kernel_name = "smooth",
                                             .candidates = candidates,
                                             .candidate_count = (size_t)size_for(queue, 3, CANDIDATES, CANDIDATES),
                                             .file = argc > 1 ? argv[1] : NULL,
                                             .tolerance = 1e-12,
                                             .repeats = size_for(queue, 1, 5, 15),
                                             .flags = HP_TUNE_COMPARE};
    const hp_range range = hp_elements(n, n, n);
    const hp_arg arguments[] = {hp_arg_of(in), hp_arg_of(out)};
    hp_tuning *tuning;
    MUST(hp_tune(queue, &description, range, arguments, 2, &tuning));
    print_table(tuning, description.candidate_count);

    MUST(hp_launch_with(queue, hp_tuning_kernel(tuning), range, hp_tuning_options(tuning), HP_NO_WAIT, NULL, in, out));
    download(queue, out, result);
    const bool right = is_smoothed(result, field, n);

    hp_tuning_destroy(tuning);
    hp_buffer_destroy(out);
    hp_buffer_destroy(in);
    free(result);
    free(field);
    return finish(queue, right);
}
