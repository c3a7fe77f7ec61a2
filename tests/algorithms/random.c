/* Random numbers, on the host and from hp_random_fill(). */
#include "support.h"

#include <hipar/shared.h>

TEST(random, words_are_those_of_philox)
{
    CHECK_ARRAY_EQ(hp_philox(0, 0, 0).words, ((uint32_t[]){0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}), 4);
    CHECK_ARRAY_EQ(hp_philox(UINT64_MAX, UINT64_MAX, UINT64_MAX).words,
                   ((uint32_t[]){0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}), 4);
}

static uint32_t *drawn_words(hp_queue *queue, int count, uint64_t skipped)
{
    hp_buffer *words = test_typed_buffer(queue, hp_type_of(uint32_t), hp_shape_of(count), NULL);
    CHECK_OK(hp_random_fill(queue, words, HP_RANDOM_UNIFORM, 0, 0, skipped));
    return test_read(queue, words, hp_buffer_bytes(words));
}

TEST_ON_DEVICES(random, an_offset_shifts_the_stream)
{
    const uint32_t *six = drawn_words(queue, 6, 3), *nine = drawn_words(queue, 9, 0), *three = drawn_words(queue, 3, 0);
    CHECK_ARRAY_EQ(six, ((uint32_t[]){0x9b00dbd8, 0xf8e4cca4, 0x5cb200db, 0xb1a574eb, 0x097eff67, 0x04faa329}), 6);
    CHECK_ARRAY_EQ(three, nine, 3);
    CHECK_ARRAY_EQ(six, nine + 3, 6);
    CHECK_EQ(*drawn_words(queue, 1, UINT64_C(1) << 34), 0x6ad0c5ec);
}

TEST_ON_DEVICES(random, a_fill_starts_at_the_first_element_whatever_its_index)
{
    hp_buffer *words = test_typed_buffer(queue, hp_type_of(uint32_t), hp_shape_between(-1, 2, 5, 7), NULL);
    CHECK_OK(hp_random_fill(queue, words, HP_RANDOM_UNIFORM, 0, 0, 3));
    const uint32_t *shaped = test_read(queue, words, hp_buffer_bytes(words)), *flat = drawn_words(queue, 6, 3);
    CHECK_ARRAY_EQ(shaped, flat, 6);
}

/* Rounds from 8 on are long, and the even ones of those are aligned, so that whole groups take the quick path. */
#define CHECK_FILL(T, distribution, draw, words, tolerance) \
    do { \
        const bool is_long = round >= 8, is_aligned = is_long && round % 2 == 0; \
        const int64_t count = test_random_in(0, 3000) + is_long * 6000, \
                      margin = is_aligned ? 0 : test_random_in(0, 3); \
        const uint64_t seed = test_random(), stream = test_random(), \
                       skipped = (test_random() >> 4) * (is_aligned ? 4 : 1) % (UINT64_C(1) << 60); \
        hp_buffer *all = test_typed_buffer(queue, hp_type_of(T), hp_shape_of(count + margin + 1), test_alloc(80000)); \
        CHECK_OK(hp_random_fill(queue, view_of(all, (size_t)margin * sizeof(T), (size_t)count * sizeof(T)), \
                                distribution, seed, stream, skipped)); \
        const T *got = test_read(queue, all, hp_buffer_bytes(all)); \
        hp_random random = hp_random_at(seed, stream, skipped * (words)); \
        for (int64_t i = -margin; i <= count; i++) \
            CHECK_NEAR(got[margin + i], i < 0 || i == count ? 0 : draw(&random), tolerance); \
    } while (0)

TEST_ON_DEVICES(random, a_fill_draws_what_the_host_does)
{
    for (int round = 0; round < 12; round++) {
        CHECK_FILL(uint32_t, HP_RANDOM_UNIFORM, hp_random_bits, 1, 0);
        CHECK_FILL(uint64_t, HP_RANDOM_UNIFORM, hp_random_bits_64, 2, 0);
        CHECK_FILL(float, HP_RANDOM_UNIFORM, hp_random_float, 1, 0);
        CHECK_FILL(double, HP_RANDOM_UNIFORM, hp_random_double, 2, 0);
        CHECK_FILL(float, HP_RANDOM_NORMAL, hp_random_normal_float, 2, 3e-6);
        CHECK_FILL(double, HP_RANDOM_NORMAL, hp_random_normal_double, 4, 1e-14);
    }
    CHECK_STATUS(hp_random_fill(queue, test_typed_buffer(queue, hp_type_of(int), hp_shape_of(1), NULL),
                                HP_RANDOM_NORMAL, 0, 0, 0),
                 HP_ERROR_INVALID, "for reals");
}

/* Each bound is six standard deviations. Taking a word modulo the range would put half of the draws in its first third.
 */
TEST(random, draws_have_their_distributions)
{
    enum { DRAWS = 200000 };
    hp_random random = hp_random_at(test_random(), 0, 1);
    double means[7] = {0};
    for (int i = 0; i < DRAWS; i++) {
        const double normal = hp_random_normal_double(&random), narrow = hp_random_normal_float(&random);
        const int64_t die = hp_random_between(&random, -2, 4);
        CHECK(die >= -2 && die < 4);
        const double terms[] = {normal,
                                normal * normal,
                                narrow * narrow * narrow * narrow,
                                hp_random_double(&random) + hp_random_float(&random),
                                (double)die,
                                hp_random_between(&random, 0, INT64_C(3) << 30) < 1 << 30,
                                hp_random_between(&random, INT64_MIN, INT64_C(1) << 62) >= 0};
        for (size_t k = 0; k < COUNT(terms); k++)
            means[k] += terms[k] / DRAWS;
    }
    const double wanted[] = {0, 1, 3, 1, 0.5, 1 / 3., 1 / 3.},
                 variances[] = {1, 2, 96, 1 / 6., 35 / 12., 2 / 9., 2 / 9.};
    for (size_t k = 0; k < COUNT(wanted); k++)
        CHECK_NEAR(means[k], wanted[k], 6 * sqrt(variances[k] / DRAWS));
    CHECK_EQ(hp_random_between(&random, 5, 5), 5);
}

TEST(random, reals_stay_within_their_ends)
{
    const hp_random lowest = {.hpi_next = 1}, highest = {.hpi_next = 1, .hpi_block = {{~0U, ~0U, ~0U, ~0U}}};
    hp_random places[] = {lowest, lowest, highest, highest, highest};
    CHECK(hp_random_float(&places[0]) == 0 && hp_random_double(&places[1]) == 0);
    CHECK_EQ(hp_random_float(&places[2]), 1 - 0x1p-24);
    CHECK_EQ(hp_random_double(&places[3]), 1 - 0x1p-53);
    CHECK_NEAR(hp_random_normal_float(&places[4]), -5.768, 0.001);
}
