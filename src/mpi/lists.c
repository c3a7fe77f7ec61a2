/* An exchange by lists of indices. A link's two messages have room for the longer list, since each goes both ways. A
 * message in reverse has an odd number of units, so a neighbour that went the other way is noticed. */
#include "exchange.h"

#include <stdlib.h>

enum { MOST_AXES = 3, PADDING = HPI_MESSAGE_UNIT };

typedef struct request {
    const hp_neighbour *neighbours;
    size_t neighbour_count;
    hp_buffer *const *fields;
    const int *axes;
    size_t count;
} request;

/* What one rank tells another. */
typedef struct claim {
    int64_t counts[2], fingerprint;
} claim;

typedef struct planner {
    const char *call;
    const request *r;
    hp_exchange *exchange;
    int ranks;
    claim *told, *heard;
    hpi_entry *entries[2];
    int64_t totals[2], index_bytes, box_bytes;
    int64_t first, end; /* of the indices that all fields have */
    uint64_t fingerprint;
} planner;

static const int *list_of(const hp_neighbour *neighbour, int list, size_t *count)
{
    *count = list == HPI_OWNED ? neighbour->owned_count : neighbour->ghost_count;
    return list == HPI_OWNED ? neighbour->owned : neighbour->ghosts;
}

static hp_status read_field(planner *p, size_t index)
{
    hpi_field *field = &p->exchange->fields[index];
    if (hp_buffer_device(p->r->fields[index]) != p->exchange->device)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu is NULL, or not on the queue's device", p->call, index);
    HPI_TRY(hpi_field_measure(p->call, index, p->r->fields[index], field));
    const hp_shape *s = &field->shape;
    const int64_t counts[] = {s->nx, s->ny, s->nz};
    const int rank = s->nz != 1 || s->origin[2] ? 3 : s->ny != 1 || s->origin[1] ? 2 : 1;
    const int axis = p->r->axes ? p->r->axes[index] : rank - 1;
    if (s->rank > MOST_AXES || axis < 0 || axis >= MOST_AXES)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu has more than %d axes, or lacks axis %d", p->call, index,
                            MOST_AXES, axis);
    if (field->type.hpi_kind == HPI_COMPLEX)
        field->word_bytes = (int)field->type.bytes / 2;
    const int a = axis == 0, b = axis == 2 ? 1 : 2;
    field->listed = (hpi_listed){.first = s->origin[axis],
                                 .index_step = field->steps[axis],
                                 .counts = {counts[a], counts[b]},
                                 .steps = {field->steps[a], field->steps[b]},
                                 .bytes = counts[a] * counts[b] * (int64_t)field->type.bytes,
                                 .bytes_before = p->index_bytes,
                                 .word_bytes = field->word_bytes,
                                 .words = (int)field->type.bytes / field->word_bytes};
    p->index_bytes += field->listed.bytes;
    p->first = hp_max(p->first, s->origin[axis]), p->end = hp_min(p->end, s->origin[axis] + counts[axis]);
    const int64_t facts[] = {(int64_t)field->type.bytes, field->type.hpi_kind, counts[a], counts[b]};
    for (int i = 0; i < 4; i++)
        p->fingerprint = hpi_mixed(p->fingerprint, facts[i]);
    return HP_OK;
}

static hp_status read_neighbour(planner *p, const hp_neighbour *neighbour)
{
    if (neighbour->rank < 0 || neighbour->rank >= p->ranks || p->told[neighbour->rank].fingerprint)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: rank %d is not in the communicator, or is a neighbour twice",
                            p->call, neighbour->rank);
    claim *told = &p->told[neighbour->rank];
    told->fingerprint = (int64_t)(p->fingerprint >> 1 | 1);
    for (int list = 0; list < 2; list++) {
        size_t count;
        const int *indices = list_of(neighbour, list, &count);
        if (count > INT_MAX - PADDING)
            return hpi_mpi_fail(HP_ERROR_LIMIT, "%s: a list for rank %d has 2^31 indices or more", p->call,
                                neighbour->rank);
        if (count && !indices)
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: a list for rank %d is NULL", p->call, neighbour->rank);
        for (size_t k = 0; k < count; k++)
            if (indices[k] < p->first || indices[k] >= p->end)
                return hpi_mpi_fail(HP_ERROR_INVALID,
                                    "%s: a list for rank %d has the index %d, but the fields have %ld to %ld", p->call,
                                    neighbour->rank, indices[k], p->first, p->end - 1);
        p->totals[list] += told->counts[list] = (int64_t)count;
    }
    return HP_OK;
}

static hp_status read_arguments(planner *p, hp_queue *queue)
{
    const request *r = p->r;
    HPI_TRY(hpi_exchange_start(p->call, queue, r->fields, r->count, p->exchange));
    HPI_TRY(HPI_MPI(p->call, MPI_Comm_size, p->exchange->communicator, &p->ranks));
    if (r->neighbour_count && !r->neighbours)
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: the array of neighbours is NULL", p->call);
    p->told = calloc(2 * (size_t)p->ranks, sizeof(claim));
    if (!p->told)
        return hpi_mpi_fail_memory(p->call);
    p->heard = p->told + p->ranks;
    for (size_t f = 0; f < r->count; f++)
        HPI_TRY(read_field(p, f));
    for (size_t n = 0; n < r->neighbour_count; n++)
        HPI_TRY(read_neighbour(p, &r->neighbours[n]));
    return HP_OK;
}

static hp_status compare_claims(const planner *p)
{
    HPI_TRY(
        HPI_MPI(p->call, MPI_Alltoall, p->told, 3, MPI_INT64_T, p->heard, 3, MPI_INT64_T, p->exchange->communicator));
    for (int rank = 0; rank < p->ranks; rank++) {
        const claim *own = &p->told[rank], *other = &p->heard[rank];
        if (own->counts[HPI_OWNED] != other->counts[HPI_GHOSTS] || own->counts[HPI_GHOSTS] != other->counts[HPI_OWNED])
            return hpi_mpi_fail(HP_ERROR_INVALID,
                                "%s: this rank lists %ld owned indices and %ld ghosts for rank %d, which lists %ld "
                                "ghosts and %ld owned",
                                p->call, own->counts[HPI_OWNED], own->counts[HPI_GHOSTS], rank,
                                other->counts[HPI_GHOSTS], other->counts[HPI_OWNED]);
        if ((own->counts[HPI_OWNED] || own->counts[HPI_GHOSTS]) && own->fingerprint != other->fingerprint)
            return hpi_mpi_fail(HP_ERROR_INVALID,
                                "%s: the fields of rank %d differ in their number, types or components", p->call, rank);
    }
    return HP_OK;
}

static int compare_ranks(const void *first, const void *second)
{
    return ((const hp_neighbour *)first)->rank - ((const hp_neighbour *)second)->rank;
}

/* Messages lie in the order of their ranks. */
static int compare_entries(const void *first, const void *second)
{
    const hpi_entry *a = first, *b = second;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return a->message != b->message ? (a->message < b->message ? -1 : 1) : a->place - b->place;
}

static hp_status add_link(planner *p, const hp_neighbour *neighbour, int64_t filled[2])
{
    hpi_link link = {.rank = neighbour->rank};
    for (int list = 0; list < 2; list++) {
        size_t count;
        int64_t bytes;
        const int *indices = list_of(neighbour, list, &count);
        const int padded = ((int)count + PADDING - 1) / PADDING * PADDING;
        if (__builtin_mul_overflow(padded, p->index_bytes, &bytes) || bytes / HPI_MESSAGE_UNIT > INT_MAX - 4)
            return hpi_mpi_fail(HP_ERROR_LIMIT, "%s: a message for rank %d passes the limit of 16 GiB", p->call,
                                link.rank);
        link.list_units[list] = (int)(bytes / HPI_MESSAGE_UNIT / 2 + 1) * 2;
        for (int k = 0; k < (int)count; k++)
            p->entries[list][filled[list]++] = (hpi_entry){p->box_bytes, indices[k], k, padded, 0};
    }
    const int room = hp_max(link.list_units[HPI_OWNED], link.list_units[HPI_GHOSTS]) + 1;
    link.messages[HPI_OUTGOING] = link.messages[HPI_INCOMING] = (hpi_message){0, room, room, p->box_bytes};
    p->box_bytes += (int64_t)room * HPI_MESSAGE_UNIT;
    p->exchange->post->links[p->exchange->post->count++] = link;
    return HP_OK;
}

static hp_status sort_entries(const planner *p)
{
    hpi_entry *owned = p->entries[HPI_OWNED], *ghosts = p->entries[HPI_GHOSTS];
    for (int list = 0; list < 2; list++)
        qsort(p->entries[list], (size_t)p->totals[list], sizeof(hpi_entry), compare_entries);
    for (int64_t k = 0, first = 0; k < p->totals[HPI_OWNED]; k++) {
        first = owned[k].index == owned[first].index ? first : k;
        owned[first].sharers++;
    }
    for (int64_t k = 0, o = 0; k < p->totals[HPI_GHOSTS]; k++) {
        while (o < p->totals[HPI_OWNED] && owned[o].index < ghosts[k].index)
            o++;
        const bool is_owned = o < p->totals[HPI_OWNED] && owned[o].index == ghosts[k].index;
        if (is_owned || (k && ghosts[k - 1].index == ghosts[k].index))
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: the index %d is %s", p->call, ghosts[k].index,
                                is_owned ? "both owned and a ghost" : "a ghost twice");
    }
    return HP_OK;
}

static hp_status lay_out(planner *p, hp_queue *queue, hp_neighbour *sorted)
{
    const size_t count = p->r->neighbour_count;
    hp_exchange *exchange = p->exchange;
    int64_t filled[2] = {0, 0};
    exchange->post = calloc(1, sizeof(hpi_post) + count * sizeof(hpi_link));
    for (int list = 0; list < 2; list++)
        p->entries[list] = calloc((size_t)p->totals[list] + 1, sizeof(hpi_entry));
    if (!sorted || !exchange->post || !p->entries[HPI_OWNED] || !p->entries[HPI_GHOSTS])
        return hpi_mpi_fail_memory(p->call);
    for (size_t n = 0; n < count; n++)
        sorted[n] = p->r->neighbours[n];
    qsort(sorted, count, sizeof *sorted, compare_ranks);
    for (size_t n = 0; n < count; n++)
        if (sorted[n].owned_count || sorted[n].ghost_count)
            HPI_TRY(add_link(p, &sorted[n], filled));
    HPI_TRY(sort_entries(p));
    for (int list = 0; list < 2; list++)
        HPI_TRY(hp_buffer_create_from(queue, (size_t)p->totals[list] * sizeof(hpi_entry), p->entries[list], NULL,
                                      &exchange->entries[list]));
    return hpi_exchange_make_boxes(p->call, queue, (int64_t[]){p->box_bytes, p->box_bytes}, exchange);
}

static hp_status plan(const char *call, hp_queue *queue, const void *given, hp_exchange *exchange)
{
    planner p = {call, given, exchange, .first = INT64_MIN, .end = INT64_MAX};
    exchange->has_lists = true;
    hp_status status = hpi_mpi_agree(call, exchange->communicator, read_arguments(&p, queue));
    if (status == HP_OK) {
        hp_neighbour *sorted = calloc(p.r->neighbour_count + 1, sizeof *sorted);
        status = compare_claims(&p);
        status = hpi_mpi_agree(call, exchange->communicator, status == HP_OK ? lay_out(&p, queue, sorted) : status);
        free(sorted);
    }
    free(p.told);
    free(p.entries[HPI_OWNED]);
    free(p.entries[HPI_GHOSTS]);
    return status;
}

hp_status hp_exchange_create_lists(hp_queue *queue, MPI_Comm communicator, const hp_neighbour *neighbours,
                                   size_t neighbour_count, hp_buffer *const *fields, const int *axes, size_t count,
                                   hp_exchange **out)
{
    const request r = {neighbours, neighbour_count, fields, axes, count};
    return hpi_exchange_create(__func__, queue, communicator, false, plan, &r, out);
}

/* ---- Running it ---- */

static bool holds_reals(const hpi_field *field)
{
    const int kind = field->type.hpi_kind;
    return kind == HPI_REAL || kind == HPI_COMPLEX || kind == HPI_HALF || kind == HPI_BFLOAT16;
}

hp_status hpi_lists_turn(const char *call, hp_exchange *exchange, bool reverses)
{
    for (size_t f = 0; reverses && f < exchange->field_count; f++) {
        const hpi_field *field = &exchange->fields[f];
        const bool holds_integers = field->type.hpi_kind == HPI_SIGNED || field->type.hpi_kind == HPI_UNSIGNED;
        if (!holds_reals(field) && !(holds_integers && field->type.bytes >= 4))
            return hpi_mpi_fail(HP_ERROR_INVALID,
                                "%s: field %zu must hold reals, complex numbers, or integers of 4 or 8 bytes", call, f);
    }
    exchange->is_reversed = reverses;
    for (int i = 0; exchange->post && i < exchange->post->count; i++) {
        hpi_link *link = &exchange->post->links[i];
        link->messages[HPI_OUTGOING].units = link->list_units[reverses] + reverses;
        link->messages[HPI_INCOMING].units = link->list_units[!reverses] + reverses;
    }
    return HP_OK;
}

hp_status hpi_lists_move(hp_queue *queue, const hp_exchange *exchange, hp_buffer *const *fields, int heading)
{
    const bool packs = heading == HPI_OUTGOING;
    hp_buffer *entries = exchange->entries[packs == exchange->is_reversed ? HPI_GHOSTS : HPI_OWNED];
    for (size_t f = 0; f < exchange->field_count; f++) {
        const hpi_field *field = &exchange->fields[f];
        const int64_t count = (int64_t)(hp_buffer_bytes(entries) / sizeof(hpi_entry));
        const hp_range range = hp_elements(count * field->listed.bytes / field->word_bytes);
        const hp_arg cells = hp_arg_aligned(hp_arg_raw(fields[f]), (size_t)field->word_bytes),
                     box = hp_arg_of(exchange->boxes[heading]), listed = hp_arg_struct(field->listed);
        if (!packs && exchange->is_reversed)
            HPI_TRY(hp_call(queue, hpi_add_entries, range, cells, box, entries, listed, field->type.hpi_kind));
        else
            HPI_TRY(hp_call(queue, hpi_move_entries, range, packs ? box : cells, packs ? cells : box, entries, listed,
                            packs));
    }
    return HP_OK;
}
