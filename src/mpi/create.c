/* Making an exchange. A rank that fails still makes the same collective calls as the others, so that none hangs. */
#include "exchange.h"

#include <stdlib.h>

#include <hipar/tuning/cpu.h>

static const char call[] = "hp_exchange_create";

/* The copy keeps the exchange's messages apart from the program's, and returns its errors. */
static hp_status copy_communicator(MPI_Comm given, MPI_Comm *out)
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
        status = topology == MPI_CART
                     ? HPI_MPI(call, MPI_Comm_dup, given, out)
                     : hpi_mpi_fail(HP_ERROR_INVALID, "%s: the communicator must come from MPI_Cart_create()", call);
    MPI_Comm_set_errhandler(given, programs);
    MPI_Errhandler_free(&programs);
    return status;
}

static hp_status read_arguments(hp_queue *queue, hp_buffer *const *fields, const hp_faces *faces, size_t count,
                                hp_exchange *exchange, hpi_place *place)
{
    HPI_TRY(hpi_place_read(call, exchange->communicator, exchange->interior, place));
    if (!queue || !fields || !count)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: %s", call, queue ? "there are no fields" : "the queue is NULL");
    if (count > HP_MAX_EXCHANGED_FIELDS)
        return hpi_mpi_fail(HP_ERROR_LIMIT, "%s: there are %zu fields, and the limit is %d", call, count,
                            HP_MAX_EXCHANGED_FIELDS);
    exchange->device = hp_queue_device(queue);
    const hp_device_kind kind = hp_device_get_info(exchange->device)->kind;
    HPI_TRY(hpi_mpi_takes_memory_of(call, kind, &exchange->is_gpu_aware));
    exchange->run = kind == HP_DEVICE_HOST ? HPI_CPU_MESSAGE_RUN : 1;
    exchange->fields = calloc(count, sizeof *exchange->fields);
    if (!exchange->fields)
        return hpi_mpi_fail_memory(call);
    exchange->field_count = count;
    for (size_t f = 0; f < count; f++) {
        if (hp_buffer_device(fields[f]) != exchange->device)
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu is NULL, or not on the queue's device", call, f);
        HPI_TRY(hpi_field_read(call, place, f, fields[f], faces ? &faces[f] : NULL, &exchange->fields[f]));
    }
    return HP_OK;
}

static hp_status plan(hp_queue *queue, hp_buffer *const *fields, const hp_faces *faces, size_t count,
                      hp_exchange *exchange)
{
    hpi_place place;
    HPI_TRY(hpi_mpi_agree(call, exchange->communicator, read_arguments(queue, fields, faces, count, exchange, &place)));
    HPI_TRY(hpi_place_join(call, exchange, &place));
    return hpi_mpi_agree(call, exchange->communicator,
                         place.is_empty ? HP_OK : hpi_plan_messages(call, queue, &place, exchange));
}

hp_status hp_exchange_create(hp_queue *queue, MPI_Comm cartesian, hp_box interior, hp_buffer *const *fields,
                             const hp_faces *faces, size_t count, hp_exchange **out)
{
    if (out)
        *out = NULL;
    MPI_Comm communicator;
    HPI_TRY(copy_communicator(cartesian, &communicator));
    hp_exchange *exchange = out ? calloc(1, sizeof *exchange) : NULL;
    if (!exchange) {
        const hp_status status = hpi_mpi_fail(out ? HP_ERROR_OUT_OF_MEMORY : HP_ERROR_INVALID, "%s: %s", call,
                                              out ? "the host is out of memory" : "out is NULL");
        (void)hpi_mpi_agree(call, communicator, status);
        MPI_Comm_free(&communicator);
        return status;
    }
    exchange->communicator = communicator;
    exchange->interior = interior;
    const hp_status status = plan(queue, fields, faces, count, exchange);
    if (status != HP_OK) {
        hp_exchange_destroy(exchange);
        return status;
    }
    hpi_post_open(exchange->post, communicator, cartesian);
    *out = exchange;
    return HP_OK;
}

int hp_exchange_is_gpu_aware(const hp_exchange *exchange)
{
    return exchange && exchange->is_gpu_aware;
}
