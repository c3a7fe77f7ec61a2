/* The one-line form. */
#include "fixtures.h"

static hp_buffer *shaped(hp_buffer *buffer, hp_shape shape)
{
    hp_buffer *view;
    CHECK_OK(hp_buffer_view_shaped(buffer, 0, sizeof(int), shape, &view));
    test_keep(view);
    return view;
}

TEST_ON(EACH_KIND, elementwise, subscripts_are_those_of_c_and_follow_the_pitch)
{
    enum { ROWS = 5, COLUMNS = 70, PITCH = 75 };
    fresh_cache();
    int expected[ROWS][PITCH] = {{0}};
    hp_buffer *whole = test_buffer(queue, sizeof expected, NULL);
    hp_buffer *a = shaped(whole, (hp_shape){.nx = COLUMNS, .ny = ROWS, .nz = 1, .row_bytes = sizeof *expected});
    for (int scale = 2; scale <= 3; scale++) {
        CHECK_OK(hp_elementwise(queue, hp_indices(ROWS, COLUMNS), "A[i][j] += scale * i + j;", hp_named("int A", a),
                                hp_named("unsigned char scale", scale)));
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < COLUMNS; j++)
                expected[i][j] += scale * i + j;
        set_variable("HIPAR_HOST_CC", "/absent"); /* the second call compiles nothing */
    }
    CHECK_ARRAY_EQ((int *)test_read(queue, whole, sizeof expected), (int *)expected, ROWS * PITCH);

    CHECK_OK(hp_elementwise(queue, hp_indices(0, COLUMNS), "A[i][j] += scale * i + j;", hp_named("int A", a),
                            hp_named("unsigned char scale", 1)));
    CHECK_STATUS(hp_elementwise(queue, hp_indices(1, 1), "A[i][j] += scale * i + j;", hp_named("int A", a),
                                hp_named("unsigned char scale", -1)),
                 HP_ERROR_INVALID, "scale", "-1");
    CHECK_STATUS(hp_elementwise(queue, hp_indices(1), "A[i] = 0;", hp_named("int A", a)), HP_ERROR_INVALID, "gaps");
}

TEST_ON("host,amd,nvidia", elementwise, subscripts_nest_and_strings_and_comments_are_left_alone)
{
    fresh_cache();
    const int swapped[2][2] = {{1, 0}, {0, 1}}, ten[] = {10};
    int values[2][3][2];
    for (int i = 0; i < 12; i++)
        values[i / 6][i / 2 % 3][i % 2] = i;
    hp_buffer *in = shaped(test_buffer(queue, sizeof values, values), hp_shape_of(2, 3, 2));
    hp_buffer *order = shaped(test_buffer(queue, sizeof swapped, swapped), hp_shape_of(2, 2, 1));
    hp_buffer *out = test_buffer(queue, sizeof values, NULL), *add = test_buffer(queue, sizeof ten, ten);
    CHECK_OK(hp_elementwise(queue, hp_indices(2, 3, 2),
                            "out[6 * i + 2 * j + k] = in[i] /* ] */ [j][order[i][k]] // in[\r\n"
                            "    + *add + (int)sizeof \"in[0][0]\" + (']' == 0)",
                            hp_named("HP_STREAMING int out", out), hp_named("const int in", in),
                            hp_named(" int const\torder ", order),
                            hp_named("const int add", hp_arg_pointer(hp_buffer_pointer(add)))));
    const int *got = test_read(queue, out, sizeof values);
    for (int i = 0; i < 12; i++)
        CHECK_EQ(got[i], (i < 6 ? i ^ 1 : i) + 10 + 9);
}

TEST_ON("host", elementwise, mistakes_are_refused)
{
    fresh_cache();
    hp_buffer *a = test_buffer(queue, 16, NULL);
    static const char *const declarations[] = {"", "A", "const A", "int *A", "int A[]", "int A) {"};
    for (size_t i = 0; i < sizeof declarations / sizeof *declarations; i++)
        CHECK_STATUS(hp_elementwise(queue, hp_indices(1), "", hp_named(declarations[i], a)), HP_ERROR_INVALID,
                     "a type and a name");
    CHECK_STATUS(hp_elementwise(queue, hp_indices(1), NULL, hp_named("int A", a)), HP_ERROR_INVALID, "statement");
    CHECK_STATUS(hp_elementwise(queue, hp_indices(2, 2), "A[i][j] = 0;", hp_named("int A", a)), HP_ERROR_INVALID,
                 "no shape");
    CHECK_STATUS(hp_elementwise(queue, hp_indices(1), "\nA[i] = 0;", hp_named("const int A", a)), HP_ERROR_COMPILE,
                 "<statement>:2");
    CHECK_STATUS(hp_elementwise(queue, hp_indices(1), "A[i][ = \"", hp_named("int A", a)), HP_ERROR_COMPILE,
                 "<statement>:1");
}
