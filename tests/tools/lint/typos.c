/* A typo gets one short error from hipar-cc, at its line, that says what to write. */
#include "run.h"

#include <string.h>

#define HEAD(...) "HP_KERNEL(k, " #__VA_ARGS__ ") {}"
#define BODY(...) "HP_KERNEL(k, HP_GROUP(g, 64), HP_IN_ARRAY(float, x), HP_OUT(float, y)) { " #__VA_ARGS__ " }"

static void check_for(const char *targets, const char *source, const char *remedy)
{
    const char *folder = test_folder();
    test_write_file(folder, "k.c", "");
    run_lint(folder, "k.c", "-I.");
    test_write_file(folder, "k.c", test_format("#include <hipar/kernel.h>\n%s\n", source));
    const test_result result = TEST_RUN(folder, test_format("%s/bin/hipar-cc", test_prefix()), "-c", "k.c", targets);
    test_context("%s\n%s", source, result.output);
    CHECK_EQ(result.status, 1);
    CHECK(strncmp(result.output, "k.c:2:", strlen("k.c:2:")) == 0);
    CHECK_CONTAINS(test_format("%.*s", (int)strcspn(result.output, "\n"), result.output), remedy);
    int lines = 0, errors = 0;
    for (const char *c = result.output; *c; c++) {
        lines += *c == '\n';
        errors += strncmp(c, ": error: ", strlen(": error: ")) == 0;
    }
    CHECK(lines <= 10);
    CHECK_EQ(errors, 2); /* with hipar-cc's own last line */
    CHECK(!strstr(result.output, "include/hipar/") && !strstr(result.output, "hpi_"));
}

static void check(const char *source, const char *remedy)
{
    check_for("--targets=host", source, remedy);
}

/* clang-format off */
TEST(typos, in_an_argument_of_the_head)
{
    check(HEAD(HP_RANGE(i), HP_IN(float x)), "too few arguments; write HP_IN(type, name[, hint])");
    check(HEAD(HP_RANGE(i), HP_IN(flaot, x)), "'flaot'");
    check(HEAD(HP_RANGE(i), HP_IN(const float, x)), "leave const out of 'const float'");
    check(HEAD(HP_RANGE(i), HP_IN(float, *x)), "'*x' stands where HP_IN takes a name");
    check(HEAD(HP_RANGE(i), HP_IN(x, float)), "write HP_IN(type, name[, hint])");
    check(HEAD(HP_RANGE(i), HP_OUT(float, x, y)), "write HP_OUT(type, name[, hint])");
    check(HEAD(HP_RANGE(i), HP_OUT(float, x, 0, 0)), "too many arguments");
    check(HEAD(HP_RANGE(i), HP_IN(float, x, 4)), "the hint of 'x' must be HP_STREAMING");
    check(HEAD(HP_RANGE(i), HP_VALUE(int n)), "write HP_VALUE(type, name)");
    check(HEAD(HP_RANGE(i), HP_VALUE(int, n), HP_VALUE(int, n)), "'n'");
    check(HEAD(HP_RANGE(i), float *x), "write such as HP_VALUE(int, n), HP_IN(float, x)");
    check(HEAD(HP_RANGE(i), HP_INPUT(float, x)), "did you mean HP_INOUT?");
    check(HEAD(HP_RANGE(i), HP_IN(float, x) HP_OUT(float, y)), "write a comma between HP_IN(...) and 'HP_OUT'");
    check(HEAD(HP_RANGE(i), HP_IN(float, x),), "has an empty argument");
    check(HEAD(HP_RANGE(i), HP_LOCAL(float, x)), "HP_LOCAL needs HP_GROUP");
}

TEST(typos, with_a_sixteen_bit_real)
{
#define HALVES(...) "HP_KERNEL(k, HP_RANGE(i), HP_INOUT(hp_half, h), HP_OUT(float, y)) { " #__VA_ARGS__ " }"
    check(HALVES(y[i] = h[i];), "read it with hp_float_of(x)");
    check(HALVES(h[i] = 1.5f;), "store hp_half_of(value)");
    check(HALVES(h[i] += h[0];), "read it with hp_float_of(x)");
    check(HALVES(y[i] = (float)h[i];), "read it with hp_float_of(x)");
    check(HALVES(h[i] = hp_bfloat16_of(1);), "hp_half_of(value)");
    check(HALVES(h[i] = (hp_half){1.5f};), "for the bits of a sixteen-bit real");
    check(HALVES(const hp_half table[] = {0, 2}; h[i] = table[i];), "for the bits of a sixteen-bit real");
    check(HEAD(HP_RANGE(i), HP_REDUCE(hp_sum, hp_bfloat16, sum)), "sixteen-bit reals fold in floats");
}

TEST(typos, in_a_reduction_into_an_array_or_a_selection)
{
#define TALLY(...) "HP_KERNEL(k, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, double, flux)) { " #__VA_ARGS__ " }"
    check(TALLY(flux[i] += 1;), "fold into it with hp_reduce_at(flux, index, value)");
    check(TALLY(hp_part(flux)[i] += 1;), "fold into it with hp_reduce_at(flux, index, value)");
    check(TALLY(hp_reduce_at(flux, 0.5, i);), "write hp_reduce_at(name, integer x[, y ...], value)");
    check("HP_KERNEL(k, HP_RANGE(i), HP_SELECT(int, kept, n)) { kept[i] = 1; }", "write hp_keep(kept) = value");
}

TEST(typos, in_the_use_of_a_private_array)
{
    check(BODY(hp_private_array(g, int, a, 4); hp_for_items(g, it) hp_mine(a)[0] = 1;), "takes only hp_mine_at(name, k)");
    check(BODY(hp_private(g, int[4], a); hp_for_items(g, it) hp_mine_at(a, 0) = 1;), "an hp_private takes hp_mine(name)");
}

TEST(typos, in_a_form_or_a_setting)
{
    check(HEAD(HP_IN(float, x)), "the kernel's form must come after its name; write HP_RANGE(i)");
    check(HEAD(HP_RANGE(i), HP_GROUP(g)), "a kernel has one form");
    check(HEAD(HP_RANGE(int i)), "write HP_RANGE(x[, y[, z ...]])");
    check(HEAD(HP_RANGE(i, j, l, m, n, o, p)), "too many arguments");
    check(HEAD(HP_RANGE(x, y), HP_UPWARDS(z)), "HP_UPWARDS takes an index of the HP_RANGE, and 'z' is none");
    check(HEAD(HP_RANGE(x, y), HP_DOWNWARDS(1)), "'1' stands where HP_DOWNWARDS takes a name");
    check(HEAD(HP_RANGE(x, y), HP_UPWARD(x)), "did you mean HP_UPWARDS?");
    check(HEAD(HP_GROUP(256)), "write HP_GROUP(g[, x[, y[, z]]])");
    check(HEAD(HP_GROUP(g, 2, 2, 2, 2)), "too many arguments");
    check(HEAD(HP_GROUP(g, n), HP_VALUE(int, n)), "write HP_GROUP(");
    check(HEAD(HP_SEGMENTS(s, unsigned)), "takes a signed type");
    check(HEAD(HP_GROUP(g, 64), HP_COVER(1024)), "did you mean HP_COVERS?");
    check(HEAD(HP_GROUP(g, 4, 2), HP_COVERS(4, 0)), "HP_COVERS takes constants from 1");
    check(HEAD(HP_GROUP(g, 4), HP_COVERS(4), HP_COVERS(8)), "each setting at most once");
    check("HP_KERNEL(HP_RANGE(i), HP_IN(float, x)) {}", "write HP_KERNEL(name, form, items...)");
    check("HP_KERNEL(k, HP_RANGE(i), HP_IN(float, x) {}", "the parenthesis after HP_KERNEL is never closed");
}

TEST(typos, in_a_result)
{
    check(HEAD(HP_RANGE(i), HP_REDUCE(+, float, s)), "'+' is no operator of hipar's; write hp_sum");
    check(HEAD(HP_RANGE(i), HP_REDUCE(max, float, s)), "write hp_max");
    check(HEAD(HP_RANGE(i), HP_REDUCE(hp_summ, float, s)), "did you mean hp_sum?");
    check(HEAD(HP_RANGE(i), HP_REDUCE(*, float, s)), "name an HP_FUNCTION and give its identity");
    check(HEAD(HP_RANGE(i), HP_REDUCE(hp_sum, s)), "write HP_REDUCE(op, type, name[, identity])");
    check(HEAD(HP_RANGE(i), HP_REDUCE(hp_argmax, float, s)), "hp_argmax an hp_indexed_double or its like");
}

TEST(typos, in_the_body)
{
    check(BODY(hp_private(g, double, r[8]);), "as in hp_private(g, double[8], r)");
    check(BODY(hp_private(double, r);), "write hp_private(g, type, name[, capacity])");
    check(BODY(hp_for_each(i, 9) y[i] = 0;), "too few arguments; write hp_for_each(g, i, n)");
    check(BODY(hp_for_each(g, int i, 9) y[i] = 0;), "'int i' stands where hp_for_each takes a name");
    check(BODY(hp_foreach(g, i, 9) y[i] = 0;), "did you mean hp_for_each?");
    check(BODY(hp_for_each(g, i, y) y[i] = 0;), "write hp_for_each(g, i, n)");
    check(BODY(hp_local_tile(float, t[4][4]);), "write hp_local_tile(type, name, nx[, ny[, nz]])");
    check(BODY(hp_local_tile(float, t, 4); hp_tile_load(g, t, x, 0);), "write hp_tile_load(g, tile, array, hp_origin(");
    check(BODY(hp_local_tile(float, t, 4); hp_tile_load(g, t, x, hp_origin(0), 1.0f);), "[, flags[, fill]])");
    check(BODY(hp_tile_wait(g, HP_NOWAIT);), "from 0 to 255");
    check(BODY(hp_once(g) hp_atomic_add(y[0], 1);), "write hp_atomic_add(pointer, value");
    check(BODY(hp_once(g) hp_atomic_or(y, 1);), "write hp_atomic_or(pointer to an integer");
    check(BODY(hp_once(g) *y = hp_at(x, 0, 0, 0, 0, 0, 0, 0);), "hp_at has too many arguments");
    check(BODY(hp_once(g) *y = hp_max(x[0], x[1], x[2]);), "hp_max has too many arguments");
    check(BODY(hp_once(g) *y = hp_sqrt(x);), "write hp_sqrt(number)");
    check(BODY(hp_once(g) x[0] = 1;), "declare it HP_INOUT");
    check(BODY(float s; hp_reduce(g, hp_sum, s) hp_once(g) hp_part(s) += 1;), "'s' is uninitialized");
    check(BODY(float s = 0; hp_reduce(g, +, s) hp_once(g) hp_part(s) += 1;), "write hp_sum");
    check(BODY(hp_complex_float z = {0}; hp_reduce(g, hp_sum, z.re) hp_once(g) {}), "a variable of its own");
    check(BODY(hp_once(g) *y = 1), "expected ';'");
}

TEST(typos, with_arrays_where_a_form_takes_one_value)
{
    check(HEAD(HP_RANGE(i), HP_REDUCE(hp_sum, float[3], s)), "'float[3]' is one; write HP_REDUCE_ARRAY(op, type, name)");
    check(HEAD(HP_RANGE(i), HP_VALUE(float[3], s)), "put the array in a struct");
    check(HEAD(HP_RANGE(i), HP_SELECT(int[2], s, n)), "put the array in a struct");
    check("typedef int two[2]; " HEAD(HP_RANGE(i), HP_REDUCE(hp_sum, two, s)), "HP_REDUCE folds no array");
    check(HEAD(HP_RANGE(i), HP_REDUCE(hp_sum, hp_complex_float, s)), "hp_cadd complex numbers");
    check(BODY(hp_once(g) *y = x(1, 2);), "write hp_at(array, x, y)");
    check(BODY(hp_once(g) *y = x[1][2];), "write hp_at(array, x, y)");
    check(BODY(hp_once(g) *y = hp_abs(x[1, 2]);), "write hp_at(array, x, y)");
    check(BODY(hp_local_tile(float, t, 4, 4); hp_once(g) hp_at(t, 5) = 0;), "hp_at leaves out an index of an array of 2 axes");
}

TEST(typos, in_pointers_that_only_c_converts)
{
#define FIRST "HP_FUNCTION float first(float *p) { return (*p)++; } "
    check(FIRST BODY(hp_once(g) *y = first(x);), "'x'");
    check(FIRST "HP_KERNEL(k, HP_RANGE(i), HP_VALUE(float, a)) { first(&a); }", "'a'");
    check(BODY(float *p = x; hp_once(g) *p = *y;), "'x'");
    check(BODY(hp_once(g) { int n = 1; unsigned *p = &n; *y = *p; }), "give them one type");
}

TEST(typos, in_what_a_kernel_is)
{
    check("HP_KERNEL(k, HP_RANGE(i));", "HP_KERNEL needs a body");
    check(HEAD(HP_RANGE(i)) HEAD(HP_RANGE(i)), "this name is taken already");
    check(BODY(return 1;), "a kernel returns no value");
    check("HP_KERNEL(k, HP_RANGE(i), HP_REDUCE(hp_sum, int, s)) { s += 1; }", "fold into hp_part(s)");
}

TEST(typos, are_told_once_whichever_targets_are_built)
{
    check_for("--jobs=4", HEAD(HP_RANGE(i), HP_IN(float x)), "write HP_IN(type, name[, hint])");
    check_for("--jobs=4", BODY(hp_private(g, double, r[8]);), "hp_private(g, double[8], r)");
    check_for("--jobs=4", BODY(_Float16 half = 1; hp_once(g) *y = half;), "_Float16");
}

TEST(typos, that_only_a_cxx_compiler_finds_are_moved_to_the_users_line)
{
    if (!TEST_HAVE_CHECK)
        SKIP("the check device was not built");
    check_for("--targets=check", BODY(hp_require_shape(g, 32);), "another shape");
}
/* clang-format on */

TEST(typos, every_public_form_has_a_usage)
{
    const char *names = CHECK_RUN(test_format("%s/include/hipar/lang", test_prefix()), "grep", "-rohP",
                                  "^#define \\K(hp_|HP_(?!INSTANCE))\\w+(?=\\()");
    const char *folder = test_folder();
    for (const char *name = strtok(test_format("%s", names), "\n"); name; name = strtok(NULL, "\n")) {
        const bool endless = strcmp(name, "HP_KERNEL") == 0 || strcmp(name, "hp_printf") == 0;
        test_write_file(folder, "k.c",
                        test_format("#include <hipar/kernel.h>\nvoid f(void) { %s(%s); }\n", name,
                                    endless ? "" : "a, b, c, d, e, f, g, h, i"));
        CHECK_CONTAINS(run_lint(folder, "k.c", "-I.").output, test_format("write %s(", name));
    }
}
