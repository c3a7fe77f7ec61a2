/* Making an exchange. A rank that fails still makes the same collective calls as the others, so that none hangs. */
#include "exchange.h"

#include <stdlib.h>

/* The copy keeps the exchange's messages apart from the program's, and returns its errors. */
static hp_status copy_communicator(const char *call, MPI_Comm given, bool is_cartesian, MPI_Comm *out)
{
    int started = 0, topology = MPI_UNDEFINED;
    MPI_Initialized(&started);
    /* Without MPI_Init(), any communicator but these comes from a session of MPI 4. */
    const bool is_running = !hpi_mpi_has_ended() && (started || (given != MPI_COMM_WORLD && given != MPI_COMM_SELF));
    if (!is_running || given == MPI_COMM_NULL)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: %s", call,
                            is_running ? "the communicator is MPI_COMM_NULL" : "MPI is not running");
    MPI_Errhandler programs;
    HPI_TRY(HPI_MPI(call, MPI_Comm_get_errhandler, given, &programs));
    hp_status status = HPI_MPI(call, MPI_Comm_set_errhandler, given, MPI_ERRORS_RETURN);
    if (status == HP_OK)
        status = HPI_MPI(call, MPI_Topo_test, given, &topology);
    if (status == HP_OK)
        status = topology == MPI_CART || !is_cartesian
                     ? HPI_MPI(call, MPI_Comm_dup, given, out)
                     : hpi_mpi_fail(HP_ERROR_INVALID, "%s: the communicator must come from MPI_Cart_create()", call);
    MPI_Comm_set_errhandler(given, programs);
    MPI_Errhandler_free(&programs);
    return status;
}

hp_status hpi_exchange_start(const char *call, hp_queue *queue, const void *fields, size_t count, hp_exchange *exchange)
{
    if (!queue || !fields || !count)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: %s", call, queue ? "there are no fields" : "the queue is NULL");
    if (count > HP_MAX_EXCHANGED_FIELDS)
        return hpi_mpi_fail(HP_ERROR_LIMIT, "%s: there are %zu fields, and the limit is %d", call, count,
                            HP_MAX_EXCHANGED_FIELDS);
    exchange->device = hp_queue_device(queue);
    HPI_TRY(hpi_mpi_takes_memory_of(call, hp_device_get_info(exchange->device)->kind, &exchange->is_gpu_aware));
    exchange->fields = calloc(count, sizeof *exchange->fields);
    if (!exchange->fields)
        return hpi_mpi_fail_memory(call);
    exchange->field_count = count;
    return HP_OK;
}

hp_status hpi_exchange_make_boxes(const char *call, hp_queue *queue, const int64_t bytes[2], hp_exchange *exchange)
{
    if (!exchange->post->count) {
        free(exchange->post);
        exchange->post = NULL;
        return HP_OK;
    }
    const hp_buffer_options options = {.size = sizeof options,
                                       .memory = exchange->is_gpu_aware ? HP_MEMORY_DEVICE : HP_MEMORY_PINNED};
    for (int heading = 0; heading < 2; heading++)
        HPI_TRY(hp_buffer_create(queue, (size_t)bytes[heading], &options, &exchange->boxes[heading]));
    exchange->post->sink = malloc((size_t)bytes[HPI_INCOMING]);
    return exchange->post->sink ? HP_OK : hpi_mpi_fail_memory(call);
}

hp_status hpi_exchange_create(const char *call, hp_queue *queue, MPI_Comm given, bool is_cartesian, hpi_planner *plan,
                              const void *request, hp_exchange **out)
{
    if (out)
        *out = NULL;
    MPI_Comm communicator;
    HPI_TRY(copy_communicator(call, given, is_cartesian, &communicator));
    hp_exchange *exchange = out ? calloc(1, sizeof *exchange) : NULL;
    if (!exchange) {
        const hp_status status = hpi_mpi_fail(out ? HP_ERROR_OUT_OF_MEMORY : HP_ERROR_INVALID, "%s: %s", call,
                                              out ? "the host is out of memory" : "out is NULL");
        (void)hpi_mpi_agree(call, communicator, status);
        MPI_Comm_free(&communicator);
        return status;
    }
    exchange->communicator = communicator;
    const hp_status status = plan(call, queue, request, exchange);
    if (status != HP_OK) {
        hp_exchange_destroy(exchange);
        return status;
    }
    hpi_post_open(exchange->post, communicator, given);
    *out = exchange;
    return HP_OK;
}

int hp_exchange_messages(const hp_exchange *exchange)
{
    return exchange && exchange->post ? exchange->post->count : 0;
}

int hp_exchange_is_gpu_aware(const hp_exchange *exchange)
{
    return exchange && exchange->is_gpu_aware;
}
