/* One rank fails, in each way in turn. A rank that is left waiting shows as a test that never ends. */
#include "support.h"

HP_DECLARE_KERNEL(insist);

/* Messages of LONG cells are too large for MPI to send before their receives are posted. */
enum { LONG = 40000, STEPS = 6, MOST_MPI_CALLS = 8 };

typedef enum mishap {
    NONE,
    FAULT,
    LEAVES_BEFORE_BEGIN,
    LEAVES_BEFORE_END,
    BEGIN_WITHOUT_QUEUE,
    BEGIN_WITH_OTHER_SHAPE,
    BEGIN_TWICE,
    BEGIN_RECORDED,
    END_WITHOUT_BEGIN,
    END_WITH_OTHER_FIELD,
    END_RECORDED,
    MPI_CALL, /* and those after it, for later calls */
    MISHAPS = MPI_CALL + MOST_MPI_CALLS
} mishap;

typedef struct job {
    MPI_Comm grid;
    hp_buffer *field, *other;
    hp_exchange *exchanges[2];
} job;

static hp_buffer *field_of(hp_shape shape)
{
    hp_buffer *field;
    CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(int), shape, NULL, &field));
    CHECK_OK(hp_buffer_fill(queue, field, 0, hp_buffer_bytes(field), &own_rank, sizeof own_rank));
    return field;
}

static hp_status while_recording(hp_status (*call)(hp_queue *, hp_exchange *, hp_buffer *const *, size_t), job *j)
{
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_STATUS(call(queue, j->exchanges[0], &j->field, 1), HP_ERROR_INVALID, "cannot be recorded");
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    CHECK(hp_recording_steps(recording) == 0);
    hp_recording_destroy(recording);
    return HP_ERROR_INVALID;
}

static hp_status begin(job *j, hp_exchange *exchange, mishap what)
{
    if (what == FAULT)
        CHECK_OK(hp_launch(queue, &insist, hp_elements(1), 0));
    if (what == BEGIN_TWICE)
        CHECK_OK(hp_exchange_begin(queue, exchange, &j->field, 1));
    if (what >= MPI_CALL)
        mock_calls_to_failure = what - MPI_CALL;
    return what == LEAVES_BEFORE_BEGIN ? HP_ERROR_LIMIT
           : what == END_WITHOUT_BEGIN ? HP_OK
           : what == BEGIN_RECORDED    ? while_recording(hp_exchange_begin, j)
                                       : hp_exchange_begin(what == BEGIN_WITHOUT_QUEUE ? NULL : queue, exchange,
                                                        what == BEGIN_WITH_OTHER_SHAPE ? &j->other : &j->field, 1);
}

static hp_status step(job *j, hp_exchange *exchange, mishap what)
{
    const hp_status status = begin(j, exchange, what);
    return status != HP_OK             ? status
           : what == LEAVES_BEFORE_END ? HP_ERROR_LIMIT
           : what == END_RECORDED
               ? while_recording(hp_exchange_end, j)
               : hp_exchange_end(queue, exchange, what == END_WITH_OTHER_FIELD ? &j->other : &j->field, 1);
}

/* With one exchange, a failed call has told the neighbours, so the ranks can meet before they destroy it. With two,
 * they destroy them in different orders. */
static void run(job *j, hp_box interior, int count, int victim, mishap what)
{
    for (int i = 0; i < count; i++)
        CHECK_OK(hp_exchange_create(queue, j->grid, interior, &j->field, &(hp_faces){.all.rule = HP_GHOSTS_CLAMPED}, 1,
                                    &j->exchanges[i]));
    hp_status status = HP_OK;
    mock_collectives = 0;
    for (int i = 0; i < STEPS * count && status == HP_OK; i++)
        status = step(j, j->exchanges[i % count], own_rank == victim && i == count ? what : NONE);
    CHECK(mock_collectives == 0);
    if (what == NONE || own_rank == victim)
        CHECK((status == HP_OK) == (what == NONE) && (status == HP_ERROR_KERNEL) == (what == FAULT));
    else
        CHECK_STATUS(status, HP_ERROR_DEVICE, "failed or been destroyed on rank");
    if (count == 1 && what != LEAVES_BEFORE_BEGIN && what != LEAVES_BEFORE_END)
        MPI_Barrier(j->grid);
    for (int i = 0; i < count; i++)
        hp_exchange_destroy(j->exchanges[(i + own_rank) % count]);
    MPI_Barrier(j->grid);
}

/* Each grid ends with a run that goes well, which a message left over from an earlier one would spoil. */
static void fail_each_call(MPI_Comm grid, hp_shape shape, hp_box interior)
{
    job j = {grid, field_of(shape), field_of(hp_shape_of(1)), {NULL}};
    for (int what = MISHAPS - 1; what >= NONE; what--)
        for (int count = 1; count <= 2; count++)
            run(&j, interior, count, (what + count) % rank_count, (mishap)what);
    hp_buffer_destroy(j.field);
    hp_buffer_destroy(j.other);
    MPI_Comm_free(&j.grid);
}

void test_one_rank_failing(void)
{
    if (rank_count != 4)
        return;
    MPI_Comm square;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 2}, (int[]){1, 0}, 0, &square);
    fail_each_call(square, hp_shape_between(-1, 3, -1, 3), hp_box_between(0, 2, 0, 2));
    fail_each_call(line_of_ranks(true), hp_shape_between(-1, 3), hp_box_between(0, 2));
    /* Cells go only upward here. */
    const int rows = hp_device_get_info(hp_queue_device(queue))->kind == HP_DEVICE_CHECK ? 2 : LONG;
    fail_each_call(line_of_ranks(false), hp_shape_between(-1, 1, 0, rows), hp_box_between(0, 1, 0, rows));
}

/* The first rank goes straight on to MPI_Finalize(), and the caller destroys the exchange after that. */
hp_exchange *test_leaving_for_good(void)
{
    MPI_Comm line = line_of_ranks(true);
    hp_buffer *field = field_of(hp_shape_between(-1, 3));
    hp_exchange *exchange;
    CHECK_OK(hp_exchange_create(queue, line, hp_box_between(0, 2), &field, NULL, 1, &exchange));
    MPI_Comm_free(&line);
    hp_status status = HP_OK;
    for (int i = 0; own_rank && i < rank_count && status == HP_OK; i++)
        status = step(&(job){.field = field}, exchange, NONE);
    CHECK(status == (own_rank ? HP_ERROR_DEVICE : HP_OK));
    hp_buffer_destroy(field);
    return exchange;
}
