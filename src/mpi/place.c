/* Finding a rank's neighbours. The blocks make a grid, so each coordinate along a dimension has one width, which all
 * ranks learn. A neighbour is at the nearest coordinate whose width is not zero. They learn the blocks' first
 * indices too, which show it if the blocks do not lie where the communicator says. */
#include "exchange.h"

#include <stdlib.h>

/* What the blocks at one coordinate have, as the largest over the ranks. */
typedef struct line {
    int64_t width, first, not_first;
} line;

hp_status hpi_place_read(const char *call, MPI_Comm cartesian, hp_box interior, hpi_place *out)
{
    *out = (hpi_place){.first = {interior.x, interior.y, interior.z},
                       .count = {interior.nx, interior.ny, interior.nz, 1, 1, 1},
                       .ranks = {1, 1, 1, 1, 1, 1},
                       .interior = interior,
                       .axes = interior.rank ? interior.rank : 3};
    HPI_TRY(HPI_MPI(call, MPI_Cartdim_get, cartesian, &out->dimensions));
    if (out->dimensions > HP_MAX_RANK || interior.rank > HP_MAX_RANK)
        return hpi_mpi_fail(HP_ERROR_LIMIT, "%s: a field has at most %d axes", call, HP_MAX_RANK);
    HPI_TRY(HPI_MPI(call, MPI_Cart_get, cartesian, out->dimensions, out->ranks, out->periodic, out->own));
    for (int d = 0; d < HP_MAX_RANK; d++) {
        if (d >= 3 && d < interior.rank)
            out->first[d] = interior.outer_first[d - 3], out->count[d] = interior.outer[d - 3];
        if (out->count[d] < 0)
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: the interior has a negative extent", call);
        out->is_empty |= !out->count[d];
        out->neighbours[d][HPI_LOW] = out->neighbours[d][HPI_HIGH] = HPI_NO_NEIGHBOUR;
    }
    return HP_OK;
}

/* Of all that two neighbours' messages depend on, beside the grid. */
static int64_t fingerprint(const hp_exchange *exchange, const hpi_place *place)
{
    uint64_t hash = hpi_mixed(1, 2 * (int64_t)exchange->options.depth + !exchange->options.faces_only);
    for (const hpi_field *field = exchange->fields; field < exchange->fields + exchange->field_count; field++) {
        hash = hpi_mixed(hpi_mixed(hash, (int64_t)field->type.bytes), field->type.hpi_kind);
        hash = hpi_mixed(hash, field->nodes);
        for (int d = 0; d < HP_MAX_RANK; d++) {
            hash = hpi_mixed(hpi_mixed(hash, field->widths[d][HPI_LOW]), field->widths[d][HPI_HIGH]);
            hash = hpi_mixed(hash, (field->faces.low[d].rule == HP_GHOSTS_KEPT) +
                                       2 * (field->faces.high[d].rule == HP_GHOSTS_KEPT));
            hash = hpi_mixed(hash, d < place->dimensions ? 0 : place->count[d]);
        }
    }
    return (int64_t)(hash >> 1);
}

static int find_neighbour(const hpi_place *place, int axis, int step, const line *lines)
{
    const int ranks = place->ranks[axis], own = place->own[axis];
    for (int at = own + step; (at + ranks) % ranks != own && (place->periodic[axis] || (at >= 0 && at < ranks));
         at += step)
        if (lines[(at + ranks) % ranks].width)
            return (at + ranks) % ranks;
    return HPI_NO_NEIGHBOUR;
}

/* Blocks either all have the same first index, or each starts where the one before it ends. A ring may start at any. */
static hp_status check_indices(const char *call, const hpi_place *place, int axis, const line *lines)
{
    const line *start = NULL, *last = NULL, *misfit = NULL;
    int misfits = 0;
    bool are_alike = true;
    for (const line *next = lines; next < lines + place->ranks[axis]; next++) {
        if (!next->width)
            continue;
        if (next->first != ~next->not_first)
            return hpi_mpi_fail(HP_ERROR_INVALID,
                                "%s: along axis %d, blocks at the same coordinate start at the indices %ld and %ld; "
                                "the communicator's first dimension cuts x, its second y, and so on",
                                call, axis, ~next->not_first, next->first);
        start = start ? start : next;
        are_alike &= next->first == start->first;
        if (last && next->first != last->first + last->width)
            misfits++, misfit = next;
        last = next;
    }
    if (!misfit || are_alike || (misfits == 1 && place->periodic[axis] && start->first == last->first + last->width))
        return HP_OK;
    return hpi_mpi_fail(HP_ERROR_INVALID,
                        "%s: along axis %d, the block at coordinate %td starts at index %ld, which is not where the "
                        "one before it ends; let the blocks follow each other, or all start at one index",
                        call, axis, misfit - lines, misfit->first);
}

static hp_status join_axis(const char *call, const hp_exchange *exchange, hpi_place *place, int axis, const line *lines)
{
    const int64_t count = place->count[axis];
    int *neighbours = place->neighbours[axis];
    if (count != lines[place->own[axis]].width)
        return hpi_mpi_fail(HP_ERROR_INVALID,
                            "%s: this block has %ld cells along axis %d, but another at its coordinate has %ld; the "
                            "communicator's first dimension cuts x",
                            call, count, axis, lines[place->own[axis]].width);
    HPI_TRY(check_indices(call, place, axis, lines));
    neighbours[HPI_LOW] = find_neighbour(place, axis, -1, lines);
    neighbours[HPI_HIGH] = find_neighbour(place, axis, 1, lines);
    const bool is_cut = neighbours[HPI_LOW] != HPI_NO_NEIGHBOUR || neighbours[HPI_HIGH] != HPI_NO_NEIGHBOUR;
    for (size_t f = 0; is_cut && f < exchange->field_count; f++) {
        const int64_t *ghosts = exchange->fields[f].depths[axis], widest = hp_max(ghosts[HPI_LOW], ghosts[HPI_HIGH]);
        if (count < widest)
            return hpi_mpi_fail(HP_ERROR_LIMIT,
                                "%s: along axis %d this block has %ld cells, fewer than the %ld ghosts of field %zu; "
                                "use fewer ranks there",
                                call, axis, count, widest, f);
    }
    return HP_OK;
}

/* `lines` has those of each axis in turn, and then one whose first index is the fingerprint. */
static hp_status share(const char *call, const hp_exchange *exchange, hpi_place *place, line *lines, int length)
{
    for (int i = 0; i <= length; i++)
        lines[i] = (line){0, INT64_MIN, INT64_MIN};
    if (!place->is_empty) {
        for (int d = 0, at = 0; d < HP_MAX_RANK; at += place->ranks[d++])
            lines[at + place->own[d]] = (line){place->count[d], place->first[d], ~place->first[d]};
        const int64_t own = fingerprint(exchange, place);
        lines[length] = (line){1, own, ~own};
    }
    HPI_TRY(HPI_MPI(call, MPI_Allreduce, MPI_IN_PLACE, lines, 3 * (length + 1), MPI_INT64_T, MPI_MAX,
                    exchange->communicator));
    if (lines[length].width && lines[length].first != ~lines[length].not_first)
        return hpi_mpi_fail(
            HP_ERROR_INVALID,
            "%s: the ranks' fields differ in their number, types, nodes, ghost widths, options or kept faces, or along "
            "an axis that the communicator lacks",
            call);
    bool is_hole = place->is_empty && lines[length].width;
    for (int d = 0, at = 0; d < HP_MAX_RANK; at += place->ranks[d++]) {
        is_hole &= lines[at + place->own[d]].width != 0;
        if (!place->is_empty)
            HPI_TRY(join_axis(call, exchange, place, d, lines + at));
    }
    return is_hole
               ? hpi_mpi_fail(HP_ERROR_INVALID,
                              "%s: this block is empty, but those in line with it are not, which leaves a hole", call)
               : HP_OK;
}

hp_status hpi_place_join(const char *call, const hp_exchange *exchange, hpi_place *place)
{
    int length = 0;
    for (int d = 0; d < HP_MAX_RANK; d++)
        length += place->ranks[d];
    line *lines = calloc((size_t)length + 1, sizeof *lines);
    hp_status status = hpi_mpi_agree(call, exchange->communicator, lines ? HP_OK : hpi_mpi_fail_memory(call));
    if (status == HP_OK && lines)
        status = hpi_mpi_agree(call, exchange->communicator, share(call, exchange, place, lines, length));
    free(lines);
    return status;
}
