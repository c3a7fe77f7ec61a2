/* Finding a rank's neighbours. The blocks make a grid, so each coordinate along a dimension has one width, which all
 * ranks learn. A neighbour is at the nearest coordinate whose width is not zero. */
#include "exchange.h"

#include <stdlib.h>

hp_status hpi_place_read(const char *call, MPI_Comm cartesian, hp_box interior, hpi_place *out)
{
    *out = (hpi_place){.first = {interior.x, interior.y, interior.z},
                       .count = {interior.nx, interior.ny, interior.nz, 1, 1, 1},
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

static uint64_t mixed(uint64_t hash, int64_t word)
{
    hash = (hash + (uint64_t)word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

/* Of all that two neighbours' messages depend on, beside the grid. It is positive. */
static int64_t fingerprint(const hp_exchange *exchange, const hpi_place *place)
{
    uint64_t hash = 1;
    for (const hpi_field *field = exchange->fields; field < exchange->fields + exchange->field_count; field++) {
        hash = mixed(mixed(hash, (int64_t)field->type.bytes), field->type.hpi_kind);
        for (int d = 0; d < HP_MAX_RANK; d++) {
            hash = mixed(mixed(hash, field->widths[d][HPI_LOW]), field->widths[d][HPI_HIGH]);
            hash = mixed(hash, (field->faces.low[d].rule == HP_GHOSTS_KEPT) +
                                   2 * (field->faces.high[d].rule == HP_GHOSTS_KEPT));
            hash = mixed(hash, d < place->dimensions ? 0 : place->count[d]);
        }
    }
    return (int64_t)(hash >> 2) + 1;
}

static int find_neighbour(const hpi_place *place, int axis, int step, const int64_t *widths)
{
    const int ranks = place->ranks[axis], own = place->own[axis];
    for (int at = own + step; (at + ranks) % ranks != own && (place->periodic[axis] || (at >= 0 && at < ranks));
         at += step)
        if (widths[(at + ranks) % ranks])
            return (at + ranks) % ranks;
    return HPI_NO_NEIGHBOUR;
}

static hp_status join_axis(const char *call, const hp_exchange *exchange, hpi_place *place, int axis,
                           const int64_t *widths)
{
    const int64_t count = place->count[axis];
    int *neighbours = place->neighbours[axis];
    if (count != widths[place->own[axis]])
        return hpi_mpi_fail(HP_ERROR_INVALID,
                            "%s: this block has %ld cells along axis %d, but another at its coordinate has %ld; the "
                            "communicator's first dimension cuts x",
                            call, count, axis, widths[place->own[axis]]);
    neighbours[HPI_LOW] = find_neighbour(place, axis, -1, widths);
    neighbours[HPI_HIGH] = find_neighbour(place, axis, 1, widths);
    const bool is_cut = neighbours[HPI_LOW] != HPI_NO_NEIGHBOUR || neighbours[HPI_HIGH] != HPI_NO_NEIGHBOUR;
    for (size_t f = 0; is_cut && f < exchange->field_count; f++) {
        const int64_t *ghosts = exchange->fields[f].widths[axis], widest = hp_max(ghosts[HPI_LOW], ghosts[HPI_HIGH]);
        if (count < widest)
            return hpi_mpi_fail(HP_ERROR_LIMIT,
                                "%s: along axis %d this block has %ld cells, fewer than the %ld ghosts of field %zu; "
                                "use fewer ranks there",
                                call, axis, count, widest, f);
    }
    return HP_OK;
}

/* `shared` has the widths of each dimension in turn, and then the largest and the smallest fingerprint. */
static hp_status share(const char *call, const hp_exchange *exchange, hpi_place *place, int64_t *shared, int length)
{
    if (!place->is_empty) {
        for (int d = 0, at = 0; d < place->dimensions; at += place->ranks[d++])
            shared[at + place->own[d]] = place->count[d];
        shared[length] = fingerprint(exchange, place);
        shared[length + 1] = INT64_MAX - shared[length];
    }
    HPI_TRY(
        HPI_MPI(call, MPI_Allreduce, MPI_IN_PLACE, shared, length + 2, MPI_INT64_T, MPI_MAX, exchange->communicator));
    if (shared[length] && shared[length] != INT64_MAX - shared[length + 1])
        return hpi_mpi_fail(HP_ERROR_INVALID,
                            "%s: the ranks' fields differ in their number, types, ghost widths or kept faces, or along "
                            "an axis that the communicator lacks",
                            call);
    bool is_hole = place->is_empty && shared[length];
    for (int d = 0, at = 0; d < place->dimensions; at += place->ranks[d++]) {
        is_hole &= shared[at + place->own[d]] != 0;
        if (!place->is_empty)
            HPI_TRY(join_axis(call, exchange, place, d, shared + at));
    }
    return is_hole
               ? hpi_mpi_fail(HP_ERROR_INVALID,
                              "%s: this block is empty, but those in line with it are not, which leaves a hole", call)
               : HP_OK;
}

hp_status hpi_place_join(const char *call, const hp_exchange *exchange, hpi_place *place)
{
    int length = 0;
    for (int d = 0; d < place->dimensions; d++)
        length += place->ranks[d];
    int64_t *shared = calloc((size_t)length + 2, sizeof *shared);
    hp_status status = shared ? HP_OK : hpi_mpi_fail(HP_ERROR_OUT_OF_MEMORY, "%s: the host is out of memory", call);
    status = hpi_mpi_agree(call, exchange->communicator, status);
    if (status == HP_OK && shared)
        status = hpi_mpi_agree(call, exchange->communicator, share(call, exchange, place, shared, length));
    free(shared);
    return status;
}
