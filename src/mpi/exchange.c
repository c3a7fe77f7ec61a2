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

static hp_status check_call(const char *call, hp_queue *queue, const hp_exchange *exchange, hp_buffer *const *fields,
                            size_t count, bool ends)
{
    if (!queue || !exchange || !fields)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: %s is NULL", call,
                            !queue     ? "the queue"
                            : exchange ? "the array of fields"
                                       : "the exchange");
    if (exchange->has_failed)
        return hpi_mpi_fail(HP_ERROR_DEVICE, "%s: the exchange has failed before, and can only be destroyed", call);
    if (hpi_mpi_has_ended())
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: MPI is not running", call);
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
    /* A queue that is recording refuses a mark, but would keep the launches. */
    const hp_status status = hp_queue_mark(queue, HP_NO_WAIT, NULL);
    return status == HP_ERROR_INVALID
               ? hpi_mpi_fail(status, "%s: the queue is recording, and an exchange cannot be recorded", call)
               : status;
}

static hp_status move_pieces(hp_queue *queue, const hp_exchange *exchange, hp_buffer *const *fields, int heading)
{
    const bool packs = heading == HPI_OUTGOING;
    if (exchange->has_lists)
        return hpi_lists_move(queue, exchange, fields, heading);
    for (size_t f = 0; f < exchange->field_count; f++) {
        const hpi_field *field = &exchange->fields[f];
        const hp_arg cells = hp_arg_aligned(hp_arg_raw(fields[f]), (size_t)field->word_bytes),
                     box = hp_arg_of(exchange->boxes[heading]);
        if (field->moves[heading].count)
            HPI_TRY(hp_call(queue, hpi_move_pieces, hp_elements(field->moves[heading].items), packs ? box : cells,
                            packs ? cells : box, field->moves[heading].pieces, field->moves[heading].count,
                            field->word_bytes, exchange->run, packs));
    }
    return HP_OK;
}

/* So that work which reads a ghost cell too early gets a NaN. */
static hp_status poison_ghosts(hp_queue *queue, const hp_exchange *exchange, hp_buffer *const *fields)
{
    hp_buffer *box = exchange->boxes[HPI_INCOMING];
    HPI_TRY(hp_buffer_fill_async(queue, box, 0, hp_buffer_bytes(box), "\xff", 1, HP_NO_WAIT, NULL));
    return move_pieces(queue, exchange, fields, HPI_INCOMING);
}

static hp_status begin(const char *call, hp_queue *queue, hp_exchange *exchange, hp_buffer *const *fields, size_t count,
                       bool reverses)
{
    HPI_TRY(check_call(call, queue, exchange, fields, count, false));
    if (exchange->has_lists)
        HPI_TRY(hpi_lists_turn(call, exchange, reverses));
    else if (reverses)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: only an exchange by lists goes in reverse", call);
    if (exchange->post) {
        void *inbox, *outbox;
        HPI_TRY(move_pieces(queue, exchange, fields, HPI_OUTGOING));
        if (hp_device_get_info(exchange->device)->kind == HP_DEVICE_CHECK && !reverses)
            HPI_TRY(poison_ghosts(queue, exchange, fields));
        HPI_TRY(hp_buffer_hand_off(queue, exchange->boxes[HPI_OUTGOING], HP_ACCESS_READ, &outbox));
        HPI_TRY(hp_buffer_hand_off(queue, exchange->boxes[HPI_INCOMING], HP_ACCESS_WRITE, &inbox));
        HPI_TRY(hpi_post_start(call, exchange->post, inbox, outbox));
    }
    for (size_t f = 0; f < count; f++)
        exchange->fields[f].begun = fields[f];
    exchange->has_begun = true;
    return HP_OK;
}

static hp_status end(const char *call, hp_queue *queue, hp_exchange *exchange, hp_buffer *const *fields, size_t count)
{
    HPI_TRY(check_call(call, queue, exchange, fields, count, true));
    if (exchange->post) {
        HPI_TRY(hpi_post_finish(call, exchange->post));
        HPI_TRY(move_pieces(queue, exchange, fields, HPI_INCOMING));
    }
    for (size_t f = 0; exchange->walls && f < count; f++)
        exchange->walls[f] = (hp_field){fields[f], exchange->fields[f].nodes, exchange->fields[f].faces};
    if (exchange->walls)
        HPI_TRY(hp_ghosts_fill_fields(queue, exchange->walls, count, exchange->interior, &exchange->options));
    exchange->has_begun = false;
    return HP_OK;
}

/* The caller may never call again, so any failure is the exchange's end, and the neighbours are told at once. */
static hp_status pass_on(hp_exchange *exchange, hp_status status)
{
    if (status != HP_OK && exchange) {
        exchange->has_failed = true;
        hpi_post_close(exchange->post);
    }
    return status;
}

hp_status hp_exchange_begin(hp_queue *queue, hp_exchange *exchange, hp_buffer *const *fields, size_t count)
{
    return pass_on(exchange, begin(__func__, queue, exchange, fields, count, false));
}

hp_status hp_exchange_begin_reverse(hp_queue *queue, hp_exchange *exchange, hp_buffer *const *fields, size_t count)
{
    return pass_on(exchange, begin(__func__, queue, exchange, fields, count, true));
}

hp_status hp_exchange_end(hp_queue *queue, hp_exchange *exchange, hp_buffer *const *fields, size_t count)
{
    return pass_on(exchange, end(__func__, queue, exchange, fields, count));
}

void hp_exchange_destroy(hp_exchange *exchange)
{
    if (!exchange)
        return;
    const bool frees_boxes = hpi_post_leave(exchange->post);
    if (!hpi_mpi_has_ended())
        MPI_Comm_free(&exchange->communicator);
    for (int heading = 0; frees_boxes && heading < 2; heading++)
        hp_buffer_destroy(exchange->boxes[heading]);
    for (size_t f = 0; f < exchange->field_count; f++) {
        hp_buffer_destroy(exchange->fields[f].moves[HPI_OUTGOING].pieces);
        hp_buffer_destroy(exchange->fields[f].moves[HPI_INCOMING].pieces);
        free(exchange->fields[f].elements);
    }
    hp_buffer_destroy(exchange->entries[HPI_OWNED]);
    hp_buffer_destroy(exchange->entries[HPI_GHOSTS]);
    free(exchange->walls);
    free(exchange->fields);
    free(exchange);
}
