/* The host's threads get equal work, and each cell runs once whoever takes it. */
#include "support.h"

#include <string.h>

HP_DECLARE_KERNEL(note_threads);
HP_DECLARE_KERNEL(note_threads_and_count);
HP_DECLARE_KERNEL(note_threads_of_heavy);
HP_DECLARE_KERNEL(hold_up);
HP_DECLARE_KERNEL(visit_unevenly);
HP_DECLARE_KERNEL(sum_unevenly);
HP_DECLARE_KERNEL(visit_groups_unevenly);

/* Each thread has one run of the cells. */
static void check_equal_runs(const int64_t *who, int64_t cells, int threads, double most_over_mean)
{
    int runs = 0;
    for (int64_t first = 0, end = 0; first < cells; first = end, runs++) {
        while (end < cells && who[end] == who[first])
            end++;
        CHECK((double)(end - first) * threads <= most_over_mean * (double)cells);
    }
    CHECK_EQ(runs, threads);
}

TEST_ON("host", shares, of_even_work_are_equal_and_stay)
{
    need_facts(queue, &note_threads);
    for (int round = 0; round < 18; round++) {
        const int threads = (int)test_random_in(2, 16), rank = round % 3 + 1;
        const int64_t nx =
            test_random_in(1, 3) * test_random_in(500, 1100) * (rank == 1 ? 600 : 1) / (rank == 3 ? 10 : 1);
        const int64_t ny = rank == 1 ? 1 : test_random_in(600, 900) / (rank == 3 ? 10 : 1);
        const int64_t nz = rank == 3 ? test_random_in(100, 130) : 1, cells = nx * ny * nz;
        test_context("%d threads over %lld x %lld x %lld", threads, (long long)nx, (long long)ny, (long long)nz);
        use_threads(threads);
        hp_buffer *who, *count = test_buffer(queue, sizeof(int64_t), NULL);
        CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(int64_t), hp_shape_of(nx, ny, nz), NULL, &who));
        for (int again = 0; again < 2; again++) {
            const int64_t *noted = hp_buffer_pointer(who), middle = again ? noted[cells / 2] : 0;
            CHECK_OK(round % 2 ? hp_launch(queue, &note_threads_and_count, hp_elements(nx, ny, nz), who, count)
                               : hp_launch(queue, &note_threads, hp_elements(nx, ny, nz), who));
            CHECK_OK(hp_queue_wait(queue));
            check_equal_runs(noted, cells, threads, 1.1);
            CHECK(!again || noted[cells / 2] == middle);
        }
        hp_buffer_destroy(who);
    }
}

TEST_ON("host", shares, of_a_few_heavy_cells_reach_every_thread)
{
    need_facts(queue, &note_threads_of_heavy);
    use_threads(8);
    for (int cells = 8; cells <= 512; cells *= 4) {
        hp_buffer *who = test_buffer(queue, cells * sizeof(int64_t), NULL);
        CHECK_OK(hp_launch(queue, &note_threads_of_heavy, hp_elements(cells), who,
                           test_buffer(queue, cells * sizeof(double), NULL), 100));
        check_equal_runs(test_read(queue, who, hp_buffer_bytes(who)), cells, 8, 1);
    }
}

TEST_ON("host", shares, of_a_thread_that_is_held_up_go_to_others)
{
    enum { CELLS = 1000 };
    need_facts(queue, &hold_up);
    for (int threads = 2; threads <= 5; threads += 3) {
        use_threads(threads);
        hp_buffer *done = test_buffer(queue, sizeof(int[CELLS]), NULL);
        CHECK_OK(hp_launch(queue, &hold_up, hp_elements(CELLS), done, CELLS / threads / 8));
        const int *got = test_read(queue, done, sizeof(int[CELLS]));
        for (int i = 0; i < CELLS; i++)
            CHECK_EQ(got[i], 1);
    }
}

static void check_visited_once(hp_queue *queue, guarded visits)
{
    const int *got = unguard(queue, visits);
    for (size_t i = 0; i < visits.bytes / sizeof *got; i++)
        if (got[i] != 1)
            FAIL("number %zu ran %d times", i, got[i]);
}

TEST_ON("host", shares, of_uneven_work_hold_each_cell_once)
{
    for (int round = 0; round < 12; round++) {
        const int threads = (int)test_random_in(1, 9);
        const int64_t nx = test_random_in(1, 300), ny = test_random_in(1, 90), nz = test_random_in(1, 9);
        const int64_t x = test_random_in(-50, 50), y = test_random_in(-50, 50), cells = nx * ny * nz;
        test_context("%d threads over %lld x %lld x %lld", threads, (long long)nx, (long long)ny, (long long)nz);
        use_threads(threads);
        int(*planes)[16] = test_alloc((size_t)nz * sizeof *planes);
        planes[test_random_in(0, nz - 1)][0] = 300;
        const hp_shape shape = hp_shape_between(x, x + nx, y, y + ny, 0, nz);
        const guarded visits = guard_zeros(queue, (size_t)cells * sizeof(int));
        CHECK_OK(hp_launch(queue, &visit_unevenly, hp_between(x, x + nx, y, y + ny, 0, nz),
                           shaped_view(visits, sizeof(int), shape),
                           shaped_view(guard(queue, (size_t)cells * sizeof(double), NULL), sizeof(double), shape),
                           test_buffer(queue, (size_t)nz * sizeof *planes, planes)));
        check_visited_once(queue, visits);

        const int64_t groups = test_random_in(1, 2000);
        const guarded groups_visits = guard_zeros(queue, (size_t)groups * sizeof(int));
        CHECK_OK(hp_launch(queue, &visit_groups_unevenly, hp_groups(groups), groups_visits.buffer,
                           test_buffer(queue, (size_t)groups * sizeof(double), NULL)));
        check_visited_once(queue, groups_visits);
    }
}

TEST_ON("host", shares, leave_a_sum_the_same_to_the_bit)
{
    const int64_t cells = test_random_in(50000, 90000);
    hp_buffer *terms = test_buffer(queue, (size_t)cells * sizeof(double), mixed_magnitudes(cells));
    double first = 0, sum;
    for (int threads = 1; threads <= 9; threads++) {
        use_threads(threads);
        CHECK_OK(hp_launch(queue, &sum_unevenly, hp_elements(cells), terms, cells / 16, hp_arg_result(&sum)));
        first = threads == 1 ? sum : first;
        CHECK(sum == first && sum != 0);
    }
}
