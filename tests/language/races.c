/* A launch whose cells are certain to race is refused, and no other. */
#include "support.h"

HP_DECLARE_KERNEL(race_along_x);
HP_DECLARE_KERNEL(race_along_y);
HP_DECLARE_KERNEL(race_transposed);
HP_DECLARE_KERNEL(race_into_a_row);
HP_DECLARE_KERNEL(race_with_a_corner);
HP_DECLARE_KERNEL(race_to_a_sum);
HP_DECLARE_KERNEL(race_if_aliased);
HP_DECLARE_KERNEL(red_cells);
HP_DECLARE_KERNEL(atomic_sum);

enum { SIDE = 16 };

static const hp_kernel *const racers[] = {&race_along_x, &race_along_y, &race_transposed, &race_into_a_row,
                                          &race_with_a_corner};

static int written_by(int racer, int x, int y)
{
    return x + SIDE * (racer == 3 ? 3 : y);
}

static int read_by(int racer, int x, int y)
{
    const int elements[] = {x - 2 + SIDE * y, x + 1 + SIDE * (y + 1), y + SIDE * x, x + SIDE * 3, 1 + SIDE * 2};
    return elements[racer];
}

static bool races_serially(int racer, int x, int y, int nx, int ny)
{
    for (int a = 0; a < nx * ny; a++) {
        const int written = written_by(racer, x + a % nx, y + a / nx);
        for (int b = 0; b < nx * ny; b++)
            if (a != b && (written == read_by(racer, x + b % nx, y + b / nx) ||
                           written == written_by(racer, x + b % nx, y + b / nx)))
                return true;
    }
    return false;
}

KERNEL_TEST(races, are_refused_over_just_those_ranges_that_have_one)
{
    need_facts(queue, &race_along_x);
    hp_buffer *u = shaped_view(guard_zeros(queue, sizeof(int[SIDE][SIDE])), sizeof(int),
                               hp_shape_between(-4, SIDE - 4, -4, SIDE - 4));
    for (int racer = 0; racer < COUNT_OF(racers); racer++) {
        int refused = 0;
        for (int round = 0; round < 60; round++) {
            const int x = (int)test_random_in(-2, 3), y = (int)test_random_in(-2, 3);
            const int nx = (int)test_random_in(1, 4), ny = (int)test_random_in(1, 4);
            test_context("kernel %d over %d x %d from (%d, %d)", racer, nx, ny, x, y);
            const hp_status status = hp_launch(queue, racers[racer], hp_between(x, x + nx, y, y + ny), u);
            CHECK_EQ(status, races_serially(racer, x, y, nx, ny) ? HP_ERROR_INVALID : HP_OK);
            refused += status != HP_OK;
        }
        CHECK(refused > 0 && refused < 60);
    }
    CHECK_OK(hp_queue_wait(queue));
}

KERNEL_TEST(races, are_told_with_two_cells_and_what_to_write)
{
    need_facts(queue, &race_to_a_sum);
    hp_buffer *sum = test_buffer(queue, sizeof(int), NULL), *x = test_buffer(queue, 3 * sizeof(int), (int[]){1, 2, 3});
    CHECK_STATUS(hp_launch(queue, &race_to_a_sum, hp_elements(3), sum, x), HP_ERROR_INVALID, "argument 1 (sum)",
                 "HP_REDUCE");
    CHECK_OK(hp_launch(queue, &race_to_a_sum, hp_between(2, 3), sum, x));
    CHECK_OK(hp_launch(queue, &atomic_sum, hp_elements(3), sum, x));
    CHECK_EQ(*(int *)test_read(queue, sum, sizeof(int)), 9);

    hp_buffer *u = shaped_view(guard_zeros(queue, sizeof(int[8])), sizeof(int), hp_shape_of(8, 1));
    CHECK_STATUS(hp_launch(queue, &race_along_x, hp_between(2, 8, 0, 1), u), HP_ERROR_INVALID, "cell (2, 0) writes",
                 "cell (4, 0) also reads", "second buffer");
}

KERNEL_TEST(races, through_aliased_pointers_depend_on_where_they_point)
{
    need_facts(queue, &race_if_aliased);
    hp_buffer *u = test_buffer(queue, sizeof(int[5]), (int[]){1, 2, 3, 4, 5}), *later;
    CHECK_OK(hp_buffer_view(u, sizeof(int), sizeof(int[4]), &later));
    test_keep(later);
    CHECK_STATUS(hp_launch(queue, &race_if_aliased, hp_elements(4), u, u), HP_ERROR_INVALID, "(to)");
    CHECK_OK(hp_launch(queue, &race_if_aliased, hp_elements(4), later, u));
    CHECK_OK(hp_launch(queue, &red_cells, hp_between(1, 4), u));
    const int *got = test_read(queue, u, sizeof(int[5]));
    CHECK_ARRAY_EQ(got, ((int[]){1, 4, 3, 8, 5}), 5);
}
