/* Atomics of every type, order and scope. A long double holds any of the types exactly, so one reference serves all. */
#include "kernels/atomics.h"
#include "kernels/everyday.h"
#include "support.h"

HP_DECLARE_KERNEL(fill_bins);
HP_DECLARE_KERNEL(swap_if_same_bits);
HP_DECLARE_KERNEL(sum_when_last);

enum { ITEMS = 100 };

typedef struct number_type {
    const hp_kernel *in_turn, *contend;
    size_t bytes;
    bool real, has_sign;
    long double (*get)(const void *array, int i);
    void (*set)(void *array, int i, long double value);
} number_type;

static uint64_t bits_of(long double value)
{
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

/* From the type's whole range, so that a comparison of the wrong sign or width shows. */
static long double any_value(const number_type *type)
{
    if (type->real)
        return (long double)test_random_in(-4000000, 4000000) / 4;
    const int bits = 8 * (int)type->bytes;
    return (long double)(test_random() >> (64 - bits)) - (type->has_sign ? ldexpl(1, bits - 1) : 0);
}

/* Small enough that no sum overflows or rounds. A 64-bit integer gets bits in both halves. */
static long double any_addend(const number_type *type)
{
    if (type->real)
        return (long double)test_random_in(-8, 8) / 2;
    const int64_t low = 5 * test_random_in(0, 2);
    return (long double)(low + (type->bytes == 8 ? test_random_in(0, 2) * 0x180000000 : 0));
}

static void check_in_turn(hp_queue *queue, const number_type *type)
{
    static const int expected[IN_TURN_STEPS] = {10, 15, 15, 12, 12, 30, 30, 40, 12, 12, 4, 5};
    const guarded cell = guard(queue, type->bytes, NULL), old = guard(queue, type->bytes * 2 * IN_TURN_STEPS, NULL);
    CHECK_OK(hp_launch(queue, type->in_turn, hp_groups(1), cell.buffer, old.buffer));
    const void *got = unguard(queue, old);
    for (int step = 0; step < (type->real ? 9 : IN_TURN_STEPS); step++) {
        test_context("step %d", step);
        CHECK_EQ(type->get(got, step), expected[step]);
        CHECK_EQ(type->get(got, IN_TURN_STEPS + step), expected[step]);
    }
    CHECK_EQ(type->get(unguard(queue, cell), 0), type->real ? 12 : 6);
}

static void check_unseen(bool *seen, long double value, int most)
{
    CHECK(value >= 0 && value <= most && !seen[(int)value]);
    seen[(int)value] = true;
}

/* Some order of the `n` items must explain the old values that they saw. Their tags are 1 to n. */
static void check_old_values(const number_type *type, const void *cells, const void *old, int n)
{
    bool *tickets = test_alloc(n), *tags = test_alloc(n + 1);
    const long double winner = type->get(cells, CLAIM);
    check_unseen(tags, type->get(cells, SWAP), n);
    for (int i = 0; i < n; i++) {
        check_unseen(tickets, type->get(old, i * OLD_VALUES + TICKET), n - 1);
        check_unseen(tags, type->get(old, i * OLD_VALUES + SWAP), n);
        CHECK_EQ(type->get(old, i * OLD_VALUES + CLAIM), i + 1 == winner ? 0 : winner);
        CHECK_EQ(type->get(old, i * OLD_VALUES + LOADED), 42);
    }
    CHECK_EQ(type->get(cells, TICKET), n);
    CHECK(winner >= 1 && winner <= n);
    CHECK(type->get(cells, STORED) >= 1 && type->get(cells, STORED) <= n);
}

static void check_folded_cells(const number_type *type, const void *cells, const void *values, const void *addends,
                               int n)
{
    long double sum = 0, low = 42, high = 42;
    uint64_t any = 0, odd = 0;
    for (int i = 0; i < n; i++) {
        sum += type->get(addends, i);
        low = fminl(low, type->get(values, i));
        high = fmaxl(high, type->get(values, i));
        any |= bits_of(type->get(addends, i));
        odd ^= bits_of(type->get(values, i));
    }
    CHECK_EQ(type->get(cells, SUM), sum);
    CHECK_EQ(type->get(cells, LOW), low);
    CHECK_EQ(type->get(cells, HIGH), high);
    if (type->real)
        return;
    CHECK_EQ(type->get(cells, ALL_BITS), INT_MAX & ~any);
    CHECK_EQ(type->get(cells, ANY_BITS), any);
    CHECK_EQ(bits_of(type->get(cells, ODD_BITS)), odd);
}

static void check_contention(hp_queue *queue, const number_type *type)
{
    const int groups = (int)size_for(queue, 3, 100, 100), n = groups * ITEMS, sets = 2 + groups;
    const size_t bytes = type->bytes;
    char *values = test_alloc(n * bytes), *addends = test_alloc(n * bytes), *start = test_alloc(bytes * sets * CELLS);
    for (int i = 0; i < n; i++) {
        type->set(values, i, any_value(type));
        type->set(addends, i, any_addend(type));
    }
    for (int i = 0; i < sets * CELLS; i++) {
        const int cell = i % CELLS;
        type->set(start, i, cell == ALL_BITS ? INT_MAX : cell == LOADED || cell == LOW || cell == HIGH ? 42 : 0);
    }
    const guarded cells = guard(queue, bytes * sets * CELLS, start);
    const guarded old = guard(queue, bytes * 3 * n * OLD_VALUES, NULL);
    CHECK_OK(hp_launch(queue, type->contend, hp_groups(groups), test_buffer(queue, n * bytes, values),
                       test_buffer(queue, n * bytes, addends), cells.buffer, old.buffer));
    const char *got_cells = unguard(queue, cells), *got_old = unguard(queue, old);
    for (int set = 0; set < sets; set++) {
        const int count = set < 2 ? n : ITEMS, first = set < 2 ? 0 : (set - 2) * ITEMS;
        test_context("%s scope", set == 0 ? "device" : set == 1 ? "system" : "group");
        check_old_values(type, got_cells, got_old, count);
        check_folded_cells(type, got_cells, values + first * bytes, addends + first * bytes, count);
        got_cells += CELLS * bytes;
        got_old += bytes * count * OLD_VALUES;
    }
}

#define TEST_TYPE(T, suffix, real, has_sign) \
    HP_DECLARE_KERNEL(in_turn_##suffix); \
    HP_DECLARE_KERNEL(contend_##suffix); \
    static long double get_##suffix(const void *array, int i) \
    { \
        return ((const T *)array)[i]; \
    } \
    static void set_##suffix(void *array, int i, long double value) \
    { \
        ((T *)array)[i] = (T)value; \
    } \
    KERNEL_TEST(atomics, on_##suffix##_give_old_values_and_lose_no_update) \
    { \
        const number_type type = {&in_turn_##suffix, &contend_##suffix, sizeof(T),   real, \
                                  has_sign,          get_##suffix,      set_##suffix}; \
        check_in_turn(queue, &type); \
        check_contention(queue, &type); \
    }

TEST_TYPE(int32_t, i32, false, true)
TEST_TYPE(uint32_t, u32, false, false)
TEST_TYPE(int64_t, i64, false, true)
TEST_TYPE(uint64_t, u64, false, false)
TEST_TYPE(float, f32, true, true)
TEST_TYPE(double, f64, true, true)

static void check_bins(hp_queue *queue, hp_memory memory, int64_t n)
{
    const hp_buffer_options options = {.size = sizeof options, .memory = memory};
    double bins[16] = {0};
    hp_buffer *buffer = NULL;
    CHECK_OK(hp_buffer_create_from(queue, sizeof bins, bins, &options, &buffer));
    test_keep(buffer);
    CHECK_OK(hp_launch(queue, &fill_bins, hp_elements(n), buffer));
    CHECK_OK(hp_buffer_read(queue, buffer, 0, sizeof bins, bins));
    for (int i = 0; i < 16; i++)
        CHECK_EQ(bins[i], n / 16);
}

KERNEL_TEST(atomics, add_doubles_in_device_and_pinned_memory)
{
    check_bins(queue, HP_MEMORY_DEVICE, size_for(queue, 1 << 10, 1 << 20, 1 << 20));
    check_bins(queue, HP_MEMORY_PINNED, size_for(queue, 1 << 10, 1 << 16, 1 << 16));
}

KERNEL_TEST(atomics, compare_the_bits_of_a_float)
{
    const float start[] = {NAN, 0.0f, -0.0f}, expected[] = {NAN, -0.0f, -0.0f}, after[] = {1, 0, 1};
    const guarded cells = guard(queue, sizeof start, start);
    CHECK_OK(hp_launch(queue, &swap_if_same_bits, hp_elements(3), cells.buffer,
                       test_buffer(queue, sizeof expected, expected)));
    const float *got = unguard(queue, cells);
    CHECK_ARRAY_EQ(got, after, 3);
}

KERNEL_TEST(atomics, publish_to_the_last_group_by_release_and_acquire)
{
    const int64_t groups = size_for(queue, 5, 1000, 1000);
    const guarded total = guard(queue, sizeof(uint32_t), NULL);
    CHECK_OK(hp_launch(queue, &sum_when_last, hp_groups(groups), test_buffer(queue, groups * sizeof(uint32_t), NULL),
                       test_buffer(queue, sizeof(int), NULL), total.buffer));
    uint32_t expected = 0;
    for (int64_t i = 0; i < groups * 96; i++)
        expected += noise(i);
    CHECK_EQ(*(uint32_t *)unguard(queue, total), expected);
}

HP_DECLARE_KERNEL(count_under_lock);

KERNEL_TEST(atomics, order_the_plain_accesses_of_a_loop_nest)
{
    const int64_t cells = size_for(queue, 1500, 100000, 1000000);
    const guarded held = guard_zeros(queue, sizeof(int[LOCKS])), missed = guard_zeros(queue, sizeof(int));
    CHECK_OK(hp_launch(queue, &count_under_lock, hp_elements(cells), test_buffer(queue, sizeof(int[LOCKS]), NULL),
                       held.buffer, missed.buffer));
    const int *counts = unguard(queue, held);
    int64_t total = *(int *)unguard(queue, missed);
    for (int i = 0; i < LOCKS; i++) {
        CHECK(counts[i] > 0);
        total += counts[i];
    }
    CHECK_EQ(total, cells * LOCK_ATTEMPTS);
}
