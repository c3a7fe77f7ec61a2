#include "slab.h"

#include <mpi.h>

/* The view keeps the field's indices. */
static hp_buffer *view(hp_buffer *buffer, hp_box box)
{
    hp_buffer *part;
    MUST(hp_buffer_view_box_as(buffer, box, box, &part));
    return part;
}

static hp_buffer *whole_planes(const slab *s, hp_buffer *buffer, int first, int count)
{
    return view(buffer, hp_box_between(-1, s->nx + 1, -1, s->ny + 1, first, first + count));
}

/* Views tell hipar exactly what each launch and copy touches, so it orders the two queues with no events from us. */
static field field_create(const slab *s)
{
    const int n = s->planes;
    const int firsts[] = {0, n > 1 ? n - 1 : 0, n > 2}, counts[] = {n > 0, n > 1, n > 2 ? n - 2 : 0};
    field f;
    MUST(hp_buffer_create_shaped(s->bulk, sizeof(double), hp_shape_between(-1, s->nx + 1, -1, s->ny + 1, -1, n + 1),
                                 NULL, &f.whole));
    MUST(hp_buffer_fill(s->bulk, f.whole, 0, hp_buffer_bytes(f.whole), &(double){0}, sizeof(double)));
    for (int part = BELOW; part <= INTERIOR; part++) {
        f.sources[part] = whole_planes(s, f.whole, firsts[part] - 1, counts[part] + 2);
        f.cells[part] = whole_planes(s, f.whole, firsts[part], counts[part]);
    }
    for (int side = BELOW; side <= ABOVE; side++) {
        f.edges[side] = whole_planes(s, f.whole, side == BELOW ? 0 : n - 1, 1);
        f.halos[side] = whole_planes(s, f.whole, side == BELOW ? -1 : n, 1);
    }
    return f;
}

static void field_destroy(field *f)
{
    for (int part = BELOW; part <= INTERIOR; part++) {
        hp_buffer_destroy(f->sources[part]);
        hp_buffer_destroy(f->cells[part]);
    }
    for (int side = BELOW; side <= ABOVE; side++) {
        hp_buffer_destroy(f->edges[side]);
        hp_buffer_destroy(f->halos[side]);
    }
    hp_buffer_destroy(f->whole);
}

slab slab_create(hp_queue *queue, const int size[3], bool gpu_aware)
{
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    slab s = {size[0], size[1], size[2], .bulk = queue};
    const int each = s.nz / ranks, extra = s.nz % ranks;
    s.first = rank * each + (rank < extra ? rank : extra);
    s.planes = each + (rank < extra);
    s.neighbours[BELOW] = s.planes && s.first > 0 ? rank - 1 : MPI_PROC_NULL;
    s.neighbours[ABOVE] = s.first + s.planes < s.nz ? rank + 1 : MPI_PROC_NULL;

    const hp_hint first_in_line = {HP_HINT_LOW_LATENCY, 1};
    const hp_queue_options urgent = {sizeof urgent, hp_queue_device(queue), .hints = &first_in_line, .hint_count = 1};
    MUST(hp_queue_create(&urgent, &s.urgent));
    s.fields[0] = field_create(&s);
    s.fields[1] = field_create(&s);

    const hp_buffer_options pinned = {sizeof pinned, .memory = HP_MEMORY_PINNED};
    const size_t plane_bytes = hp_buffer_bytes(s.fields[0].edges[BELOW]);
    for (int side = BELOW; side <= ABOVE && !gpu_aware; side++) {
        MUST(hp_buffer_create(queue, plane_bytes, &pinned, &s.outboxes[side]));
        MUST(hp_buffer_create(queue, plane_bytes, &pinned, &s.inboxes[side]));
    }
    return s;
}

void slab_destroy(slab *s)
{
    for (int i = 0; i < 2; i++) {
        field_destroy(&s->fields[i]);
        hp_buffer_destroy(s->outboxes[i]);
        hp_buffer_destroy(s->inboxes[i]);
    }
    hp_queue_destroy(s->urgent);
}

static void copy_plane(const slab *s, hp_buffer *to, hp_buffer *from)
{
    MUST(hp_buffer_copy_async(s->urgent, to, 0, from, 0, hp_buffer_bytes(from), HP_NO_WAIT, NULL));
}

/* Each hand-off waits for the urgent queue, and not for the interior that the other may still be computing. */
static void start_exchange(const slab *s, const field *now, int side, MPI_Request requests[2])
{
    hp_buffer *outgoing = s->outboxes[side] ? s->outboxes[side] : now->edges[side];
    hp_buffer *incoming = s->inboxes[side] ? s->inboxes[side] : now->halos[side];
    const int count = (s->nx + 2) * (s->ny + 2);
    void *pointer;
    MUST(hp_buffer_hand_off(s->urgent, incoming, HP_ACCESS_WRITE, &pointer));
    MPI_Irecv(pointer, count, MPI_DOUBLE, s->neighbours[side], 0, MPI_COMM_WORLD, &requests[0]);
    if (s->outboxes[side])
        copy_plane(s, outgoing, now->edges[side]);
    MUST(hp_buffer_hand_off(s->urgent, outgoing, HP_ACCESS_READ, &pointer));
    MPI_Isend(pointer, count, MPI_DOUBLE, s->neighbours[side], 0, MPI_COMM_WORLD, &requests[1]);
}

static void compute(const slab *s, hp_queue *queue, const field *now, const field *next, int part)
{
    const hp_shape planes = hp_buffer_shape(next->cells[part]);
    const int64_t first = planes.origin[2];
    MUST(hp_launch(queue, &advance, hp_between(0, s->nx, 0, s->ny, first, first + planes.nz), now->sources[part],
                   next->cells[part], RATE));
}

void slab_step(const slab *s, int step)
{
    const field *now = &s->fields[step % 2], *next = &s->fields[1 - step % 2];
    MPI_Request requests[4] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status statuses[4];
    for (int side = BELOW; side <= ABOVE; side++)
        if (s->neighbours[side] != MPI_PROC_NULL)
            start_exchange(s, now, side, &requests[2 * side]);

    compute(s, s->bulk, now, next, INTERIOR);
    MPI_Waitall(4, requests, statuses);

    for (int side = BELOW; side <= ABOVE; side++)
        if (s->neighbours[side] != MPI_PROC_NULL && s->inboxes[side])
            copy_plane(s, now->halos[side], s->inboxes[side]);
    compute(s, s->urgent, now, next, BELOW);
    compute(s, s->urgent, now, next, ABOVE);
}
