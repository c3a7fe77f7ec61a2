/* Prints what examples/common/compare-ranks looks for. */
#include "support.h"

#include <stdio.h>

/* With two ranks, both neighbours are the same one. Two fields still take one message each way. */
static void test_periodic_line(void)
{
    MPI_Comm line = line_of_ranks(true);
    const int length = rank_count == 1 ? 8 : 4, first = length * own_rank, all = length * rank_count;
    int cells[2][12];
    hp_buffer *fields[2];
    hp_exchange *exchange;
    for (int f = 0; f < 2; f++) {
        for (int i = 0; i < length + 4; i++)
            cells[f][i] = i < 2 || i >= length + 2 ? -1 : first + i - 2 + 100 * f;
        CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_between(first - 2, first + length + 2),
                                         cells[f], NULL, &fields[f]));
    }
    CHECK_OK(hp_exchange_create(queue, line, hp_box_between(first, first + length), fields, NULL, 2, &exchange));
    CHECK(hp_exchange_is_gpu_aware(exchange) == (mock_is_gpu_aware && hp_device_native(hp_queue_device(queue)) >= 0));
    mock_sends = 0;
    CHECK_OK(hp_exchange_begin(queue, exchange, fields, 2));
    CHECK_OK(hp_exchange_end(queue, exchange, fields, 2));
    CHECK(mock_sends == (rank_count == 1 ? 0 : 2));
    hp_exchange_destroy(exchange);
    for (int f = 0; f < 2; f++) {
        hp_buffer_destroy(fields[f]);
        for (int i = 0; i < length + 4; i++)
            CHECK(cells[f][i] == (first + i - 2 + all) % all + 100 * f);
    }
    MPI_Comm_free(&line);
}

/* The second round's memory is the first's, kept. */
static void test_swapping_temporaries(void)
{
    enum { COUNT = 1 << 18 };
    const hp_buffer_options options = {.size = sizeof options,
                                       .memory = mock_is_gpu_aware ? HP_MEMORY_DEVICE : HP_MEMORY_PINNED};
    const int from = (own_rank + 1) % rank_count, to = (own_rank + rank_count - 1) % rank_count;
    static double received[COUNT];
    for (int round = 0; round < 2; round++) {
        hp_buffer *boxes[2];
        void *pointers[2];
        MPI_Request requests[2];
        for (int i = 0; i < 2; i++) {
            CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(double), hp_shape_of(COUNT), &options, &boxes[i]));
            CHECK_OK(hp_buffer_fill_async(queue, boxes[i], 0, sizeof received, &(double){own_rank + 1}, 8, HP_NO_WAIT,
                                          NULL));
            CHECK_OK(hp_buffer_hand_off(queue, boxes[i], i ? HP_ACCESS_WRITE : HP_ACCESS_READ, &pointers[i]));
        }
        MPI_Irecv(pointers[1], COUNT, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(pointers[0], COUNT, MPI_DOUBLE, to, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        CHECK_OK(hp_buffer_read(queue, boxes[1], 0, sizeof received, received));
        double sum = 0;
        for (int i = 0; i < COUNT; i++)
            sum += received[i];
        CHECK(sum == 262144.0 * (from + 1));
        hp_buffer_destroy(boxes[0]);
        hp_buffer_destroy(boxes[1]);
    }
}

int main(int argc, char **argv)
{
    hp_exchange *exchange;
    CHECK_OK(hp_queue_create(NULL, &queue));
    CHECK_STATUS(hp_exchange_create(queue, MPI_COMM_WORLD, hp_box_between(0, 1), NULL, NULL, 0, &exchange),
                 HP_ERROR_INVALID, "not running");
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    mock_is_in_session = true;
    test_periodic_line();
    mock_is_in_session = false;
    test_slips();
    for (int is_aware = 0; is_aware < 2; is_aware++) {
        mock_is_gpu_aware = is_aware;
        test_periodic_line();
        test_swapping_temporaries();
        test_random_fields(is_aware ? 4 : 40);
    }
    mock_is_gpu_aware = false;
    test_failures();
    test_one_rank_failing();
    exchange = test_leaving_for_good();
    if (own_rank == 0)
        printf("ranks: %d;\nchecksum none\n", rank_count);
    printf("correct on %s\n", hp_device_get_info(hp_queue_device(queue))->name);
    const int code = MPI_Finalize();
    hp_exchange_destroy(exchange);
    hp_queue_destroy(queue);
    return code;
}
