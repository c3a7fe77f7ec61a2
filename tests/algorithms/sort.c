/* hp_keys_sort() and hp_cells_bin(), against qsort() on keys and indices. */
#include "support.h"

#include <math.h>
#include <stdlib.h>

typedef struct entry {
    uint64_t rank;
    int64_t index;
} entry;

static int by_rank_then_index(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->index > b->index) - (a->index < b->index);
}

static int64_t random_count(hp_queue *queue, int round)
{
    return round % 3 ? test_random_in(0, round % 3 == 1 ? 40 : 5000)
                     : test_random_in(8000, is_slow(queue) ? 17000 : 300000);
}

static uint64_t word_at(const void *array, size_t bytes, int64_t i)
{
    uint64_t word = 0;
    memcpy(&word, (const char *)array + bytes * (size_t)i, bytes);
    return word;
}

/* Few, many or all of the bits vary. */
static void *random_words(size_t bytes, int64_t count)
{
    const uint64_t half = test_random(), quarter = half & test_random();
    const uint64_t masks[] = {UINT64_MAX, 0x8000000080000103, quarter & test_random(), 0};
    const uint64_t varying = masks[test_random() % COUNT(masks)], fixed = test_random() & ~varying;
    char *const words = test_alloc(bytes * (size_t)count);
    for (int64_t i = 0; i < count; i++)
        memcpy(words + bytes * (size_t)i, &(uint64_t){fixed | (test_random() & varying)}, bytes);
    return words;
}

static uint64_t rank_of(uint64_t word, hp_type type, const hp_sort_options *options)
{
    const int width = 8 * (int)type.bytes, bits = options->bits ? options->bits : width - options->first_bit;
    const uint64_t sign = UINT64_C(1) << (width - 1);
    if (type.hpi_kind == HPI_REAL)
        word = word & sign ? sign - 1 - (word - sign) : sign + word;
    else if (type.hpi_kind == HPI_SIGNED)
        word += sign;
    word = word >> options->first_bit & (UINT64_MAX >> (64 - bits));
    return options->flags & HP_SORT_DESCENDING ? ~word : word;
}

static void check_sort(hp_queue *queue, hp_type type, hp_type value_type, int64_t count, hp_sort_options options)
{
    test_context("%ld keys of %zu bytes and kind %d, values of %zu, flags %u, %d bits from %d", count,
                 (size_t)type.bytes, type.hpi_kind, (size_t)value_type.bytes, options.flags, options.bits,
                 options.first_bit);
    const size_t size = value_type.bytes;
    const void *const keys = random_words(type.bytes, count);
    unsigned char *const values = test_alloc(size * (size_t)count);
    for (size_t i = 0; i < size * (size_t)count; i++)
        values[i] = (unsigned char)test_random();
    entry *const order = test_alloc((size_t)count * sizeof *order);
    for (int64_t i = 0; i < count; i++)
        order[i] = (entry){rank_of(word_at(keys, type.bytes, i), type, &options), i};
    qsort(order, (size_t)count, sizeof *order, by_rank_then_index);

    hp_buffer *key_buffer = test_typed_buffer(queue, type, hp_shape_of(count), keys);
    hp_buffer *value_buffer = size ? test_typed_buffer(queue, value_type, hp_shape_of(count), values) : NULL;
    CHECK_OK(hp_keys_sort(queue, key_buffer, value_buffer, &options));
    const void *const sorted = test_read(queue, key_buffer, hp_buffer_bytes(key_buffer));
    const unsigned char *const moved = size ? test_read(queue, value_buffer, hp_buffer_bytes(value_buffer)) : values;
    for (int64_t i = 0; i < count; i++) {
        CHECK_EQ(word_at(sorted, type.bytes, i), word_at(keys, type.bytes, order[i].index));
        if (options.flags & HP_SORT_GIVE_ORDER)
            CHECK_EQ(word_at(moved, size, i), order[i].index);
        else
            CHECK(!memcmp(moved + size * (size_t)i, values + size * (size_t)order[i].index, size));
    }
}

TEST_ON_DEVICES(sorts, agree_with_a_stable_serial_sort)
{
    const hp_type keys[] = {hp_type_of(int),     hp_type_of(unsigned), hp_type_of(float),
                            hp_type_of(int64_t), hp_type_of(uint64_t), hp_type_of(double)};
    const hp_type values[] = {{0},
                              hp_type_of(int),
                              hp_type_of(int64_t),
                              hp_type_of(char),
                              hp_type_of(struct { short parts[3]; }),
                              hp_type_of(struct { double parts[5]; })};
    hp_buffer *spare = NULL;
    for (int round = 0; round < 36; round++) {
        const hp_type key = keys[round % 6], value = values[round / 6];
        hp_sort_options options = {.size = sizeof options, .flags = test_random() % 2 ? HP_SORT_DESCENDING : 0};
        options.spare = test_random() % 2 ? &spare : NULL;
        if ((value.bytes == 4 || value.bytes == 8) && test_random() % 2)
            options.flags |= HP_SORT_GIVE_ORDER;
        if (key.hpi_kind != HPI_REAL && test_random() % 2) {
            options.first_bit = (int)test_random_in(0, 8 * (int64_t)key.bytes - 1);
            options.bits = (int)test_random_in(0, 8 * (int64_t)key.bytes - options.first_bit);
        }
        check_sort(queue, key, value, random_count(queue, round + round / 6), options);
    }
    hp_buffer_destroy(spare);
}

TEST_ON_DEVICES(sorts, put_minus_zero_first_and_nans_at_the_ends)
{
    const float some[] = {0.0F, -0.0F, 1, -0.0F, 0.0F, -1, NAN, -NAN, INFINITY};
    const int by_class[][2] = {{7, -1}, {5, -1}, {1, 3}, {0, 4}, {2, -1}, {8, -1}, {6, -1}};
    const int most = is_slow(queue) ? 1000 : 120000;
    for (int copies = 1; copies <= most; copies += most - 1) {
        const int count = 9 * copies;
        float *const keys = test_alloc((size_t)count * sizeof *keys);
        for (int i = 0; i < count; i++)
            keys[i] = some[i % 9];
        hp_buffer *sorted = test_typed_buffer(queue, hp_type_of(float), hp_shape_of(count), keys);
        hp_buffer *order = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(count), counting((size_t)count));
        CHECK_OK(hp_keys_sort(queue, sorted, order, NULL));
        const int *index = test_read(queue, order, hp_buffer_bytes(order));
        const uint32_t *bits = test_read(queue, sorted, hp_buffer_bytes(sorted));
        for (size_t c = 0; c < COUNT(by_class); c++)
            for (int i = 0; i < 2 * copies; i++)
                if (by_class[c][i % 2] >= 0) {
                    CHECK_EQ(*index, i / 2 * 9 + by_class[c][i % 2]);
                    CHECK_EQ(*bits++, word_at(keys, 4, *index++));
                }
    }
}

TEST_ON_DEVICES(sorts, can_be_recorded)
{
    hp_recording *recording;
    hp_buffer *keys = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(4), (int[]){3, 1, 2, 1});
    hp_buffer *order = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(4), counting(4));
    hp_buffer *offsets = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(5), counting(5));
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_cells_bin(queue, offsets, order, keys, NULL));
    CHECK_OK(hp_keys_sort(queue, keys, NULL, NULL));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    keep_recording(recording);
    CHECK_EQ(int_at(queue, keys, 0), 3);
    for (int last = 3; last >= 2; last--) {
        CHECK_OK(hp_buffer_write(queue, keys, 0, 16, (int[]){last, 0, 1, 0}));
        CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
        CHECK(!memcmp(test_read(queue, keys, 16), (int[]){0, 0, 1, last}, 16));
        CHECK(!memcmp(test_read(queue, order, 16), (int[]){1, 3, 2, 0}, 16));
        CHECK(!memcmp(test_read(queue, offsets, 20), (int[]){0, 2, 3, 6 - last, 4}, 20));
    }
}

TEST_ON("host", sorts, refuse_slips)
{
    hp_buffer *ints = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(4), (int[]){3, 1, 2, 1});
    hp_buffer *reals = test_typed_buffer(queue, hp_type_of(float), hp_shape_of(4), counting(4));
    hp_buffer *three = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(3), counting(3));
    hp_buffer *shorts = test_typed_buffer(queue, hp_type_of(short), hp_shape_of(4), counting(4));
    hp_buffer *longs = test_typed_buffer(queue, hp_type_of(int64_t), hp_shape_of(4), counting(8));
#define REFUSED(call, words) CHECK_STATUS(call, HP_ERROR_INVALID, words)
    REFUSED(hp_keys_sort(queue, NULL, NULL, NULL), "NULL");
    REFUSED(hp_keys_sort(queue, test_buffer(queue, 16, NULL), NULL, NULL), "has no type");
    REFUSED(hp_keys_sort(queue, shorts, NULL, NULL), "32 or 64 bits");
    REFUSED(hp_keys_sort(queue, ints, three, NULL), "has 3 elements, for 4");
    REFUSED(hp_keys_sort(queue, ints, ints, NULL), "overlap");
    REFUSED(hp_keys_sort(queue, ints, reals, OPTIONS(hp_sort_options, .flags = HP_SORT_GIVE_ORDER)), "integers");
    REFUSED(hp_keys_sort(queue, ints, NULL, OPTIONS(hp_sort_options, .flags = HP_SORT_GIVE_ORDER)), "NULL");
    REFUSED(hp_keys_sort(queue, ints, NULL, OPTIONS(hp_sort_options, .first_bit = 30, .bits = 3)),
            "3 bits from bit 30");
    REFUSED(hp_keys_sort(queue, reals, NULL, OPTIONS(hp_sort_options, .bits = 8)), "integer key");
    REFUSED(hp_keys_sort(queue, ints, NULL, OPTIONS(hp_sort_options, .spare = &three)), "spare");
    REFUSED(hp_cells_bin(queue, three, longs, ints, NULL), "the type of order");
    REFUSED(hp_cells_bin(queue, three, ints, ints, NULL), "overlap");
    REFUSED(hp_cells_bin(queue, three, ints, reals, NULL), "signed integers");
    CHECK_EQ(int_at(queue, ints, 0), 3);
}

TEST_ON_DEVICES(bins, give_offsets_and_a_stable_order)
{
    const hp_type types[] = {hp_type_of(int), hp_type_of(int64_t)};
    for (int round = 0; round < 12; round++) {
        const hp_type type = types[round % 2], index = types[round / 2 % 2];
        const int64_t count = round ? random_count(queue, round) : 0;
        const int64_t cell_count = test_random_in(1, round % 4 ? 1 << round : 70000);
        test_context("%ld items in %ld cells", count, cell_count);
        entry *const wanted = test_alloc((size_t)count * sizeof *wanted);
        char *const cells = test_alloc((size_t)count * type.bytes);
        for (int64_t i = 0; i < count; i++) {
            wanted[i] = (entry){test_random() % (uint64_t)cell_count, i};
            memcpy(cells + type.bytes * (size_t)i, &wanted[i].rank, type.bytes);
        }
        qsort(wanted, (size_t)count, sizeof *wanted, by_rank_then_index);
        hp_buffer *given = test_typed_buffer(queue, type, hp_shape_of(count), cells);
        hp_buffer *offsets = test_typed_buffer(queue, index, hp_shape_of(cell_count + 1), NULL);
        hp_buffer *order = test_typed_buffer(queue, index, hp_shape_of(count), NULL);
        CHECK_OK(hp_cells_bin(queue, offsets, order, given, NULL));
        const void *starts = test_read(queue, offsets, hp_buffer_bytes(offsets));
        const void *items = test_read(queue, order, hp_buffer_bytes(order));
        for (int64_t cell = 0, i = 0; cell <= cell_count; cell++) {
            CHECK_EQ(word_at(starts, index.bytes, cell), i);
            for (; i < count && wanted[i].rank == (uint64_t)cell; i++)
                CHECK_EQ(word_at(items, index.bytes, i), wanted[i].index);
        }
        CHECK(!memcmp(test_read(queue, given, hp_buffer_bytes(given)), cells, hp_buffer_bytes(given)));
    }
}

TEST_ON_DEVICES(bins, report_a_cell_out_of_range_and_write_nothing_astray)
{
    const int strays[] = {-1, 4, 1 << 20, INT32_MIN};
    for (size_t i = 0; i < COUNT(strays); i++) {
        hp_buffer *all = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(20), counting(20));
        hp_buffer *cells = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(6), (int[]){3, 0, 1, strays[i], 2, 3});
        CHECK_OK(hp_cells_bin(queue, view_of(all, 8, 20), view_of(all, 40, 24), cells, NULL));
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "hp_cells_bin",
                     test_format(": %d, where the indices are 0 to 3", strays[i]));
        const int *after = test_read(queue, all, 80);
        for (int k = 0; k < 20; k++)
            CHECK((k >= 2 && k < 7) || (k >= 10 && k < 16) ? after[k] >= 0 && after[k] <= 6 : after[k] == k);
    }
}

static hp_buffer *ints_from(hp_queue *queue, int64_t first, int count, const int *values)
{
    return test_typed_buffer(queue, hp_type_of(int), hp_shape_between(first, first + count), values);
}

#define CHECK_HOLDS(buffer, T, ...) \
    do { \
        const T expected[] = {__VA_ARGS__}, *found = test_read(queue, buffer, sizeof expected); \
        CHECK_ARRAY_EQ(found, expected, COUNT(expected)); \
    } while (0)

TEST_ON_DEVICES(sorts, give_the_indices_of_the_keys)
{
    const hp_sort_options *gives = OPTIONS(hp_sort_options, .flags = HP_SORT_GIVE_ORDER);
    const int keys[] = {7, -2, 9, 0}, firsts[] = {1, -2, INT32_MIN, INT32_MAX - 3};
    hp_buffer *order = ints_from(queue, 50, 4, NULL);
    hp_buffer *wide = test_typed_buffer(queue, hp_type_of(int64_t), hp_shape_of(4), NULL);
    hp_buffer *natural = test_typed_buffer(queue, hp_type_of(unsigned), hp_shape_of(4), NULL);
    for (size_t i = 0; i < COUNT(firsts); i++) {
        const int first = firsts[i];
        CHECK_OK(hp_keys_sort(queue, ints_from(queue, first, 4, keys), order, gives));
        CHECK_HOLDS(order, int, first + 1, first + 3, first, first + 2);
        CHECK_OK(hp_keys_sort(queue, ints_from(queue, first, 4, keys), wide, gives));
        CHECK_HOLDS(wide, int64_t, first + 1, first + 3, first, first + 2);
    }
    hp_buffer *far = ints_from(queue, INT32_MAX - 2, 4, keys);
    CHECK_STATUS(hp_keys_sort(queue, far, order, gives), HP_ERROR_LIMIT, "2147483645 to 2147483648");
    CHECK_STATUS(hp_keys_sort(queue, ints_from(queue, -1, 4, keys), natural, gives), HP_ERROR_LIMIT, "-1 to 2");
    CHECK_OK(hp_keys_sort(queue, far, natural, gives));
    CHECK_HOLDS(natural, unsigned, 2147483646U, 2147483648U, 2147483645U, 2147483647U);

    CHECK_OK(hp_keys_sort(queue, test_typed_buffer(queue, hp_type_of(int), hp_shape_between(1, 3, 1, 3), keys), order,
                          gives));
    CHECK_HOLDS(order, int, 2, 4, 1, 3);
    CHECK_OK(hp_keys_sort(queue, view_of(ints_from(queue, 1, 4, keys), 0, sizeof keys), order, gives));
    CHECK_HOLDS(order, int, 1, 3, 0, 2);
    hp_buffer *letters = test_typed_buffer(queue, hp_type_of(char), hp_shape_between(-9, -5), "abcd");
    CHECK_OK(hp_keys_sort(queue, ints_from(queue, 1000, 4, keys), letters, NULL));
    CHECK_HOLDS(letters, char, 'b', 'd', 'a', 'c');
}

TEST_ON_DEVICES(bins, use_the_indices_of_each_buffer)
{
    const int firsts[] = {1, -1, 255, INT32_MIN, INT32_MAX - 2};
    for (size_t i = 0; i < 2 * COUNT(firsts); i++) {
        const int c = firsts[i / 2];
        hp_buffer *offsets = ints_from(queue, c, 4, NULL), *order = ints_from(queue, -3, 4, NULL);
        hp_buffer *cells = i % 2 ? ints_from(queue, 10, 4, (int[]){c + 2, c, c + 2, c})
                                 : test_typed_buffer(queue, hp_type_of(int64_t), hp_shape_between(10, 14),
                                                     (int64_t[]){c + 2, c, c + 2, c});
        CHECK_OK(hp_cells_bin(queue, offsets, order, cells, NULL));
        CHECK_HOLDS(order, int, 11, 13, 10, 12);
        CHECK_HOLDS(offsets, int, -3, -1, -1, 1);
    }
    hp_buffer *offsets = ints_from(queue, 1, 3, NULL), *order = ints_from(queue, 0, 2, NULL);
    for (int stray = 0; stray <= 3; stray += 3) {
        CHECK_OK(hp_cells_bin(queue, offsets, order, ints_from(queue, 0, 2, (int[]){2, stray}), NULL));
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, test_format(": %d, where the indices are 1 to 2", stray));
    }
    hp_buffer *cells = ints_from(queue, 0, 2, (int[]){2, 1});
    CHECK_STATUS(hp_cells_bin(queue, offsets, ints_from(queue, INT32_MAX - 1, 2, NULL), cells, NULL), HP_ERROR_LIMIT,
                 "offsets holds int32_t");
    CHECK_STATUS(hp_cells_bin(queue, ints_from(queue, INT64_C(1) << 32, 3, NULL), order, cells, NULL), HP_ERROR_LIMIT,
                 "cells holds int32_t");
}

/* Each call is refused after more and more of its steps, until it fits. */
TEST_ON("host", sorts, leave_no_step_in_a_recording_that_is_too_full)
{
    hp_buffer *keys = ints_from(queue, 0, 3, (int[]){2, 0, 1}), *offsets = ints_from(queue, 0, 4, NULL);
    hp_buffer *order = ints_from(queue, 0, 3, NULL);
    hp_buffer *letters = test_typed_buffer(queue, hp_type_of(char), hp_shape_of(3), "abc");
    for (int bins = 0; bins < 2; bins++) {
        hp_status status = HP_ERROR_LIMIT;
        for (size_t room = 1; status != HP_OK; room += 2) {
            hp_recording *recording;
            CHECK_OK(hp_queue_begin_recording(queue));
            for (size_t i = room; i < HP_MAX_STEPS; i++)
                CHECK_OK(hp_buffer_fill_async(queue, order, 0, 4, &(int){0}, 4, HP_NO_WAIT, NULL));
            status = bins ? hp_cells_bin(queue, offsets, order, keys, NULL) : hp_keys_sort(queue, keys, letters, NULL);
            CHECK_OK(hp_queue_end_recording(queue, &recording));
            const size_t steps = hp_recording_steps(recording);
            hp_recording_destroy(recording);
            CHECK(status == HP_OK ? room > 3 : status == HP_ERROR_LIMIT && steps == HP_MAX_STEPS - room);
        }
    }
}

TEST_ON_DEVICES(sorts, change_nothing_if_what_they_write_last_is_mapped)
{
    hp_buffer *keys = ints_from(queue, 0, 3, (int[]){2, 0, 1}), *order = ints_from(queue, 0, 3, (int[]){5, 5, 5});
    hp_buffer *letters = test_typed_buffer(queue, hp_type_of(char), hp_shape_of(3), "abc");
    hp_buffer *offsets = ints_from(queue, 0, 4, counting(4)),
              *parts[] = {view_of(letters, 0, 1), view_of(offsets, 0, 4)};
    void *mapped;
    for (int i = 0; i < 2; i++) {
        CHECK_OK(hp_buffer_map(queue, parts[i], HP_ACCESS_READ, &mapped));
        CHECK_STATUS(i ? hp_cells_bin(queue, offsets, order, keys, NULL) : hp_keys_sort(queue, keys, letters, NULL),
                     HP_ERROR_INVALID, "is mapped");
        CHECK_OK(hp_buffer_unmap(queue, parts[i]));
    }
    CHECK_HOLDS(keys, int, 2, 0, 1);
    CHECK_HOLDS(order, int, 5, 5, 5);
}
