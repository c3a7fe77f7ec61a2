/* Kernels that call a program's own functions, and read its globals. */
#include "program/model.h"
#include "support.h"

HP_DECLARE_KERNEL(same_names);
HP_DECLARE_KERNEL(dialect);
HP_DECLARE_KERNEL(globals);
HP_DECLARE_KERNEL(by_table);
HP_DECLARE_KERNEL(by_argument);
HP_DECLARE_KERNEL(scores);
HP_DECLARE_KERNEL(virials);
HP_DECLARE_KERNEL(histogram);
HP_DECLARE_KERNEL(doubles);

static double *reals_in(hp_queue *queue, hp_buffer *buffer)
{
    return test_read(queue, buffer, hp_buffer_bytes(buffer));
}

TEST_ON_DEVICES(functions, keep_apart_the_statics_of_two_files)
{
    hp_buffer *out = test_buffer(queue, 4 * sizeof(double), NULL);
    CHECK_OK(hp_launch(queue, &same_names, hp_elements(4), out));
    CHECK_ARRAY_EQ(reals_in(queue, out), ((double[]){11, 22, 31, 12}), 4);
}

TEST_ON_DEVICES(functions, mean_what_they_do_in_c)
{
    double data[] = {1, 2, 3, 4, 5, 6};
    hp_buffer *out = test_buffer(queue, DIALECT_CASES * sizeof(double), NULL);
    CHECK_OK(hp_launch(queue, &dialect, hp_elements(DIALECT_CASES), out, test_buffer(queue, sizeof data, data)));
    const double *got = reals_in(queue, out);
    for (int i = 0; i < DIALECT_CASES; i++) {
        test_context("case %d", i);
        CHECK_NEAR(got[i], dialect_case(i, data), 1e-14);
    }
}

static void set_globals(double scale, const double *weights)
{
    settings = (struct settings){scale, weights, negate};
    for (int i = 0; i < 1000; i++)
        large_table[i] = i + scale;
}

TEST_ON_DEVICES(globals, are_copied_when_the_launch_is_called)
{
    hp_buffer *first = test_buffer(queue, 1000 * sizeof(double), NULL),
              *second = test_buffer(queue, 1000 * sizeof(double), NULL);
    double *weights = MIRRORED(queue, double, 1000);
    weights[999] = 0.5;
    set_globals(2, NULL);
    CHECK_OK(hp_launch(queue, &globals, hp_elements(1000), first));
    set_globals(3, weights);
    CHECK_OK(hp_launch(queue, &globals, hp_elements(1000), second));
    set_globals(0, NULL);
    CHECK_EQ(reals_in(queue, first)[999], -2 * 1001);
    CHECK_EQ(reals_in(queue, second)[999], -3 * 1002 - 0.5);
    CHECK_STATUS(hp_launch(queue, &globals, hp_elements(1), first, 1), HP_ERROR_INVALID, "takes 1 argument,");
}

TEST_ON_DEVICES(globals, are_copied_again_by_a_replay)
{
    hp_buffer *out = test_buffer(queue, 1000 * sizeof(double), NULL);
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &globals, hp_elements(1000), out));
    hp_recording *recording = end_recording(queue);
    for (int round = 1; round < 5; round++) {
        set_globals(round < 3 ? round : 3, NULL);
        large_table[10] = round;
        CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
        CHECK_EQ(reals_in(queue, out)[10], -settings.scale * round);
    }
}

TEST_ON_DEVICES(globals, that_are_mirrors_have_what_kernels_wrote)
{
    set_globals(2, NULL);
    hp_buffer *out = test_buffer(queue, 1000 * sizeof(double), NULL);
    hp_buffer *table = mirror_of(queue, hp_type_of(double), 1000, large_table);
    CHECK_OK(hp_launch(queue, &doubles, hp_elements(1000), table));
    CHECK_OK(hp_launch(queue, &doubles, hp_elements(1), mirror_of(queue, hp_type_of(double), 1, &settings.scale)));
    CHECK_OK(hp_launch(queue, &globals, hp_elements(1000), out));
    CHECK_EQ(reals_in(queue, out)[5], -4 * 14);
}

static real unknown_to_kernels(real x)
{
    return x;
}

TEST_ON_DEVICES(function_pointers, work_in_globals_and_arguments)
{
    hp_buffer *out = test_buffer(queue, 3 * sizeof(double), NULL);
    CHECK_OK(hp_launch(queue, &by_table, hp_elements(3), out));
    CHECK_ARRAY_EQ(reals_in(queue, out), ((double[]){6, 10, -5}), 3);
    curve f = twice;
    CHECK_OK(hp_launch(queue, &by_argument, hp_elements(3), out, hp_arg_struct(f)));
    CHECK_ARRAY_EQ(reals_in(queue, out), ((double[]){100, 102, 104}), 3);
    f = unknown_to_kernels;
    CHECK_OK(hp_launch(queue, &by_argument, hp_elements(3), out, hp_arg_struct(f)));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "kernels.c", "was not built with");
}

TEST_ON_DEVICES(functions, have_openmp_atomics)
{
    enum { COUNT = 4000 };
    hp_buffer *tally = test_buffer(queue, 4 * sizeof(double), NULL),
              *tickets = test_buffer(queue, COUNT * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &scores, hp_elements(COUNT), tally, test_buffer(queue, sizeof(int), NULL), tickets));
    CHECK_ARRAY_EQ(reals_in(queue, tally), ((double[]){1000, 1000, 1000, 1000}), 4);
    const int *taken = test_read(queue, tickets, COUNT * sizeof(int));
    for (int i = 0; i < COUNT; i++)
        CHECK_EQ(taken[i], 1);
}

TEST_ON_DEVICES(functions, fold_into_what_they_are_passed)
{
    double virial[6];
    int last;
    hp_buffer *bins = test_buffer(queue, 7 * sizeof(int), NULL), *kept = test_buffer(queue, sizeof virial, NULL);
    CHECK_OK(hp_launch(queue, &virials, hp_elements(3000), hp_arg_result(&virial), hp_arg_result(&last)));
    for (int k = 0; k < 6; k++)
        CHECK_EQ(virial[k], k * 2999 * 1500);
    CHECK_EQ(last, 2999);
    CHECK_OK(hp_launch(queue, &virials, hp_elements(3000), kept, hp_arg_result(&last)));
    CHECK_ARRAY_EQ(reals_in(queue, kept), virial, 6);
    CHECK_STATUS(hp_launch(queue, &virials, hp_elements(1), hp_arg_result(&virial[0]), hp_arg_result(&last)),
                 HP_ERROR_INVALID, "6 x double");
    CHECK_STATUS(hp_launch(queue, &virials, hp_elements(1), bins, hp_arg_result(&last)), HP_ERROR_INVALID,
                 "6 x double");
    CHECK_OK(hp_launch(queue, &histogram, hp_elements(7001), bins));
    CHECK_ARRAY_EQ((int *)test_read(queue, bins, 7 * sizeof(int)), ((int[]){1001, 1000, 1000, 1000, 1000, 1000, 1000}),
                   7);
}
