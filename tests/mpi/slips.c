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

static hp_buffer *array_of(hp_shape shape)
{
    hp_buffer *array;
    CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(int), shape, NULL, &array));
    return array;
}

/* With no `words`, it is taken. Destroys the field. */
static void check_plan(MPI_Comm grid, hp_box interior, hp_buffer *field, hp_faces faces, const char *words)
{
    hp_exchange *exchange;
    const hp_status status = hp_exchange_create(queue, grid, interior, &field, &faces, 1, &exchange);
    CHECK(words ? status == HP_ERROR_INVALID && strstr(hp_last_error(), words) : status == HP_OK);
    hp_exchange_destroy(exchange);
    hp_buffer_destroy(field);
}

static void check_blocks(MPI_Comm grid, int x, int y, const char *words)
{
    check_plan(grid, hp_box_between(x, x + 4, y, y + 4), array_of(hp_shape_between(x - 1, x + 5, y - 1, y + 5)),
               (hp_faces){.all.rule = HP_GHOSTS_CLAMPED}, words);
}

static void test_misplaced_blocks(MPI_Comm ring, MPI_Comm line)
{
    if (rank_count == 1)
        return;
    const int own = 4 * own_rank, turned = 4 * ((own_rank + 1) % rank_count);
    check_blocks(line, own, 7, NULL);
    check_blocks(line, 1, 1, NULL);
    check_blocks(ring, turned, 0, NULL);
    check_blocks(line, 0, own, "first dimension cuts x");
    check_blocks(line, turned, 0, "not where the one before it ends");
    check_blocks(line, -own, 0, "not where the one before it ends");
    check_blocks(ring, 3 * own_rank, 0, "not where the one before it ends");
    if (rank_count != 4)
        return;
    MPI_Comm square;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 2}, (int[]){0, 0}, 0, &square);
    check_blocks(square, own_rank / 2 * 4, own_rank % 2 * 4, NULL);
    check_blocks(square, 0, own_rank % 2 * 4, NULL);
    check_blocks(square, own_rank % 2 * 4, own_rank / 2 * 4, "first dimension cuts x");
    MPI_Comm_free(&square);
}

/* Each is refused when it is planned, and also on the ranks that have no such face. */
static void test_bad_rules(MPI_Comm line)
{
    const hp_box four = hp_box_between(0, 4);
    const hp_faces clamped = {.all.rule = HP_GHOSTS_CLAMPED};
    check_plan(line, four, row_of(4, 1), (hp_faces){.all = {HP_GHOSTS_CONSTANT, 0.5, NULL, 0}},
               "hp_exchange_create: field 0: the face low[0] has a value that does not fit");
    check_plan(line, four, row_of(4, 1), (hp_faces){.all.rule = HP_GHOSTS_NEGATED}, "aligned reals");
    check_plan(line, four, row_of(4, 1), (hp_faces){.all.rule = HP_GHOSTS_CLAMPED, .low[1].rule = HP_GHOSTS_REFLECTED},
               "lacks that axis");
    check_plan(line, hp_box_of(1, 1, 0, 2, 2, 1), array_of(hp_shape_of(4, 4, 3)), clamped, "other fields");
    check_plan(line, hp_box_of(1, 1, 1, 2, 2, 1), array_of(hp_shape_of(4, 4, 3)), clamped, NULL);
    check_plan(line, hp_box_of(1, 1, 0, 2, 2, 0), array_of(hp_shape_of(4, 4)), clamped, "no cells along axis 2");
    check_plan(line, hp_box_between(1, 3, 1, 3), array_of(hp_shape_of(4, 4)),
               (hp_faces){.all.rule = HP_GHOSTS_CLAMPED, .high[1].rule = HP_GHOSTS_PERIODIC},
               "the opposite one is not");
    MPI_Comm torus;
    MPI_Cart_create(MPI_COMM_WORLD, 3, (int[]){rank_count, 1, 1}, (int[]){1, 1, 1}, 0, &torus);
    check_plan(torus, hp_box_of(1, 1, 0, 2, 2, 1), array_of(hp_shape_of(4, 4, 3)), (hp_faces){0}, "other fields");
    check_plan(torus, hp_box_between(1, 3, 1, 3), array_of(hp_shape_of(4, 4)), (hp_faces){0}, NULL);
    MPI_Comm_free(&torus);
}

static void test_kept_element(MPI_Comm line)
{
    hp_buffer *field = row_of(4, 1);
    hp_exchange *exchange;
    int wall = 77, ghost;
    CHECK_OK(hp_exchange_create(queue, line, hp_box_between(0, 4), &field,
                                &(hp_faces){.all = {HP_GHOSTS_CONSTANT, 0, &wall, 0}}, 1, &exchange));
    wall = 0;
    CHECK_OK(hp_exchange_begin(queue, exchange, &field, 1));
    CHECK_OK(hp_exchange_end(queue, exchange, &field, 1));
    CHECK_OK(hp_buffer_read(queue, field, 0, sizeof ghost, &ghost));
    CHECK(ghost == (own_rank ? 5 : 77));
    hp_exchange_destroy(exchange);
    hp_buffer_destroy(field);
}

static void test_bad_calls(MPI_Comm ring)
{
    hp_buffer *field = row_of(4, 1), *twin = row_of(4, 1), *wider = row_of(4, 2);
    hp_exchange *exchanges[5];
    int ghost;
    for (int i = 0; i < 5; i++)
        CHECK_OK(hp_exchange_create(queue, ring, hp_box_between(0, 4), &field, NULL, 1, &exchanges[i]));
    CHECK_STATUS(hp_exchange_end(queue, exchanges[0], &field, 1), HP_ERROR_INVALID, "not begun");
    CHECK_STATUS(hp_exchange_begin(queue, exchanges[1], &wider, 1), HP_ERROR_INVALID, "lacks the shape");
    CHECK_STATUS(hp_exchange_begin(queue, exchanges[2], &field, 0), HP_ERROR_INVALID, "is for 1 field");
    CHECK_OK(hp_exchange_begin(queue, exchanges[3], &twin, 1));
    CHECK_STATUS(hp_exchange_begin(queue, exchanges[3], &twin, 1), HP_ERROR_INVALID, "begun already");
    CHECK_OK(hp_buffer_read(queue, twin, 0, sizeof ghost, &ghost));
    CHECK(ghost == (hp_device_get_info(hp_queue_device(queue))->kind == HP_DEVICE_CHECK && rank_count > 1 ? -1 : 5));
    CHECK_OK(hp_exchange_begin(queue, exchanges[4], &twin, 1));
    CHECK_STATUS(hp_exchange_end(queue, exchanges[4], &field, 1), HP_ERROR_INVALID, "not the one that began");
    for (int i = 0; i < 5; i++) {
        CHECK_STATUS(hp_exchange_begin(queue, exchanges[i], &field, 1), HP_ERROR_DEVICE, "can only be destroyed");
        hp_exchange_destroy(exchanges[i]);
    }
    hp_buffer_destroy(field);
    hp_buffer_destroy(twin);
    hp_buffer_destroy(wider);
}

void test_slips(void)
{
    MPI_Comm ring = line_of_ranks(true), line = line_of_ranks(false);
    MPI_Errhandler handler;
    test_bad_plans(ring, line);
    test_misplaced_blocks(ring, line);
    test_bad_rules(line);
    test_kept_element(line);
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
