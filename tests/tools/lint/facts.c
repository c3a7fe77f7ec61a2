/* The table of facts that the lint finds in a kernel. */
#include "run.h"

#include <stdlib.h>
#include <string.h>

#define TEXT(...) #__VA_ARGS__

const char *facts_header(const char *source)
{
    const char *folder = test_folder();
    test_write_file(folder, "k.c", "");
    run_lint(folder, "k.c", "-I.");
    test_write_file(folder, "k.c", source);
    CHECK_RUN(folder, test_format("%s/lib/hipar/hipar-lint", test_prefix()), "--facts", "facts", "k.c", "--",
              test_format("-I%s/include", test_prefix()));
    return CHECK_RUN(folder, "cat", "facts");
}

static int next_number(const char **text)
{
    char *end;
    const long number = strtol(*text + 1, &end, 10);
    CHECK(end > *text + 1);
    *text = end;
    return (int)number;
}

hpi_facts facts_in(const char *header, const char *kernel, const hpi_access **accesses)
{
    const char *text = strstr(header, test_format("#define HPI_FOUND_IN_%s ~, (", kernel));
    CHECK(text);
    text = strchr(text, '(');
    hpi_facts facts;
    int *const fields[] = {&facts.findings,     &facts.size,          &facts.work,      &facts.loads,
                           &facts.access_count, &facts.product_count, &facts.link_count};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        *fields[i] = next_number(&text);
    hpi_access *rows = test_alloc((size_t)(facts.access_count + 1) * sizeof *rows);
    for (hpi_access *row = rows; row < rows + facts.access_count; row++) {
        row->argument = next_number(&text);
        row->flags = next_number(&text);
        row->indices = next_number(&text);
        for (hpi_offsets *along = row->along; along < row->along + HP_MAX_RANK; along++) {
            along->index = next_number(&text);
            along->low = next_number(&text);
            along->high = next_number(&text);
        }
    }
    for (size_t i = 0;
         i < (facts.product_count * sizeof(hpi_product_bound) + facts.link_count * sizeof(hpi_link_row)) / sizeof(int);
         i++)
        next_number(&text);
    CHECK_EQ(*text, ')');
    *accesses = rows;
    return facts;
}

/* Such as "u r! (x-1:1 y)" for a read that always happens, and "u w [?]" for a write by some subscript. */
static const char *text_of(const hpi_access *a)
{
    static const char arguments[] = "uobn", flags[] = "rwa!nspyz";
    const char *text = test_format("%c ", arguments[a->argument - 1]);
    for (int bit = 0; flags[bit]; bit++)
        text = a->flags >> bit & 1 ? test_format("%s%c", text, flags[bit]) : text;
    for (int d = 0; d < a->indices || d == 0; d++) {
        const hpi_offsets at = a->along[d];
        text = test_format("%s %s", text, d ? "" : a->indices ? "(" : "[");
        if (at.index != HPI_AT_CONSTANT)
            text = test_format("%s%c", text, at.index == HPI_AT_ANYWHERE ? '?' : 'x' + at.index);
        if (at.low || at.high || at.index == HPI_AT_CONSTANT)
            text = test_format(at.index == HPI_AT_CONSTANT ? "%s%d" : "%s%+d", text, at.low);
        text = at.high != at.low ? test_format("%s:%d", text, at.high) : text;
    }
    return test_format("%s%c", text, a->indices ? ')' : ']');
}

static const char helpers[] =
    "#include <hipar/kernel.h>\n"
    "#include <string.h>\n"
    "#define NEXT(i) (i + 1)\n"
    "#define AT(a, i, d) a[i - d]\n"
    "#define BOTH(a, b) a && b\n"
    "typedef struct pair { int a, b[2]; } pair;\n"
    "HP_TABLE int steps[][2] = {{0, 1}, {-2, 0}, {3, -1}};\n"
    "HP_FUNCTION int row(HP_ARRAY(const int, a), int x) { return hp_at(a, x); }\n"
    "HP_FUNCTION const int *after(const int *p, int64_t i) { return p + i + 1; }\n"
    "HP_FUNCTION void bump(int64_t *i) { ++*i; }\n"
    "HP_FUNCTION bool is_flat(HP_ARRAY(const int, a)) { return hp_array_shape(a).ny == 1; }\n";

/* The result has no parameter in the body, and still counts among the arguments. */
#define ARGUMENTS \
    "HP_REDUCE(hp_sum, int, s), HP_IN_ARRAY(int, u), HP_INOUT_ARRAY(pair, o), HP_REDUCE_ARRAY(hp_sum, int, b), " \
    "HP_VALUE(int, n)"

typedef struct example {
    const char *body, *accesses;
} example;

static void check_examples(const char *form, const example *examples)
{
    const char *source = helpers;
    for (int i = 0; examples[i].body; i++)
        source =
            test_format("%sHP_KERNEL(k%d, %s, " ARGUMENTS ") { int t = 0; %s }\n", source, i, form, examples[i].body);
    const char *header = facts_header(source);
    for (int i = 0; examples[i].body; i++) {
        const hpi_access *rows;
        const hpi_facts facts = facts_in(header, test_format("k%d", i), &rows);
        const char *text = "";
        for (int r = 0; r < facts.access_count; r++)
            text = test_format("%s%s%s", text, r ? ", " : "", text_of(&rows[r]));
        test_context("%s", examples[i].body);
        CHECK_STR_EQ(text, examples[i].accesses);
    }
}

#define CHECK_NESTS(...) check_examples("HP_RANGE(x, y)", (const example[]){__VA_ARGS__, {0}})
#define ANYWHERE "(? ? ? ? ? ?)"

/* clang-format off */
TEST(facts, follow_macros_variables_pointers_and_functions)
{
    CHECK_NESTS(
        {TEXT(t = hp_at(u, x - 1, y) + hp_at(u, x + 1, y + 2);), "u r! (x-1:1 y+0:2)"},
        {TEXT(typedef int two[1 + 1]; t = sizeof(int[2 * 2]) + u[NEXT(x)] + AT(u, x, 3);), "u r! [x-3:1]"},
        {TEXT(int64_t i; i = x + 1; const pair p = {.a = u[i++]}; t = p.a + u[i];), "u r! [x+1:2]"},
        {TEXT(const int *p = &hp_at(u, x); t = p[1];), "u r! (x+1)"},
        {TEXT(const int *p = &hp_at(u, x, y); t = p[64];), "u r " ANYWHERE},
        {TEXT(t = *after(u, x) + row(hp_pass(u), (int)x);), "u r! [x+1], u r!n (x)"},
        {TEXT(int64_t i = x; bump(&i); t = u[i] + u[n];), "u r! [?]"},
        {TEXT(t = (int)sizeof u[x]; (void)u[x + 1];), "u r [x+1]"},
        {TEXT(memcpy(&t, u + x, sizeof t);), "u r " ANYWHERE});
}

TEST(facts, call_certain_only_what_every_path_does)
{
    CHECK_NESTS(
        {TEXT(if (n) t = u[x + 1] + u[x + 5]; else t = -u[x + 1];), "u r! [x+1], u r [x+5]"},
        {TEXT(if (n) { t = u[x]; return; } t = u[x] + u[x + 1];), "u r! [x], u r [x+1]"},
        {TEXT(switch (n) { case 0: t = u[x]; break; default: t = u[x]; }), "u r! [x]"},
        {TEXT(switch (n) { case 0: t = u[x]; break; case 1: t = u[x]; }), "u r [x]"},
        {TEXT(t = u[x] && u[x + 1]; t = BOTH(t, u[x + 2]);), "u r! [x], u r [x+1:2]"},
        {TEXT(t = u[n ? x - 1 : x + 1];), "u r [x-1:1]"},
        {TEXT(if (t) t = u[x + 9]; do t = u[x]; while (0);), "u r! [x]"},
        {TEXT(if (n) goto end; t = u[x]; end:;), "u r " ANYWHERE ", u r [x], o r " ANYWHERE ", o w " ANYWHERE ", b r " ANYWHERE ", b w " ANYWHERE});
}

TEST(facts, follow_fixed_loops)
{
    CHECK_NESTS(
        {TEXT(for (int j = -1; j <= 1; j++) for (int i = 2; i > j; i--) t += hp_at(u, x + i, y + j);), "u r! (x+0:2 y-1:1)"},
        {TEXT(for (int q = 0; q < 3; q++) t += hp_at(u, x + steps[q][0], y + steps[q][1], q);), "u r! (x-2:3 y-1:1 0:2)"},
        {TEXT(for (int k = 0; k < 1000; k += 3) t += u[x + k];), "u r! [x+0:999], u r [x+0:999]"},
        {TEXT(for (int64_t i = x - 1; i < x + 2; i++) t += u[i];), "u r! [x-1:1]"},
        {TEXT(for (int k = 0; k < 4; k++) { if (k == 0) continue; if (u[x + k]) break; }), "u r! [x+1], u r [x+2:3]"},
        {TEXT(for (int k = 0; k < n; k++) t += u[x + 1] + hp_at(u, k, y);), "u r [x+1], u r (? y)"},
        {TEXT(int k = 1; while (k != 8) { t += u[x + k]; k *= 2; }), "u r! [x+1:4]"},
        {TEXT(for (unsigned k = 3; k-- > 0;) t += u[x + k];), "u r! [x+0:2]"},
        {TEXT(const int *p = u + x; while (*p) p++;), "u r " ANYWHERE});
}

TEST(facts, keep_the_touches_of_a_written_argument_apart)
{
    CHECK_NESTS(
        {TEXT(hp_at(o, x, y) = n ? hp_at(o, x, y + 1) : hp_at(o, x, y + 1); t = hp_at(o, x, y - 1).b[n];),
         "o w! (x y), o r! (x y+1), o r!p (x y-1)"},
        {TEXT(o->a = n + 1; o[1].a = u[x]; o[2].a++;), "u r! [x], o w!sp [0], o w!p [1], o w!p [2], o r!p [2]"},
        {TEXT(hp_atomic_add(&o->a, 1); hp_reduce_at(b, x, 0, 1);), "o wa!p [0], o ra!p [0], b ra (x 0), b wa (x 0)"});
}

TEST(facts, count_the_indices_that_are_given)
{
    CHECK_NESTS(
        {TEXT(hp_array(v, hp_slice(hp_block(u, 1, 2), 3)); t = hp_at(v, x, y);), "u r! (x y 3 1 2)"},
        {TEXT(t = hp_at(hp_slice(u, 1), x);), "u r!y (x 0 1)"},
        {TEXT(t = hp_at(hp_window(u, hp_origin(1), 4, n), x, y);), "u r! (x+1 y)"},
        {TEXT(t = hp_at(hp_packed(u, n), x) + hp_at(hp_packed(u, n, n), x, y);), "u r! [x], u r " ANYWHERE},
        {TEXT(if (x < hp_array_shape(u).nx) t = hp_at(u, x);), "u r (x)"},
        {TEXT(const int rank = hp_array_shape(u).rank; if (rank > 3) return; t = hp_at(u, x);), "u r (x 0 0 0 0 0)"},
        {TEXT(t = is_flat(hp_pass(u)) && hp_at(u, x);), "u r (x 0 0 0 0 0)"});
}

TEST(facts, of_a_group_say_only_what_is_read_and_written)
{
    check_examples("HP_GROUP(g, 64)", (const example[]){
        {TEXT(hp_once(g) hp_at(o, 0, 0).a = u[0];), "u r [?], o wsp (? ?)"},
        {TEXT(hp_local_tile(int, tile, 8, 8); hp_tile_load(g, tile, u, hp_origin(t));), "u r (? ?)"},
        {TEXT(hp_local_tile(pair, tile, 8); hp_tile_store(g, tile, o, hp_origin(t, 0, 0));), "o w (? ? ?)"},
        {TEXT(hp_sort(g, &o->a, n);), "o r " ANYWHERE ", o w " ANYWHERE},
        {0}});
}

TEST(facts, weigh_the_body_and_tell_its_kind)
{
    const char *header = facts_header("#include <hipar/kernel.h>\n" TEXT(
        HP_KERNEL(plain, HP_RANGE(x, y), HP_INOUT_ARRAY(float, u)) { if (y) hp_at(u, x, y) += 1; else hp_at(u, x, y) = 0; }
        HP_KERNEL(fixed, HP_RANGE(i), HP_IN(float, u)) { float s = 0; for (int k = 0; k < 500; k++) s += hp_exp(u[i + k]); }
        HP_KERNEL(open, HP_RANGE(i), HP_IN(float *, u)) { for (int k = (int)i; k > 0; k /= 2) hp_printf("%g", ++*u[0]); }));
    const hpi_access *rows;
    const hpi_facts plain = facts_in(header, "plain", &rows), fixed = facts_in(header, "fixed", &rows);
    CHECK_EQ(plain.findings, HPI_FOUND_SEEN | HPI_FOUND_WIDE | HPI_FOUND_WHOLE_ROWS | HPI_FOUND_APART | HPI_FOUND_MOVABLE);
    CHECK_EQ(fixed.findings, plain.findings | HPI_FOUND_SLOW_PATHS | HPI_FOUND_ONE_PATH);
    CHECK_EQ(facts_in(header, "open", &rows).findings,
             HPI_FOUND_SEEN | HPI_FOUND_PRINTS | HPI_FOUND_STORES | HPI_FOUND_INNER_LOOP | HPI_FOUND_BRANCHES | HPI_FOUND_EDGES | HPI_FOUND_MOVABLE);
    CHECK_EQ(plain.loads, 1);
    CHECK_NEAR(fixed.loads, 500, 2);
    CHECK(fixed.size > plain.size && fixed.size < 100);
    CHECK_NEAR(fixed.work, 500 * fixed.size, 1000);
}

TEST(facts, say_how_a_nest_may_be_rearranged)
{
    enum { ONE = HPI_FOUND_ONE_PATH, APART = HPI_FOUND_APART, MOVABLE = HPI_FOUND_MOVABLE, EDGES = HPI_FOUND_EDGES };
    static const struct { const char *body; int findings; } nests[] = {
        {TEXT(for (int k = 0; k < n; k++) hp_at(o, x, k) += hp_at(u, x, y);), ONE | APART | MOVABLE},
        {TEXT(if (hp_at(u, x, y)) hp_at(o, x, y) = 1;), APART | MOVABLE},
        {TEXT(if (x > 0) hp_at(o, x, y) = 1;), APART | MOVABLE | EDGES},
        {TEXT(int t[2] = {0, 0}; t[x & 1] = 1; hp_at(o, x, y) = t[0];), ONE | MOVABLE},
        {TEXT(pair p = {0}; p.b[x & 1] = 1; hp_at(o, x, y) = p.b[0];), ONE | MOVABLE},
        {TEXT(int64_t i = x; bump(&i); hp_at(o, x, y) = (int)i;), ONE | MOVABLE},
        {TEXT(hp_at(o, 2 * x, y) = 1;), ONE | MOVABLE},
        {TEXT(hp_atomic_add(&hp_at(o, x, y), 1);), ONE | MOVABLE},
        {TEXT(hp_at(o, x, y) = (int)hp_array_shape(u).slice_bytes;), ONE | APART},
        {TEXT(hp_at(o, x, y) = &hp_at(u, x, y) == u;), ONE | APART},
        {TEXT(hp_at(o, x, y) = (int)(uintptr_t)u;), ONE | APART},
        {TEXT(hp_at(o, x, y) = hp_at(hp_slice(u, y), x, 0);), ONE | APART}};
    const char *source = helpers;
    for (size_t i = 0; i < sizeof nests / sizeof *nests; i++)
        source = test_format("%sHP_KERNEL(k%zu, HP_RANGE(x, y), HP_IN_ARRAY(int, u), HP_INOUT_ARRAY(int, o), HP_VALUE(int, n)) { %s }\n",
                             source, i, nests[i].body);
    const char *header = facts_header(source);
    for (size_t i = 0; i < sizeof nests / sizeof *nests; i++) {
        const hpi_access *rows;
        test_context("%s", nests[i].body);
        CHECK_EQ(facts_in(header, test_format("k%zu", i), &rows).findings & (ONE | APART | MOVABLE | EDGES), nests[i].findings);
    }
    CHECK_CONTAINS(header, "#define HPI_COUNTS_IN_k0 ~, (1 && HPI_COUNTS_TRIPS(int32_t, n, 0))\n");
    CHECK(!strstr(header, "HPI_COUNTS_IN_k1") && !strstr(header, "HPI_HAS_LONG_LOOPS"));
}
/* clang-format on */

TEST(facts, allow_for_code_that_only_a_gpu_compiler_sees)
{
    const char *header = facts_header("#include <hipar/kernel.h>\nHP_KERNEL(k, HP_RANGE(i), HP_IN(int, u))\n"
                                      "{\n#ifdef __HIP__\n    hp_printf(\"%d\", u[i]);\n#endif\n}\n");
    const hpi_access *rows;
    const hpi_facts facts = facts_in(header, "k", &rows);
    CHECK(facts.findings & HPI_FOUND_PRINTS);
    CHECK_EQ(facts.access_count, 1);
    CHECK_EQ(rows->along[0].index, HPI_AT_ANYWHERE);
}

TEST(facts, let_a_large_function_of_several_callers_stay_a_call)
{
    const char *large = "";
    for (int i = 0; i < 50; i++)
        large = test_format("%s x = hp_sin(x);", large);
    const char *header = facts_header(test_format("#include <hipar/kernel.h>\n#define LARGE %s return x;\n#line 10\n"
                                                  "HP_FUNCTION double twice(double x);\n"
                                                  "HP_FUNCTION double twice(double x) { LARGE }\n"
                                                  "HP_FUNCTION double once(double x) { LARGE }\n"
                                                  "HP_FUNCTION double asserts(double x) { hp_assert(x); LARGE }\n"
                                                  "HP_FUNCTION double small(double x) { return twice(x); }\n"
                                                  "HP_KERNEL(k, HP_RANGE(i), HP_INOUT(double, u))\n"
                                                  "{ u[i] = asserts(asserts(small(small(u[i]))));\n"
                                                  "  for (int k = 0; k < 3; k++) u[i] = once(u[i]); }\n",
                                                  large));
    CHECK_CONTAINS(header, "#define HPI_CALLED_AT_10 ~, 1\n", "#define HPI_CALLED_AT_11 ~, 1\n");
    CHECK(!strstr(header, "AT_12") && !strstr(header, "AT_13") && !strstr(header, "AT_14"));
    const hpi_access *rows;
    CHECK_NEAR(facts_in(header, "k", &rows).size, 4 * 50 * 25, 100);
}

static int products_of(const char *statement)
{
    const hpi_access *rows;
    test_context("%s", statement);
    return facts_in(
               facts_header(test_format("#include <hipar/kernel.h>\nHP_KERNEL(k, HP_RANGE(x, y), HP_OUT_ARRAY(double, "
                                        "o), HP_IN(int, u), HP_VALUE(int, n), HP_VALUE(unsigned, m))\n"
                                        "{ hp_at(o, x, y) = u[(x + 1) %% n]; %s; }\n",
                                        statement)),
               "k", &rows)
        .product_count;
}

TEST(facts, bound_the_sums_of_a_body_that_cannot_tell_an_index_from_an_int)
{
    static const char *const bounded[] = {"", "hp_at(o, x, y) += u[y * n + hp_clamp(x - 2, 0, n - 1)]",
                                          "for (int k = -2; k < 3; k++) hp_at(o, x, y) += u[x + k]",
                                          "const int64_t wide = x; hp_at(o, x, y) += wide * wide * m",
                                          "hp_at(o, x, y) += hp_sqrt(x) + (y ? y - 1 : n)"};
    static const char *const unbounded[] = {"hp_at(o, x, y) += x * u[0]",
                                            "hp_at(o, x, y) += x - m",
                                            "hp_at(o, x, y) += hp_min(x, m)",
                                            "hp_at(o, x, y) += x < m",
                                            "hp_at(o, x, y) += x << 40",
                                            "hp_at(o, x, y) += sizeof x",
                                            "hp_at(o, x, y) += hp_abs(x - 9) * n",
                                            "__typeof__(x) big = INT64_MAX; hp_at(o, x, y) += big",
                                            "int sum = n; sum += x; hp_at(o, x, y) += sum",
                                            "for (int k = 0; k < u[0]; k++) hp_at(o, x, y) += x + k",
                                            "hp_printf(\"%ld\", x)"};
    for (size_t i = 0; i < sizeof bounded / sizeof *bounded; i++)
        CHECK(products_of(bounded[i]) > 0);
    for (size_t i = 0; i < sizeof unbounded / sizeof *unbounded; i++)
        CHECK_EQ(products_of(unbounded[i]), 0);
}

TEST(facts, name_the_phases_whose_items_are_apart)
{
    const char *header = facts_header(
        "#include <hipar/kernel.h>\nHP_KERNEL(k, HP_GROUP(g), HP_INOUT(int, u), HP_VALUE(int, n)) {\n#line 10\n"
        "hp_for_each(g, i, n) { int sum = 0; for (int k = 0; k < 3; k++) sum += u[n + i + k]; u[i] = sum; }\n"
        "hp_for_each(g, i, n) { int own[4] = {0}; own[u[i] & 3] = 1; u[i] = own[n & 3]; }\n"
        "hp_for_each(g, i, n) hp_atomic_add(&u[i & 1], 1, HP_SCOPE_GROUP);\n"
        "hp_for_each(g, i, n) { u[2 * i] = 1; u[2 * i + 1] = u[2 * i + (n & 1)]; }\n"
        "hp_for_each(g, i, n) for (int k = 0; k < n; k++) u[i * n + k] += k;\n"
        "hp_for_each(g, i, n) u[i] = 1; hp_for_each(g, i, n) hp_atomic_add(u, 1);\n}\n");
    CHECK_CONTAINS(header, "#define HPI_APART_AT_10 ~, 1\n");
    CHECK(!strstr(strstr(header, "HPI_APART_AT_") + 1, "HPI_APART_AT_"));
}
