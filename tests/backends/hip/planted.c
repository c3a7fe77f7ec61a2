/* Faults that only AMD's machine code shows. Each kernel must be right as hipar builds it. Then a macro changes one of
 * clang's built-in functions under hipar's headers, and the same kernel must be wrong. */
#include "interpreted.h"

#include <string.h>

#define KERNEL(items) "HP_KERNEL(k, HP_GROUP(g, " #items "), HP_INOUT(int, shared), HP_INOUT(int, out))\n"

enum { GROUPS = 200, CONTENDERS = 5000 }; /* few contenders find a lock free */

typedef struct fault {
    const char *planted, *kernel;
    int groups;
    int (*count_mistakes)(const int *out);
} fault;

static const fault *chosen;

static void run_both_ways(void)
{
    CHECK_EQ(chosen->count_mistakes(interpret("", chosen->kernel, chosen->groups)), 0);
    CHECK(chosen->count_mistakes(interpret(chosen->planted, chosen->kernel, chosen->groups)) > 0);
}

static void check_shows(fault planted)
{
    chosen = &planted;
    check_in_child(run_both_ways);
}

static void need_waves_of_64(void)
{
    if (strncmp(interpreted_processor(), "gfx9", 4) != 0)
        SKIP("%s has waves of 32, and no MFMA", interpreted_processor());
}

static int lost_counts(const int *out)
{
    return out[0] + out[1] != CONTENDERS;
}

/* Groups that find the lock free count under it. That count is then read through the scalar cache, which no fence
 * clears. */
TEST(planted, an_acquire_that_does_not_end_with_a_load_shows)
{
    check_shows((fault){"#define __hip_atomic_load(pointer, order, scope) "
                        "__hip_atomic_load(pointer, __ATOMIC_RELAXED, scope)",
                        KERNEL(64) "{ hp_once(g) {\n"
                                   "    if (hp_atomic_exchange(shared, 1, HP_ACQUIRE) == 0)\n"
                                   "        out[0] += 1, hp_atomic_store(shared, 0, HP_RELEASE);\n"
                                   "    else\n"
                                   "        hp_atomic_add(out + 1, 1);\n"
                                   "} }",
                        CONTENDERS, lost_counts});
}

/* Each group brings its neighbours' lines into its cache, and publishes a value in its own. Of two neighbours, the
 * second to arrive reads the other's. */
static const char seams[] =
    KERNEL(64) "{ hp_once(g) {\n"
               "    const int64_t i = hp_group_id(g, 0), before = (i + 199) % 200, after = (i + 1) % 200;\n"
               "    int *arrived = shared + 3200;\n"
               "    shared[16 * i] = 1 + hp_atomic_load(shared + 16 * before + 1, HP_SCOPE_GROUP)\n"
               "                       + hp_atomic_load(shared + 16 * after + 1, HP_SCOPE_GROUP);\n"
               "    if (hp_atomic_add(&arrived[before], 1, HP_ACQ_REL)) out[before] = shared[16 * before];\n"
               "    if (hp_atomic_add(&arrived[i], 1, HP_ACQ_REL)) out[i] = shared[16 * after];\n"
               "} }";

static int unseen_values(const int *out)
{
    int mistakes = 0;
    for (int i = 0; i < GROUPS; i++)
        mistakes += out[i] != 1;
    return mistakes;
}

/* Of two groups whose tickets follow each other, the first hands the second a value. */
static const char hand_over[] =
    KERNEL(64) "{ hp_once(g) {\n"
               "    const int ticket = hp_atomic_add(shared + 4095, 1), pair = ticket / 2;\n"
               "    int *value = shared + 32 * pair, *flag = value + 16;\n"
               "    if (ticket % 2 == 0)\n"
               "        *value = out[ticket] = 1, hp_atomic_store(flag, 1, HP_RELEASE);\n"
               "    else\n"
               "        hp_atomic_await(flag, 1, HP_ACQUIRE), out[ticket] = *value;\n"
               "} }";

/* The fences still clear the caches, but no longer wait for stores or write them back. On gfx1100 the waits that
 * hipar adds from clang 18 on would be a release by themselves. */
TEST(planted, a_missing_release_shows)
{
    check_shows((fault){"#if defined(__gfx90a__)\n#define CLEAR \"buffer_wbinvl1_vol\"\n"
                        "#elif defined(__gfx942__)\n#define CLEAR \"buffer_inv sc1\"\n"
                        "#else\n#define CLEAR \"buffer_gl1_inv\\nbuffer_gl0_inv\"\n"
                        "#undef __clang_major__\n#define __clang_major__ 17\n#endif\n"
                        "#define __builtin_amdgcn_fence(order, scope) asm volatile(CLEAR ::: \"memory\")",
                        hand_over, GROUPS, unseen_values});
}

TEST(planted, a_fence_that_leaves_the_vector_cache_stale_shows)
{
    check_shows((fault){"#define __builtin_amdgcn_fence(order, scope) __builtin_amdgcn_fence(__ATOMIC_RELEASE, scope)",
                        seams, GROUPS, unseen_values});
}

static int unreversed(const int *out)
{
    int mistakes = 0;
    for (int i = 0; i < WORDS; i++)
        mistakes += out[i] != 255 - i % 256;
    return mistakes;
}

TEST(planted, a_missing_barrier_shows)
{
    check_shows((fault){"#define __builtin_amdgcn_s_barrier() ((void)0)",
                        KERNEL(256) "{ hp_local int tile[256];\n"
                                    "  hp_for_items(g, it) tile[it.x] = it.x;\n"
                                    "  hp_for_items(g, it) out[256 * hp_group_id(g, 0) + it.x] = tile[255 - it.x]; }",
                        WORDS / 256, unreversed});
}

static int lost_votes(const int *out)
{
    return out[0] != 0x55555555 || out[1] != 0x55555555;
}

TEST(planted, a_ballot_cut_to_32_bits_shows)
{
    need_waves_of_64();
    check_shows((fault){"#define __builtin_amdgcn_uicmp(a, b, how) (unsigned)__builtin_amdgcn_uicmp(a, b, how)",
                        KERNEL(64) "{ hp_for_teams(g, team, 64, t, 1) {\n"
                                   "    const uint64_t votes = hp_ballot(team, i, i % 2 == shared[i]);\n"
                                   "    hp_once(team) out[0] = (int)votes, out[1] = (int)(votes >> 32);\n"
                                   "} }",
                        1, lost_votes});
}

/* Both factors are the matrix whose element i is i % 7. */
static int wrong_products(const int *out)
{
    int mistakes = 0;
    for (int i = 0; i < 256; i++) {
        int sum = 0;
        for (int k = 0; k < 16; k++)
            sum += (i / 16 * 16 + k) % 7 * ((k * 16 + i % 16) % 7);
        mistakes += out[i] != sum;
    }
    return mistakes;
}

/* The check device takes its layouts from hipar's own table, so it cannot see this. Here each type gets the other's. */
TEST(planted, a_wrong_mfma_layout_shows)
{
    static const char *const types[][3] = {{"float", "FLOAT", "DOUBLE"}, {"double", "DOUBLE", "FLOAT"}};
    need_waves_of_64();
    for (size_t i = 0; i < COUNT(types); i++)
        check_shows((fault){test_format("#include <hipar/detail/matrix_units.h>\n"
                                        "#undef HPI_UNIT_MFMA_%s\n#define HPI_UNIT_MFMA_%s HPI_UNIT_MFMA_%s",
                                        types[i][1], types[i][1], types[i][2]),
                            test_format(KERNEL(64) "{ hp_local %s a[256], c[256];\n"
                                                   "  hp_for_each(g, i, 256) a[i] = i %% 7;\n"
                                                   "  hp_array(factor, hp_packed(a, 16, 16));\n"
                                                   "  hp_matrix_multiply(g, hp_packed(c, 16, 16), factor, factor);\n"
                                                   "  hp_for_each(g, i, 256) out[i] = (int)c[i]; }",
                                        types[i][0]),
                            1, wrong_products});
}
