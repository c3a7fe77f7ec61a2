/* Laying out the messages. There is one for each direction in which a neighbour lies, corners included, so they all
 * travel at once. A direction is a number in base 3, whose digit for an axis says low, level or high; it is also the
 * tag of the message that goes that way, which tells two messages between the same ranks apart. */
#include "exchange.h"

#include <stdlib.h>

enum { LEVEL = 1, LEAST_ROW = 8 };

typedef struct planner {
    const char *call;
    const hpi_place *place;
    hp_exchange *exchange;
    int way, directions;
    hpi_piece *pieces; /* `directions` for each field */
    int64_t bytes;
} planner;

static int digit_of(int direction, int axis)
{
    while (axis--)
        direction /= 3;
    return direction % 3;
}

static hp_status find_rank(const planner *p, int direction, int *rank)
{
    int coordinates[HP_MAX_RANK];
    *rank = MPI_PROC_NULL;
    for (int d = 0; d < p->place->dimensions; d++) {
        const int digit = digit_of(direction, d);
        coordinates[d] = digit == LEVEL ? p->place->own[d] : p->place->neighbours[d][digit / 2];
        if (coordinates[d] == HPI_NO_NEIGHBOUR)
            return HP_OK;
    }
    return direction == p->directions / 2
               ? HP_OK
               : HPI_MPI(p->call, MPI_Cart_rank, p->exchange->communicator, coordinates, rank);
}

/* Gives how many cells a piece has along an axis, and the first, counted from the field's. Where it is level, it takes
 * in the ghosts that the program keeps, since the corners beside them come from those. */
static int64_t cells_along(const planner *p, const hpi_field *field, int axis, int digit, int64_t *first)
{
    const int64_t low = field->widths[axis][HPI_LOW], high = field->widths[axis][HPI_HIGH],
                  count = p->place->count[axis];
    const int *neighbours = p->place->neighbours[axis];
    if (digit != LEVEL) {
        *first = p->way == HPI_INCOMING ? (digit < LEVEL ? 0 : low + count) : digit < LEVEL ? low : count;
        return (digit < LEVEL) == (p->way == HPI_INCOMING) ? low : high;
    }
    const bool keeps_low = neighbours[HPI_LOW] == HPI_NO_NEIGHBOUR && field->faces.low[axis].rule == HP_GHOSTS_KEPT;
    const bool keeps_high = neighbours[HPI_HIGH] == HPI_NO_NEIGHBOUR && field->faces.high[axis].rule == HP_GHOSTS_KEPT;
    *first = keeps_low ? 0 : low;
    return low + count + (keeps_high ? high : 0) - *first;
}

/* A short row goes last, so that a CPU's inner loop is long. Both ends do alike, whatever their devices. */
static hpi_piece piece_toward(const planner *p, const hpi_field *field, int direction)
{
    int64_t counts[HP_MAX_RANK];
    hpi_piece piece = {.words = 1, .counts = {1}};
    for (int d = 0; d < HP_MAX_RANK; d++) {
        int64_t first;
        counts[d] = cells_along(p, field, d, d < p->place->dimensions ? digit_of(direction, d) : LEVEL, &first);
        piece.in_field += first * field->steps[d];
    }
    counts[0] *= field->steps[0] / field->word_bytes;
    for (int i = 0, axes = 0; i < HP_MAX_RANK; i++) {
        const int d = (i + (counts[0] < LEAST_ROW)) % HP_MAX_RANK;
        piece.words *= counts[d];
        if (counts[d] > 1) {
            piece.counts[axes] = counts[d];
            piece.steps[axes++] = d ? field->steps[d] : field->word_bytes;
        }
    }
    return piece;
}

static hp_status add_message(planner *p, int direction, int rank)
{
    hp_exchange *exchange = p->exchange;
    const int64_t offset = p->bytes;
    for (size_t f = 0; f < exchange->field_count; f++) {
        hpi_field *field = &exchange->fields[f];
        hpi_piece piece = piece_toward(p, field, direction);
        if (!piece.words)
            continue;
        piece.first_item = field->moves[p->way].items;
        piece.in_message = p->bytes;
        p->pieces[f * (size_t)p->directions + (size_t)field->moves[p->way].count++] = piece;
        field->moves[p->way].items += (piece.words + exchange->run - 1) / exchange->run;
        p->bytes += (piece.words * field->word_bytes + HPI_MESSAGE_UNIT - 1) / HPI_MESSAGE_UNIT * HPI_MESSAGE_UNIT;
    }
    const int64_t units = (p->bytes - offset) / HPI_MESSAGE_UNIT;
    if (units > INT_MAX)
        return hpi_mpi_fail(HP_ERROR_LIMIT, "%s: a message has %ld bytes, and the limit is 16 GiB", p->call,
                            p->bytes - offset);
    const int tag = p->way == HPI_OUTGOING ? direction : p->directions - 1 - direction;
    if (units)
        exchange->post[p->way].messages[exchange->post[p->way].count++] = (hpi_message){rank, tag, (int)units, offset};
    return HP_OK;
}

static hp_status plan_way(planner *p, hp_queue *queue)
{
    hp_exchange *exchange = p->exchange;
    for (int direction = 0; direction < p->directions; direction++) {
        int rank;
        HPI_TRY(find_rank(p, direction, &rank));
        if (rank != MPI_PROC_NULL)
            HPI_TRY(add_message(p, direction, rank));
    }
    for (size_t f = 0; f < exchange->field_count; f++) {
        hpi_field *field = &exchange->fields[f];
        HPI_TRY(hp_buffer_create_from(queue, (size_t)field->moves[p->way].count * sizeof(hpi_piece),
                                      p->pieces + f * (size_t)p->directions, NULL, &field->moves[p->way].pieces));
    }
    const hp_buffer_options options = {.size = sizeof options,
                                       .memory = exchange->is_gpu_aware ? HP_MEMORY_DEVICE : HP_MEMORY_PINNED};
    return hp_buffer_create(queue, (size_t)p->bytes, &options, &exchange->post[p->way].box);
}

static void keep_what_neighbours_fill(const hpi_place *place, hpi_field *field)
{
    for (int d = 0; d < place->dimensions; d++) {
        if (place->neighbours[d][HPI_LOW] != HPI_NO_NEIGHBOUR)
            field->faces.low[d] = (hp_face){.rule = HP_GHOSTS_KEPT};
        if (place->neighbours[d][HPI_HIGH] != HPI_NO_NEIGHBOUR)
            field->faces.high[d] = (hp_face){.rule = HP_GHOSTS_KEPT};
    }
}

hp_status hpi_plan_messages(const char *call, hp_queue *queue, const hpi_place *place, hp_exchange *exchange)
{
    size_t directions = 1;
    for (int d = 0; d < place->dimensions; d++)
        directions *= 3;
    hpi_piece *pieces = malloc(exchange->field_count * directions * sizeof *pieces);
    exchange->requests = malloc(2 * directions * sizeof(MPI_Request));
    for (int way = 0; way < 2; way++)
        exchange->post[way].messages = malloc(directions * sizeof(hpi_message));
    hp_status status = pieces && exchange->requests && exchange->post[0].messages && exchange->post[1].messages
                           ? HP_OK
                           : hpi_mpi_fail(HP_ERROR_OUT_OF_MEMORY, "%s: the host is out of memory", call);
    for (int way = 0; way < 2 && status == HP_OK; way++)
        status = plan_way(&(planner){call, place, exchange, way, (int)directions, pieces, 0}, queue);
    for (size_t f = 0; f < exchange->field_count; f++)
        keep_what_neighbours_fill(place, &exchange->fields[f]);
    free(pieces);
    return status;
}
