/* Users' slips and MPI's failures give a status, and leave no rank waiting. */
#include "support.h"

static hp_buffer *row_of(int cells, int width)
{
    hp_buffer *row;
    CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(int), hp_shape_between(-width, cells + width), NULL, &row));
    CHECK_OK(hp_buffer_fill(queue, row, 0, hp_buffer_bytes(row), &(int){5}, sizeof(int)));
    return row;
}

/* Destroys the field. A rank that did nothing wrong may only be told which did. */
static void check_refused(MPI_Comm grid, hp_box interior, hp_buffer *field, hp_ghost_rule rule, hp_status status,
                          const char *words)
{
    hp_exchange *exchange;
    CHECK(hp_exchange_create(queue, grid, interior, &field, &(hp_faces){.low[0].rule = rule, .high[0].rule = rule}, 1,
                             &exchange) == status);
    int says_why = strstr(hp_last_error(), words) != NULL;
    CHECK(!exchange && (says_why || strstr(hp_last_error(), "failed on rank")));
    MPI_Allreduce(MPI_IN_PLACE, &says_why, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    CHECK(says_why);
    hp_buffer_destroy(field);
}

static void test_bad_plans(MPI_Comm ring, MPI_Comm line)
{
    const hp_box four = hp_box_between(0, 4);
    const bool is_last = own_rank == rank_count - 1;
    check_refused(MPI_COMM_WORLD, four, row_of(4, 1), 0, HP_ERROR_INVALID, "MPI_Cart_create");
    check_refused(MPI_COMM_NULL, four, row_of(4, 1), 0, HP_ERROR_INVALID, "MPI_COMM_NULL");
    check_refused(line, four, row_of(4, 1), 0, HP_ERROR_INVALID, "no rule");
    check_refused(line, four, row_of(4, 1), HP_GHOSTS_PERIODIC, HP_ERROR_INVALID, "the communicator is not");
    check_refused(ring, four, row_of(4, 1), HP_GHOSTS_CLAMPED, HP_ERROR_INVALID, "is periodic there");
    check_refused(ring, four, is_last ? NULL : row_of(4, 1), 0, HP_ERROR_INVALID, "field 0 is NULL");
    check_refused(ring, four, row_of(is_last ? 2 : 4, 1), 0, HP_ERROR_INVALID, "does not hold the interior");
    if (rank_count == 1)
        return;
    check_refused(ring, four, row_of(4, 1 + is_last), 0, HP_ERROR_INVALID, "fields differ");
    check_refused(ring, hp_box_between(0, 2 - is_last), row_of(2 - is_last, 2), 0, HP_ERROR_LIMIT,
                  "fewer than the 2 ghosts");
    MPI_Comm across;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){1, rank_count}, (int[]){1, 1}, 0, &across);
    check_refused(across, hp_box_between(0, 4 + is_last), row_of(4 + is_last, 1), 0, HP_ERROR_INVALID,
                  "first dimension cuts x");
    MPI_Comm_free(&across);
}

static void test_bad_calls(MPI_Comm ring)
{
    hp_buffer *field = row_of(4, 1), *twin = row_of(4, 1), *wider = row_of(4, 2);
    hp_exchange *exchange;
    int ghost;
    CHECK_OK(hp_exchange_create(queue, ring, hp_box_between(0, 4), &field, NULL, 1, &exchange));
    CHECK_STATUS(hp_exchange_end(queue, exchange, &field, 1), HP_ERROR_INVALID, "not begun");
    CHECK_STATUS(hp_exchange_begin(queue, exchange, &wider, 1), HP_ERROR_INVALID, "lacks the shape");
    CHECK_STATUS(hp_exchange_begin(queue, exchange, &field, 0), HP_ERROR_INVALID, "is for 1 field");
    CHECK_OK(hp_exchange_begin(queue, exchange, &twin, 1));
    CHECK_STATUS(hp_exchange_begin(queue, exchange, &twin, 1), HP_ERROR_INVALID, "begun already");
    CHECK_STATUS(hp_exchange_end(queue, exchange, &field, 1), HP_ERROR_INVALID, "not the one that began");
    CHECK_OK(hp_buffer_read(queue, twin, 0, sizeof ghost, &ghost));
    CHECK(ghost == (hp_device_get_info(hp_queue_device(queue))->kind == HP_DEVICE_CHECK && rank_count > 1 ? -1 : 5));
    hp_exchange_destroy(exchange);
    hp_buffer_destroy(field);
    hp_buffer_destroy(twin);
    hp_buffer_destroy(wider);
}

void test_slips(void)
{
    MPI_Comm ring = line_of_ranks(true), line = line_of_ranks(false);
    MPI_Errhandler handler;
    test_bad_plans(ring, line);
    test_bad_calls(ring);
    MPI_Comm_get_errhandler(ring, &handler);
    CHECK(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Comm_free(&ring);
    MPI_Comm_free(&line);
}

/* Each call fails in turn, on all ranks at once. */
void test_failures(void)
{
    hp_buffer *field = row_of(4, 1);
    int failures = 0;
    for (hp_status status = HP_ERROR_DEVICE; status != HP_OK; failures += status != HP_OK) {
        MPI_Comm ring = line_of_ranks(true);
        hp_exchange *exchange;
        mock_calls_to_failure = failures;
        status = hp_exchange_create(queue, ring, hp_box_between(0, 4), &field, NULL, 1, &exchange);
        if (status == HP_OK)
            status = hp_exchange_begin(queue, exchange, &field, 1);
        if (status == HP_OK)
            status = hp_exchange_end(queue, exchange, &field, 1);
        CHECK((status == HP_OK) == (mock_calls_to_failure >= 0));
        CHECK(status == HP_OK || (status == HP_ERROR_DEVICE && strstr(hp_last_error(), ": MPI_")));
        mock_calls_to_failure = -1;
        if (exchange && status != HP_OK)
            CHECK_STATUS(hp_exchange_begin(queue, exchange, &field, 1), HP_ERROR_DEVICE, "before");
        MPI_Barrier(ring);
        hp_exchange_destroy(exchange);
        MPI_Comm_free(&ring);
    }
    CHECK(failures == (rank_count == 1 ? 6 : 14));
    hp_buffer_destroy(field);
}
