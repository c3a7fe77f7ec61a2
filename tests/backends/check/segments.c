/* Ragged loops over offsets that are wrong, and then over ones that are right. */
#include "support.h"

HP_DECLARE_KERNEL(sum_rows);
HP_DECLARE_KERNEL(label_entries);

enum { ROWS = 3 };

static void destroy_segments(void *segments)
{
    hp_segments_destroy(segments);
}

static hp_segments *create(hp_queue *queue, hp_segments_description description)
{
    description.size = sizeof description;
    description.index_bytes = sizeof(int);
    description.count = ROWS;
    description.entries = description.entries ? description.entries : N;
    hp_segments *segments;
    CHECK_OK(hp_segments_create(queue, &description, &segments));
    test_defer(destroy_segments, segments);
    return segments;
}

#define INTS(queue, ...) test_buffer(queue, sizeof((int[]){__VA_ARGS__}), (int[]){__VA_ARGS__})

static hp_segments *from_offsets(hp_queue *queue, hp_buffer *offsets)
{
    return create(queue, (hp_segments_description){.offsets = offsets});
}

static hp_segments *from_bounds(hp_queue *queue, hp_buffer *starts, hp_buffer *ends)
{
    return create(queue, (hp_segments_description){.starts = starts, .ends = ends});
}

static hp_buffer *launch_sums(hp_queue *queue, hp_segments *segments)
{
    hp_buffer *in = counting_buffer(queue), *out = test_buffer(queue, ROWS * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &sum_rows, hp_segments_range(segments), in, out));
    return out;
}

/* The segments are 0 to 1, 2 to 4, and 5. */
static void check_sums(hp_queue *queue, hp_segments *segments)
{
    const int expected[ROWS] = {1, 9, 5}, *sums = test_read(queue, launch_sums(queue, segments), sizeof expected);
    CHECK_ARRAY_EQ(sums, expected, ROWS);
}

static void check_bad_offsets(hp_queue *queue, hp_buffer *offsets, const char *text)
{
    launch_sums(queue, from_offsets(queue, offsets));
    check_report(queue, "sum_rows", "HP_KERNEL", text);
    check_sums(queue, from_offsets(queue, INTS(queue, 0, 2, 5, 6)));
}

CHECK_TEST(segments, offsets_that_fall)
{
    check_bad_offsets(queue, INTS(queue, 0, 5, 2, 6),
                      "segment 1 starts at 5 and ends at 2; offsets must not fall, or leave the 256 entries");
}

CHECK_TEST(segments, offsets_past_the_entries)
{
    check_bad_offsets(queue, INTS(queue, 0, 2, 5, 2000000000), "segment 2 starts at 5 and ends at 2000000000; *");
}

CHECK_TEST(segments, negative_offsets)
{
    check_bad_offsets(queue, INTS(queue, -1, 2, 5, 6), "segment 0 starts at -1 and ends at 2; *");
}

CHECK_TEST(segments, offsets_never_written)
{
    check_bad_offsets(queue, unwritten_buffer(queue, (ROWS + 1) * sizeof(int)),
                      "unwritten memory: * reads element 0 of *, which nothing has written");
}

CHECK_TEST(segments, end_before_its_start)
{
    launch_sums(queue, from_bounds(queue, INTS(queue, 0, 2, 5), INTS(queue, 2, 1, 6)));
    check_report(queue, "sum_rows", "HP_KERNEL", "segment 1 starts at 2 and ends at 1; *");
    check_sums(queue, from_bounds(queue, INTS(queue, 0, 2, 5), INTS(queue, 2, 5, 6)));
}

CHECK_TEST(segments, active_list_names_no_segment)
{
    hp_segments *segments = from_offsets(queue, INTS(queue, 0, 2, 5, 6));
    CHECK_OK(hp_segments_set_active(segments, INTS(queue, 2, 0, 3), ROWS, NULL));
    launch_sums(queue, segments);
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL,
                 "the active list names a segment that does not exist: 3, where the indices are 0 to 2 (sum_rows");
    CHECK_OK(hp_segments_set_active(segments, INTS(queue, 2, 0, 1), ROWS, NULL));
    check_sums(queue, segments);
}

CHECK_TEST(segments, active_list_names_a_segment_twice)
{
    hp_segments *segments = from_offsets(queue, INTS(queue, 0, 2, 5, 6));
    CHECK_OK(hp_segments_set_active(segments, INTS(queue, 1, 0, 1), ROWS, NULL));
    launch_sums(queue, segments);
    check_report(queue, "sum_rows", "out[row]",
                 "race: the last step of segment 1 writes element 1 of 'out', and the last step of segment 1 writes *");
    CHECK_OK(hp_segments_set_active(segments, INTS(queue, 1, 0, 2), ROWS, NULL));
    check_sums(queue, segments);
}

CHECK_TEST(segments, entries_past_an_argument)
{
    hp_segments *segments = from_offsets(queue, INTS(queue, 0, 2, 5, 6));
    hp_buffer *in = view_of(counting_buffer(queue), 0, 5 * sizeof(int)), *out = test_buffer(queue, BYTES, NULL);
    CHECK_OK(hp_launch(queue, &sum_rows, hp_segments_range(segments), in, out));
    check_report(queue, "sum_rows", "in[k]",
                 "out of bounds: entry 5 of segment 2 reads element 5 of 'in', which has 5");
    check_sums(queue, segments);
}

CHECK_TEST(segments, overlapping_segments_write_one_entry)
{
    hp_buffer *out = test_buffer(queue, BYTES, NULL), *ends = INTS(queue, 2, 5, 6);
    CHECK_OK(hp_launch(queue, &label_entries, hp_segments_range(from_bounds(queue, INTS(queue, 0, 1, 5), ends)), out));
    check_report(queue, "label_entries", "out[k]",
                 "race: entry 1 of segment ? writes element 1 of 'out', and entry 1 of segment ? writes it at *");
    CHECK_OK(hp_launch(queue, &label_entries, hp_segments_range(from_bounds(queue, INTS(queue, 0, 2, 5), ends)), out));
    const int expected[] = {0, 0, 1, 1, 1, 2}, *labels = test_read(queue, out, sizeof expected);
    CHECK_ARRAY_EQ(labels, expected, 6);
}

/* A row that more than 32 workers share is closed in another way. */
CHECK_TEST(segments, one_unwritten_entry_in_a_long_row)
{
    enum { LENGTH = 80000 };
    const int one = 1;
    hp_buffer *in = unwritten_buffer(queue, LENGTH * sizeof one), *out = test_buffer(queue, ROWS * sizeof one, NULL);
    hp_segments *segments =
        create(queue, (hp_segments_description){.offsets = INTS(queue, 0, 2, LENGTH - 1, LENGTH), .entries = LENGTH});
    CHECK_OK(hp_buffer_fill(queue, in, 0, (LENGTH - 2) * sizeof one, &one, sizeof one));
    CHECK_OK(hp_buffer_write(queue, in, (LENGTH - 1) * sizeof one, sizeof one, &one));
    CHECK_OK(hp_launch(queue, &sum_rows, hp_segments_range(segments), in, out));
    check_report(queue, "sum_rows", "in[k]", "unwritten memory: entry 79998 of segment 1 reads element 79998 of 'in'*");

    CHECK_OK(hp_buffer_write(queue, in, (LENGTH - 2) * sizeof one, sizeof one, &one));
    CHECK_OK(hp_launch(queue, &sum_rows, hp_segments_range(segments), in, out));
    const int expected[ROWS] = {2, LENGTH - 3, 1}, *sums = test_read(queue, out, sizeof expected);
    CHECK_ARRAY_EQ(sums, expected, ROWS);
}
