/* Planning an exchange on a grid. */
#include "exchange.h"

#include <string.h>

#include <hipar/tuning/cpu.h>

/* It has `fields`, or else `buffers` and perhaps their `faces`. */
typedef struct request {
    const hp_field *fields;
    hp_buffer *const *buffers;
    const hp_faces *faces;
    size_t count;
    hp_box cells;
    const hp_ghost_options *options;
} request;

static hp_status read_arguments(const char *call, hp_queue *queue, const request *r, hp_exchange *exchange,
                                hpi_place *place)
{
    exchange->interior = r->cells;
    HPI_TRY(hpi_place_read(call, exchange->communicator, r->cells, place));
    HPI_TRY(hpi_exchange_start(call, queue, r->fields ? (const void *)r->fields : r->buffers, r->count, exchange));
    const hp_status status = hp_ghosts_check_fields(NULL, 0, r->cells, r->options);
    if (status != HP_OK)
        return hpi_mpi_fail(status, "%s%s", call, strchr(hp_last_error(), ':'));
    if (r->options)
        memcpy(&exchange->options, r->options, hp_min(r->options->size, sizeof exchange->options));
    exchange->options.size = sizeof exchange->options;
    exchange->run = hp_device_get_info(exchange->device)->kind == HP_DEVICE_HOST ? HPI_CPU_MESSAGE_RUN : 1;
    for (size_t f = 0; f < r->count; f++) {
        hp_field field = r->fields ? r->fields[f] : (hp_field){.buffer = r->buffers[f]};
        if (r->faces)
            field.faces = r->faces[f];
        if (hp_buffer_device(field.buffer) != exchange->device)
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu is NULL, or not on the queue's device", call, f);
        HPI_TRY(hpi_field_read(call, place, f, &field, &exchange->options, &exchange->fields[f]));
    }
    return HP_OK;
}

static hp_status plan(const char *call, hp_queue *queue, const void *given, hp_exchange *exchange)
{
    hpi_place place;
    HPI_TRY(hpi_mpi_agree(call, exchange->communicator, read_arguments(call, queue, given, exchange, &place)));
    HPI_TRY(hpi_place_join(call, exchange, &place));
    return hpi_mpi_agree(call, exchange->communicator,
                         place.is_empty ? HP_OK : hpi_plan_messages(call, queue, &place, exchange));
}

hp_status hp_exchange_create(hp_queue *queue, MPI_Comm cartesian, hp_box interior, hp_buffer *const *fields,
                             const hp_faces *faces, size_t count, hp_exchange **out)
{
    const request r = {.buffers = fields, .faces = faces, .count = count, .cells = interior};
    return hpi_exchange_create(__func__, queue, cartesian, true, plan, &r, out);
}

hp_status hp_exchange_create_fields(hp_queue *queue, MPI_Comm cartesian, const hp_field *fields, size_t count,
                                    hp_box cells, const hp_ghost_options *options, hp_exchange **out)
{
    const request r = {.fields = fields, .count = count, .cells = cells, .options = options};
    return hpi_exchange_create(__func__, queue, cartesian, true, plan, &r, out);
}
