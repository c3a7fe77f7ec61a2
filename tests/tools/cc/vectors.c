/* What becomes vector code on a CPU with no hints, and how hipar-cc says so. */
#include "cc.h"

static const char source[] =
    "#include <hipar/kernel.h>\n"
    "HP_KERNEL(star, HP_RANGE(x, y), HP_OUT_ARRAY(float, o), HP_IN_ARRAY(float, u)) {\n"
    "    float sum = 0;\n"
    "    for (int r = 1; r <= 20; r++)\n"
    "        sum += (hp_at(u, x - r, y) + hp_at(u, x + r, y) + hp_at(u, x, y - r) + hp_at(u, x, y + r)) * r;\n"
    "    hp_at(o, x, y) = sum; }\n"
    "HP_KERNEL(chase, HP_RANGE(i), HP_IN(int, next), HP_REDUCE(hp_sum, int, steps)) {\n"
    "    for (int k = next[i]; k; k = next[k]) hp_part(steps) += 1; }\n"
    "static HP_KERNEL(phases, HP_GROUP(g, 64), HP_INOUT(float, a), HP_IN(int, next)) {\n"
    "    hp_for_each(g, i, 1000) a[i] = 2 * a[i] + 1;\n"
    "    hp_for_each(g, i, 1000) for (int k = next[i]; k; k = next[k]) a[i] += 1; }\n"
    "typedef struct sizes { float weight; int atoms; } sizes;\n"
    "HP_KERNEL(across, HP_RANGE(i), HP_INOUT(float, e), HP_IN(float, atoms), HP_VALUE(sizes, n)) {\n"
    "    float sum = 0;\n"
    "    for (int k = 0; k < n.atoms; k++) sum += hp_sqrt(e[i] + atoms[k]);\n"
    "    e[i] = sum; }\n"
    "HP_KERNEL(columns, HP_RANGE(x, y), HP_UPWARDS(y), HP_INOUT_ARRAY(float, u)) { hp_at(u, x, y) += hp_at(u, x, y - "
    "1); }\n"
    "const hp_kernel *const used = &phases;\n";

static const char *report_by(const char *compiler)
{
    test_need_program(compiler);
    if (!TEST_HAVE_LINT)
        SKIP("the lint was not built");
    const char *folder = test_folder();
    test_write_file(folder, "k.c", source);
    const char *report = CHECK_RUN(folder, HIPAR_CC, "-c", "--targets=host", test_format("--cc=%s", compiler),
                                   "--report-vectors", "k.c");
    CHECK_CONTAINS(report, "k.c:2: note: star: vector code across its cells\n",
                   "k.c:7: note: chase: none of its loops is vector code\n",
                   "k.c:9: note: phases: vector code only in the loop at line 10\n",
                   "k.c:17: note: columns: vector code across its cells\n");
    CHECK_EQ(occurrences(report, "\n"), 5);
    CHECK_STR_EQ(listing(folder), "k.c\nk.o\n");
    return report;
}

TEST(cc_vectors, are_reported_by_kernel_for_gcc)
{
    CHECK_CONTAINS(report_by("gcc"), "k.c:13: note: across: vector code across its cells\n");
}

TEST(cc_vectors, are_reported_by_kernel_for_clang)
{
    CHECK_CONTAINS(report_by("clang"), "k.c:13: note: across: ");
}
