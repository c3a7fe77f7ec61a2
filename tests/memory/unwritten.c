/* Reducing into an array that nothing has written. */
#include "support.h"

#include <stdlib.h>

enum { BYTES = 2 * sizeof(int) };

#define CHECK_UNWRITTEN(call) \
    test_check_status(TEST_HERE, #call, call, HP_ERROR_INVALID, "count_by_parity", "bins", "nothing has written", \
                      (const char *)NULL)

static hp_status count(hp_queue *queue, hp_buffer *bins)
{
    return hp_launch(queue, &count_by_parity, hp_elements(7), bins);
}

static hp_buffer *new_bins(hp_queue *queue)
{
    return test_typed_buffer(queue, hp_type_of(int), hp_shape_of(2), NULL);
}

static void clear(hp_queue *queue, hp_buffer *buffer)
{
    CHECK_OK(hp_buffer_fill_async(queue, buffer, 0, hp_buffer_bytes(buffer), "", 1, HP_NO_WAIT, NULL));
}

static void check_counts(hp_queue *queue, hp_buffer *bins, int start)
{
    CHECK_OK(count(queue, bins));
    CHECK(int_at(queue, bins, 0) == start + 4 && int_at(queue, bins, 1) == start + 3);
}

TEST_ON_DEVICES(unwritten, temporaries_do_not_inherit_the_last_ones_writes)
{
    for (int round = 0; round < 3; round++) {
        hp_buffer *bins;
        void *shown;
        CHECK_OK(hp_buffer_create(queue, BYTES, NULL, &bins));
        CHECK_UNWRITTEN(count(queue, bins));
        CHECK_UNWRITTEN(count(queue, bins));
        CHECK_UNWRITTEN(hp_launch_with(queue, &count_by_parity, hp_elements(7), OPTIONS(hp_launch_options), HP_NO_WAIT,
                                       NULL, hp_arg_raw(bins)));
        clear(queue, bins);
        check_counts(queue, bins, 0);
        CHECK_OK(hp_buffer_hand_off(queue, bins, HP_ACCESS_READ, &shown));
        hp_buffer_destroy(bins);
    }
}

TEST_ON_DEVICES(unwritten, is_told_for_each_view)
{
    hp_buffer *pool = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(6), NULL),
              *middle = view_of(pool, BYTES, BYTES);
    clear(queue_on(device), middle);
    CHECK_UNWRITTEN(count(queue, view_of(pool, 0, BYTES)));
    CHECK_UNWRITTEN(count(queue, view_of(pool, 2 * BYTES, BYTES)));
    check_counts(queue, view_of(pool, BYTES, 2 * BYTES), 0);
}

TEST_ON_DEVICES(unwritten, ends_with_any_write_and_with_no_read)
{
    hp_buffer *by_kernel = new_bins(queue), *by_copy = new_bins(queue), *only_read = new_bins(queue);
    CHECK_OK(hp_launch(queue, &fill_first_five, hp_elements(2), by_kernel));
    CHECK_OK(hp_buffer_copy(queue, by_copy, 0, by_kernel, 0, BYTES));
    check_counts(queue, by_kernel, 1);
    check_counts(queue, by_copy, 1);
    check_counts(queue, test_typed_buffer(queue, hp_type_of(int), hp_shape_of(2), (int[]){5, 5}), 5);

    CHECK_OK(hp_buffer_copy(queue, by_copy, 0, only_read, 0, BYTES));
    CHECK_OK(hp_buffer_fill(queue, only_read, 0, 0, "", 1));
    CHECK_UNWRITTEN(count(queue, only_read));
    CHECK_OK(hp_launch(queue, &count_by_parity, hp_elements(0), only_read));
}

TEST_ON_DEVICES(unwritten, is_unknown_once_the_program_can_write_unseen)
{
    hp_buffer *mapped = new_bins(queue), *pinned, *borrowed, *mirror;
    void *memory;
    CHECK_OK(hp_buffer_map(queue, mapped, HP_ACCESS_WRITE, &memory));
    memset(memory, 0, BYTES);
    CHECK_OK(hp_buffer_unmap(queue, mapped));
    check_counts(queue, mapped, 0);

    CHECK_OK(hp_buffer_create(queue, BYTES, OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED), &pinned));
    memset(hp_buffer_pointer(test_keep(pinned)), 0, BYTES);
    check_counts(queue, pinned, 0);

    for (hp_access access = HP_ACCESS_READ; access <= HP_ACCESS_WRITE; access++) {
        hp_buffer *lent = new_bins(queue);
        CHECK_OK(hp_buffer_hand_off(queue, lent, access, &memory));
        CHECK_OK(hp_buffer_borrow(queue, BYTES, memory, NULL, &borrowed));
        clear(queue, test_keep(borrowed));
        check_counts(queue, lent, 0);
        CHECK_OK(hp_buffer_borrow(queue, BYTES, memory, NULL, &borrowed));
        CHECK_OK(count(queue, test_keep(borrowed)));
        CHECK_EQ(int_at(queue, borrowed, 1), 6);
    }

    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(2), test_alloc(BYTES), NULL, &mirror));
    check_counts(queue, test_keep(mirror), 0);
}

static void *zeroed(void *context, hp_memory memory, size_t bytes, size_t alignment)
{
    (void)context, (void)memory;
    return memset(aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment), 0, bytes);
}

static void give_back(void *context, hp_memory memory, void *pointer, size_t bytes)
{
    (void)context, (void)memory, (void)bytes;
    free(pointer);
}

TEST_ON("host", unwritten, is_unknown_of_an_allocators_memory)
{
    hp_queue *pooled;
    const hp_allocator *allocator = OPTIONS(hp_allocator, .allocate = zeroed, .release = give_back);
    CHECK_OK(hp_queue_create(OPTIONS(hp_queue_options, .allocator = allocator), &pooled));
    check_counts(pooled, new_bins(keep_queue(pooled)), 0);
}

static hp_recording *recorded(hp_queue *queue, hp_buffer *cleared_before, hp_buffer *bins, hp_buffer *cleared_after)
{
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    clear(queue, cleared_before);
    CHECK_OK(count(queue, bins));
    clear(queue, cleared_after);
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    return keep_recording(recording);
}

TEST_ON_DEVICES(unwritten, is_judged_at_a_replay_in_the_order_of_its_steps)
{
    hp_buffer *bins = new_bins(queue), *late = new_bins(queue), *other = new_bins(queue);
    hp_recording *right = recorded(queue, bins, bins, other), *wrong = recorded(queue, other, late, late);
    CHECK_UNWRITTEN(count(queue, bins));
    CHECK_OK(hp_recording_replay(queue, right, HP_NO_WAIT, NULL));
    CHECK_OK(count(queue, bins));
    CHECK_EQ(int_at(queue, bins, 0), 8);

    CHECK_UNWRITTEN(hp_recording_replay(queue, wrong, HP_NO_WAIT, NULL));
    CHECK_UNWRITTEN(hp_recording_replay(queue, wrong, HP_NO_WAIT, NULL));
    clear(queue, late);
    CHECK_OK(hp_recording_replay(queue, wrong, HP_NO_WAIT, NULL));

    CHECK_OK(hp_recording_set_arg(right, 1, 0, hp_arg_of(new_bins(queue))));
    CHECK_UNWRITTEN(hp_recording_replay(queue, right, HP_NO_WAIT, NULL));
}

TEST_ON("host", unwritten, may_be_tuned_and_stays_so)
{
    static const hp_candidate candidate = {0};
    const hp_tune_description *description =
        OPTIONS(hp_tune_description, .kernel = &count_by_parity, .candidates = &candidate, .candidate_count = 1);
    hp_buffer *bins = new_bins(queue);
    const hp_arg right = hp_arg_of(bins),
                 wrong = hp_arg_of(test_typed_buffer(queue, hp_type_of(float), hp_shape_of(2), NULL));
    hp_tuning *tuning;
    CHECK_STATUS(hp_tune(queue, description, hp_elements(7), &wrong, 1, &tuning), HP_ERROR_INVALID, "holds float");
    CHECK_OK(hp_tune(queue, description, hp_elements(7), &right, 1, &tuning));
    hp_tuning_destroy(tuning);
    CHECK_UNWRITTEN(count(queue, bins));
}
