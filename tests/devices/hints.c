/* Hints, which may be ignored, and properties, which may not. */
#include "support.h"

static bool is_nvidia(const hp_queue *queue)
{
    return info_of(queue)->kind == HP_DEVICE_NVIDIA;
}

static void check_parse(const char *key, const char *value, unsigned expected_key, int expected_value)
{
    const hp_hint hint = hp_hint_parse(key, value);
    CHECK_EQ(hint.key, expected_key);
    CHECK_EQ(hint.value, expected_value);
}

TEST(hints, parse_from_text)
{
    check_parse("occupancy", "2", HP_HINT_OCCUPANCY, 2);
    check_parse(" Priority ", "low\r\n", HP_HINT_PRIORITY, -1);
    check_parse("priority", "99999999999999999999", HP_HINT_PRIORITY, INT32_MAX);
    check_parse("occupancy", "2x", 0, 0);
    check_parse("occupancy", "", 0, 0);
    check_parse("priority_class", "1", 0, 0);
    check_parse(NULL, NULL, 0, 0);
    for (unsigned key = 1; key <= HP_HINT_OCCUPANCY; key *= 2)
        check_parse(hp_hint_name(key), "true", key, 1);
    CHECK(!hp_hint_name(3));
}

/* Gives the keys that took effect. */
static unsigned add_with_hints(hp_queue *queue, hp_buffer *data, unsigned data_keys, const hp_hint *hints, size_t count)
{
    unsigned applied = ~0U;
    const int before = int_at(queue, data, 3);
    CHECK_OK(hp_launch_with(queue, &add, hp_elements(4),
                            OPTIONS(hp_launch_options, .hints = hints, .hint_count = count, .applied_hints = &applied),
                            HP_NO_WAIT, NULL, hp_arg_hinted(data, data_keys), hp_arg_hinted(1, data_keys)));
    CHECK_EQ(int_at(queue, data, 3), before + 1);
    return applied;
}

TEST_ON_DEVICES(hints, unknown_ones_are_ignored)
{
    const hp_hint hints[] = {hp_hint_parse("prefetch", "true"),
                             {1U << 20, 5},
                             {HP_HINT_OCCUPANCY, -3},
                             {HP_HINT_PRIORITY, 1},
                             {HP_HINT_PRIORITY, 0}};
    hp_queue *hinted;
    hp_buffer *data;
    CHECK_OK(hp_queue_create(OPTIONS(hp_queue_options, .hints = hints, .hint_count = COUNT(hints)), &hinted));
    CHECK_EQ(hp_queue_applied_hints(keep_queue(hinted)), 0);
    CHECK_OK(hp_buffer_create_from(hinted, 16, counting(4),
                                   OPTIONS(hp_buffer_options, .hints = hints, .hint_count = COUNT(hints)), &data));
    CHECK_EQ(hp_buffer_applied_hints(test_keep(data)), 0);
    CHECK_EQ(add_with_hints(hinted, data, 1U << 20, hints, COUNT(hints)), 0);
}

TEST_ON("host,check,nvidia", hints, on_queues_and_launches)
{
    static const hp_hint hints[] = {{HP_HINT_PRIORITY, 1}, {HP_HINT_LOW_LATENCY, 1}, {HP_HINT_OCCUPANCY, 1}};
    hp_buffer *data = test_buffer(queue, 16, NULL);
    for (size_t i = 0; i < COUNT(hints); i++) {
        test_context("%s", hp_hint_name(hints[i].key));
        const unsigned expected = is_nvidia(queue) ? hints[i].key : 0;
        hp_queue *hinted;
        CHECK_OK(hp_queue_create(OPTIONS(hp_queue_options, .hints = &hints[i], .hint_count = 1), &hinted));
        CHECK_EQ(hp_queue_applied_hints(keep_queue(hinted)), expected & ~HP_HINT_OCCUPANCY);
        CHECK_EQ(add_with_hints(queue, data, 0, &hints[i], 1), expected);
    }
}

TEST_ON_DEVICES(hints, on_buffers_and_arguments)
{
    for (unsigned key = HP_HINT_LOW_TRAFFIC; key <= HP_HINT_LOW_LATENCY; key *= 2) {
        test_context("%s", hp_hint_name(key));
        const hp_hint hint = {key, 1};
        hp_buffer *hinted;
        CHECK_OK(hp_buffer_create_from(queue, 4096, counting(1024),
                                       OPTIONS(hp_buffer_options, .hints = &hint, .hint_count = 1), &hinted));
        const unsigned expected = is_nvidia(queue) ? key : 0;
        CHECK_EQ(hp_buffer_applied_hints(test_keep(hinted)), expected);
        CHECK_EQ(add_with_hints(queue, hinted, 0, NULL, 0), expected);
        CHECK_EQ(add_with_hints(queue, test_buffer(queue, 4096, NULL), key, NULL, 0), expected);
    }
}

TEST_ON_DEVICES(properties, wave_width_is_honoured_or_refused)
{
    const int width = info_of(queue)->wave_width;
    hp_buffer *data = test_buffer(queue, 4, NULL);
    CHECK_STATUS(hp_launch_with(queue, &add, hp_elements(1), OPTIONS(hp_launch_options, .wave_width = 2 * width),
                                HP_NO_WAIT, NULL, data, 10),
                 HP_ERROR_UNSUPPORTED, test_format("width of %d", 2 * width), test_format("has %d", width));
    CHECK_OK(hp_launch_with(queue, &add, hp_elements(1), OPTIONS(hp_launch_options, .wave_width = width), HP_NO_WAIT,
                            NULL, data, 1));
    CHECK_EQ(int_at(queue, data, 0), 1);
    hp_queue *refused;
    CHECK_STATUS(hp_queue_create(OPTIONS(hp_queue_options, .wave_width = 7), &refused), HP_ERROR_UNSUPPORTED, device);
}

TEST_ON_DEVICES(properties, alignment_and_memory_kind)
{
    enum { ALIGNMENT = 1 << 16 };
    hp_buffer *data, *refused;
    CHECK_OK(hp_buffer_create_from(queue, 16, counting(4), OPTIONS(hp_buffer_options, .alignment = ALIGNMENT), &data));
    CHECK_EQ((uintptr_t)hp_buffer_pointer(test_keep(data)) % ALIGNMENT, 0);
    CHECK_OK(hp_launch(queue, &add, hp_elements(4), hp_arg_aligned(data, ALIGNMENT), 1));
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(3), hp_arg_aligned(view_of(data, 4, 12), 16), 1), HP_ERROR_INVALID,
                 "aligned to 16");
    CHECK_EQ(int_at(queue, data, 3), 4);
    CHECK_STATUS(hp_buffer_create(queue, 4, OPTIONS(hp_buffer_options, .alignment = 48), &refused), HP_ERROR_INVALID,
                 "48");
    CHECK_STATUS(hp_buffer_create(queue, 4, OPTIONS(hp_buffer_options, .alignment = (size_t)1 << 63), &refused),
                 HP_ERROR_OUT_OF_MEMORY);
    CHECK_STATUS(hp_buffer_create(queue, 4, OPTIONS(hp_buffer_options, .memory = (hp_memory)9), &refused),
                 HP_ERROR_UNSUPPORTED, "memory kind 9");
}
