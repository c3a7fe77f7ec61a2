/* What the lint tells a launch about the indices that a kernel gives its arrays. */
#include "run.h"

#define BODY(...) #__VA_ARGS__

static const char start[] =
    "#include <hipar/kernel.h>\n"
    "HP_FUNCTION int row(HP_ARRAY(const int, a), int x) { return hp_at(a, x); }\n"
    "HP_FUNCTION bool is_flat(HP_ARRAY(const int, a)) { return hp_array_shape(a).ny == 1; }\n"
    "HP_KERNEL(k, HP_GROUP(g, 64), HP_IN_ARRAY(int, u), HP_OUT(int, o), HP_REDUCE_ARRAY(hp_sum, int, bins))\n";

static void check_facts(const char *body, const char *expected)
{
    const char *folder = test_folder();
    test_write_file(folder, "k.c", "");
    run_lint(folder, "k.c", "-I.");
    test_write_file(folder, "k.c", test_format("%s{ %s }\n", start, body));
    test_context("%s", body);
    CHECK_STR_EQ(CHECK_RUN(folder, test_format("%s/lib/hipar/hipar-lint", test_prefix()), "--facts", "/dev/stdout",
                           "k.c", "--", test_format("-I%s/include", test_prefix())),
                 expected);
}

static void check_phase(const char *body, const char *expected)
{
    check_facts(test_format("hp_for_each(g, x, 8) { %s }", body), expected);
}

/* clang-format off */
TEST(facts, give_the_fewest_indices_of_each_array)
{
    check_phase(BODY(*o = hp_at(u, x, 0, 0) + hp_at(u, x, 0); hp_reduce_at(bins, x, 0, 0, 1);),
                "k indices u 2\nk indices bins 3\n");
    check_phase(BODY(if (hp_at(u, x, 1, 2) && x < hp_array_shape(u).nx) *o = row(hp_pass(u), x);), "k indices u 1\n");
    check_phase(BODY(hp_array(v, u); *o = hp_at(v, 0, hp_min(x, 1)); hp_reduce_at(bins, 0, 0);),
                "k indices u 2\nk indices bins 1\n");
    check_phase(BODY(*o = u[x] + hp_at(hp_packed(u, 8), x);), "");
}

TEST(facts, count_the_indices_of_views_and_tiles)
{
    check_phase(BODY(*o = hp_at(hp_slice(hp_block(u, 1, 2), 0), x, x);), "k indices u 5\n");
    check_phase(BODY(*o = hp_at(hp_slice(u, 1), x);), "k indices u 3\nk skips u 1\n");
    check_phase(BODY(*o = hp_at(hp_window(u, hp_origin(1), 4, 4), x, 0);), "k indices u 2\n");
    check_facts(BODY(hp_local_tile(int, t, 8, 8); hp_tile_load(g, t, u, hp_origin(8));), "k indices u 2\n");
    check_facts(BODY(hp_local_tile(int, t, 8); hp_tile_load(g, t, u, hp_origin(8, 0, 0));), "k indices u 3\n");
}

TEST(facts, leave_out_what_a_test_of_a_shape_guards)
{
    check_phase(BODY(*o = hp_array_shape(u).ny == 1 ? hp_at(u, x) : 0; *o += hp_at(u, x, 0);), "k indices u 2\n");
    check_phase(BODY(const int rank = hp_array_shape(u).rank; if (rank > 3) continue; *o = hp_at(u, x);), "");
    check_phase(BODY(*o = is_flat(hp_pass(u)) && hp_at(u, x);), "");
    check_phase(BODY(*o = sizeof(int) == 1 ? hp_at(u, x) : hp_at(u, x, x);), "k indices u 2\n");
}
/* clang-format on */
