/* Sorting and binning in groups and teams. */
#include "kernels/particles.h"
#include "support.h"

HP_DECLARE_KERNEL(sort_in_groups);
HP_DECLARE_KERNEL(sort_in_teams);
HP_DECLARE_KERNEL(bin_in_a_group);
HP_DECLARE_KERNEL(count_disorder);

enum { BINS = 256 };

static bool is_before(float a, float b)
{
    return a < b || (a == b && signbit(a) && !signbit(b));
}

/* Three rows of `n`. */
static void check_sorts(hp_queue *queue, const hp_kernel *kernel, group_shape shape, int groups, int n)
{
    test_context("%d keys, %d items", n, shape.items);
    const guarded keys = guard(queue, 12 * n, NULL), order = guard(queue, 12 * n, NULL),
                  terms = guard(queue, 12 * n, NULL);
    CHECK_OK(LAUNCH_AS(shape, queue, kernel, hp_groups(groups), keys.buffer, order.buffer, terms.buffer, n));
    const float *got_keys = unguard(queue, keys);
    const int *got_order = unguard(queue, order), *got_terms = unguard(queue, terms);
    for (int i = 0; i < 3 * n; i++) {
        const int first = i / n * n;
        int place = first, term_place = first;
        for (int j = first; j < first + n; j++) {
            place += j < i ? !is_before(tied_key(i), tied_key(j)) : is_before(tied_key(j), tied_key(i));
            term_place += j < i ? term_of(j) <= term_of(i) : term_of(j) < term_of(i);
        }
        CHECK(!is_before(got_keys[place], tied_key(i)) && !is_before(tied_key(i), got_keys[place]));
        CHECK_EQ(got_order[place], i - first);
        CHECK_EQ(got_terms[term_place], term_of(i));
    }
}

KERNEL_TEST(sorts, in_groups_and_teams_agree_with_counting)
{
    for (int i = 0; i < AWKWARD_SHAPES; i++) {
        const group_shape shape = awkward_shape(queue, &sort_in_groups, i);
        const int most = hp_min(SORTED, 32 * shape.items);
        check_sorts(queue, &sort_in_groups, shape, 3, i % 3 ? (int)test_random_in(0, most) : most);
    }
    for (int n = 0; n <= SORTED; n += n + 1 + (n == 63) * 73)
        check_sorts(queue, &sort_in_teams, row_of(128), 1, n);
}

KERNEL_TEST(sorts, into_bins_are_stable)
{
    for (int round = 0; round < 12; round++) {
        const int n = round < 2 ? round * BINNED : (int)test_random_in(1, BINNED), used = 1 << round % 9;
        int *const bins = test_alloc(n * sizeof *bins);
        for (int i = 0; i < n; i++)
            bins[i] = BINS - 1 - (int)test_random_in(0, used - 1);
        if (round == 11)
            bins[n / 2] = BINS;
        const guarded order = guard(queue, n * sizeof(int), NULL), starts = guard(queue, 257 * sizeof(int), NULL);
        CHECK_OK(hp_launch(queue, &bin_in_a_group, hp_groups(1), order.buffer, starts.buffer,
                           test_buffer(queue, n * sizeof *bins, bins), n));
        if (round == 11)
            CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "a bin is not from 0 to 255");
        const int *got_order = unguard(queue, order), *got_starts = unguard(queue, starts);
        for (int bin = 0, place = 0; round < 11 && bin <= BINS; bin++) {
            CHECK_EQ(got_starts[bin], place);
            for (int i = 0; i < n; i++)
                if (bins[i] == bin)
                    CHECK_EQ(got_order[place++], i);
        }
    }
}

TEST_ON("amd,nvidia", sorts, of_a_buffer_count_past_32_bits)
{
    skip_if_small(queue);
    const int64_t n = (INT64_C(1) << 32) + 12345;
    hp_buffer *keys;
    int64_t falls;
    uint64_t before, after;
    if (device_info(queue)->memory_bytes < (size_t)48 << 30)
        SKIP("it needs 48 GiB");
    CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(uint32_t), hp_shape_of(n), NULL, &keys));
    test_keep(keys);
    CHECK_OK(hp_random_fill(queue, keys, HP_RANDOM_UNIFORM, 1, 2, 3));
    CHECK_OK(hp_launch(queue, &count_disorder, hp_elements(n), keys, hp_arg_result(&falls), hp_arg_result(&before)));
    CHECK_NEAR(falls, n / 2, 200000);
    CHECK_OK(hp_keys_sort(queue, keys, NULL, NULL));
    CHECK_OK(hp_launch(queue, &count_disorder, hp_elements(n), keys, hp_arg_result(&falls), hp_arg_result(&after)));
    CHECK(falls == 0 && after == before);
}
