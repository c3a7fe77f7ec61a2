/* Laying out the messages. There is one for each direction in which a neighbour lies, corners included, so they all
 * travel at once. A direction is a number in base 3, whose digit for an axis says low, level or high; it is also the
 * tag of the message that goes that way, which tells two messages between the same ranks apart. Where cells
 * go only one way, a token goes the other, so that each rank hears of its neighbour's failure. */
#include "exchange.h"

#include <stdlib.h>

enum { LEVEL = 1, LEAST_ROW = 8 };

typedef struct planner {
    const char *call;
    const hpi_place *place;
    hp_exchange *exchange;
    int heading, directions;
    hpi_piece *pieces; /* `directions` for each field and heading */
    int64_t bytes[2];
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
 * in a wall's node, and the ghosts that the program keeps, since the corners beside them come from those. */
static int64_t cells_along(const planner *p, const hpi_field *field, int axis, int digit, int64_t *first)
{
    const int64_t low = field->depths[axis][HPI_LOW], high = field->depths[axis][HPI_HIGH];
    const int64_t start = field->widths[axis][HPI_LOW], end = start + p->place->count[axis];
    const int *neighbours = p->place->neighbours[axis];
    if (digit != LEVEL) {
        *first = p->heading == HPI_INCOMING ? (digit < LEVEL ? start - low : end) : digit < LEVEL ? start : end - low;
        return (digit < LEVEL) == (p->heading == HPI_INCOMING) ? low : high;
    }
    const bool has_low_wall = neighbours[HPI_LOW] == HPI_NO_NEIGHBOUR,
               has_high_wall = neighbours[HPI_HIGH] == HPI_NO_NEIGHBOUR;
    const hp_ghost_rule high_rule = field->faces.high[axis].rule;
    *first = has_low_wall && field->faces.low[axis].rule == HP_GHOSTS_KEPT ? start - low : start;
    if (!has_high_wall || high_rule == HP_GHOSTS_PERIODIC)
        return end - *first;
    return end + (high_rule == HP_GHOSTS_KEPT ? high : hpi_on_nodes(field, axis)) - *first;
}

/* A last node comes from a neighbour, but is no ghost, so the ghosts beside it are a face's. A field whose last node
 * wraps within this rank has its corners filled, and so needs them all. */
static bool is_left_out(const planner *p, const hpi_field *field, int direction)
{
    int ghost_axes = 0;
    for (int d = 0; d < HP_MAX_RANK; d++) {
        const int digit = d < p->place->dimensions ? digit_of(direction, d) : LEVEL;
        const bool fills_high = (digit > LEVEL) == (p->heading == HPI_INCOMING);
        ghost_axes += digit != LEVEL && !(fills_high && hpi_on_nodes(field, d));
        if (hpi_on_nodes(field, d) && field->faces.high[d].rule == HP_GHOSTS_PERIODIC &&
            p->place->neighbours[d][HPI_HIGH] == HPI_NO_NEIGHBOUR)
            return false;
    }
    return p->exchange->options.faces_only && ghost_axes > 1;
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

static hpi_piece *pieces_of(const planner *p, size_t field, int heading)
{
    return p->pieces + (2 * field + (size_t)heading) * (size_t)p->directions;
}

static hp_status lay_out_message(planner *p, int direction, hpi_message *out)
{
    hp_exchange *exchange = p->exchange;
    const int64_t offset = p->bytes[p->heading];
    int64_t units = 0;
    for (size_t f = 0; f < exchange->field_count; f++) {
        hpi_field *field = &exchange->fields[f];
        hpi_piece piece = piece_toward(p, field, direction);
        if (!piece.words || is_left_out(p, field, direction))
            continue;
        piece.first_item = field->moves[p->heading].items;
        piece.in_message = offset + units * HPI_MESSAGE_UNIT;
        pieces_of(p, f, p->heading)[field->moves[p->heading].count++] = piece;
        field->moves[p->heading].items += (piece.words + exchange->run - 1) / exchange->run;
        units += (piece.words * field->word_bytes + HPI_MESSAGE_UNIT - 1) / HPI_MESSAGE_UNIT;
    }
    if (units > INT_MAX)
        return hpi_mpi_fail(HP_ERROR_LIMIT, "%s: a message has %ld bytes, and the limit is 16 GiB", p->call,
                            units * HPI_MESSAGE_UNIT);
    *out = (hpi_message){p->heading == HPI_OUTGOING ? direction : p->directions - 1 - direction, (int)units, (int)units,
                         offset};
    return HP_OK;
}

static hp_status add_link(planner *p, int direction)
{
    hpi_link link = {0};
    HPI_TRY(find_rank(p, direction, &link.rank));
    for (p->heading = 0; link.rank != MPI_PROC_NULL && p->heading < 2; p->heading++)
        HPI_TRY(lay_out_message(p, direction, &link.messages[p->heading]));
    if (!link.messages[HPI_OUTGOING].units && !link.messages[HPI_INCOMING].units)
        return HP_OK;
    for (int heading = 0; heading < 2; heading++) {
        link.messages[heading].room = link.messages[heading].units = hp_max(link.messages[heading].units, 1);
        p->bytes[heading] += (int64_t)link.messages[heading].units * HPI_MESSAGE_UNIT;
    }
    p->exchange->post->links[p->exchange->post->count++] = link;
    return HP_OK;
}

static hp_status plan_links(planner *p, hp_queue *queue)
{
    hp_exchange *exchange = p->exchange;
    for (int direction = 0; direction < p->directions; direction++)
        HPI_TRY(add_link(p, direction));
    for (int heading = 0; heading < 2 && exchange->post->count; heading++) {
        for (size_t f = 0; f < exchange->field_count; f++) {
            hpi_field *field = &exchange->fields[f];
            HPI_TRY(hp_buffer_create_from(queue, (size_t)field->moves[heading].count * sizeof(hpi_piece),
                                          pieces_of(p, f, heading), NULL, &field->moves[heading].pieces));
        }
    }
    return hpi_exchange_make_boxes(p->call, queue, p->bytes, exchange);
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
    hpi_piece *pieces = malloc(2 * exchange->field_count * directions * sizeof *pieces);
    exchange->post = calloc(1, sizeof(hpi_post) + directions * sizeof(hpi_link));
    planner p = {call, place, exchange, .directions = (int)directions, .pieces = pieces};
    exchange->walls = calloc(exchange->field_count, sizeof *exchange->walls);
    const hp_status status =
        pieces && exchange->post && exchange->walls ? plan_links(&p, queue) : hpi_mpi_fail_memory(call);
    for (size_t f = 0; f < exchange->field_count; f++)
        keep_what_neighbours_fill(place, &exchange->fields[f]);
    free(pieces);
    return status;
}
