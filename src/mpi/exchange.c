/* Running an exchange, and ending its life. Kernels pack into and unpack from the very memory that MPI is given. */
#include "exchange.h"

#include <stdlib.h>
#include <string.h>

static bool is_alike(const hpi_field *field, const hp_buffer *buffer)
{
    const hp_shape shape = hp_buffer_shape(buffer);
    const hp_type type = hp_buffer_type(buffer);
    return memcmp(&shape, &field->shape, offsetof(hp_shape, rank)) == 0 && type.bytes == field->type.bytes &&
           type.hpi_kind == field->type.hpi_kind;
}

static hp_status check_call(const char *call, const hp_queue *queue, const hp_exchange *exchange,
                            hp_buffer *const *fields, size_t count, bool ends)
{
    if (!queue || !exchange || !fields)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: %s is NULL", call,
                            !queue     ? "the queue"
                            : exchange ? "the array of fields"
                                       : "the exchange");
    if (exchange->has_failed)
        return hpi_mpi_fail(HP_ERROR_DEVICE, "%s: MPI has failed in this exchange before", call);
    if (exchange->has_begun != ends)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: the exchange has %s", call,
                            ends ? "not begun" : "begun already; end it first");
    if (hp_queue_device(queue) != exchange->device || count != exchange->field_count)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: the exchange is for %zu fields on %s", call, exchange->field_count,
                            hp_device_get_info(exchange->device)->name);
    for (size_t f = 0; f < count; f++) {
        if (ends && fields[f] != exchange->fields[f].begun)
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu is not the one that began", call, f);
        if (!fields[f] || !is_alike(&exchange->fields[f], fields[f]))
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu lacks the shape or the type that was planned for",
                                call, f);
    }
    return HP_OK;
}

static hp_status move_pieces(hp_queue *queue, const hp_exchange *exchange, hp_buffer *const *fields, int way)
{
    const bool packs = way == HPI_OUTGOING;
    for (size_t f = 0; f < exchange->field_count; f++) {
        const hpi_field *field = &exchange->fields[f];
        const hp_arg cells = hp_arg_aligned(hp_arg_raw(fields[f]), (size_t)field->word_bytes),
                     box = hp_arg_of(exchange->post[way].box);
        if (field->moves[way].count)
            HPI_TRY(hp_call(queue, hpi_move_pieces, hp_elements(field->moves[way].items), packs ? box : cells,
                            packs ? cells : box, field->moves[way].pieces, field->moves[way].count, field->word_bytes,
                            exchange->run, packs));
    }
    return HP_OK;
}

/* So that work which reads a ghost cell too early gets a NaN. */
static hp_status poison_ghosts(hp_queue *queue, const hp_exchange *exchange, hp_buffer *const *fields)
{
    hp_buffer *box = exchange->post[HPI_INCOMING].box;
    HPI_TRY(hp_buffer_fill_async(queue, box, 0, hp_buffer_bytes(box), "\xff", 1, HP_NO_WAIT, NULL));
    return move_pieces(queue, exchange, fields, HPI_INCOMING);
}

static int request_count(const hp_exchange *exchange)
{
    return exchange->post[HPI_INCOMING].count + exchange->post[HPI_OUTGOING].count;
}

static hp_status start_messages(const char *call, hp_exchange *exchange, char *inbox, const char *outbox)
{
    MPI_Request *request = exchange->requests;
    for (int i = 0; i < request_count(exchange); i++)
        request[i] = MPI_REQUEST_NULL;
    for (int i = 0; i < exchange->post[HPI_INCOMING].count; i++) {
        const hpi_message *m = &exchange->post[HPI_INCOMING].messages[i];
        HPI_TRY(HPI_MPI(call, MPI_Irecv, inbox + m->offset, m->units, MPI_UINT64_T, m->rank, m->tag,
                        exchange->communicator, request++));
    }
    for (int i = 0; i < exchange->post[HPI_OUTGOING].count; i++) {
        const hpi_message *m = &exchange->post[HPI_OUTGOING].messages[i];
        HPI_TRY(HPI_MPI(call, MPI_Isend, outbox + m->offset, m->units, MPI_UINT64_T, m->rank, m->tag,
                        exchange->communicator, request++));
    }
    return HP_OK;
}

hp_status hp_exchange_begin(hp_queue *queue, hp_exchange *exchange, hp_buffer *const *fields, size_t count)
{
    HPI_TRY(check_call(__func__, queue, exchange, fields, count, false));
    if (request_count(exchange)) {
        void *inbox, *outbox;
        HPI_TRY(move_pieces(queue, exchange, fields, HPI_OUTGOING));
        if (hp_device_get_info(exchange->device)->kind == HP_DEVICE_CHECK)
            HPI_TRY(poison_ghosts(queue, exchange, fields));
        HPI_TRY(hp_buffer_hand_off(queue, exchange->post[HPI_OUTGOING].box, HP_ACCESS_READ, &outbox));
        HPI_TRY(hp_buffer_hand_off(queue, exchange->post[HPI_INCOMING].box, HP_ACCESS_WRITE, &inbox));
        exchange->has_failed = start_messages(__func__, exchange, inbox, outbox) != HP_OK;
    }
    for (size_t f = 0; f < count; f++)
        exchange->fields[f].begun = fields[f];
    exchange->has_begun = true;
    return exchange->has_failed ? HP_ERROR_DEVICE : HP_OK;
}

static hp_status finish_messages(const char *call, hp_exchange *exchange)
{
    for (int i = 0; i < request_count(exchange); i++)
        HPI_TRY(HPI_MPI(call, MPI_Wait, &exchange->requests[i], MPI_STATUS_IGNORE));
    return HP_OK;
}

/* If a launch fails, the exchange has not ended, and the call may be made again. */
hp_status hp_exchange_end(hp_queue *queue, hp_exchange *exchange, hp_buffer *const *fields, size_t count)
{
    HPI_TRY(check_call(__func__, queue, exchange, fields, count, true));
    exchange->has_failed = finish_messages(__func__, exchange) != HP_OK;
    if (exchange->has_failed)
        return HP_ERROR_DEVICE;
    HPI_TRY(move_pieces(queue, exchange, fields, HPI_INCOMING));
    for (size_t f = 0; f < count; f++)
        if (exchange->fields[f].word_bytes) /* which a rank with no cells lacks */
            HPI_TRY(hp_ghosts_fill(queue, fields[f], exchange->interior, &exchange->fields[f].faces));
    exchange->has_begun = false;
    return HP_OK;
}

/* After a failure a neighbour may never answer. A send cannot be called back, so one that has not ended is given up.
 * Gives whether MPI may still read the outgoing messages. */
static bool drop_messages(hp_exchange *exchange)
{
    bool is_sending = false;
    for (int i = 0; i < request_count(exchange); i++) {
        MPI_Request *request = &exchange->requests[i];
        const bool receives = i < exchange->post[HPI_INCOMING].count;
        int ended = 1;
        if (exchange->has_failed && receives && *request != MPI_REQUEST_NULL)
            MPI_Cancel(request);
        if (!exchange->has_failed || receives)
            MPI_Wait(request, MPI_STATUS_IGNORE);
        else if (MPI_Test(request, &ended, MPI_STATUS_IGNORE) == MPI_SUCCESS && !ended)
            MPI_Request_free(request);
        is_sending |= !ended;
    }
    return is_sending;
}

void hp_exchange_destroy(hp_exchange *exchange)
{
    if (!exchange)
        return;
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (has_ended || !exchange->has_begun || !drop_messages(exchange))
        hp_buffer_destroy(exchange->post[HPI_OUTGOING].box);
    hp_buffer_destroy(exchange->post[HPI_INCOMING].box);
    if (!has_ended)
        MPI_Comm_free(&exchange->communicator);
    for (int way = 0; way < 2; way++) {
        for (size_t f = 0; f < exchange->field_count; f++)
            hp_buffer_destroy(exchange->fields[f].moves[way].pieces);
        free(exchange->post[way].messages);
    }
    free(exchange->requests);
    free(exchange->fields);
    free(exchange);
}
