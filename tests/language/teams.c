/* Teams of every width, in groups that they do and do not divide. */
#include "kernels/teams.h"
#include "support.h"

HP_DECLARE_KERNEL(teams_of_1);
HP_DECLARE_KERNEL(teams_of_2);
HP_DECLARE_KERNEL(teams_of_4);
HP_DECLARE_KERNEL(teams_of_8);
HP_DECLARE_KERNEL(teams_of_16);
HP_DECLARE_KERNEL(teams_of_32);
HP_DECLARE_KERNEL(teams_of_64);
HP_DECLARE_KERNEL(keep_multiples_of_three);
HP_DECLARE_KERNEL(sum_squares_by_teams);

enum { GROUPS = 2 };

static void check_row(int width, int row, int n, const uint32_t *cells, const team_view *views)
{
    uint32_t sum = 7, scanned = 0;
    for (int i = 0; i < TEAM_ROW; i++)
        CHECK_EQ(cells[i], i < n ? (scanned += noise(row + i)) - noise(row + i) : UNTOUCHED_WORD);
    for (int i = 0; i < n; i++)
        sum += noise(row + n - 1 - i) * i;

    affine upto[64], total = same_map();
    uint64_t ballot = 0;
    for (int i = 0; i < width; i++) {
        upto[i] = total = compose(total, map_at(row + i));
        ballot |= (uint64_t)(noise(row + i) % 3 != 0) << i;
    }
    for (int i = 0; i < width; i++) {
        CHECK_EQ(views[i].sum, n < 0 ? UNTOUCHED_WORD : sum);
        if (n < 0)
            continue;
        CHECK_EQ(views[i].scanned, scanned);
        CHECK_SAME_MAP(views[i].total, total);
        CHECK_SAME_MAP(views[i].picked, upto[n % width]);
        CHECK_SAME_MAP(views[i].shuffled, upto[(i * i + n) % width]);
        CHECK_SAME_MAP(views[i].rotated, upto[(i + width - 1) % width]);
        CHECK_EQ(views[i].ballot, ballot);
        CHECK_EQ(views[i].width, width);
        CHECK_EQ(views[i].found, n > 70);
        CHECK_EQ(views[i].below, n <= 9);
    }
}

static void check_teams(hp_queue *queue, const hp_kernel *kernel, int width, group_shape shape, int teams)
{
    const int rows = GROUPS * teams;
    int *lengths = test_alloc(rows * sizeof *lengths);
    for (int row = 0; row < rows; row++)
        lengths[row] = (int)test_random_in(-1, row % 3 ? 12 : TEAM_ROW);
    const guarded cells = guard(queue, sizeof(uint32_t) * rows * TEAM_ROW, NULL);
    const guarded views = guard(queue, sizeof(team_view) * rows * width, NULL);
    const guarded echoes = guard(queue, sizeof(uint32_t) * rows, NULL);
    test_context("%d teams of %d in %d x %d x %d items", teams, width, shape.x, shape.y, shape.z);
    CHECK_OK(LAUNCH_AS(shape, queue, kernel, hp_groups(GROUPS), test_buffer(queue, rows * sizeof *lengths, lengths),
                       cells.buffer, views.buffer, echoes.buffer, teams));
    if (shape.items < width) {
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "teams_instance.h:", "fewer items than a team");
        CHECK_EQ(((team_view *)unguard(queue, views))->sum, UNTOUCHED_WORD);
        return;
    }
    const uint32_t *got_cells = unguard(queue, cells), *got_echoes = unguard(queue, echoes);
    const team_view *got_views = unguard(queue, views);
    for (int row = 0; row < rows; row++) {
        check_row(width, row, lengths[row], got_cells + row * TEAM_ROW, got_views + row * width);
        CHECK_EQ(got_echoes[row / teams * teams + teams - 1 - row % teams], got_views[row * width].sum);
    }
}

static void check_width(hp_queue *queue, const hp_kernel *kernel, int width)
{
    for (int i = 0; i < AWKWARD_SHAPES; i++) {
        const group_shape shape = awkward_shape(queue, kernel, i);
        const int at_once = shape.items / width;
        const int most = (int)size_for(queue, hp_min(at_once + 1, 12), 2 * at_once + 3, 2 * at_once + 3);
        check_teams(queue, kernel, width, shape, most);
        if (shape.items < 200)
            check_teams(queue, kernel, width, shape, (int)test_random_in(1, most));
    }
    check_teams(queue, kernel, width, row_of(width), 3);
    check_teams(queue, kernel, width, row_of(64), 0);
}

#define TEST_WIDTH(width) \
    KERNEL_TEST(teams, of_##width##_agree_with_serial_loops) \
    { \
        check_width(queue, &teams_of_##width, width); \
    }

TEST_WIDTH(1)
TEST_WIDTH(2)
TEST_WIDTH(4)
TEST_WIDTH(8)
TEST_WIDTH(16)
TEST_WIDTH(32)
TEST_WIDTH(64)

KERNEL_TEST(teams, compact_by_a_ballot_of_64)
{
    const guarded kept = guard(queue, 43 * sizeof(int), NULL), count = guard(queue, sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &keep_multiples_of_three, hp_groups(1), kept.buffer, count.buffer));
    CHECK_EQ(*(int *)unguard(queue, count), 43);
    const int *got = unguard(queue, kept);
    for (int i = 0; i < 43; i++)
        CHECK_EQ(got[i], 3 * i);
}

KERNEL_TEST(teams, feed_a_reduction_of_their_group)
{
    enum { TEAMS = 11, SQUARES = 39 * 40 * 79 / 6 };
    const guarded out = guard(queue, (1 + TEAMS) * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &sum_squares_by_teams, hp_groups(1), out.buffer, TEAMS));
    const int *got = unguard(queue, out);
    CHECK_EQ(got[0], TEAMS * SQUARES + 40 * TEAMS * (TEAMS - 1) / 2);
    for (int t = 0; t < TEAMS; t++)
        CHECK_EQ(got[1 + t], 39 * 39 + t);
}
